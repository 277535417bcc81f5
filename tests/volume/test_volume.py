from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from svddlib import SVDD, log_volume_fraction
from svddlib.volume import RegionNotFoundError
from svddlib.volume.subset import descend
from tests.volume.regions import (
    cap,
    cube,
    estimate,
    fitted_banana,
    off_centre_ball,
    squared_norm,
    thin_shell,
    tilted_ellipsoid,
    two_balls,
)


@pytest.mark.parametrize(
    ("region", "d", "size"),
    [
        (off_centre_ball, 1, -8),
        (off_centre_ball, 3, -0.5),
        (off_centre_ball, 10, -4),
        (off_centre_ball, 256, -50),
        (tilted_ellipsoid, 16, -16),
        (cap, 110, 0.6),
        (cube, 16, 0.1),
        (two_balls, 10, 0.05),
        (thin_shell, 5, 1e-7),
        (fitted_banana, 256, 5.0),
    ],
)
def test_within_five_percent_and_within_the_error_bar(region, d, size):
    score, truth = region(d, size)
    found = estimate(score, d)
    assert found.log10 == pytest.approx(truth, rel=0.05)
    assert abs(found.log10 - truth) < 4 * found.standard_error < 0.1 * abs(truth)


@pytest.mark.parametrize(("region", "d", "size"), [(off_centre_ball, 2, -2), (tilted_ellipsoid, 4, -6)])
def test_the_standard_error_matches_the_scatter_over_seeds(region, d, size):
    score, truth = region(d, size)
    found = [estimate(score, d, random_state=seed, max_scored=0) for seed in range(16)]
    z = np.array([(each.log10 - truth) / each.standard_error for each in found])
    assert 0.4 < np.sqrt(np.mean(z**2)) < 1.6


def test_a_walk_that_lags_behind_the_levels_is_lengthened_whatever_the_budget():
    """Above 100 dimensions the walk cannot learn a tilt, and a short one falls behind."""
    score, truth = tilted_ellipsoid(104, -26)
    lagging = descend(score, 104, np.random.default_rng(0), floor=-700, steps=1, guide=None)
    assert not lagging.mixed
    found = estimate(score, 104, max_scored=0)
    assert found.n_scored > 2_000_000
    assert found.log10 == pytest.approx(truth, abs=3 * found.standard_error)


def test_a_fitted_gaussian_model_in_a_shifted_ball():
    """A wide kernel accepts the smallest ball around the data, here of radius 2."""
    X = pd.DataFrame(5 + 2 * np.vstack([np.eye(12), -np.eye(12)]), columns=list("abcdefghijkl"))
    model = SVDD(s=300.0, nu=0).fit(X)
    found = log_volume_fraction(model, center=np.full(12, 8.0), radius=20.0, max_scored=0)
    assert found.log10 == pytest.approx(-12, abs=4 * found.standard_error)
    assert found == log_volume_fraction(model, center=8.0, radius=20.0, max_scored=0)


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

    found = estimate(score, 2, max_scored=0)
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
