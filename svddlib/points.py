"""From the user's rows to the solver's points: distinct, weighted, and in a fixed order.

Copies of a row could split their α in any way, which would leave #SV/N to chance. So they are solved as one
point and then share its α. Sorting the points makes the result independent of the order of the rows.
"""

from typing import NamedTuple

import numpy as np

from svddlib.compute import Floats, Indices, Mask, compiled

_ODD = np.uint64(0x9E3779B97F4A7C15)  # Multiplying by it spreads each bit over the higher ones.


class Points(NamedTuple):
    """The distinct rows of a table."""

    X: Floats
    weights: Floats
    is_outlier: Mask
    point_of_row: Indices
    share_of_row: Floats  # Each row's part of its point's weight.

    def per_row(self, alpha: Floats) -> Floats:
        """Share each point's α among its rows."""
        return alpha[self.point_of_row] * self.share_of_row


def merge(X: Floats, weights: Floats, is_outlier: Mask) -> Points:
    """Merge equal rows, but never a target with a known outlier, and leave out rows of weight zero."""
    keys = _hashes(X, is_outlier)
    order = np.argsort(keys)
    first, total, point_of_row, share = _group(X, weights, is_outlier, order)
    return Points(X[first], total, is_outlier[first], point_of_row, share)


@compiled
def _hashes(X: Floats, is_outlier: Mask) -> np.ndarray:
    """A number for each row that brings equal rows together, and shuffles the others."""
    keys = np.empty(len(X), np.uint64)
    for i in range(len(X)):
        key = np.uint64(is_outlier[i])
        for j in range(X.shape[1]):
            bits = np.float64(X[i, j]).view(np.uint64)
            bits = bits if bits << np.uint64(1) else np.uint64(0)  # −0.0 equals 0.0.
            bits += np.uint64(j + 1) * _ODD
            for shift in (np.uint64(32), np.uint64(29)):
                bits = (bits ^ (bits >> shift)) * _ODD
            key += bits ^ (bits >> np.uint64(32))
        keys[i] = key
    return keys


@compiled
def _group(
    X: Floats, weights: Floats, is_outlier: Mask, order: Indices
) -> tuple[Indices, Floats, Indices, Floats]:
    first, total = np.empty(len(X), np.intp), np.zeros(len(X))
    point_of_row, share = np.zeros(len(X), np.intp), np.zeros(len(X))
    count = 0
    for i in order:
        if weights[i] == 0.0:
            continue
        same = count > 0 and is_outlier[i] == is_outlier[first[count - 1]]
        column = 0
        while same and column < X.shape[1]:
            same = X[i, column] == X[first[count - 1], column]
            column += 1
        if not same:
            first[count] = i
            count += 1
        point_of_row[i] = count - 1
        total[count - 1] += weights[i]
    for i in range(len(X)):
        share[i] = weights[i] / total[point_of_row[i]]
    return first[:count], total[:count], point_of_row, share
