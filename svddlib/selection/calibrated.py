"""Two SVDDs that are set up to rank well, and a threshold that comes from out-of-fold scores."""

import math
import numbers
import warnings
from functools import reduce
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.model_selection import KFold, check_cv
from sklearn.utils import _safe_indexing, check_random_state

from svddlib.checks import check_columns, check_number, check_rows
from svddlib.compute import Floats, Indices, claim_cores, in_parallel
from svddlib.kernels import data_scale
from svddlib.model import SVDD, Detector
from svddlib.points import merge
from svddlib.selection.views import Unskew, Whiten, tame

COARSE_ROWS = 1000  # A wide kernel has no detail that more rows could fill in.
FINE_ROWS = 2000  # More rows are shared among several fine SVDDs, so that solving is linear in N.
_LEAST_SPREAD = 1e-3  # Scores are logarithms, so this is a change of 0.1% in the kernel sum.
_ROUNDING = 1e-9


class Description:
    """A coarse SVDD for the outline of some rows and a fine one for their detail, each in its own view."""

    def fit(self, rows: Any, fineness: float, preprocessor: Any = None) -> Self:
        """Describe rows that come in random order. The fine width is `fineness` times their scale."""
        self.preprocessor_ = None if preprocessor is None else clone(preprocessor).fit(rows)
        X = self._prepare(rows)
        tamed, few = tame(X), slice(COARSE_ROWS)
        with claim_cores():  # BLAS rounds differently on several threads.
            self.unskew_, self.whiten_ = unskew, whiten = Unskew().fit(tamed), Whiten().fit(tamed)
            wide = data_scale(unskew.transform(tamed[few])) / 2
            narrow = data_scale(whiten.transform(tamed[few])) * fineness
            outline, detail = unskew.transform(X[few]), whiten.transform(X)
        # A large ν caps every α near 1/N, so an anomaly among the rows cannot claim much room for itself.
        self.coarse_ = SVDD(kernel="laplacian", s=wide, nu=0.5, tol=1e-6, progress=False).fit(outline)
        blocks = np.array_split(detail, math.ceil(len(X) / FINE_ROWS))
        self.fine_ = [SVDD(s=narrow, nu=0.9, tol=1e-6, progress=False).fit(block) for block in blocks]
        return self

    def scores(self, rows: Any) -> Floats:
        """Return the coarse and the fine score of each row, as two columns."""
        X = self._prepare(rows)
        with claim_cores():
            outline, detail = self.unskew_.transform(X), self.whiten_.transform(X)
        # The scores are logarithms of kernel sums, so this is the score of the fine SVDDs' mean centre.
        total = reduce(np.logaddexp, (model.score_samples(detail) for model in self.fine_))
        return np.column_stack([self.coarse_.score_samples(outline), total - math.log(len(self.fine_))])

    def _prepare(self, rows: Any) -> Floats:
        return check_rows(rows if self.preprocessor_ is None else self.preprocessor_.transform(rows))


class CalibratedSVDD(Detector):
    """The detector for real tables: it needs no labels or scaling, and keeps its false-alarm rate.

    A coarse and a fine SVDD score each row, and the worse score counts. The threshold comes from the scores
    that training rows get while they are held out. Lesson 10 builds it step by step.

    `predict` and `p_values` are for new rows. They flatter the training rows, and so does `fit_predict`,
    which scikit-learn defines as `fit` and then `predict`. Judge those by ``oof_scores_ < offset_``.

    Parameters
    ----------
    false_alarm_rate : float in (0, 1)
        The share of new normal rows to reject. With fewer than 1/rate − 1 rows it cannot be kept, and `fit`
        warns and says what rate to expect.
    cv : int, splitter or iterable of (train, test) row numbers, optional
        A number means that many shuffled folds; the default is `default_folds`. For rows in time order use
        ``KFold(5)``, and for several rows from each subject, ``GroupKFold`` with `groups`.
    preprocessor : transformer, optional
        Such as an imputer or an encoder. It is fitted anew in each fold, so it never sees held-out rows.
    max_rows : int or None
        Each description is fitted on at most this many rows, drawn at random. All rows calibrate.
    random_state : int, RandomState or None
        The seed for the folds and that sample.

    Attributes
    ----------
    oof_scores_, oof_folds_ : arrays of shape (N,)
        Each row's out-of-fold score, on the scale of `score_samples`, and the split that held it out. A row
        held out several times has its mean score and its last split; one never held out has NaN and −1.
    calibration_scores_ : array
        The sorted scores with which a new score is compared.
    offset_ : float
        The threshold.
    description_ : Description
        The final model. The SVDD `coarse_` takes rows from `unskew_`, and those in `fine_` from `whiten_`.
    center_, scale_ : arrays of shape (2,)
        What is subtracted from the two SVDDs' scores, and what they are then divided by.

    Examples
    --------
    >>> from svddlib.datasets import banana
    >>> model = CalibratedSVDD(false_alarm_rate=0.1).fit(banana(199))
    >>> model.predict([[5, 0], [0, 0]])
    array([ 1, -1])
    >>> model.p_values([[20, 0]])
    array([0.005])
    """

    def __init__(
        self,
        *,
        false_alarm_rate: float = 0.1,
        cv: Any = None,
        preprocessor: Any = None,
        max_rows: int | None = 50_000,
        random_state: Any = 0,
    ) -> None:
        self.false_alarm_rate = false_alarm_rate
        self.cv = cv
        self.preprocessor = preprocessor
        self.max_rows = max_rows
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: Any = None, *, groups: ArrayLike | None = None) -> Self:
        """Describe the rows of X. `y` and `groups` go to the splitter, and nowhere else."""
        rate = check_number("false_alarm_rate", self.false_alarm_rate, 0, 1, ends="()")
        if self.max_rows is not None:
            check_number("max_rows", self.max_rows, 2, whole=True)
        rows: Any = check_rows(X) if self.preprocessor is None else X
        n, rng = len(rows), check_random_state(self.random_state)
        if n < 2:
            raise ValueError(f"Calibration holds rows out, so it needs at least 2, but X has {n} sample(s).")
        splits, lot = self._splits(rows, y, groups, rng), rng.permutation(n)
        # More rows support more detail. The folds share the final value, so that their scores compare.
        fineness = min(n, self.max_rows or n) ** -0.2

        def describe(train: Indices) -> Description:
            sample = train[np.argsort(lot[train])[: self.max_rows]]
            return Description().fit(_safe_indexing(rows, sample), fineness, self.preprocessor)

        def hold_out(split: tuple[Indices, Indices]) -> Floats:
            return describe(split[0]).scores(_safe_indexing(rows, split[1]))

        description = describe(np.arange(n))
        # Small fits spend their time in Python, where threads only wait for each other.
        results = in_parallel(hold_out, splits) if n > 1000 else [hold_out(split) for split in splits]
        total, times, folds = np.zeros((n, 2)), np.zeros(n), np.full(n, -1)
        for fold, ((_, test), scores) in enumerate(zip(splits, results, strict=True)):
            total[test] += scores
            times[test] += 1
            folds[test] = fold
        held = folds >= 0
        raw = total[held] / times[held, None]

        check_columns(self, X)
        self.description_, self.oof_folds_ = description, folds
        low, self.center_ = np.quantile(raw, [0.1, 0.5], axis=0)
        # Detail takes many rows to learn, so the fine SVDD counts for less in a small table.
        self.scale_ = np.maximum(self.center_ - low, _LEAST_SPREAD) / [1, n / (n + 100)]
        self.oof_scores_ = np.full(n, np.nan)
        self.oof_scores_[held] = self._combine(raw)
        self.calibration_scores_ = np.sort(self._cap_copies(rows)[held])
        self.offset_ = _threshold(self.calibration_scores_, rate)
        return self

    def _splits(self, rows: Any, y: Any, groups: Any, rng: Any) -> list[tuple[Indices, Indices]]:
        cv, every = self.cv, np.arange(len(rows))
        if cv is None or isinstance(cv, numbers.Number):
            count = default_folds(len(rows)) if cv is None else int(check_number("cv", cv, 2, whole=True))
            cv = KFold(min(count, len(rows)), shuffle=True, random_state=rng)
        splits = [(every[train], every[test]) for train, test in check_cv(cv).split(rows, y, groups)]
        if not splits or not all(len(train) and len(test) for train, test in splits):
            raise ValueError("cv must give at least one split, each with rows to train on and rows to test.")
        if any(np.isin(test, train, kind="table").any() for train, test in splits):
            raise ValueError("cv tests rows that it also trains on. Calibration needs them to be held out.")
        return splits

    def _combine(self, raw: Floats) -> Floats:
        return ((raw - self.center_) / self.scale_).min(axis=1)

    def _cap_copies(self, rows: Any) -> Floats:
        """The out-of-fold scores, with no repeated row above the score that the final model gives it.

        New copies of a row all get that one score. If it fell below the threshold while the copies' own
        scores, which vary with the fold, lay above it, a whole common value would raise alarms.
        """
        X, scores = self.description_._prepare(rows), self.oof_scores_.copy()
        points = merge(X, np.ones(len(X)), np.zeros(len(X), dtype=bool))
        copies = np.flatnonzero(points.weights[points.point_of_row] > 1)
        if len(copies):
            _, first, which = np.unique(points.point_of_row[copies], return_index=True, return_inverse=True)
            final = self._combine(self.description_.scores(_safe_indexing(rows, copies[first])))
            scores[copies] = np.minimum(scores[copies], final[which] - _ROUNDING * (1 + np.abs(final[which])))
        return scores

    def score_samples(self, X: ArrayLike) -> Floats:
        """Return a score for each row; higher is more normal. A typical normal row is near 0."""
        self._require_fit()
        if self.description_.preprocessor_ is None:
            X = check_rows(X, self)
        else:
            check_columns(self, X, reset=False)
        return self._combine(self.description_.scores(X))

    def p_values(self, X: ArrayLike) -> Floats:
        """Return the chance that a new normal row scores as low as each row, or lower.

        It is the row's rank among the n `calibration_scores_`, interpolated and divided by n + 1, and so
        at least 1/(n + 1). `predict` rejects the rows whose p-value is below `false_alarm_rate`.
        """
        scores = self.score_samples(X)
        known = self.calibration_scores_
        ranks = np.interp(scores, known, np.arange(1, len(known) + 1), right=len(known) + 1)
        return ranks / (len(known) + 1)


def default_folds(n: int) -> int:
    """The folds for n rows. A fold's model lacks some of the rows, which matters most when n is small."""
    return 20 if n <= 50 else 10 if n <= 1000 else 5


def _threshold(known: Floats, rate: float) -> float:
    """The score that a new row falls below with probability `rate`, given n sorted scores of its kind.

    The new row is equally likely to fall in each of the n + 1 gaps that they leave.
    """
    n = len(known)
    least, most = 1 / (n + 1), n / (n + 1)
    if not least - _ROUNDING <= rate <= most + _ROUNDING:
        needed = int(np.ceil(1 / min(rate, 1 - rate) - 1 - _ROUNDING))
        warnings.warn(
            f"{n:,} held-out rows are too few for a false-alarm rate of {rate:g}, which needs {needed:,}. "
            f"Expect a rate of about {np.clip(rate, least, most):.2g}. Add rows, or ask for that rate.",
            stacklevel=3,
        )
    return float(np.interp(rate * (n + 1), np.arange(1, n + 1), known))
