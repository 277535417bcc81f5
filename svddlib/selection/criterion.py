"""What every way of choosing s and C has in common: sweep a grid, and take the least loss."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from svddlib.checks import check_number
from svddlib.compute import Floats
from svddlib.selection.grids import around, costs_for, widths_for
from svddlib.selection.sweep import Sweep, sweep


class Criterion(BaseEstimator):
    """The base of all criteria. To write one, give it a `loss`.

    Parameters
    ----------
    s, C, nu : numbers, optional
        The grid to search, with C or nu but not both. What is left out follows the data's scale and size.

    Examples
    --------
    >>> from svddlib import TunedSVDD
    >>> from svddlib.datasets import banana
    >>> class AllOnTheBoundary(Criterion):
    ...     def loss(self, grid, rate):
    ...         return abs(grid.n_boundary - rate * len(grid.X)) + grid.n_outside
    >>> model = TunedSVDD(method=AllOnTheBoundary()).fit(banana(100)).best_estimator_
    >>> len(model.boundary_), len(model.outside_)
    (10, 0)
    """

    may_sample = True  # Whether `TunedSVDD` may search on a sample of a long table.

    def __init__(
        self, *, s: ArrayLike | None = None, C: ArrayLike | None = None, nu: ArrayLike | None = None
    ) -> None:
        self.s = s
        self.C = C
        self.nu = nu

    def loss(self, grid: Sweep, rate: float) -> Floats:
        """Return a number for each cell of the grid: the lower the better, and NaN to rule it out.

        `rate` is the wanted false-alarm rate.
        """
        raise NotImplementedError(f"{type(self).__name__} needs a method loss(self, grid, rate).")

    def search(self, X: Floats, rate: float, seed: int = 0, progress: bool = True) -> pd.DataFrame:
        """Return the candidates, with at least the columns s, C, nu and loss. `best` picks among them."""
        return self.judge(self.sweep(X, rate, progress), rate)

    def sweep(self, X: Floats, rate: float, progress: bool = True) -> Sweep:
        """Fit this criterion's grid."""
        s = self.default_widths(X, rate) if self.s is None else self.s
        axis = (
            self.default_axis(X, rate) if self.C is None and self.nu is None else {"C": self.C, "nu": self.nu}
        )
        grid = sweep(X, s, axis.get("C"), axis.get("nu"), progress=progress)
        if not grid.feasible.any():
            raise ValueError(
                f"Every C in the grid is infeasible: the least feasible C is 1/N = {1 / len(X):.6g}. "
                "Add larger ones, or give nu instead."
            )
        return grid

    def judge(self, grid: Sweep, rate: float) -> pd.DataFrame:
        """Return the candidates of a grid that is fitted already, so that criteria can share one."""
        return grid.to_frame(loss=self.loss(grid, rate))

    def default_widths(self, X: Floats, rate: float) -> Floats:
        """The widths to search if none are given."""
        return widths_for(X, step=0.1, most_support=1.5 * rate + 2 / len(X))

    def default_axis(self, X: Floats, rate: float) -> dict[str, ArrayLike | None]:
        """The values of C, or of nu, to search if none are given."""
        return {"C": costs_for(len(X), rate)}

    def carried_nu(self, choice: pd.Series, rate: float) -> float:
        """The ν for all the rows, when the choice was made on a sample of them."""
        return min(float(choice["nu"]), 1.0)


def best(candidates: pd.DataFrame) -> pd.Series:
    """Return the feasible candidate with the least loss; on a tie, that with the least s and then C."""
    s, C, nu, loss = (candidates[name].to_numpy(dtype=float) for name in ("s", "C", "nu", "loss"))
    allowed = np.flatnonzero(~np.isnan(loss) & (nu <= 1 + 1e-12))
    if not len(allowed):
        raise ValueError("The criterion ruled out every candidate: each loss is NaN. Widen the grid.")
    tied = allowed[np.isclose(loss[allowed], loss[allowed].min(), rtol=1e-11, atol=0)]
    return candidates.iloc[tied[np.lexsort((C[tied], s[tied]))[0]]]


def miscount(count: Floats, share: float, n_rows: int) -> Floats:
    """|count − share·N|, without the rounding error that would break ties."""
    return np.abs(count - round(share * n_rows, 9))


def refined(
    grid: Sweep,
    judge: Callable[[Sweep], pd.DataFrame],
    rounds: int,
    settled: Callable[[pd.DataFrame], bool] = lambda candidates: False,
) -> pd.DataFrame:
    """Judge the grid, and then ever finer grids around the best candidate, until `settled`."""
    check_number("refine", rounds, 0, 20, whole=True)
    candidates = judge(grid)
    for _ in range(rounds):
        if settled(candidates):
            break
        choice = best(candidates)
        shares = around(np.minimum(candidates["nu"].to_numpy()[candidates["feasible"]], 1.0), choice["nu"])
        grid = sweep(grid.X, _finer_widths(candidates, choice), nu=shares, progress=grid.progress)
        candidates = pd.concat([candidates, judge(grid)]).drop_duplicates(["s", "nu"], ignore_index=True)
    return candidates


def _finer_widths(candidates: pd.DataFrame, choice: pd.Series) -> Floats:
    """The loss is a step function of s, so something better may lie at any edge of a lowest step."""
    s, nu, count, loss = (candidates[name].to_numpy() for name in ("s", "nu", "n_support", "loss"))
    line = np.flatnonzero(nu == choice["nu"])
    line = line[s[line].argsort()]
    left, right = line[:-1], line[1:]
    lowest = (loss[left] == choice["loss"]) | (loss[right] == choice["loss"])
    edges = lowest & ((loss[left] != loss[right]) | (count[left] != count[right]))
    return np.union1d(np.geomspace(s[left[edges]], s[right[edges]], 4), choice["s"])
