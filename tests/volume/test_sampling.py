import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.optimize import nnls

from svddlib import enclosing_ball, sample_ball, sample_box

DIMENSIONS = [1, 2, 3, 10, 30, 256, 1024]
LEVEL = 1e-4


def radius_p_value(Z):
    """In a uniform ball, the share of the volume nearer the centre than a point is uniform on [0, 1]."""
    return stats.kstest(np.linalg.norm(Z, axis=1) ** Z.shape[1], "uniform").pvalue


def direction_p_value(Z):
    """The cosine between a uniform direction and any fixed one is Beta distributed, stretched to [-1, 1]."""
    d = Z.shape[1]
    if d == 1:
        return stats.binomtest(int((Z > 0).sum()), len(Z)).pvalue
    axes = np.vstack([np.eye(d)[[0, -1]], np.ones(d), np.random.default_rng(5).normal(size=d)])
    cosines = (Z / np.linalg.norm(Z, axis=1)[:, None]) @ (axes / np.linalg.norm(axes, axis=1)[:, None]).T
    law = stats.beta((d - 1) / 2, (d - 1) / 2, loc=-1, scale=2)
    return stats.kstest(cosines, law.cdf).pvalue.min()


@pytest.mark.parametrize("d", DIMENSIONS)
def test_radius_and_direction_are_uniform_and_independent(d):
    Z = sample_ball(4000, d)
    inner = np.linalg.norm(Z, axis=1) ** d < 0.5
    assert radius_p_value(Z) > LEVEL
    assert min(direction_p_value(part) for part in (Z, Z[inner], Z[~inner])) > LEVEL


@pytest.mark.parametrize("d", DIMENSIONS)
def test_the_printed_exponent_fails_the_radius_test(d):
    x = np.random.default_rng(0).normal(size=(2000, d))
    norm = np.linalg.norm(x, axis=1, keepdims=True)
    u = stats.chi2.cdf(norm**2, d)
    assert radius_p_value(u ** (2 / d) * x / norm) < 1e-50
    assert radius_p_value(u ** (1 / d) * x / norm) > LEVEL


def test_directions_taken_from_a_box_fail_the_direction_test():
    assert direction_p_value(sample_box(20_000, 3)) < LEVEL


def test_centre_and_radius_shift_and_scale():
    np.testing.assert_allclose(sample_ball(50, 2, [3, -4], 2.5), [3, -4] + 2.5 * sample_ball(50, 2))
    assert sample_ball(2, 2, center=7, radius=0).tolist() == [[7, 7], [7, 7]]
    assert sample_ball(0, 3).shape == (0, 3)


@pytest.mark.parametrize("sample", [sample_ball, sample_box])
def test_seeds_repeat_while_generators_and_none_move_on(sample):
    rng = np.random.default_rng(0)
    assert np.array_equal(sample(5, 2, random_state=3), sample(5, 2, random_state=np.int64(3)))
    for first, second in [(3, 4), (rng, rng), (None, None)]:
        assert not np.array_equal(sample(5, 2, random_state=first), sample(5, 2, random_state=second))


def test_outliers_do_not_point_at_data_simulated_from_the_same_seed():
    X, Z = np.random.default_rng(0).normal(size=(100, 50)), sample_ball(100, 50, random_state=0)
    assert abs(np.corrcoef(X.ravel(), Z.ravel())[0, 1]) < 0.1


def test_the_box_is_uniform_and_holds_a_ball_of_the_right_volume():
    Z = sample_box(20_000, 3, low=[0, -2, 5], high=[1, 2, 15])
    unit = (Z - [0, -2, 5]) / [1, 4, 10]
    assert stats.kstest(unit, "uniform").pvalue.min() > LEVEL
    assert np.mean(np.linalg.norm(unit - 0.5, axis=1) < 0.5) == pytest.approx(np.pi / 6, abs=0.015)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: sample_ball(-1, 2), "number of points"),
        (lambda: sample_ball(1e3, 2), "whole number"),
        (lambda: sample_ball(5, 0), "dimension"),
        (lambda: sample_ball(5, 3, center=[0, 0]), "center must be one number or 3"),
        (lambda: sample_ball(5, 2, center=[0, np.nan]), "NaN"),
        (lambda: sample_ball(5, 2, radius=-1), "radius"),
        (lambda: sample_ball(5, 2, radius=np.nan), "radius"),
        (lambda: sample_box(5, 2, low=2), "low exceeds high"),
        (lambda: enclosing_ball([[0, np.nan]]), "NaN"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize(
    ("X", "center", "radius"),
    [
        ([[0, 0], [6, 0], [0, 8]], [3, 4], 5),
        ([[-1, 0], [1, 0], [0, 0.2]], [0, 0], 1),
        ([[1e9], [1e9 + 2]], [1e9 + 1], 1),
        ([[0.1, 3]] * 3, [0.1, 3], 0),
        (pd.DataFrame(np.eye(4), columns=list("abcd")), [0.25] * 4, 0.75**0.5),
    ],
)
def test_enclosing_balls_worked_by_hand(X, center, radius):
    found_center, found_radius = enclosing_ball(X)
    np.testing.assert_allclose(found_center, center, rtol=0, atol=1e-6)
    assert found_radius == pytest.approx(radius, abs=1e-6)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(seed=st.integers(0, 1000), n=st.integers(2, 200), d=st.integers(1, 20))
def test_the_ball_holds_every_row_and_its_centre_lies_among_the_farthest(seed, n, d):
    X = np.random.default_rng(seed).exponential(size=(n, d))
    center, radius = enclosing_ball(X)
    distance = np.linalg.norm(X - center, axis=1)
    assert distance.max() <= radius
    rim = X[distance > radius * (1 - 1e-5)]
    _, residual = nnls(np.vstack([rim.T, np.ones(len(rim))]), np.append(center, 1))
    assert residual < 1e-6
