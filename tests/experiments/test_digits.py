"""The digits protocol against a rebuild from NumPy and LIBSVM, and the preparation of drawings."""

import numpy as np
import pandas as pd
import pytest
from scipy.ndimage import center_of_mass
from sklearn.svm import OneClassSVM

from svddlib import datasets, enclosing_ball
from svddlib.experiments import digits
from svddlib.experiments.digits import describe, experiment, split
from svddlib.experiments.handwriting import to_image

FEW = {"n_outliers": 2000}
THREE = [(0, 9), (3, 10), (5, 8), (2, 5.5), (5, 4), (5, 1.5), (2, 0), (-0.5, 1)]


def test_the_split_uses_each_image_once():
    train, labels, test, test_labels = split(1)
    assert np.bincount(labels).tolist() == [400] * 10
    assert test_labels.tolist() == np.repeat(range(10), 100).tolist()
    used = zip(map(bytes, np.vstack([train, test])), np.r_[labels, test_labels], strict=True)
    images, all_labels = datasets.digits()
    assert sorted(used) == sorted(zip(map(bytes, images), all_labels, strict=True))
    assert not np.array_equal(test, split(2)[2])


@pytest.mark.parametrize("pca_on", ["all", "target"])
def test_a_line_equals_a_rebuild_from_the_training_images(pca_on):
    train, labels, test, test_labels = split(0)
    source = train if pca_on == "all" else train[labels == 3]
    variances, directions = np.linalg.eigh(np.cov(source.T))
    d = np.sum(np.cumsum(variances[::-1]) < 0.75 * variances.sum()) + 1
    X, Z = train[labels == 3] @ directions[:, -d:], test @ directions[:, -d:]

    line = experiment([3], [0], pca_on=pca_on, **FEW).iloc[0]
    peer = OneClassSVM(gamma=line["s"] ** -2, nu=max(line["nu"], 1 / 400), tol=1e-9).fit(X)
    accepted = peer.predict(Z) == 1
    assert line["dimensions"] == d
    assert line["support"] == len(peer.support_) / 400
    assert line["rejected"] == pytest.approx(np.mean(~accepted[test_labels == 3]))
    assert line["others_accepted"] == pytest.approx(np.mean(accepted[test_labels != 3]))
    assert line["accepted_8"] == pytest.approx(np.mean(accepted[test_labels == 8]))


def test_by_default_the_papers_100_000_outliers_are_counted():
    found = describe()
    assert found.train.shape == (400, 33)
    assert (found.tuned.method.n_outliers, found.tuned.method.lam) == (100_000, 0.5)
    accepted = np.mean(found.score(found.outliers("ball", 20_000)) >= 0)
    assert found.measures()["outliers_accepted"] == pytest.approx(accepted, abs=0.006)


def test_the_gallery_holds_the_rejected_targets_worst_first():
    found = describe(**FEW)
    scores = found.score(found.rejected())
    assert len(scores) == round(100 * found.measures()["rejected"]) > 0
    assert scores.max() < 0 and (np.diff(scores) >= 0).all()


def test_outliers_fill_their_own_region():
    found = describe(**FEW)
    center, radius = enclosing_ball(found.train)
    box, ball = (found.pca.transform(found.outliers(region, 500)) for region in ("box", "ball"))
    assert np.linalg.norm(ball - center, axis=1).max() == pytest.approx(radius, rel=1e-3)
    assert np.ptp(box, axis=0) == pytest.approx(np.ptp(found.train, axis=0), rel=0.05)
    with pytest.raises(ValueError, match="Unknown region 'cube'"):
        found.outliers("cube", 1)


def test_a_lower_lambda_buys_volume_with_support_vectors():
    low, high = (describe(lam=lam, **FEW).measures() for lam in (0.1, 0.9))
    assert low["support"] > high["support"]
    assert low["outliers_accepted"] < high["outliers_accepted"]


def test_the_numbers_do_not_depend_on_the_workers():
    tables = []
    for n_jobs in (1, 3):
        digits._describe.cache_clear()
        tables.append(experiment([1, 7], [0, 1], n_jobs=n_jobs, **FEW))
    assert tables[0][["digit", "seed"]].to_numpy().tolist() == [[1, 0], [1, 1], [7, 0], [7, 1]]
    pd.testing.assert_frame_equal(*tables, check_exact=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"digits": [10]}, "digit must be a whole number in"),
        ({"digits": []}, "at least one digit"),
        ({"variance": 75}, "variance must be a number in"),
        ({"lam": 2}, "λ"),
        ({"pca_on": "threes"}, "pca_on must be 'all' or 'target'"),
        ({"seeds": [-1]}, "seed must be"),
        ({"n_outliers": 0}, "n_outliers must be"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        experiment(**{"seeds": [0]} | options)


def test_a_drawing_is_placed_as_mnists_digits_are():
    image = to_image([THREE]).reshape(28, 28)
    typical = datasets.digits()[0].mean(axis=0).reshape(28, 28)
    assert center_of_mass(image) == pytest.approx(center_of_mass(typical), abs=0.1)
    assert np.sum(image.max(axis=1) > 0.5) in (19, 20, 21)


def test_size_place_and_speed_of_a_drawing_do_not_matter():
    slowly = [np.linspace(a, b, 9) for a, b in zip(THREE, THREE[1:], strict=False)]
    assert to_image([0.01 * np.vstack(slowly) + 5]) == pytest.approx(to_image([THREE]))


def test_up_stays_up_and_the_pen_lifts_between_strokes():
    image = to_image([[(0, 1), (1, 1)], [(0, 0), (0.2, 0)]]).reshape(28, 28)
    assert image[:14].sum() > 3 * image[20:].sum() > 0
    assert not image[14:20].any()


def test_nothing_is_blank_and_a_click_is_a_dot():
    assert not to_image([]).any()
    assert to_image([[(3, 4)]]).reshape(28, 28)[14, 14] == 1


def test_a_drawn_three_is_accepted_and_a_drawn_one_is_not():
    three, one = describe(**FEW).score(np.array([to_image([THREE]), to_image([[(0, 0), (0.2, 1)]])]))
    assert three > 0 > one
