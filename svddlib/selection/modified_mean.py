"""The modified mean rule: a width from a formula, with no search."""

import math

import numpy as np
from numpy.typing import ArrayLike

from svddlib.compute import Floats
from svddlib.kernels import data_scale
from svddlib.selection.criterion import Criterion
from svddlib.selection.sweep import Sweep


class ModifiedMean(Criterion):
    """Take s² = 2D²/ln((N − 1)/δ²), with ν set to the wanted rate.

    D² is twice the sum of the sample variances, and δ solves δ = ln((N − 1)/δ²)^(−3/2). This is the rule as
    other implementations state it; it has not been checked against its paper.
    """

    may_sample = False  # The formula depends on N, and there is no search to shorten.

    def __init__(self) -> None:
        super().__init__()

    def default_widths(self, X: Floats, rate: float) -> Floats:
        n = max(len(X), 2)
        delta = 0.01
        for _ in range(100):  # Each round shrinks the error by a third or more.
            delta = math.log((n - 1) / delta**2) ** -1.5
        return data_scale(X) * np.sqrt([4 * n / (n - 1) / math.log((n - 1) / delta**2)])

    def default_axis(self, X: Floats, rate: float) -> dict[str, ArrayLike | None]:
        return {"nu": rate}

    def loss(self, grid: Sweep, rate: float) -> Floats:
        return np.zeros((1, 1))
