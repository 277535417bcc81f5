"""An SVDD that chooses its own s and C."""

import numbers
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state

from svddlib.checks import check_columns, check_number, check_rows
from svddlib.compute import Floats
from svddlib.model import SVDD, Detector, cost_of
from svddlib.selection.consistency import Consistency
from svddlib.selection.criterion import Criterion, best
from svddlib.selection.csvdd import CSVDD
from svddlib.selection.dsvdd import DSVDD
from svddlib.selection.modified_mean import ModifiedMean
from svddlib.selection.shares import OSVDD, BoundaryShare, SupportShare
from svddlib.selection.uniform import Uniform

METHODS: dict[str, type[Criterion]] = {
    "uniform": Uniform,
    "osvdd": OSVDD,
    "csvdd": CSVDD,
    "dsvdd": DSVDD,
    "consistency": Consistency,
    "modified_mean": ModifiedMean,
    "support_share": SupportShare,
    "boundary_share": BoundaryShare,
}


class TunedSVDD(Detector):
    """A Gaussian SVDD whose s and C are chosen from normal rows alone.

    Parameters
    ----------
    method : str or Criterion
        "uniform" (Tax and Duin's Λ), "osvdd", "csvdd", "dsvdd" (Wang et al.), "consistency",
        "modified_mean", "support_share" or "boundary_share". To set a grid or other options, pass a
        criterion from `svddlib.selection`.
    false_alarm_rate : float in (0, 1)
        The share of normal rows that may be rejected. "uniform" ignores it.
    max_rows : int or None
        With more rows than this, s and ν are chosen on a random sample of this size, and the model is then
        fitted on all of them. None never samples.
    random_state : int or None
        The seed for artificial outliers, folds and that sample.
    progress : bool
        Whether work that takes more than two seconds shows a progress bar.

    Attributes
    ----------
    best_params_ : dict
        The chosen s and C. An infinite C is the hard margin.
    best_estimator_ : SVDD
        The model with those, which does the scoring.
    search_results_ : DataFrame
        One line for each candidate. The least `loss` is `chosen`; on a tie, the least s and then C.

    Examples
    --------
    >>> from svddlib.datasets import banana
    >>> tuned = TunedSVDD(method="csvdd", false_alarm_rate=0.1).fit(banana(100))
    >>> len(tuned.best_estimator_.support_)
    10
    """

    def __init__(
        self,
        method: str | Criterion = "dsvdd",
        *,
        false_alarm_rate: float = 0.1,
        max_rows: int | None = 2000,
        random_state: int | None = 0,
        progress: bool = True,
    ) -> None:
        self.method = method
        self.false_alarm_rate = false_alarm_rate
        self.max_rows = max_rows
        self.random_state = random_state
        self.progress = progress

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Choose s and C for the rows of X, and describe them. `y` is ignored."""
        criterion, seed = self._criterion(), self._seed()
        rate = check_number("false_alarm_rate", self.false_alarm_rate, 0, 1, ends="()")
        rows = sample = check_rows(X)
        most = (
            len(rows)
            if self.max_rows is None
            else int(check_number("max_rows", self.max_rows, 1, whole=True))
        )
        if len(rows) > most and criterion.may_sample:
            sample = rows[np.random.default_rng(seed).choice(len(rows), most, replace=False)]

        candidates = criterion.search(sample, rate, seed, self.progress)
        choice = best(candidates)
        C = float(choice["C"]) if sample is rows else cost_of(criterion.carried_nu(choice, rate), len(rows))
        params = {"s": float(choice["s"]), "C": C}
        self.best_estimator_ = SVDD(s=params["s"], C=C, progress=self.progress).fit(X)
        check_columns(self, X)
        self.best_params_, self.offset_ = params, self.best_estimator_.offset_
        self.search_results_ = candidates.assign(chosen=candidates.index == choice.name)
        return self

    def _criterion(self) -> Criterion:
        if isinstance(self.method, Criterion):
            return self.method
        if isinstance(self.method, str) and self.method.lower() in METHODS:
            return METHODS[self.method.lower()]()
        raise ValueError(
            f"Unknown method {self.method!r}. Use one of {', '.join(METHODS)}, or an instance of a subclass "
            "of svddlib.selection.Criterion."
        )

    def _seed(self) -> int:
        if isinstance(self.random_state, numbers.Integral):
            return int(check_number("random_state", self.random_state, 0, 2**32 - 1))
        return int(check_random_state(self.random_state).randint(2**31))

    def score_samples(self, X: ArrayLike) -> Floats:
        """Return the chosen model's score for each row; higher is more normal."""
        self._require_fit()
        return self.best_estimator_.score_samples(X)

    def squared_distance(self, X: ArrayLike) -> Floats:
        """Return the chosen model's d² for each row."""
        self._require_fit()
        return self.best_estimator_.squared_distance(X)
