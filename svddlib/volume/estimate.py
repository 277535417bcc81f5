"""`log_volume_fraction`: count uniform points where that works, and use subset simulation below it."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import pdtrc

from svddlib.sampling import Seed, generator, sample_ball
from svddlib.volume.subset import descend
from svddlib.volume.walk import Array

_BLOCK, _COUNTED = 5_000, 100_000
_ENOUGH_HITS = 100
# The standard error aimed at, as a share of the logarithm: 5% is then more than three errors away.
_PRECISION = 0.015
_LN10 = float(np.log(10))


@dataclass(frozen=True)
class VolumeEstimate:
    """The accepted share of a ball is about 10 ** (`log10` ± `standard_error`)."""

    log10: float
    standard_error: float
    method: Literal["counting", "subset simulation"]
    n_scored: int


class RegionNotFoundError(ValueError):
    """No accepted point was found. That does not show that the volume is zero."""


class _Scorer:
    """The model's decision function on the unit ball, with a count of the points that it has scored."""

    def __init__(self, model: Any, center: Array, radius: float) -> None:
        self.model, self.center, self.radius = model, center, radius
        self.columns = getattr(model, "feature_names_in_", None)
        self.n_scored = 0

    def __call__(self, unit_points: Array) -> Array:
        Z = unit_points * self.radius
        Z += self.center
        if self.columns is not None:  # fitted on a data frame, a model warns about bare arrays
            import pandas as pd

            Z = pd.DataFrame(Z, columns=self.columns, copy=False)
        scores = np.array(self.model.decision_function(Z), dtype=np.float64).ravel()
        if len(scores) != len(Z) or np.isnan(scores).any():
            raise ValueError("decision_function must return one number a row, and never NaN.")
        self.n_scored += len(Z)
        return scores


def _simulate(
    score: _Scorer, d: int, rng: np.random.Generator, floor: float, budget: int
) -> tuple[float, float] | None:
    """The natural logarithm of the share and its standard error, or None if the region is not found.

    It descends again and again, each time guided by the last and with longer walks, until precise enough.
    """
    last = descend(score, d, rng, floor=floor, steps=1, guide=None)
    steps = 1
    while last.found:
        before = score.n_scored
        descent = descend(score, d, rng, floor=floor, steps=steps, guide=last)
        # A slow walk's bias is known only by comparison with a shorter walk, so that is worth any budget.
        if descent.found and (descent.mixed or steps > 1):
            # The bias falls as 1/steps, which leaves half of the latest change.
            bias = 0.0 if descent.mixed else (descent.log - last.log) / 2
            error = float(np.hypot(descent.standard_error, bias))
            spent = score.n_scored + 3 * (score.n_scored - before) > budget
            if spent or error <= _PRECISION * abs(descent.log):
                return descent.log, error
        last, steps = descent, 3 * steps
    return None


def log_volume_fraction(
    model: Any,
    center: ArrayLike,
    radius: float,
    random_state: Seed = 0,
    *,
    min_log10: float = -300.0,
    max_scored: int = 12_000_000,
) -> VolumeEstimate:
    """The base-10 logarithm of the share of a ball that `model` accepts, with its standard error.

    Shares above about 10⁻³ are counted among 100,000 uniform points. Smaller ones are found by subset
    simulation, which follows the score uphill. Like any such search it can miss a part of the region
    that the scores around it do not lead to, and the standard error cannot show that.

    Parameters
    ----------
    model : object with a `decision_function`
        It accepts the points where that is 0 or more, as scikit-learn's outlier detectors do.
    center : array of shape (d,)
        One number will do if the model has `n_features_in_`.
    radius : float
        `enclosing_ball(X)` gives the usual centre and radius.
    random_state : int, numpy.random.Generator or None
    min_log10 : float
        The search gives up below this.
    max_scored : int
        The simulation is repeated with longer walks until the standard error is within 1.5% of the
        logarithm, or until another repeat would take the number of points scored past this. 0 asks for
        the least work that gives an honest error.

    Raises
    ------
    RegionNotFoundError
        If the region is empty, smaller than `min_log10`, or surrounded by flat scores.

    Examples
    --------
    A ball of a tenth of the radius, in 20 dimensions:

    >>> from svddlib import SVDD
    >>> model = SVDD(kernel="linear", nu=0).fit(0.1 * np.vstack([np.eye(20), -np.eye(20)]))
    >>> estimate = log_volume_fraction(model, center=0.0, radius=1.0)
    >>> round(estimate.log10), estimate.method
    (-20, 'subset simulation')
    """
    if not hasattr(model, "decision_function"):
        raise ValueError(f"The model needs a decision_function, and {type(model).__name__} has none.")
    center = np.asarray(center, dtype=np.float64)
    if center.ndim == 0 and not hasattr(model, "n_features_in_"):
        raise ValueError("The dimension is unknown: fit the model, or give center as one number a feature.")
    d = getattr(model, "n_features_in_", center.size)
    sample_ball(0, d, center, radius)  # checks the centre and the radius
    if radius == 0:
        raise ValueError("A ball of radius 0 has no volume to take a share of; give a positive radius.")
    if not -np.inf < min_log10 < 0:
        raise ValueError(f"min_log10 must be a finite, negative number; got {min_log10!r}.")
    rng = generator(random_state)
    score = _Scorer(model, center, radius)

    blocks = (sample_ball(_BLOCK, d, random_state=rng) for _ in range(_COUNTED // _BLOCK))
    hits = sum(int(np.sum(score(block) >= 0)) for block in blocks)
    if hits < _ENOUGH_HITS and (simulated := _simulate(score, d, rng, min_log10 * _LN10, max_scored)):
        log, error = simulated
        # Far more hits than the simulation allows mean that it missed part of the region.
        plausible = hits == 0 or pdtrc(hits - 1, _COUNTED * np.exp(min(0, log + 2 * error))) > 1e-4
        if plausible and hits * error**2 < 1:  # The count's own error is 1/√hits.
            return VolumeEstimate(log / _LN10, error / _LN10, "subset simulation", score.n_scored)
    if hits == 0:
        raise RegionNotFoundError(
            f"No accepted point was found, so the share is below about {3 / _COUNTED:.0e}, but it need not "
            f"be zero. The region is outside the ball, or empty, or under 10^{min_log10:g} of the ball, or "
            "the scores around it do not rise towards it. Check the centre and radius, or lower min_log10."
        )
    # The added miss keeps the error above zero when every point is accepted.
    error = np.sqrt((_COUNTED - hits + 1) / (_COUNTED * hits))
    return VolumeEstimate(float(np.log10(hits / _COUNTED)), float(error / _LN10), "counting", score.n_scored)
