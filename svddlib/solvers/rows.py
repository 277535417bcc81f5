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
    columns: Floats  # Xᵀ, if it has so few rows that products with it are quicker.
    norms: Floats
    rate: float
    root: bool


def rows_of(kernel: Kernel, X: Floats, squared: Floats = _UNKNOWN, space: Floats | None = None) -> Rows:
    """The rows of D for these points. A kernel that compiled code cannot call has them all computed now.

    Fresh memory is slow to touch, so a caller with many problems passes the same flat `space` for each.
    """
    n = len(X)
    if not isinstance(kernel, Euclidean):
        return Rows(
            kernel.distances(X, X), np.arange(n), np.array([n]), squared, X, X, np.empty(0), 0.0, False
        )
    norms = np.empty(0) if len(squared) else np.einsum("ij,ij->i", X, X)
    columns = _UNKNOWN if len(squared) or X.shape[1] >= 16 else X.T.copy()
    D = np.empty((n, n)) if space is None else space[: n * n].reshape(n, n)
    return Rows(D, np.full(n, -1), np.array([0]), squared, X, columns, norms, kernel.rate, kernel.root)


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
def compute_row(rows: Rows, i: int, alpha: Floats, gradient: Floats, to_come: float) -> None:
    """Compute row i, and with it those likely to be needed next: a matrix product is cheaper by the batch.

    `to_come` is how many more rows the caller is sure to need.
    """
    slot, X, start = rows.slot, rows.X, rows.filled[0]
    n, d = X.shape
    wanted = max(min(1 + d // 8 + start // 16, max(d, 8), 32), int(min(to_come / 2, d / 2, 8 + 2 * start)))
    wanted = 1 if len(rows.squared) else wanted
    promise = gradient if start or not to_come or len(rows.squared) else rows.norms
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
            key = rank(side * promise[j], j)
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
        if len(rows.columns):
            np.dot(A, rows.columns, block)
        else:
            np.dot(A, X.T, block)
        radial.products_to_squared(block, A, X, rows.norms)
    if rows.rate:
        radial.squared_to_feature(block, rows.rate, rows.root)
