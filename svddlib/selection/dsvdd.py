"""DSVDD: of the models with the wanted count of support vectors, reject the least dense rows."""

import warnings

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from svddlib.density import relative_density
from svddlib.selection.criterion import refined
from svddlib.selection.csvdd import CSVDD
from svddlib.selection.sweep import Sweep

AVERAGED = ("outside", "boundary", "support")


class NoFeasiblePairWarning(UserWarning):
    """No (s, C) gave the wanted number of support vectors, so the nearest was taken."""


class DSVDD(CSVDD):
    """Wang et al.'s (2015) method: minimise the mean relative density of the rows outside the boundary.

    Only pairs with |#SV − rate·N| ≤ max(1, 0.1·rate·N) compete; they are marked `in_band`. Among them, a
    pair with no row to average over ranks last. If no pair is in the band, the grid is refined, and if
    none is then, the nearest is taken, with a warning.

    Parameters
    ----------
    s, C, nu : numbers, optional
        The grid, as for `Criterion`.
    over : {"outside", "boundary", "support"}
        The rows whose density is averaged: α = C, 0 < α < C, or α > 0. The paper can be read each way.
    width : float, optional
        The width of `relative_density`.
    refine : int
        The most times that the grid is made finer.
    """

    def __init__(
        self,
        *,
        s: ArrayLike | None = None,
        C: ArrayLike | None = None,
        nu: ArrayLike | None = None,
        over: str = "outside",
        width: float | None = None,
        refine: int = 4,
    ) -> None:
        super().__init__(s=s, C=C, nu=nu)
        self.over = over
        self.width = width
        self.refine = refine

    def judge(self, grid: Sweep, rate: float) -> pd.DataFrame:
        """Return the candidates of this grid and, if none is in the band, of finer ones."""
        if self.over not in AVERAGED:
            raise ValueError(f"over must be one of {', '.join(AVERAGED)}, not {self.over!r}.")
        n = len(grid.X)
        density = relative_density(grid.X, self.width)
        allowed = max(1.0, round(0.1 * rate * n, 9))

        def measure(grid: Sweep) -> pd.DataFrame:  # Steps 3 to 6.
            on, outside = grid.sum_over_support(density)
            with np.errstate(invalid="ignore"):
                means = outside / grid.n_outside, on / grid.n_boundary, (on + outside) / grid.n_support
            off = self.loss(grid, rate)  # As for CSVDD; it decides only if no pair is in the band.
            return grid.to_frame(in_band=off <= allowed, density=means[AVERAGED.index(self.over)], loss=off)

        candidates = refined(grid, measure, self.refine, lambda found: found["in_band"].any())  # Step 7.
        if candidates["in_band"].any():  # Step 8.
            mean = candidates["density"].to_numpy()
            candidates["loss"] = np.where(
                candidates["in_band"], np.where(np.isnan(mean), np.inf, mean), np.nan
            )
        else:
            warnings.warn(
                f"No (s, C) gives {rate * n:.4g} ± {allowed:.3g} support vectors, so the nearest was taken, "
                f"which is {candidates['loss'].min():.3g} away. Ask for a higher false_alarm_rate, bring "
                "more rows, or widen the grid.",
                NoFeasiblePairWarning,
                stacklevel=2,
            )
        return candidates
