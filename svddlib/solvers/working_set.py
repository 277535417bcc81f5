"""The fast solver for any N: SMO on the points that matter, a few hundred at a time.

Most α are plainly 0 or at their bound. Each round optimises the free points and the worst violators of the
KKT conditions, holding the rest fixed, and then updates every gradient. No N × N matrix is ever formed.
"""

import math

import numpy as np

from svddlib.compute import Floats, Indices, progress_bar
from svddlib.kernels import Kernel
from svddlib.solvers import smo
from svddlib.solvers.solution import TOLERANCE, ConvergenceError, Solution, certify, extremes, snap

ALL_AT_ONCE = 256  # Up to this many points, the whole matrix is cheaper than choosing among them.
LARGEST_SET = 3000
P = dict(sub=8, new=64, loose=0.01, frac=0.5, startt=1e-3)
LOG = []


def solve(
    kernel: Kernel,
    X: Floats,
    lower: Floats,
    upper: Floats,
    tol: float = TOLERANCE,
    max_iter: int | None = None,
    progress: bool = False,
) -> Solution:
    """Solve the dual until no KKT violation exceeds `tol` times the objective."""
    n = len(X)
    max_iter = max_iter or 1_000_000 + 200 * n
    rounding = kernel.rounding(X)
    D = None
    if n <= ALL_AT_ONCE:
        D = kernel.distances(X, X)
        alpha, gradient = np.zeros(n), np.zeros(n)
        smo.fill(D, upper, alpha, gradient, 1.0)
    else:
        alpha = _first_guess(kernel, X, lower, upper)
        gradient = _gradient_change(kernel, X, alpha)

    n_iter = 0
    while True:
        highest, lowest = extremes(alpha, gradient, lower, upper)
        violation = highest - lowest
        enough = tol * abs(highest) + rounding
        if not violation > 2 * enough:
            break
        if n_iter >= max_iter:
            raise ConvergenceError("no")
        chosen = np.arange(n) if D is not None else _choose(alpha, gradient, lower, upper, highest, lowest)
        points = X[chosen]
        part, slope = alpha[chosen], gradient[chosen]
        m = len(chosen)
        block = D if D is not None else kernel.distances(points, points)
        aim = enough if D is not None else max(enough, (P["loose"] if m > 300 else 0) * violation)
        steps, _ = smo.optimise(
            block, lower[chosen], upper[chosen], part, slope, aim, min(max_iter - n_iter, 2**30 // m),
            np.empty((m, m)), np.empty(m, np.intp), 0,
        )
        n_iter += max(steps, 1)
        change = np.zeros(n)
        change[chosen] = part - alpha[chosen]
        alpha[chosen] = part
        LOG.append((n, m, steps, np.count_nonzero(change), float("%.1e" % violation)))
        if m == n:
            gradient = slope
        else:
            gradient += _gradient_change(kernel, X, change)

    snapped = snap(alpha, lower, upper)
    gradient += _gradient_change(kernel, X, snapped - alpha)
    return Solution(snapped, *certify(snapped, gradient, lower, upper), n_iter)


def _gradient_change(kernel: Kernel, X: Floats, change: Floats) -> Floats:
    moved = change.nonzero()[0]
    return kernel.weighted_distance(X, X[moved], change[moved]) if len(moved) else np.zeros(len(X))


def _first_guess(kernel: Kernel, X: Floats, lower: Floats, upper: Floats) -> Floats:
    """Describe a sample of the targets, and fill the α of the points that lie farthest from it."""
    targets = upper.nonzero()[0]
    sample = targets[:: P["sub"]]
    bounds = upper[sample] * (upper.sum() / upper[sample].sum())
    rough = solve(kernel, X[sample], np.zeros(len(sample)), bounds, tol=P["startt"]).alpha
    support = rough.nonzero()[0]
    order = np.argsort(-kernel.weighted_distance(X, X[sample[support]], rough[support]))
    free = np.count_nonzero((rough > 0) & (rough < bounds))
    caps = upper[order]
    alpha = np.empty(len(X))
    alpha[order] = np.clip(1.0 - (np.cumsum(caps) - caps), 0.0, caps)
    return alpha


def _choose(alpha, gradient, lower, upper, highest, lowest) -> Indices:
    can_rise, can_fall = alpha < upper, alpha > lower
    free = (can_rise & can_fall).nonzero()[0]
    if len(free) > LARGEST_SET:
        free = free[:0]
        count = 500
    else:
        count = int(max(P["new"], P["frac"] * len(free), 2 * math.sqrt(len(alpha))))
        can_rise[free] = can_fall[free] = False
    up, down = can_rise.nonzero()[0], can_fall.nonzero()[0]
    if len(up) > count:
        up = up[np.argpartition(gradient[up], -count)[-count:]]
    if len(down) > count:
        down = down[np.argpartition(gradient[down], count)[:count]]
    return np.unique(np.concatenate([free, up, down]))
