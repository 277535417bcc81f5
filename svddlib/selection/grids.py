"""Grids of s and C: those that follow the data, and the one in Wang et al.'s paper."""

import numpy as np

from svddlib.compute import Floats
from svddlib.kernels import data_scale
from svddlib.selection.sweep import sweep

WIDEST = 5  # At 2⁵·s₀ the model is a rigid sphere for all purposes.
NARROWEST = -20


def powers_of_two(low: float, high: float, step: float) -> Floats:
    """Return 2^low, 2^(low + step), …, 2^high.

    >>> powers_of_two(0, 2, 1)
    array([1., 2., 4.])
    """
    return 2.0 ** np.linspace(low, high, round((high - low) / step) + 1)


def paper_grid(step: float = 0.1) -> dict[str, Floats]:
    """Wang et al.'s grid, which suits data of the banana's size: ``DSVDD(**paper_grid())``."""
    return {"s": powers_of_two(0, 10, step), "C": powers_of_two(-5, 5, step)}


def widths_for(X: Floats, step: float, most_support: float) -> Floats:
    """Widths from 2⁵·s₀ down to where even the hard margin makes this share of the rows support vectors."""
    s0, low = data_scale(X), 0
    while low > NARROWEST:
        if sweep(X, s0 * 2.0**low, nu=0, progress=False).n_support.item() >= min(most_support, 1) * len(X):
            break
        low -= 1
    return s0 * powers_of_two(low, WIDEST, step)


def costs_for(n_rows: int, rate: float) -> Floats:
    """C in steps of 2^0.1 through 1/(rate·N), from a little below it up to the hard margin."""
    start = 1.0 / (rate * n_rows)
    costs = start * powers_of_two(-0.2, max(np.ceil(-10 * np.log2(start)), 0) / 10, 0.1)
    return costs[costs * n_rows >= 1]


def around(values: Floats, centre: float) -> Floats:
    """A finer grid from the value below `centre` to the one above, with `centre` among it."""
    values = np.unique(values)
    place = int(np.abs(values - centre).argmin())
    below, above = values[max(place - 1, 0)], values[min(place + 1, len(values) - 1)]
    return np.unique(np.r_[np.linspace(below, values[place], 4), np.linspace(values[place], above, 4)])
