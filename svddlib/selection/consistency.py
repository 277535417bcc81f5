"""Consistency: the most flexible model that still keeps its promise on unseen targets."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.model_selection import KFold

from svddlib.checks import check_number
from svddlib.compute import Floats
from svddlib.selection.criterion import Criterion
from svddlib.selection.grids import widths_for
from svddlib.selection.sweep import sweep


class Consistency(Criterion):
    """Tax and Müller's (2004) rule, with ν set to the wanted rate.

    Narrow the width step by step, and keep the last model before the cross-validated `rejection` passes
    ν + 2√(ν(1 − ν)/N). If no model is within that bound, take the one that rejects least.

    Parameters
    ----------
    s : numbers, optional
        The widths to search.
    folds : int
    """

    def __init__(self, *, s: ArrayLike | None = None, folds: int = 5) -> None:
        super().__init__(s=s)
        self.folds = folds

    def default_widths(self, X: Floats, rate: float) -> Floats:
        return widths_for(X, step=0.25, most_support=1.5 * _bound(rate, len(X)))

    def default_axis(self, X: Floats, rate: float) -> dict[str, ArrayLike | None]:
        return {"nu": rate}

    def search(self, X: Floats, rate: float, seed: int = 0, progress: bool = True) -> pd.DataFrame:
        folds = int(check_number("folds", self.folds, 2, whole=True))
        if len(X) < folds:
            raise ValueError(f"{folds} folds need at least {folds} rows, but n_samples = {len(X)}.")
        grid = self.sweep(X, rate, progress)
        rejected = sum(
            len(test) * (1 - sweep(X[train], grid.s, nu=rate, progress=progress).accepted_fraction(X[test]))
            for train, test in KFold(folds, shuffle=True, random_state=seed).split(X)
        )
        candidates = grid.to_frame(rejection=np.round(rejected) / len(X))
        candidates = candidates.sort_values("s", ascending=False, ignore_index=True)
        consistent = candidates["consistent"] = candidates["rejection"] <= _bound(rate, len(X))
        stopped = (consistent.cummax() & ~consistent).cummax()
        narrowest = candidates["s"].where(consistent & ~stopped)
        candidates["loss"] = narrowest if consistent.any() else candidates["rejection"]
        return candidates


def _bound(nu: float, n_rows: int) -> float:
    return nu + 2 * (nu * (1 - nu) / n_rows) ** 0.5
