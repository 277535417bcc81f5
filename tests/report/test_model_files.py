"""A saved model scores as the original does, holds no code, and is refused when it cannot be trusted."""

import json
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.exceptions import NotFittedError
from sklearn.impute import SimpleImputer
from sklearn.model_selection import PredefinedSplit, TimeSeriesSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import svddlib
from svddlib import SVDD, CalibratedSVDD, load_model, save_model, selection
from svddlib.tools import model_files
from svddlib.tools.analysis.detector import TableDetector
from svddlib.tools.analysis.scores import score_file

STORED = Path(__file__).parent / "version1"

MODELS = {
    "gaussian": lambda: SVDD(nu=0.2),
    "hard margin": lambda: SVDD(nu=0, kernel="laplacian"),
    "polynomial": lambda: make_pipeline(StandardScaler(), SVDD(kernel="polynomial", degree=2)),
    "tuned": lambda: svddlib.TunedSVDD(method="osvdd"),
    "criterion": lambda: svddlib.TunedSVDD(method=selection.CSVDD()),
    "calibrated": lambda: CalibratedSVDD(cv=TimeSeriesSplit(3), random_state=np.random.RandomState(0)),
    "prepared": lambda: CalibratedSVDD(
        cv=PredefinedSplit(np.arange(60) % 3),
        preprocessor=make_pipeline(SimpleImputer(), StandardScaler(), PCA(2)),
    ),
    "report": lambda: TableDetector(),
    **{name: partial(svddlib.TunedSVDD, method=name) for name in ("uniform", "dsvdd", "consistency")},
    "report, tuned": lambda: TableDetector(method="modified_mean"),
}


@pytest.mark.parametrize("name", MODELS)
def test_scores_are_identical_after_a_round_trip(name, readings, tmp_path):
    model, new = MODELS[name]().fit(readings(60)), readings(40, 1)
    save_model(model, tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    assert type(loaded) is type(model) and vars(loaded).keys() == vars(model).keys()
    np.testing.assert_array_equal(loaded.decision_function(new), model.decision_function(new))
    if hasattr(model, "search_results_"):
        pd.testing.assert_frame_equal(loaded.search_results_, model.search_results_)
        assert loaded.best_params_ == model.best_params_


def test_every_criterion_of_the_library_can_be_saved():
    assert {kind.__name__ for kind in selection.tuned.METHODS.values()} <= model_files._CLASSES.keys()


@pytest.mark.parametrize("name", ["svdd", "tuned", "calibrated", "report"])
def test_files_of_version_1_give_the_scores_that_they_gave_when_written(name):
    """Never rewrite these files. If this fails, raise the format's version and convert them on loading."""
    rows = pd.read_csv(STORED / "rows.csv")
    model = load_model(STORED / f"{name}.npz")
    np.testing.assert_allclose(model.decision_function(rows[["flow", "heat"]]), rows[name], 1e-7, 1e-9)
    if name == "report":
        lines = score_file(model, STORED / "rows.csv")
        assert (
            lines["reason"].iloc[-1].startswith("heat high") and lines["constant_moved"].iloc[-1] == "valve"
        )
    assert clone(model).get_params().keys() == model.get_params().keys()


@pytest.fixture
def saved(tmp_path):
    save_model(SVDD(kernel="linear", C=1).fit([[0], [1], [4]]), tmp_path / "m.npz")
    return tmp_path / "m.npz"


def rewrite(path, **changes):
    with np.load(path, allow_pickle=False) as archive:
        parts = dict(archive) | changes
    np.savez(path, **{key: part for key, part in parts.items() if part is not None})


def test_the_known_answer_survives(saved):
    model = load_model(saved)
    assert model.alpha_.tolist() == [0.5, 0, 0.5]
    assert (model.radius_**2, model.squared_distance([[10]])[0]) == pytest.approx((4, 64))
    assert model.fit([[0], [6]]).radius_ == pytest.approx(3)


def test_what_cannot_be_saved_is_refused_and_the_earlier_file_stays(saved, readings):
    before = saved.read_bytes()
    with pytest.raises(ValueError, match="its kernel is a function"):
        save_model(SVDD(kernel=lambda A, B: A @ B.T).fit([[0], [1]]), saved)
    with pytest.raises(ValueError, match="its preprocessor is a FunctionTransformer"):
        save_model(CalibratedSVDD(preprocessor=FunctionTransformer(np.abs)).fit(readings(30)), saved)
    with pytest.raises(NotFittedError):
        save_model(SVDD(), saved)
    with pytest.raises(ValueError, match="not a PCA"):
        save_model(PCA(), saved)
    assert list(saved.parent.iterdir()) == [saved] and saved.read_bytes() == before


def test_a_newer_file_is_refused(saved):
    rewrite(saved, format_version=model_files.FORMAT_VERSION + 1, model=None)
    with pytest.raises(ValueError, match="newer svddlib.*Upgrade"):
        load_model(saved)


@pytest.mark.parametrize(
    "changes",
    [
        {"array_0": None},
        {"array_0": np.ones(7)},
        {"model": b"{}"},
        {"array_0": np.array([{}])},
        {"format_version": None},
    ],
)
def test_an_edited_file_is_refused(saved, changes):
    rewrite(saved, **changes)
    with pytest.raises(ValueError, match="damaged"):
        load_model(saved)


def test_a_cut_or_corrupted_file_is_refused_or_unharmed(saved):
    whole = saved.read_bytes()
    for place in range(0, len(whole), 23):
        saved.write_bytes(whole[:place])
        with pytest.raises(ValueError, match="damaged"):
            load_model(saved)
        saved.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        try:
            assert load_model(saved).squared_distance([[10]])[0] == pytest.approx(64)
        except ValueError as error:
            assert "damaged" in str(error)


def test_a_file_cannot_name_a_class_of_its_own(saved):
    tree = json.dumps({"object": ["Path", {}]})
    with saved.open("wb") as file:
        np.savez(file, format_version=1, model=tree.encode(), checksum=model_files._checksum(tree, {}))
    with pytest.raises(ValueError, match="damaged"):
        load_model(saved)
