"""The compiled building blocks, against NumPy."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.spatial.distance import cdist

from svddlib.compute import from_ordered, to_ordered
from svddlib.kernels import squared_distances
from svddlib.radial import squared_to_feature
from svddlib.solvers import cholesky

floats = st.floats(allow_nan=False)


def test_the_vectorised_expm1_is_accurate_to_rounding():
    t = np.r_[0, np.geomspace(1e-300, 1e300, 5000), np.linspace(0, 45, 5000)]
    D = t[None].copy()
    squared_to_feature(D, 1.0, False)
    assert D[0] == approx(-2 * np.expm1(-t), rel=1e-15, abs=0)


@given(floats, floats)
def test_integer_keys_sort_as_floats_do(a, b):
    assert from_ordered(to_ordered(a)) == a
    assert a >= b or to_ordered(a) < to_ordered(b)


def test_distances_within_tight_clusters_that_lie_far_apart():
    X = np.random.default_rng(0).normal(size=(60, 3)) + np.repeat([0, 1e4, 1e7], 20)[:, None]
    assert squared_distances(X, X) == approx(cdist(X, X, "sqeuclidean"), rel=1e-8, abs=0)


@given(st.integers(0, 7))
def test_a_factor_gains_and_loses_variables(position):
    A = np.random.default_rng(position).normal(size=(8, 12))
    M, U = A @ A.T, np.zeros((8, 8))
    for k in range(8):
        assert cholesky.append(U, k, M[k].copy(), 0.0)
    cholesky.remove(U, 8, position, np.empty(8))
    kept = np.delete(np.arange(8), position)
    b = np.ones(7)
    cholesky.solve_lower(U, 7, b)
    cholesky.solve_upper(U, 7, b)
    assert b == approx(np.linalg.solve(M[np.ix_(kept, kept)], np.ones(7)))
