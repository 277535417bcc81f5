"""The transparent solver: write the dual as a standard quadratic programme, and call quadprog."""

import numpy as np

from svddlib.compute import Floats
from svddlib.kernels import Kernel
from svddlib.solvers.solution import ConvergenceError, Solution, certify, snap

MAX_ROWS = 1000  # quadprog's time grows as N³, and is several seconds here.
RIDGE = 1e-9  # quadprog needs a strictly positive definite matrix, and a kernel matrix is often singular.


def solve(kernel: Kernel, X: Floats, lower: Floats, upper: Floats) -> Solution:
    """Solve the dual with quadprog, which minimises ½αᵀGα − aᵀα subject to Aᵀα ≥ b."""
    import quadprog

    n = len(X)
    if n > MAX_ROWS:
        raise ValueError(
            f"solver='quadprog' takes at most {MAX_ROWS:,} distinct rows, and there are {n:,}: it would seem "
            "to hang. Use solver='smo', which solves the same problem."
        )
    D = kernel.distances(X, X)
    # With Σα = 1, ½αᵀDα = Σ αᵢKᵢᵢ − αᵀKα for the kernel matrix of the points centred in feature space.
    unit = D / (D.max() or 1.0)
    K = -0.5 * (unit - unit.mean(axis=0) - unit.mean(axis=1)[:, None] + unit.mean())
    # Adding a constant changes nothing while Σα = 1, and takes away the null direction that centring made.
    G = 2.0 * K + 1.0 / n + (RIDGE + n * kernel.rounding(X) / (D.max() or 1.0)) * np.eye(n)

    if upper.sum() <= 1.0 + 1e-9:  # ν = 1 leaves one feasible point, which rounding can hide from quadprog.
        alpha, steps = upper / max(upper.sum(), 1.0), 0
    else:
        A = np.hstack([np.ones((n, 1)), np.eye(n), -np.eye(n)])
        b = np.concatenate([[1.0], lower, -upper])
        try:
            alpha, _, _, (steps, _), _, active = quadprog.solve_qp(G, K.diagonal().copy(), A, b, meq=1)
        except ValueError as error:
            raise ConvergenceError(
                f"quadprog failed: {error}. Check that the kernel is positive semi-definite, "
                "or use solver='smo'."
            ) from error
        # quadprog meets its active constraints only to rounding error. It numbers them from 1.
        held = active[active > 1] - 2
        alpha[held % n] = np.concatenate([lower, upper])[held]
        alpha = _polish(unit, np.clip(alpha, lower, upper), lower, upper)

    alpha = snap(alpha, lower, upper)
    return Solution(alpha, *certify(alpha, D @ alpha, lower, upper), int(steps))


def _polish(D: Floats, alpha: Floats, lower: Floats, upper: Floats) -> Floats:
    """Win back the digits that quadprog loses on a nearly singular matrix. The same α stay free."""
    room = np.minimum(alpha - lower, upper - alpha)
    if not room.any():
        return alpha
    alpha = np.clip(alpha + (1.0 - alpha.sum()) * room / room.sum(), lower, upper)
    # The free α solve linear equations: their gradients are equal, and their sum stays.
    free = room.nonzero()[0]
    equations = np.pad(D[np.ix_(free, free)], (0, 1), constant_values=1.0)
    equations[-1, -1] = 0.0
    polished = alpha.copy()
    polished[free] -= np.linalg.lstsq(equations, np.append(D[free] @ alpha, 0.0), rcond=1e-8)[0][:-1]
    return polished if ((lower <= polished) & (polished <= upper)).all() else alpha
