"""Subset simulation (Au and Beck 2001): a tiny share as a product of shares that are easy to count.

    P(score ≥ 0) = P(score ≥ t₁) · P(score ≥ t₂ | score ≥ t₁) ⋯ P(score ≥ 0 | score ≥ tₖ)

Each level t keeps the best eighth of the points in hand, and a random walk from those survivors fills
the smaller region with new uniform points.
"""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from svddlib.sampling import sample_ball
from svddlib.volume.walk import Array, Score, Shape, Walk

RUNS = 6
WALKERS = 96
POINTS_PER_WALKER = 8
# Errors at nearby levels are correlated, so descendants are followed through this many.
_GENERATIONS = 6
# On regions of known volume, no bias shows up to this correlation; at 0.85 it reaches 7% of the logarithm.
_MOST_MEMORY = 0.7


@dataclass
class Descent:
    """What the runs found, in natural logarithms, and the shape of the region at each level."""

    logs: Array  # one a run; -inf for a run that never reached the region
    variance_within: Array  # of each of those, judged from that run alone
    levels: list[float]
    shapes: list[Shape]
    memory: list[float]  # at each level, the correlation between where the walkers began and ended

    def shape_at(self, level: float) -> Shape:
        return self.shapes[min(bisect_left(self.levels, level), len(self.shapes) - 1)]

    @property
    def found(self) -> bool:
        return bool(np.isfinite(self.logs).any())

    @property
    def mixed(self) -> bool:
        """Whether the walk kept up with the levels. If not, the runs err alike, and scatter little."""
        return sum(self.memory) <= _MOST_MEMORY * len(self.memory)

    @property
    def log(self) -> float:
        """The shares are averaged, not their logarithms, which would be too low by half their variance."""
        return float(logsumexp(self.logs) - np.log(RUNS))

    @property
    def standard_error(self) -> float:
        """Cox's error for the mean of log-normal values, with the larger of two estimates of variance."""
        reached = np.isfinite(self.logs)
        n = int(reached.sum())
        variance = max(self.variance_within[reached].mean(), self.logs[reached].var(ddof=min(1, n - 1)))
        lost_runs = 1 / n - 1 / RUNS  # binomial
        return float(np.sqrt(variance / n + variance**2 / (2 * max(1, n - 1)) + lost_runs))


def _variance_from_families(families: np.ndarray) -> Array:
    """The fewer ancestors the survivors share, the more luck mattered (Lee and Whiteley 2018)."""
    related = np.array([np.sum((np.bincount(run) / WALKERS) ** 2) for run in families])
    return -np.log(np.maximum(1 - related, 1 / WALKERS) / (1 - 1 / WALKERS))


def _correlation(began: Array, ended: Array) -> float:
    """1 if no walker has moved, and 0 if each is as far from its start as from any other's."""
    spread = 2 * began.var(axis=1).mean()
    return float(1 - np.mean((ended - began) ** 2) / spread) if spread else 1.0


def descend(
    score: Score, d: int, rng: np.random.Generator, *, floor: float, steps: int, guide: Descent | None
) -> Descent:
    """Raise the level until it reaches 0, in independent runs, with `steps` steps from point to point.

    A run gives up when no point beats its level, or its log share falls below `floor`. The walk takes
    its shapes from `guide`, an earlier descent. Without one it learns them from the points that it moves,
    which biases the result: such a descent is good only as a guide.
    """
    x = sample_ball(RUNS * WALKERS * POINTS_PER_WALKER, d, random_state=rng)
    scores = score(x).reshape(RUNS, -1)
    x = x.reshape(RUNS, -1, d)
    result = Descent(np.zeros(RUNS), np.zeros(RUNS), [], [], [])
    walk = Walk(score, rng)
    run = np.arange(RUNS)[:, None]
    families = founders = np.tile(np.arange(WALKERS), (RUNS, 1))
    levels = np.full(RUNS, -np.inf)

    while True:
        # On a plateau the best eighth may tie with the old level; then take the next score above it.
        above = np.where(scores > levels[:, None], scores, np.inf).min(axis=1)
        stuck = (levels < 0) & (scores.max(axis=1) <= levels)
        raised = np.minimum(0, np.maximum(np.sort(scores, axis=1)[:, -WALKERS], above))
        levels = np.where(stuck, levels, raised)
        survives = scores >= levels[:, None]
        # The point that sets a level survives by construction. Counting it would add 1% at every level.
        counted = np.maximum(survives.sum(axis=1) - (levels < 0), 1)
        result.logs += np.log(counted / scores.shape[1])
        result.logs[stuck | (result.logs < floor)] = -np.inf
        finished = bool(np.all((levels == 0) | np.isinf(result.logs)))

        chosen = np.array([np.resize(rng.permutation(np.flatnonzero(row)), WALKERS) for row in survives])
        families = families[run, chosen % WALKERS]
        if finished or (len(result.levels) + 1) % _GENERATIONS == 0:
            result.variance_within += _variance_from_families(families)
            families = founders
        walkers, walker_scores = x[run, chosen], scores[run, chosen]
        result.levels.append(float(np.median(levels)))
        result.shapes.append(Shape.around(walkers))
        if finished:
            return result

        shape = (guide or result).shape_at(result.levels[-1])
        began = walkers.copy()
        for start in range(0, scores.shape[1], WALKERS):
            for _ in range(steps):
                walk.step(walkers, walker_scores, levels, shape)
            x[:, start : start + WALKERS], scores[:, start : start + WALKERS] = walkers, walker_scores
        result.memory.append(_correlation(began, walkers))
