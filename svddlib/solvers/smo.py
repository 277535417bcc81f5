"""Sequential minimal optimisation, for as many points as fit in memory.

Moving an amount t from αⱼ to αᵢ gains t(gᵢ − gⱼ) − t²Dᵢⱼ, which is largest at t = (gᵢ − gⱼ)/2Dᵢⱼ. Each step
takes the farthest point i that can rise, and the partner j that promises most (Fan, Chen and Lin 2005).
"""

import numpy as np

from svddlib.compute import LEAST, Floats, Indices, compiled
from svddlib.solvers.newton import newton_step
from svddlib.solvers.rows import INDEX_BITS, Rows, add_row, compute_row, rank

DEFAULT_TOL = 0.0  # Stands for the rule in `tolerance`.
MANY_FREE = 400


@compiled
def tolerance(tol: float, n_free: int, nu_n: float) -> float:
    """The KKT violation that is allowed, as a share of the gradient.

    The last digits cost the cube of the number of free α. So when there are many, the default settles for
    less, though still for more than LIBSVM does: its rule amounts to 10⁻³/νN.
    """
    if tol != DEFAULT_TOL:
        return tol
    return 1e-10 if n_free <= MANY_FREE else min(2e-6, 5e-4 / nu_n)


@compiled
def count_free(alpha: Floats, lower: Floats, upper: Floats) -> int:
    """The number of α strictly between their bounds."""
    n_free = 0
    for i in range(len(alpha)):
        n_free += (lower[i] < alpha[i]) & (alpha[i] < upper[i])
    return n_free


@compiled
def nu_times_n(upper: Floats) -> float:
    """νN, counted in distinct points: how many α it takes to sum to 1."""
    total = 0.0
    for i in range(len(upper)):
        total += upper[i]
    return len(upper) / total


@compiled
def _farthest(alpha: Floats, gradient: Floats, upper: Floats, near: float) -> int:
    """The point with the largest gradient whose α can rise, or −1. Values close to `near` rank finest."""
    best = LEAST
    for i in range(len(alpha)):
        key = rank(gradient[i] - near, i)
        best = max(best, key if alpha[i] < upper[i] else LEAST)
    return best & INDEX_BITS if best > LEAST else -1


@compiled
def _partner(
    D: Floats, row: int, alpha: Floats, gradient: Floats, lower: Floats, top: float, enough: float
) -> int:
    """The point that gains most by giving to this row's, among those more than `enough` nearer; or −1."""
    best = LEAST
    for j in range(len(alpha)):
        lead = top - gradient[j]
        key = rank(abs(lead / (D[row, j] + enough) * lead), j)
        best = max(best, key if (alpha[j] > lower[j]) & (lead > enough) else LEAST)
    return best & INDEX_BITS if best > LEAST else -1


@compiled
def fill(rows: Rows, upper: Floats, alpha: Floats, gradient: Floats, missing: float) -> None:
    """Add `missing` to Σα, always at the point that is then farthest from the centre."""
    D, slot = rows.D, rows.slot
    while missing > 1e-15:
        i = _farthest(alpha, gradient, upper, 0.0)
        if i < 0:
            return
        if slot[i] < 0:
            compute_row(rows, i, alpha, gradient, missing / upper[i])
        room = upper[i] - alpha[i]
        amount = min(missing, room)
        alpha[i] = upper[i] if amount == room else alpha[i] + amount
        add_row(gradient, D, slot[i], amount)
        missing -= amount


@compiled
def optimise(
    rows: Rows,
    lower: Floats,
    upper: Floats,
    alpha: Floats,
    gradient: Floats,
    tol: float,
    floor: float,
    max_steps: int,
    factor: tuple[Floats, Indices, int],
) -> tuple[int, tuple[Floats, Indices, int]]:
    """Improve α and its gradient in place, until they meet `tolerance` plus `floor` or the steps run out.

    Returns the steps taken, and the factor for the next call to go on with.
    """
    D, slot, n = rows.D, rows.slot, len(alpha)
    U, members, k = factor
    n_free, nu_n = count_free(alpha, lower, upper), nu_times_n(upper)
    near, spent, changes, steps = 0.0, 0.0, abs(n_free - k), 0
    while steps < max_steps:
        i = _farthest(alpha, gradient, upper, near)
        if i < 0:
            break
        if slot[i] < 0:
            compute_row(rows, i, alpha, gradient, 0.0)
        enough = tolerance(tol, n_free, nu_n) * abs(gradient[i]) + floor
        j = _partner(D, slot[i], alpha, gradient, lower, gradient[i], enough)
        if j < 0:
            break
        steps += 1

        # Take the exact step once the pair steps since the last one have cost as much as it will. The
        # costs are rough nanoseconds; a large factor falls out of the cache.
        price = n_free * (n + n_free * (4.0 + min(changes, n_free / 3) / 2)) / 4
        if n_free > 2 and spent > 400 + (price if n_free <= MANY_FREE else 8 * price):
            for m in range(n):
                if (slot[m] < 0) & (lower[m] < alpha[m]) & (alpha[m] < upper[m]):
                    compute_row(rows, m, alpha, gradient, 0.0)
            if n_free > len(U):
                U, k = np.empty((2 * n_free + 1, 2 * n_free + 1)), 0
            k = newton_step(D, slot, lower, upper, alpha, gradient, U, members, k)
            n_free = count_free(alpha, lower, upper)
            spent, changes = 0.0, 0
            continue
        spent += n + 40

        if slot[j] < 0:
            compute_row(rows, j, alpha, gradient, 0.0)
        row_i, row_j = slot[i], slot[j]
        rise, fall = upper[i] - alpha[i], alpha[j] - lower[j]
        t = min((gradient[i] - gradient[j]) / (2.0 * D[row_i, j] + 1e-300), rise, fall)
        was_free = int(alpha[i] > lower[i]) + int(alpha[j] < upper[j])
        alpha[i] = upper[i] if t == rise else min(alpha[i] + t, upper[i])
        alpha[j] = lower[j] if t == fall else max(alpha[j] - t, lower[j])
        is_free = int(alpha[i] < upper[i]) + int(alpha[j] > lower[j])
        n_free += is_free - was_free
        changes += 4 - is_free - was_free
        for m in range(n):
            gradient[m] += t * (D[row_i, m] - D[row_j, m])
        near = gradient[i]
    return steps, (U, members, k)


@compiled
def no_factor(n: int) -> tuple[Floats, Indices, int]:
    """What `optimise` starts with: a Cholesky factor, the points it is for, and their number."""
    return np.empty((0, 0)), np.empty(n, np.intp), 0
