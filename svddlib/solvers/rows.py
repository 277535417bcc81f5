"""The rows of D, each computed when the solver first needs it. Most are never needed."""

from typing import NamedTuple

import numpy as np

from svddlib import radial
from svddlib.compute import LEAST, Floats, Indices, compiled, to_ordered
from svddlib.kernels import Euclidean, Kernel

INDEX_BITS = 2**14 - 1  # So D has at most 16,384 rows.
_UNKNOWN = np.empty((0, 0))


class Rows(NamedTuple):
    """Point i's row is D[slot[i]], once slot[i] ≥ 0. The other fields serve to compute it."""

    D: Floats
    slot: Indices
    filled: Indices  # One number: how many rows D holds.
    squared: Floats  # All ‖xᵢ − xⱼ‖², if they are known.
    X: Floats
    columns: Floats  # Xᵀ
    norms: Floats
    rate: float
    root: bool


def rows_of(kernel: Kernel, X: Floats, squared: Floats = _UNKNOWN) -> Rows:
    """The rows of D for these points. A kernel that compiled code cannot call has them all computed now."""
    n = len(X)
    if not isinstance(kernel, Euclidean):
        return Rows(
            kernel.distances(X, X), np.arange(n), np.array([n]), squared, X, X, np.empty(0), 0.0, False
        )
    columns, norms = (X, np.empty(0)) if len(squared) else (X.T.copy(), np.einsum("ij,ij->i", X, X))
    empty = np.empty((n, n)), np.full(n, -1), np.array([0])
    return Rows(*empty, squared, X, columns, norms, kernel.rate, kernel.root)


@compiled
def rank(value: float, index: int) -> int:
    """An integer that sorts as `value` does, and ends in `index`, so that a maximum tells its place."""
    return (to_ordered(value) & ~INDEX_BITS) | index


@compiled
def add_row(gradient: Floats, D: Floats, row: int, change: float) -> None:
    """Bring g = Dα up to date after the α that belongs to this row has changed."""
    for j in range(len(gradient)):
        gradient[j] += change * D[row, j]


@compiled
def compute_row(rows: Rows, i: int, alpha: Floats, gradient: Floats) -> None:
    """Compute row i, and with it those likely to be needed next: a matrix product is cheaper by the batch."""
    slot, X, start = rows.slot, rows.X, rows.filled[0]
    n, d = X.shape
    wanted = 1 if len(rows.squared) else min(1 + d // 8 + start // 16, max(d, 8), 32)
    batch = np.empty(wanted, np.intp)
    side = 1.0 if alpha[i] == 0.0 else -1.0  # The farthest of the points inside, or the nearest of the rest.
    size = 0
    while i >= 0:
        batch[size], slot[i] = i, start + size
        size += 1
        if size == wanted:
            break
        best = LEAST
        for j in range(n):
            candidate = (slot[j] < 0) & ((alpha[j] == 0.0) == (side > 0))
            key = rank(side * gradient[j], j)
            best = max(best, key if candidate else LEAST)
        i = best & INDEX_BITS if best > LEAST else -1
    rows.filled[0] += size

    block = rows.D[start : start + size]
    if len(rows.squared):
        for j in range(n):
            block[0, j] = rows.squared[batch[0], j]
    else:
        A = np.empty((size, d))
        for p in range(size):
            for column in range(d):
                A[p, column] = X[batch[p], column]
        if size == 1:
            np.dot(A[0], rows.columns, block[0])
        else:
            np.dot(A, rows.columns, block)
        radial.products_to_squared(block, A, X, rows.norms)
    if rows.rate:
        radial.squared_to_feature(block, rows.rate, rows.root)
