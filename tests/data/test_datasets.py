from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets as reference

from svddlib import datasets


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer"])
def test_tables_equal_scikit_learns(name):
    X, y = datasets.load(name)
    bunch = getattr(reference, f"load_{name}")()
    np.testing.assert_array_equal(X, bunch.data)
    np.testing.assert_array_equal(y, bunch.target_names[bunch.target])


def test_sonar_has_its_published_classes():
    X, y = datasets.load("sonar")
    assert Counter(y) == {"M": 111, "R": 97}
    assert X[0, :3].tolist() == [0.02, 0.0371, 0.0428]


def test_original_breast_cancer_keeps_gaps_on_disk_and_drops_them_on_loading():
    stored = pd.read_csv(datasets.path("breast_cancer_original"))
    assert stored.shape == (699, 10)
    assert stored.isna().sum().sum() == 16
    assert stored["mitoses"].max() == 10  # R's code for this level is 9
    X, y = datasets.load("breast_cancer_original")
    assert Counter(y) == {"benign": 444, "malignant": 239}
    assert len(np.unique(X[y == "benign"], axis=0)) == 213


def test_digits_are_balanced_and_ones_use_the_least_ink():
    X, y = datasets.digits()
    assert np.bincount(y).tolist() == [500] * 10
    assert (X.min(), X.max()) == (0, 1)
    assert np.argmin([X[y == digit].mean() for digit in range(10)]) == 1


@pytest.mark.parametrize("name", datasets.TEXTURES)
def test_textures_are_grey_images(name):
    image = datasets.texture(name)
    assert image.shape == (512, 512)
    assert 0 <= image.min() < 0.3 < 0.7 < image.max() <= 1


def test_the_plant_is_as_untidy_as_published():
    plant = pd.read_csv(datasets.path("plant"), index_col=0, dtype=str)
    assert plant.shape == (3169, 108)
    assert plant.loc["2017-12-24 00:00:00", "tag2"] == "Inp OutRange"


def test_banana_has_the_moments_of_its_recipe():
    X = datasets.banana(40_000)
    start, end = np.pi / 8, 11 * np.pi / 8
    mean = 5 * np.array([np.cos(start) - np.cos(end), np.sin(end) - np.sin(start)]) / (end - start)
    np.testing.assert_allclose(X.mean(axis=0), mean, atol=0.06)
    assert (X**2).sum(axis=1).mean() == pytest.approx(25 + 2, abs=0.2)


def test_the_remote_point_is_added_to_the_same_banana():
    assert datasets.banana(9, remote=True).tolist() == [*datasets.banana(9).tolist(), [10, 0]]


@pytest.mark.parametrize("n", [0, -1, 2.5, "10"])
def test_banana_refuses_a_bad_count(n):
    with pytest.raises(ValueError, match="whole number"):
        datasets.banana(n)


def test_names_may_be_typed_as_in_prose():
    assert datasets.path(" Breast Cancer") == datasets.path("breast-cancer") == datasets.path("breast_cancer")


@pytest.mark.parametrize(
    ("function", "name", "listed"),
    [
        (datasets.load, "irs", "iris, wine"),
        (datasets.load, "brick", "sonar"),
        (datasets.texture, "sand", "brick, grass, gravel"),
        (datasets.path, "../README.md", "plant"),
    ],
)
def test_an_unknown_name_lists_the_known_ones(function, name, listed):
    with pytest.raises(ValueError, match=f"Unknown .*{listed}"):
        function(name)


def test_the_bananas_density_integrates_to_one_and_matches_its_samples():
    side = np.arange(-11.9, 12, 0.2)
    mesh = np.stack(np.meshgrid(side, side), axis=-1).reshape(-1, 2)
    mass = datasets.banana_density(mesh) * 0.2**2
    assert mass.sum() == pytest.approx(1, abs=1e-6)
    X = datasets.banana(100_000)
    for corner in ([0, 0], [4, -2], [-4, 6]):
        assert mass[(mesh < corner).all(axis=1)].sum() == pytest.approx(
            (corner > X).all(axis=1).mean(), abs=0.006
        )
