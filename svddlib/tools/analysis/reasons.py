"""Which features make a row unusual."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

NEIGHBOURS = 5
_BLOCK = 1024
Array = NDArray[np.float64]


def expectations(Z: Array, reference: Array) -> Array:
    """For each scaled row, the median of its nearest reference rows.

    A value can be ordinary by itself and odd beside the row's other values. Comparing with similar rows, and
    not with the overall median, shows that too.
    """
    k = min(NEIGHBOURS, len(reference))
    half_norms = 0.5 * np.einsum("ij,ij->i", reference, reference)
    result = np.empty(Z.shape)
    for start in range(0, len(Z), _BLOCK):
        farness = half_norms - Z[start : start + _BLOCK] @ reference.T
        rows, nearest = np.arange(len(farness)), []
        for _ in range(k):  # for so few, this is several times quicker than a partition
            nearest.append(farness.argmin(axis=1))
            farness[rows, nearest[-1]] = np.inf
        result[start : start + _BLOCK] = np.sort(reference[np.column_stack(nearest)], axis=1)[:, k // 2]
    return result


def leading(sizes: Array) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The row and column of each row's three largest sizes, if they reach a third of its very largest."""
    order = np.argsort(-sizes, axis=1, kind="stable")[:, :3]
    top = np.take_along_axis(sizes, order, axis=1)
    shown = (top > 0) & (3 * top >= top[:, :1])
    return shown.nonzero()[0], order[shown]


def _digits(values: ArrayLike, units: ArrayLike) -> NDArray[np.int_]:
    """Three significant digits, or more: enough to show a tenth of the unit and all of a whole part."""
    size = np.log10(np.abs(values) + 1e-300)
    needed = np.where(np.equal(units, 0), 0, size - np.log10(np.abs(units) + 1e-300) + 2)
    return np.maximum(needed, np.where(size < 9, size + 1.001, 0)).clip(3, 15).astype(int)


def figure(value: float, unit: float) -> str:
    """A value with enough digits to show a tenth of `unit`."""
    return f"{value:.{_digits(value, unit)}g}"


def in_words(names: Sequence[str], values: Array, expected: Array, departures: Array) -> list[str]:
    """Each row's leading features, such as `flow low (12.1, expected 30.4)`."""
    cells = leading(np.abs(departures))
    values, expected, gaps = values[cells], expected[cells], values[cells] - expected[cells]
    columns = (*cells, values, _digits(values, gaps), expected, _digits(expected, gaps))
    parts: list[list[str]] = [[] for _ in departures]
    for row, j, value, digits, usual, places in zip(*(column.tolist() for column in columns), strict=True):
        side = "high" if value > usual else "low"
        parts[row].append(f"{names[j]} {side} ({value:.{digits}g}, expected {usual:.{places}g})")
    return ["; ".join(part) for part in parts]
