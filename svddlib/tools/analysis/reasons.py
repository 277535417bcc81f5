"""Which features make a row unusual."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

NEIGHBOURS = 5
_BLOCK = 2048
Array = NDArray[np.float64]


def departures(Z: Array, reference: Array) -> Array:
    """Each scaled row minus the median of its nearest reference rows.

    A value can be ordinary by itself and odd beside the row's other values. Comparing with similar rows, and
    not with the overall median, shows that too.
    """
    k = min(NEIGHBOURS, len(reference))
    half_norms = 0.5 * np.einsum("ij,ij->i", reference, reference)
    result = np.empty_like(Z)
    for start in range(0, len(Z), _BLOCK):
        block = Z[start : start + _BLOCK]
        nearest = np.argpartition(half_norms - block @ reference.T, k - 1, axis=1)[:, :k]
        result[start : start + _BLOCK] = block - np.sort(reference[nearest], axis=1)[:, k // 2]
    return result


def leading(sizes: Array, most: int = 3) -> list[int]:
    """The places of the largest sizes, as long as they reach a third of the very largest."""
    order = np.argsort(-sizes, kind="stable")[:most]
    return [j for j in order.tolist() if sizes[j] > 0 and 3 * sizes[j] >= sizes[order[0]]]


def figure(value: float, unit: float) -> str:
    """A value with enough digits to show a tenth of `unit`."""
    digits = 3 if not (value and unit) else int(min(max(3, np.log10(abs(value) / abs(unit)) + 2), 15))
    return f"{value:.0f}" if 10**digits <= abs(value) < 1e9 else f"{value:.{digits}g}"


def in_words(names: Sequence[str], values: Array, departure: Array, scale: Array) -> str:
    """One row's leading features, such as `flow low (12.1, expected 30.4)`."""
    parts = []
    for j in leading(np.abs(departure)):
        gap = departure[j] * scale[j]
        expected = round((values[j] - gap) / scale[j], 9) * scale[j]  # the rounding turns 1e-17 into 0
        side = "high" if gap > 0 else "low"
        parts.append(f"{names[j]} {side} ({figure(values[j], gap)}, expected {figure(expected + 0, gap)})")
    return "; ".join(parts)
