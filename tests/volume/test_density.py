import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform

from svddlib import relative_density
from svddlib.density import mean_distance


def plain(X, width):
    return squareform(np.exp(-pdist(X, "sqeuclidean") / width**2)).sum(axis=1)


def test_three_points_by_hand():
    near, middle, far = np.exp(-np.array([1, 25, 36]) / 16)  # the mean distance is 4
    np.testing.assert_allclose(relative_density([[0], [1], [6]]), [near + far, near + middle, middle + far])


@pytest.mark.parametrize(("n", "d"), [(2, 1), (256, 3), (257, 40), (4200, 2)])
def test_tiles_add_up_to_the_plain_formula(n, d):
    X = np.random.default_rng(0).normal(size=(n, d))
    width = pdist(X).mean()
    assert mean_distance(X) == pytest.approx(width, rel=1e-10)
    np.testing.assert_allclose(relative_density(X), plain(X, width), rtol=1e-9)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(seed=st.integers(0, 1000), power=st.integers(-30, 30), shift=st.integers(-(10**9), 10**9))
def test_units_origin_and_row_order_do_not_matter(seed, power, shift):
    rng = np.random.default_rng(seed)
    X, order = rng.integers(-5, 5, size=(30, 2)), rng.permutation(30)
    moved = (X[order] + shift) * 2.0**power
    np.testing.assert_allclose(relative_density(moved), relative_density(X)[order], rtol=1e-9)


def test_isolated_rows_keep_their_rank():
    X = np.array([[0.0], [10.0], [25.0]])
    np.testing.assert_allclose(relative_density(X, width=1), plain(X, 1), rtol=1e-9)


def test_one_row_and_identical_rows():
    assert relative_density([[3.0, 1.0]]).tolist() == [0]
    assert relative_density([[0.1, 7.0]] * 4).tolist() == [3] * 4


def test_memory_stays_far_below_a_distance_matrix():
    X = np.random.default_rng(0).normal(size=(4000, 3))
    relative_density(X[:300])
    tracemalloc.start()
    relative_density(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.2 * 8 * len(X) ** 2


@pytest.mark.parametrize("width", [0, -1, np.nan, np.inf, "wide"])
def test_a_bad_width_is_named(width):
    with pytest.raises(ValueError, match="width"):
        relative_density([[0], [1]], width=width)


def test_a_gap_is_named():
    with pytest.raises(ValueError, match="NaN"):
        relative_density([[0], [np.nan]])
