"""The exact step: put all free support vectors at one distance from the centre, by solving linear equations.

SMO soon finds which α are free, but then creeps towards their values, the more slowly the nearer the
kernel matrix is to singular. This step finishes the job at once.

A step δ with Σδ = 0 gains gᵀδ − ½δᵀMδ, where Mᵢⱼ = D₀ᵢ + D₀ⱼ − Dᵢⱼ + c is twice the kernel matrix as seen
from a point 0, plus a constant that makes it positive definite. So δ = M⁻¹(g − λ), with λ such that Σδ = 0.
"""

import numpy as np

from svddlib.compute import Floats, Indices, compiled, from_ordered, to_ordered
from svddlib.solvers import cholesky
from svddlib.solvers.rows import add_row

_RIDGE = 1e-12  # It only shortens the step, so unlike quadprog's it does not move the optimum.


@compiled
def _drop(U: Floats, members: Indices, k: int, position: int, scratch: Floats) -> int:
    cholesky.remove(U, k, position, scratch)
    for p in range(position, k - 1):
        members[p] = members[p + 1]
    return k - 1


@compiled
def _follow_free_set(
    D: Floats, slot: Indices, lower: Floats, upper: Floats, alpha: Floats, U: Floats, members: Indices, k: int
) -> int:
    """Make U the factor of M for the points that are free now, and return their number."""
    n = len(alpha)
    column = np.empty(len(U))
    listed = np.zeros(n, np.bool_)
    for p in range(k - 1, -1, -1):
        i = members[p]
        listed[i] = True
        if not lower[i] < alpha[i] < upper[i]:
            k = _drop(U, members, k, p, column)
    largest = 0
    for i in range(n):
        largest = max(largest, to_ordered(D[0, i]))
    c = from_ordered(largest)
    for i in range(n):
        if (lower[i] < alpha[i]) & (alpha[i] < upper[i]) & (not listed[i]):
            members[k] = i
            for p in range(k + 1):
                column[p] = D[0, i] + D[0, members[p]] - D[slot[i], members[p]] + c
            column[k] += _RIDGE * c
            k += cholesky.append(U, k, column, 0.5 * _RIDGE * c)
    return k


@compiled
def newton_step(
    D: Floats,
    slot: Indices,
    lower: Floats,
    upper: Floats,
    alpha: Floats,
    gradient: Floats,
    U: Floats,
    members: Indices,
    k: int,
) -> int:
    """Optimise the free α, fixing each that meets a bound on the way.

    Each free point i has its row at D[slot[i]].
    U is the factor for the first k `members`, kept from the last call. Returns their new number.
    """
    k = _follow_free_set(D, slot, lower, upper, alpha, U, members, k)
    moved = members[:k].copy()
    before, step, ones = np.empty(k), np.empty(k), np.empty(k)
    for p in range(k):
        before[p] = alpha[moved[p]]
    remaining = 1.0  # Going a share t of the way shrinks every difference between free gradients by 1 − t.
    while k > 1:
        for p in range(k):
            step[p] = remaining * (gradient[members[p]] - gradient[members[0]])
            ones[p] = 1.0
        cholesky.solve_lower(U, k, step)
        cholesky.solve_lower(U, k, ones)
        overlap, length = 0.0, 0.0
        for p in range(k):
            overlap += step[p] * ones[p]
            length += ones[p] * ones[p]
        for p in range(k):
            step[p] -= overlap / length * ones[p]
        cholesky.solve_upper(U, k, step)
        drift = 0.0
        for p in range(k):
            drift += step[p] / k

        share, blocker = 1.0, -1
        for p in range(k):
            i = members[p]
            step[p] -= drift
            room = upper[i] - alpha[i] if step[p] > 0.0 else alpha[i] - lower[i]
            if share * abs(step[p]) > room:
                share, blocker = room / abs(step[p]), p
        for p in range(k):
            i = members[p]
            alpha[i] = min(max(alpha[i] + share * step[p], lower[i]), upper[i])
        if blocker < 0:
            break
        i = members[blocker]
        alpha[i] = upper[i] if step[blocker] > 0.0 else lower[i]
        k = _drop(U, members, k, blocker, ones)
        remaining *= 1.0 - share

    for p in range(len(moved)):
        add_row(gradient, D, slot[moved[p]], alpha[moved[p]] - before[p])
    return k
