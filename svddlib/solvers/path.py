"""One kernel and a falling series of C: each solution is the start for the next."""

import numpy as np

from svddlib.compute import Floats, Indices, compiled
from svddlib.kernels import Kernel
from svddlib.solvers import smo, working_set
from svddlib.solvers.rows import Rows, add_row, rows_of
from svddlib.solvers.solution import NEGLIGIBLE, certify, snap


def solve(
    kernel: Kernel, X: Floats, squared: Floats, weights: Floats, costs: Floats
) -> tuple[Indices, Floats, Floats]:
    """Solve for the bounds C·w with each C in `costs`, which fall. `squared` is all ‖xᵢ − xⱼ‖², or empty.

    While no α reaches its bound, C has no effect, so several C can share a solution. Returns the number of
    each C's solution; their α; and their objective, level, duality gap and steps.
    """
    if len(X) > working_set.ALL_AT_ONCE:
        solutions = [working_set.solve(kernel, X, np.zeros(len(X)), C * weights) for C in costs]
        alphas = np.array([each.alpha for each in solutions])
        return np.arange(len(costs)), alphas, np.array([each[1:] for each in solutions])

    limit = working_set.step_limit(len(X))
    number, alphas, summaries = _follow(rows_of(kernel, X, squared), weights, costs, limit)
    if summaries[-1, 3] >= limit:
        raise working_set.out_of_steps(limit, summaries[-1, 2])
    return number, alphas, summaries


@compiled
def _follow(rows: Rows, weights: Floats, costs: Floats, limit: int) -> tuple[Indices, Floats, Floats]:
    n = len(weights)
    number = np.zeros(len(costs), np.intp)
    alphas, summaries = np.empty((len(costs), n)), np.empty((len(costs), 4))
    alpha, gradient, lower, upper = np.zeros(n), np.zeros(n), np.zeros(n), np.empty(n)
    factor = smo.no_factor(n)
    solved = 0
    for c, C in enumerate(costs):
        binding = 0
        for i in range(n):
            upper[i] = C * weights[i]
            binding += alpha[i] > upper[i] * (1.0 - NEGLIGIBLE)
        if solved and not binding:
            number[c] = solved - 1
            continue

        missing = 0.0 if solved else 1.0
        for i in range(n):
            if alpha[i] > upper[i]:
                add_row(gradient, rows.D, rows.slot[i], upper[i] - alpha[i])
                missing += alpha[i] - upper[i]
                alpha[i] = upper[i]
        smo.fill(rows, upper, alpha, gradient, missing)
        steps, factor = smo.optimise(rows, lower, upper, alpha, gradient, smo.DEFAULT_TOL, 0.0, limit, factor)

        snapped = snap(alpha, lower, upper)
        if snapped is not alpha:
            for i in range(n):
                if snapped[i] != alpha[i]:
                    add_row(gradient, rows.D, rows.slot[i], snapped[i] - alpha[i])
            alpha = snapped
        for i in range(n):
            alphas[solved, i] = alpha[i]
        summary = summaries[solved]
        summary[0], summary[1], summary[2] = certify(alpha, gradient, lower, upper)
        summary[3] = steps
        number[c] = solved
        solved += 1
        if steps >= limit:
            break
    return number, alphas[:solved], summaries[:solved]
