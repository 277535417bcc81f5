"""An SVDD whose widths are chosen for ranking, and whose threshold comes from out-of-fold scores."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.model_selection import KFold, check_cv
from sklearn.utils import _safe_indexing, check_random_state

from svddlib.checks import check_number, check_rows
from svddlib.compute import Floats
from svddlib.kernels import data_scale
from svddlib.model import SVDD, Detector


class CalibratedSVDD(Detector):
    """SVDDs at three widths, with a threshold that keeps the false-alarm rate on new rows."""

    def __init__(
        self,
        *,
        false_alarm_rate: float = 0.1,
        cv: Any = None,
        preprocessor: Any = None,
        random_state: Any = 0,
    ) -> None:
        self.false_alarm_rate = false_alarm_rate
        self.cv = cv
        self.preprocessor = preprocessor
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None, *, groups: ArrayLike | None = None) -> Self:
        """Describe the rows of X. `y` is ignored; `groups` goes to the splitter."""
        rate = check_number("false_alarm_rate", self.false_alarm_rate, 0, 1, ends="()")
        rows: Any = check_rows(X, self) if self.preprocessor is None else X
        rng = check_random_state(self.random_state)
        n = len(rows)
        cv = KFold(min(5, n), shuffle=True, random_state=rng) if self.cv is None else check_cv(self.cv)
        order = rng.permutation(n)
        raw, self.oof_folds_ = np.full((n, 3), np.nan), np.full(n, -1)
        for fold, (train, test) in enumerate(cv.split(rows, groups=groups)):
            fitted = self._describe(rows, train[np.argsort(order[train])[:2000]])
            raw[test], self.oof_folds_[test] = _raw(*fitted, _safe_indexing(rows, test)), fold
        self.preprocessor_, self.estimators_ = self._describe(rows, order[:2000])
        self.center_, spread = np.nanmedian(raw, axis=0), np.nanstd(raw, axis=0)
        self.scale_ = np.where(spread > 0, spread, 1.0)
        self.oof_scores_ = ((raw - self.center_) / self.scale_).min(axis=1)
        self.calibration_scores_ = np.sort(self.oof_scores_[self.oof_folds_ >= 0])
        k = int(rate * (len(self.calibration_scores_) + 1))
        if k == 0:
            warnings.warn(f"{n} rows are too few for a false-alarm rate of {rate:g}.", stacklevel=2)
        self.offset_ = float(self.calibration_scores_[max(k, 1) - 1])
        return self

    def _describe(self, rows: Any, train: np.ndarray) -> tuple[Any, list[SVDD]]:
        X, prepare = _safe_indexing(rows, train), None
        if self.preprocessor is not None:
            prepare = clone(self.preprocessor).fit(X)
            X = check_rows(prepare.transform(X))
        clipped = X.clip(*np.quantile(X, [0.025, 0.975], axis=0))
        s0 = data_scale(clipped if np.ptp(clipped, axis=0).any() else X)
        return prepare, [SVDD(s=s0 * share, nu=0.5).fit(X) for share in (0.25, 0.5, 1.0)]

    def score_samples(self, X: ArrayLike) -> Floats:
        """Return a score for each row; higher is more normal."""
        self._require_fit()
        rows = check_rows(X, self, reset=False) if self.preprocessor is None else X
        return ((_raw(self.preprocessor_, self.estimators_, rows) - self.center_) / self.scale_).min(axis=1)

    def p_values(self, X: ArrayLike) -> Floats:
        """Return the share of normal rows that would score as low as each row, or lower."""
        below = np.searchsorted(self.calibration_scores_, self.score_samples(X), side="right")
        return (below + 1) / (len(self.calibration_scores_) + 1)


def _raw(prepare: Any, models: list[SVDD], rows: Any) -> Floats:
    Z = rows if prepare is None else check_rows(prepare.transform(rows))
    return np.column_stack([model.score_samples(Z) for model in models])
