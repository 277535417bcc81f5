"""Bad input gets an error that names its cause."""

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError

from svddlib import SVDD, TunedSVDD, sweep
from svddlib.solvers.solution import ConvergenceError

X = np.random.default_rng(0).normal(size=(20, 2))


@pytest.mark.parametrize("fit", [SVDD().fit, TunedSVDD().fit, sweep], ids=["SVDD", "TunedSVDD", "sweep"])
@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([[0, 1], [2, np.nan]], "NaN, first in row 1, column 1"),
        (np.array([[np.inf, 1.0]]), "infinity, first in row 0, column 0"),
        (pd.DataFrame({"flow": [1, None]}, dtype="Int64"), "NaN, first in row 1, column 'flow'"),
        ([[1e200]], "beyond"),
        (np.empty((0, 2)), "no rows"),
        (np.empty((3, 0)), "0 feature"),
        ([], "no rows"),
        ([["a", "b"]], "text"),
        (pd.DataFrame({"flow": [1, 2], "state": ["on", "off"]}), r"text in \['state'\]"),
        (pd.DataFrame({"when": pd.date_range("2020", periods=2)}), "times"),
        ([1, 2, 3], "Reshape"),
    ],
)
def test_bad_rows(fit, rows, cause):
    with pytest.raises(ValueError, match=cause):
        fit(rows)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"nu": 0.1, "C": 1}, "nu or C, not both"),
        ({"nu": 1.5}, r"nu must be a number in \[0, 1\]"),
        ({"nu": "0.1"}, "nu must be a number"),
        ({"C": 0}, "C must be"),
        ({"C": 0.01}, "least feasible C is 1/N = 1/20"),
        ({"s": 0}, "width s"),
        ({"s": np.nan}, "width s"),
        ({"kernel": "rbf"}, "Unknown kernel 'rbf'.*gaussian"),
        ({"solver": "cvx"}, "Unknown solver"),
        ({"kernel": "polynomial", "degree": 1.5}, "degree must be a whole number"),
        ({"C_negative": -1}, "C_negative"),
        ({"kernel": lambda A, B: A.sum()}, "one value for each pair"),
        ({"kernel": lambda A, B: -A @ B.T}, "positive semi-definite"),
        ({"kernel": lambda A, B: A @ B.T * np.nan}, "NaN or infinity"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(ValueError, match=cause):
        SVDD(**options).fit(X)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"sample_weight": [1, 2]}, "each of 20 rows"),
        ({"sample_weight": -np.ones(20)}, "negative"),
        ({"sample_weight": np.zeros(20)}, "Every sample weight is zero"),
        ({"known_outlier": [3, 5]}, "True or False for each of 20 rows"),
        ({"known_outlier": np.ones(20, dtype=bool)}, "nothing to describe"),
    ],
)
def test_bad_weights_and_masks(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        SVDD().fit(X, **arguments)


def test_the_wrong_columns():
    with pytest.raises(ValueError, match="3 features, but SVDD is expecting 2"):
        SVDD().fit(X).predict(np.zeros((1, 3)))
    with pytest.raises(ValueError, match="feature names should match"):
        SVDD().fit(pd.DataFrame(X, columns=["a", "b"])).predict(pd.DataFrame(X, columns=["b", "a"]))


def test_scoring_before_fitting():
    with pytest.raises(NotFittedError, match="Call fit"):
        SVDD().squared_distance(X)


@pytest.mark.parametrize("estimator", [SVDD(), TunedSVDD("osvdd")], ids=repr)
def test_a_failed_refit_leaves_the_model_as_it_was(estimator):
    table = pd.DataFrame(X, columns=["a", "b"])
    before = estimator.fit(table).score_samples(table)
    with pytest.raises(ValueError, match="NaN"):
        estimator.fit(pd.DataFrame({"c": [1, np.nan]}))
    assert estimator.score_samples(table).tolist() == before.tolist()


def test_quadprog_refuses_what_would_seem_to_hang():
    with pytest.raises(ValueError, match="at most 1,000 distinct rows.*solver='smo'"):
        SVDD(solver="quadprog").fit(np.arange(1001.0)[:, None])


@pytest.mark.parametrize("n", [200, 6000])
def test_running_out_of_steps_is_never_silent(n):
    with pytest.raises(ConvergenceError, match="did not converge.*Raise max_iter"):
        SVDD(s=0.5, max_iter=3).fit(np.random.default_rng(0).normal(size=(n, 2)))


@pytest.mark.parametrize("solver", ["smo", "quadprog"])
def test_a_hard_margin_that_cannot_leave_out_a_known_outlier(solver):
    with pytest.raises(ValueError, match="No sphere holds every target"):
        SVDD(kernel="linear", nu=0, solver=solver).fit([[-1], [0], [1]], known_outlier=[False, True, False])
