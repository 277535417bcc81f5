"""The fast solver for any N: SMO on the points that matter, some hundreds or thousands at a time.

Most α are plainly 0 or at their bound. Each round optimises the points near the boundary and the worst
violators of the KKT conditions, holding the rest fixed, and then updates every gradient by matrix products.
A problem that is small enough is one such round.
"""

import math

import numpy as np

from svddlib.compute import Floats, Indices, claim_cores, progress_bar
from svddlib.kernels import Euclidean, Kernel
from svddlib.solvers import smo
from svddlib.solvers.rows import rows_of
from svddlib.solvers.solution import ConvergenceError, Solution, certify, extremes, snap

ALL_AT_ONCE = 5000
LARGEST_SET = 7000  # Its matrix takes 400 MB, if every row is needed.


def solve(
    kernel: Kernel,
    X: Floats,
    lower: Floats,
    upper: Floats,
    tol: float | None = None,
    max_iter: int | None = None,
    progress: bool = False,
) -> Solution:
    """Solve the dual to `smo.tolerance`. With `progress`, a long run shows a bar."""
    n = len(X)
    tol, max_iter = float(tol or smo.DEFAULT_TOL), max_iter or step_limit(n)
    rounding = kernel.rounding(X)
    # Rounds compute some kernel values again, which pays if they are cheap and many α are at their bound.
    lazy = n <= ALL_AT_ONCE and isinstance(kernel, Euclidean)
    if n <= 256 or (lazy and (X.shape[1] >= 32 or smo.nu_times_n(upper) <= 1000)):
        alpha, gradient = np.zeros(n), np.zeros(n)
        n_iter = _optimise(kernel, X, lower, upper, alpha, gradient, tol, rounding, max_iter)
    else:
        alpha, gradient, n_iter = _by_rounds(kernel, X, lower, upper, tol, rounding, max_iter, progress)
    if n_iter >= max_iter:
        raise out_of_steps(max_iter, certify(alpha, gradient, lower, upper)[2])

    snapped = snap(alpha, lower, upper)
    if snapped is not alpha:
        gradient += _gradient_change(kernel, X, X, snapped - alpha)
    return Solution(snapped, *certify(snapped, gradient, lower, upper), n_iter)


def step_limit(n: int) -> int:
    """The default for `max_iter`: far more than any problem is known to need."""
    return 2_000_000 + 500 * n


def out_of_steps(max_iter: int, gap: float) -> ConvergenceError:
    """The error for a solver that has not converged."""
    return ConvergenceError(
        f"SMO did not converge in {max_iter:,} steps; the duality gap is still {gap:.2g}. Raise max_iter or "
        "tol, scale the columns, or use a wider kernel."
    )


def _optimise(
    kernel: Kernel,
    X: Floats,
    lower: Floats,
    upper: Floats,
    alpha: Floats,
    gradient: Floats,
    tol: float,
    floor: float,
    max_steps: int,
    space: Floats | None = None,
) -> int:
    """Run SMO in place, from nothing if every α is 0, and return its steps."""
    rows, factor = rows_of(kernel, X, space=space), smo.no_factor(len(X))
    with claim_cores():  # Its matrix products are too small to gain from BLAS's threads.
        if not (alpha.any() or gradient.any()):
            smo.fill(rows, upper, alpha, gradient, 1.0)
        done = 0
        while True:  # Compiled code cannot be interrupted, so it returns every second or so.
            allowed = min(max_steps - done, 2**29 // len(X))
            steps, factor = smo.optimise(rows, lower, upper, alpha, gradient, tol, floor, allowed, factor)
            done += steps
            if steps < allowed or done >= max_steps:
                return done


def _by_rounds(
    kernel: Kernel,
    X: Floats,
    lower: Floats,
    upper: Floats,
    tol: float,
    rounding: float,
    max_iter: int,
    progress: bool,
) -> tuple[Floats, Floats, int]:
    with progress_bar("Fitting SVDD" if progress else None, 1.0) as advance:
        alpha = _first_guess(kernel, X, upper)
        gradient = np.zeros(len(X))
        # The bar gives half its length to the first gradient, and half to the digits that the rounds gain.
        support, step = alpha.nonzero()[0], max(2**29 // len(X), 256)
        for some in np.split(support, range(step, len(support), step)):
            gradient += kernel.weighted_distance(X, X[some], alpha[some])
            advance(0.5 * len(some) / len(support))

        moved, space = np.empty(0, np.intp), np.empty(0)
        n_iter, first_excess, shown = 0, None, 0.0
        while n_iter < max_iter:
            highest, lowest = extremes(alpha, gradient, lower, upper)
            allowed = smo.tolerance(tol, smo.count_free(alpha, lower, upper), smo.nu_times_n(upper))
            violation, enough = highest - lowest, allowed * abs(highest) + rounding
            if violation <= enough:
                break
            excess = math.log(violation / (enough or 1e-10 * violation))
            first_excess = first_excess or excess
            gained = max(shown, 0.49 * (1 - excess / first_excess))
            advance(gained - shown)
            shown = gained

            chosen = _choose(alpha, gradient, lower, upper, moved)
            if len(space) < len(chosen) ** 2:
                space = np.empty(min(2 * len(chosen), len(X), LARGEST_SET) ** 2)
            part, slopes = alpha[chosen], gradient[chosen]
            # While a round is far from the optimum, its own last digits are not worth having.
            floor = max(0.9 * rounding, 0.01 * violation if len(moved) > 100 else 0.0)
            steps = _optimise(
                kernel,
                X[chosen],
                lower[chosen],
                upper[chosen],
                part,
                slopes,
                0.8 * allowed,
                floor,
                max_iter - n_iter,
                space,
            )
            n_iter += max(steps, 1)
            change = np.zeros(len(X))
            change[chosen] = part - alpha[chosen]
            alpha[chosen] = part
            others = np.delete(np.arange(len(X)), chosen) if 4 * len(chosen) > len(X) else slice(None)
            gradient[others] += _gradient_change(kernel, X[others], X, change)
            gradient[chosen] = slopes
            moved = change.nonzero()[0]
    return alpha, gradient, n_iter


def _gradient_change(kernel: Kernel, at: Floats, X: Floats, change: Floats) -> Floats | float:
    moved = change.nonzero()[0]
    return kernel.weighted_distance(at, X[moved], change[moved]) if len(moved) and len(at) else 0.0


def _first_guess(kernel: Kernel, X: Floats, upper: Floats) -> Floats:
    """Describe a sample of the targets, and give all the α to the points that lie farthest from it."""

    def rough(points: Indices, bounds: Floats) -> Floats:
        return solve(kernel, X[points], np.zeros(len(points)), bounds, tol=1e-4).alpha

    sample = upper.nonzero()[0][::8]  # The points come shuffled.
    bounds = upper[sample] * (upper.sum() / upper[sample].sum())
    weights = rough(sample, bounds)
    if np.count_nonzero((weights > 0) & (weights < bounds)) > max(0.9 * len(sample), 20):
        return upper / upper.sum()  # The kernel is so narrow that nearly every point stands alone.
    support = weights.nonzero()[0]
    order = np.argsort(-kernel.weighted_distance(X, X[sample[support]], weights[support]))
    order = order[upper[order] > 0]

    alpha, caps = np.zeros(len(X)), upper[order]
    needed = int(np.searchsorted(np.cumsum(caps), 1.0)) + 1
    likely = 2 * needed + 20 * len(support)
    if likely <= min(len(X) // 4, ALL_AT_ONCE):
        alpha[order[:likely]] = rough(order[:likely], caps[:likely])
    else:
        alpha[order] = np.clip(1.0 - (np.cumsum(caps) - caps), 0.0, caps)
    return alpha


def _choose(alpha: Floats, gradient: Floats, lower: Floats, upper: Floats, moved: Indices) -> Indices:
    """The next working set: the points that are free or have just moved, and the worst on either side."""
    can_rise, can_fall = alpha < upper, alpha > lower
    chosen = can_rise & can_fall
    chosen[moved] = True
    kept = int(np.count_nonzero(chosen))
    if kept > 0.85 * LARGEST_SET:
        chosen[:], wanted = False, LARGEST_SET // 3
    else:  # This balances the cost of solving the set against that of updating all gradients.
        wanted = min(int(math.sqrt(len(alpha) * max(kept, 30))), LARGEST_SET - kept)
    falling, rising = (can_fall & ~chosen).nonzero()[0], (can_rise & ~chosen).nonzero()[0]
    falling = _least(falling, gradient[falling], wanted // 2)
    chosen[falling] = chosen[_least(rising, -gradient[rising], wanted - len(falling))] = True
    return chosen.nonzero()[0]


def _least(points: Indices, values: Floats, count: int) -> Indices:
    return points if len(points) <= count else points[np.argpartition(values, count)[:count]]
