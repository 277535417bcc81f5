"""The two views, against hand-worked cases and the textbook Mahalanobis distance."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from svddlib.selection.views import Unskew, Whiten, tame


def test_tame_leaves_ordinary_values_and_rare_flags_alone():
    X = np.random.default_rng(0).normal(size=(200, 3))
    X[:, 2] = np.arange(200) == 5
    np.testing.assert_array_equal(tame(X), X)


def test_unskew_divides_each_side_by_its_own_tail():
    X = np.array([[0.0], [1], [2], [4], [8]])
    third = X.std() / 3
    np.testing.assert_allclose(
        Unskew().fit(X).transform(np.array([[0.0], [2], [14]])).ravel(),
        [-2 / (2 + third), 0, 12 / (6 + third)],
    )


@pytest.mark.parametrize("shape", [(50, 4), (6, 15)])
def test_whitened_distances_are_mahalanobis_distances(shape):
    rng = np.random.default_rng(0)
    X, new = (rng.normal(size=(n, shape[1])).cumsum(axis=1) for n in (shape[0], 7))
    Z = (X - np.median(X, axis=0)) / X.std(axis=0)
    U = Z / np.linalg.norm(Z, axis=1, keepdims=True)
    expected = pdist(new / X.std(axis=0), "mahalanobis", VI=np.linalg.inv(U.T @ U + np.eye(shape[1])))
    np.testing.assert_allclose(pdist(Whiten().fit(X).transform(new)), expected, rtol=1e-6)


@pytest.mark.parametrize("view", [Unskew, Whiten])
def test_rounding_error_in_a_constant_column_is_not_blown_up(view):
    X = np.column_stack([np.arange(20.0), np.tile([0.3, 0.1 + 0.2], 10)])
    assert np.abs(view().fit(X).transform(X)[:, 1]).max() < 1e-12
