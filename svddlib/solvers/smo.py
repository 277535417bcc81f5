"""Sequential minimal optimisation, with the matrix D in memory.

Moving an amount t from αⱼ to αᵢ gains t(gᵢ − gⱼ) − t²Dᵢⱼ, which is largest at t = (gᵢ − gⱼ)/2Dᵢⱼ. Each step
takes the farthest point i that can rise, and the partner j that promises most (Fan, Chen and Lin 2005).
"""

import numpy as np

from svddlib.compute import Floats, Indices, compiled
from svddlib.solvers.newton import add_row, newton_step
from svddlib.solvers.solution import certify, extremes, snap

_INDEX_BITS = 2**14 - 1  # So D has at most 16,384 rows.
_NOBODY = -(2**63)


@compiled
def _ranked(value: float, index: int) -> int:
    """An integer that sorts as `value` does and ends in `index`. A loop for a maximum can be vectorised,
    and one for its position cannot; this gets the position from the maximum. Ties go to the last index."""
    bits = np.float64(value).view(np.int64)
    return ((bits if bits >= 0 else _NOBODY - bits) & ~_INDEX_BITS) | index


@compiled
def _farthest(alpha: Floats, gradient: Floats, upper: Floats, near: float) -> int:
    """The point with the largest gradient whose α can rise, or −1. Values close to `near` rank finest."""
    best = _NOBODY
    for i in range(len(alpha)):
        rank = _ranked(gradient[i] - near, i)
        best = max(best, rank if alpha[i] < upper[i] else _NOBODY)
    return -1 if best == _NOBODY else best & _INDEX_BITS


@compiled
def _partner(D: Floats, i: int, alpha: Floats, gradient: Floats, lower: Floats, enough: float) -> int:
    """The point that gains most by giving to i, among those more than `enough` nearer; or −1."""
    best, top = _NOBODY, gradient[i]
    for j in range(len(alpha)):
        lead = top - gradient[j]
        rank = _ranked(lead / (D[i, j] + enough) * lead, j)
        best = max(best, rank if (alpha[j] > lower[j]) & (lead > enough) else _NOBODY)
    return -1 if best == _NOBODY else best & _INDEX_BITS


@compiled
def fill(D: Floats, upper: Floats, alpha: Floats, gradient: Floats, missing: float) -> None:
    """Add `missing` to Σα, always at the point that is then farthest from the centre."""
    while missing > 1e-15:
        i = _farthest(alpha, gradient, upper, 0.0)
        if i < 0:
            return
        room = upper[i] - alpha[i]
        amount = min(missing, room)
        alpha[i] = upper[i] if amount == room else alpha[i] + amount
        add_row(gradient, D, i, amount)
        missing -= amount


@compiled
def optimise(
    D: Floats,
    lower: Floats,
    upper: Floats,
    alpha: Floats,
    gradient: Floats,
    enough: float,
    max_steps: int,
    U: Floats,
    members: Indices,
    k: int,
) -> tuple[int, int]:
    """Improve α and its gradient in place, until no KKT violation exceeds `enough` or the steps run out.

    U, `members` and k are the memory of `newton_step`. Returns the steps taken and the new k.
    """
    n = len(alpha)
    n_free = 0
    for i in range(n):
        n_free += (lower[i] < alpha[i]) & (alpha[i] < upper[i])
    near, spent, changes = 0.0, 0.0, abs(n_free - k)
    for steps in range(max_steps):
        i = _farthest(alpha, gradient, upper, near)
        j = _partner(D, i, alpha, gradient, lower, enough) if i >= 0 else -1
        if j < 0:
            return steps, k

        # Take the exact step once the pair steps since the last one have cost as much as it will.
        price = n_free * (n + n_free * (4.0 + min(changes, n_free / 3) / 2)) / 4
        if n_free > 2 and spent > price + 400:
            k = newton_step(D, lower, upper, alpha, gradient, U, members, k)
            n_free, spent, changes = k, 0.0, 0
            continue
        spent += n + 40

        rise, fall = upper[i] - alpha[i], alpha[j] - lower[j]
        t = min((gradient[i] - gradient[j]) / (2.0 * D[i, j] + 1e-300), rise, fall)
        freed = int(alpha[i] == lower[i]) + int(alpha[j] == upper[j])
        fixed = int(t == rise) + int(t == fall)
        n_free, changes = n_free + freed - fixed, changes + freed + fixed
        alpha[i] = upper[i] if t == rise else min(alpha[i] + t, upper[i])
        alpha[j] = lower[j] if t == fall else max(alpha[j] - t, lower[j])
        for m in range(n):
            gradient[m] += t * (D[i, m] - D[j, m])
        near = gradient[i]
    return max_steps, k
