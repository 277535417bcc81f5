"""Regions whose share of the unit ball is known exactly."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.special import betainc, gammaln
from scipy.stats import ortho_group

from svddlib import SVDD, log_volume_fraction
from svddlib.volume import RegionNotFoundError


def squared_norm(Z):
    return np.einsum("ij,ij->i", Z, Z)


def diagonal(d):
    return np.full(d, d**-0.5)


def off_centre_ball(d, log10):
    r = 10 ** (log10 / d)
    return lambda Z: r**2 - squared_norm(Z - (1 - r) * diagonal(d)), log10


def tilted_ellipsoid(d, log10):
    stretch = ortho_group.rvs(d, random_state=0) / 10 ** (log10 / d * np.linspace(0, 2, d))
    return lambda Z: 1 - squared_norm(Z @ stretch), log10


def cap(d, height):
    return lambda Z: Z @ diagonal(d) - height, np.log10(betainc((d + 1) / 2, 0.5, 1 - height**2) / 2)


def cube(d, half_side):
    log = d * np.log(2 * half_side) - d / 2 * np.log(np.pi) + gammaln(d / 2 + 1)
    return lambda Z: half_side - np.abs(Z).max(axis=1), log / np.log(10)


def two_balls(d, r):
    def score(Z):
        return r**2 - np.minimum(squared_norm(Z - diagonal(d) / 2), squared_norm(Z + diagonal(d) / 2))

    return score, np.log10(2 * r**d)


def thin_shell(d, thickness):
    def score(Z):
        return thickness / 2 - np.abs(np.sqrt(squared_norm(Z)) - 0.5)

    return score, np.log10((0.5 + thickness / 2) ** d - (0.5 - thickness / 2) ** d)


def estimate(score, d, **options):
    return log_volume_fraction(SimpleNamespace(decision_function=score), np.zeros(d), 1.0, **options)


@pytest.mark.parametrize(
    ("region", "d", "size"),
    [
        (off_centre_ball, 1, -8),
        (off_centre_ball, 3, -0.5),
        (off_centre_ball, 10, -4),
        (off_centre_ball, 256, -50),
        (tilted_ellipsoid, 20, -25),
        (cap, 110, 0.6),
        (cube, 16, 0.1),
        (two_balls, 10, 0.05),
        (thin_shell, 5, 1e-7),
    ],
)
def test_within_five_percent_and_within_the_error_bar(region, d, size):
    score, truth = region(d, size)
    found = estimate(score, d)
    assert found.log10 == pytest.approx(truth, rel=0.05)
    assert abs(found.log10 - truth) < 4 * found.standard_error < 0.1 * abs(truth)


@pytest.mark.parametrize(("region", "d", "size"), [(off_centre_ball, 2, -2), (tilted_ellipsoid, 6, -9)])
def test_the_standard_error_matches_the_scatter_over_seeds(region, d, size):
    score, truth = region(d, size)
    found = [estimate(score, d, random_state=seed) for seed in range(16)]
    z = np.array([(each.log10 - truth) / each.standard_error for each in found])
    assert 0.4 < np.sqrt(np.mean(z**2)) < 1.6


def test_a_fitted_gaussian_model_in_a_shifted_ball():
    """A wide kernel accepts the smallest ball around the data, here of radius 2."""
    X = pd.DataFrame(5 + 2 * np.vstack([np.eye(12), -np.eye(12)]), columns=list("abcdefghijkl"))
    model = SVDD(s=300.0, nu=0).fit(X)
    found = log_volume_fraction(model, center=np.full(12, 8.0), radius=20.0)
    assert found.log10 == pytest.approx(-12, abs=4 * found.standard_error)
    assert found == log_volume_fraction(model, center=8.0, radius=20.0)


def test_scores_in_steps_and_infinite_scores_still_lead_to_the_region():
    def score(Z):
        r = np.sqrt(squared_norm(Z))
        return np.where(r > 0.9, -np.inf, np.floor(4 * np.log(0.01 / r)))

    found = estimate(score, 4)
    assert found.log10 == pytest.approx(-8, abs=4 * found.standard_error)


def test_a_yes_or_no_score_is_counted_however_few_the_hits():
    found = estimate(lambda Z: np.where(squared_norm(Z) < 1e-4, 1.0, -1.0), 2)
    assert found.log10 == pytest.approx(-4, abs=4 * found.standard_error)


def test_counted_hits_overrule_a_simulation_that_climbed_to_a_smaller_part():
    def score(Z):
        return np.where(squared_norm(Z - [0.8, 0]) < 2e-4, 1.0, 1e-9 - squared_norm(Z + [0.5, 0]))

    for seed in range(3):
        found = estimate(score, 2, random_state=seed)
        assert found.log10 == pytest.approx(np.log10(2e-4), abs=0.5)


def test_accepting_everything_gives_one_with_an_error_bar():
    found = estimate(lambda Z: np.zeros(len(Z)), 3)
    assert found.log10 == 0
    assert 0 < found.standard_error < 1e-4


@pytest.mark.parametrize(
    "score",
    [
        lambda Z: -1 - squared_norm(Z),
        lambda Z: -np.ones(len(Z)),
        lambda Z: np.full(len(Z), -np.inf),
        lambda Z: 1 - squared_norm(Z - 5),
        lambda Z: 1e-40 - squared_norm(Z),
    ],
    ids=["empty", "flat", "minus infinity", "outside the ball", "below the floor"],
)
def test_finding_nothing_is_never_a_volume_of_zero(score):
    with pytest.raises(RegionNotFoundError, match="need not be zero"):
        estimate(score, 2, min_log10=-30)


@pytest.mark.parametrize(
    ("model", "center", "radius", "cause"),
    [
        (object(), [0, 0], 1, "needs a decision_function"),
        (SimpleNamespace(decision_function=squared_norm), [0, 0], 0, "radius 0"),
        (SimpleNamespace(decision_function=squared_norm), [0, 0], -1, "radius"),
        (SimpleNamespace(decision_function=squared_norm), 0, 1, "dimension"),
        (SimpleNamespace(decision_function=squared_norm, n_features_in_=3), [0, 0], 1, "center"),
        (SimpleNamespace(decision_function=lambda Z: Z), [0, 0], 1, "one number a row"),
        (SimpleNamespace(decision_function=lambda Z: Z[:, 0] * np.nan), [0, 0], 1, "NaN"),
        (SVDD(), [0, 0], 1, "not fitted"),
    ],
)
def test_bad_input_is_named(model, center, radius, cause):
    with pytest.raises(ValueError, match=cause):
        log_volume_fraction(model, center, radius)
