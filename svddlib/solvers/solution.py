"""What both solvers return, and the rules they share: which α count as zero, and where the radius lies."""

from typing import NamedTuple

from svddlib.compute import LEAST, Floats, compiled, from_ordered, to_ordered

NEGLIGIBLE = 1e-7  # An α this near a bound, as a share of its range or of 1 if that is less, is at the bound.


class ConvergenceError(RuntimeError):
    """A solver stopped short of the optimum."""


class Solution(NamedTuple):
    """An optimal α, with the evidence."""

    alpha: Floats
    objective: float
    level: float  # The gradient on the boundary: R² + objective.
    duality_gap: float
    n_iter: int


@compiled
def snap(alpha: Floats, lower: Floats, upper: Floats) -> Floats:
    """Return α with rounding dust moved to the bounds, so that α ≠ 0 is what makes a support vector."""
    dusty = 0
    for i in range(len(alpha)):
        room = min(alpha[i] - lower[i], upper[i] - alpha[i])
        dusty += (room > 0.0) & (room <= NEGLIGIBLE)
    if not dusty:
        return alpha
    snapped = alpha.copy()
    spare, roomiest, most_room = 0.0, -1, 0.0
    for i in range(len(alpha)):
        room = min(alpha[i] - lower[i], upper[i] - alpha[i])
        if room == 0.0:
            continue
        if room <= NEGLIGIBLE * min(upper[i] - lower[i], 1.0):
            snapped[i] = lower[i] if room == alpha[i] - lower[i] else upper[i]
            spare += alpha[i] - snapped[i]
        elif room > most_room:
            roomiest, most_room = i, room
    if most_room > abs(spare):
        snapped[roomiest] += spare
    elif abs(spare) > 1e-12:  # Not dust after all: Σα = 1 needs it.
        return alpha
    return snapped


@compiled
def extremes(alpha: Floats, gradient: Floats, lower: Floats, upper: Floats) -> tuple[float, float]:
    """The largest gradient among the α that can rise, and the least among those that can fall.

    If none can rise, both are the latter.
    """
    highest, lowest = LEAST, -LEAST
    for i in range(len(alpha)):
        key = to_ordered(gradient[i])
        highest = max(highest, key if alpha[i] < upper[i] else LEAST)
        lowest = min(lowest, key if alpha[i] > lower[i] else -LEAST)
    return from_ordered(highest if highest > LEAST else lowest), from_ordered(lowest)


@compiled
def certify(alpha: Floats, gradient: Floats, lower: Floats, upper: Floats) -> tuple[float, float, float]:
    """Return the objective, the boundary's level and the duality gap.

    Free support vectors fix the level. With none, any level between the two extremes is optimal, and only
    the larger keeps #SV/N a bound on the leave-one-out error. Either way, only a point whose α is at its
    upper bound lies outside, which leaves one term in primal minus dual.
    """
    level = max(extremes(alpha, gradient, lower, upper))
    objective, gap = 0.0, 0.0
    for i in range(len(alpha)):
        objective += 0.5 * alpha[i] * gradient[i]
        gap += (alpha[i] - lower[i]) * max(level - gradient[i], 0.0)
    return objective, level, gap
