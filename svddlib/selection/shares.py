"""Rules that fix ν, and set the width by counting support vectors."""

import pandas as pd
from numpy.typing import ArrayLike

from svddlib.checks import check_number
from svddlib.compute import Floats
from svddlib.selection.criterion import Criterion, miscount, refined
from svddlib.selection.grids import widths_for
from svddlib.selection.sweep import Sweep


class OSVDD(Criterion):
    """Fix C = 1/(rate·N), and take the width whose #SV/N is nearest the rate (as in Wang et al. 2015).

    Parameters
    ----------
    s : numbers, optional
        The widths to search.
    """

    def __init__(self, *, s: ArrayLike | None = None) -> None:
        super().__init__(s=s)

    def default_axis(self, X: Floats, rate: float) -> dict[str, ArrayLike | None]:
        return {"nu": rate}

    def loss(self, grid: Sweep, rate: float) -> Floats:
        return miscount(grid.n_support, rate, len(grid.X))


class SupportShare(Criterion):
    """At a fixed ν, take the width that makes a chosen share of the rows support vectors (Tax and Duin).

    Parameters
    ----------
    share : float in (0, 1], optional
        The default is the wanted false-alarm rate.
    nu : float in [0, 1]
    s : numbers, optional
        The widths to search.
    refine : int
        The most times that the grid is made finer, while no width gives the count exactly.
    """

    counted = "n_support"

    def __init__(
        self, *, share: float | None = None, nu: float = 0.0, s: ArrayLike | None = None, refine: int = 2
    ) -> None:
        super().__init__(s=s, nu=nu)
        self.share = share
        self.refine = refine

    def _share(self, rate: float) -> float:
        return rate if self.share is None else check_number("share", self.share, 0, 1, ends="(]")

    def default_widths(self, X: Floats, rate: float) -> Floats:
        nu = check_number("nu", self.nu, 0, 1)
        return widths_for(X, step=0.1, most_support=1.5 * self._share(rate) + 2 * nu + 2 / len(X))

    def loss(self, grid: Sweep, rate: float) -> Floats:
        return miscount(getattr(grid, self.counted), self._share(rate), len(grid.X))

    def search(self, X: Floats, rate: float, seed: int = 0, progress: bool = True) -> pd.DataFrame:
        return refined(
            self.sweep(X, rate, progress),
            lambda grid: self.judge(grid, rate),
            self.refine,
            settled=lambda candidates: candidates["loss"].min() <= 0.5,
        )


class BoundaryShare(SupportShare):
    """As `SupportShare`, but counting only the rows on the boundary, which have 0 < α < C."""

    counted = "n_boundary"
