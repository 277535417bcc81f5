"""A sweep equals fitting each model alone."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from svddlib import SVDD, sweep
from svddlib.datasets import banana, load
from svddlib.kernels import data_scale
from svddlib.selection.grids import paper_grid
from svddlib.solvers import working_set


def assert_equals_single_fits(grid, Z):
    accepted = grid.accepted_fraction(Z)
    for i, j in zip(*grid.feasible.nonzero(), strict=True):
        alone = SVDD(s=grid.s[i], C=grid.C[j], kernel=grid.kernel).fit(grid.X)
        counts = grid.n_support[i, j], grid.n_boundary[i, j], grid.n_outside[i, j]
        assert counts == (len(alone.support_), len(alone.boundary_), len(alone.outside_))
        assert grid.radius[i, j] == approx(alone.radius_, rel=1e-7)
        assert grid.duality_gap[i, j] <= 1e-8 * grid.radius[i, j] ** 2
        assert grid.model(i, j).alpha_ == approx(alone.alpha_, abs=1e-6)
        assert grid.model(i, j).predict(Z).tolist() == alone.predict(Z).tolist()
        assert accepted[i, j] == approx((alone.predict(Z) == 1).mean())


def test_the_papers_grid():
    X = banana(100)
    assert_equals_single_fits(sweep(X, **paper_grid(step=0.5)), np.r_[X, banana(200, random_state=1)])


def test_real_data_with_many_repeated_rows():
    X, y = load("breast_cancer_original")
    assert_equals_single_fits(sweep(X[y == "benign"], s=[2, 5, 20, 500], nu=[0, 0.05, 0.1, 0.5, 1]), X)


@given(
    seed=st.integers(0, 2**32 - 1),
    n=st.integers(1, 40),
    d=st.integers(2, 5),
    kernel=st.sampled_from(["gaussian", "laplacian"]),
    powers=st.lists(st.floats(-3, 4), min_size=1, max_size=5),
    nu=st.lists(st.sampled_from([0, 0.1, 0.25, 0.5, 1]) | st.floats(0.01, 1), min_size=1, max_size=4),
)
def test_any_grid_in_any_order(seed, n, d, kernel, powers, nu):
    Z = np.random.default_rng(seed).normal(size=(2 * n, d))
    grid = sweep(Z[:n], data_scale(Z) * 10.0 ** np.array(powers), nu=nu, kernel=kernel)
    assert grid.feasible.all()
    assert_equals_single_fits(grid, Z)


def test_more_rows_than_fit_at_once(monkeypatch):
    monkeypatch.setattr(working_set, "ALL_AT_ONCE", 300)
    assert_equals_single_fits(sweep(banana(600), s=[3, 10], nu=[0, 0.1]), banana(100, random_state=1))


def test_infeasible_cells_are_marked():
    grid = sweep(banana(10), s=[1, 5], C=[0.05, 0.1, np.inf])
    assert grid.feasible.tolist() == [[False, True, True]] * 2
    assert np.isnan(grid.radius).tolist() == np.isnan(grid.n_support).tolist() == (~grid.feasible).tolist()
    assert grid.to_frame()["feasible"].sum() == 4
    with pytest.raises(ValueError, match="least feasible C"):
        grid.model(0, 0)


def test_changing_the_data_afterwards_changes_no_model():
    X = banana(30)
    grid = sweep(X)
    X += 1
    assert (banana(30) == grid.X).all()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"s": []}, "grid of s is empty"),
        ({"C": []}, "grid of C is empty"),
        ({"s": [1, 0]}, "Each s in the grid"),
        ({"s": [1, np.nan]}, "Each s in the grid"),
        ({"nu": [0.5, 2]}, "Each nu in the grid"),
        ({"s": "wide"}, "list of numbers"),
        ({"C": [1], "nu": [0.1]}, "not both"),
        ({"kernel": "linear"}, "kernel with a width"),
        ({"s": np.arange(1, 5000), "nu": np.linspace(0.1, 1, 5000)}, "coarser grid"),
    ],
)
def test_bad_grids(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        sweep(banana(20), **arguments)
