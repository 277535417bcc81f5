"""CSVDD: search both parameters for the wanted count of support vectors."""

import pandas as pd

from svddlib.compute import Floats
from svddlib.selection.criterion import Criterion, miscount
from svddlib.selection.sweep import Sweep


class CSVDD(Criterion):
    """Of the pairs whose #SV/N is nearest the rate, take the one with the smallest width (Wang et al. 2015).

    Parameters
    ----------
    s, C, nu : numbers, optional
        The grid, as for `Criterion`.
    """

    def loss(self, grid: Sweep, rate: float) -> Floats:
        return miscount(grid.n_support, rate, len(grid.X))

    def carried_nu(self, choice: pd.Series, rate: float) -> float:
        # With more rows the share on the boundary shrinks, so only ν itself can keep up the wanted rate.
        return rate
