"""The report's model: preprocessing, a description of the normal rows, and a watch on constant columns."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, clone
from sklearn.model_selection import KFold

import svddlib
from svddlib.tools.analysis import reasons
from svddlib.tools.analysis.scaling import ROUNDING, FillAndScale
from svddlib.tools.tables import name_key
from svddlib.tools.tables.numbers import to_numbers

METHODS = ("calibrated", "fixed", "uniform", "osvdd", "csvdd", "dsvdd", "consistency", "modified_mean")
MIN_ROWS = 10
FOLDS = 5
_REFERENCE_ROWS = 1000
Array = NDArray[np.float64]


def numbers_of(table: pd.DataFrame, wanted: list[str], *, required: bool = True) -> Array:
    """The wanted columns as floats, matched by name in any order and letter case."""
    places = {name_key(name): j for j, name in enumerate(table.columns)}
    exact = {name: j for j, name in enumerate(table.columns)}
    found = [exact.get(name, places.get(name_key(name))) for name in wanted]
    if required and (missing := [name for name, j in zip(wanted, found, strict=True) if j is None]):
        more = f" and {len(missing) - 10} more" if len(missing) > 10 else ""
        raise ValueError(
            f"{table.attrs.get('name', 'The table')} lacks columns that the model uses: "
            f"{', '.join(missing[:10])}{more}. Add or rename them, or train without them (--ignore)."
        )
    X = np.full((len(table), len(wanted)), np.nan, order="F")
    for k, j in enumerate(found):
        if j is not None:
            cells = table.iloc[:, j]
            numeric = cells if cells.dtype.kind in "biuf" else to_numbers(cells.astype(str))
            X[:, k] = numeric.to_numpy(float, na_value=np.nan)
    X[np.isinf(X)] = np.nan
    return X


def _mostly_gaps(X: Array, axis: int) -> NDArray[np.bool_]:
    return np.isnan(X).mean(axis=axis) > 0.5


class TableDetector(BaseEstimator):
    """A detector for data frames with gaps and constant columns. Scores below zero are alarms.

    Parameters
    ----------
    method : "calibrated", "fixed" (the given `s` and `nu`), or a method of `TunedSVDD`.
    false_alarm_rate : the share of normal rows that may raise an alarm.
    s, nu : for "fixed". The width is in units of the scaled columns; the defaults are √d and the rate.
    ordered : whether the rows are in time order, so that folds must be contiguous.
    time_columns, id_columns : columns that are copied beside the scores.
    date_order : how the training file wrote its dates, for later files that do not tell.

    Attributes
    ----------
    features_ : the columns that the model uses.
    constants_ : the value of each column that never changed. These are watched, not modelled.
    scaler_, model_ : the `FillAndScale`, and the fitted estimator.
    oof_scores_, oof_folds_ : each training row's out-of-fold score and fold; NaN and -1 if it is mostly gaps.
    """

    def __init__(
        self,
        *,
        method: str = "calibrated",
        false_alarm_rate: float = 0.1,
        s: float | None = None,
        nu: float | None = None,
        ordered: bool = False,
        time_columns: list[str] | None = None,
        id_columns: list[str] | None = None,
        date_order: str | None = None,
        random_state: int = 0,
    ) -> None:
        self.method = method
        self.false_alarm_rate = false_alarm_rate
        self.s = s
        self.nu = nu
        self.ordered = ordered
        self.time_columns = time_columns
        self.id_columns = id_columns
        self.date_order = date_order
        self.random_state = random_state

    def fit(self, table: pd.DataFrame, y: Any = None) -> Self:
        """Describe the rows of a frame whose columns are all measurements."""
        names = list(table.columns)
        X = numbers_of(table, names)
        present = ~np.isnan(X).all(axis=1)
        sparse = _mostly_gaps(X[present], axis=0) if present.any() else np.ones(len(names), dtype=bool)
        # Dropping rows can leave a column constant, and dropping columns can leave a row mostly gaps.
        used, rows = ~sparse, present
        self.constants_: dict[str, float] = {}
        while rows.sum() >= MIN_ROWS and used.any():
            self.scaler_ = FillAndScale().fit(X[np.ix_(rows, used)])
            varies = self.scaler_.scale_ > 0
            for j, value in zip(np.flatnonzero(used)[~varies], self.scaler_.median_[~varies], strict=True):
                self.constants_ |= {} if np.isnan(value) else {names[j]: float(value)}
            used[used] = varies
            complete = rows & ~_mostly_gaps(X[:, used], axis=1) if used.any() else rows
            if varies.all() and (complete == rows).all():
                break
            rows = complete
        if len(table) >= MIN_ROWS and not used.any():
            raise ValueError(
                "No number column varies among the training rows, so there is nothing to describe."
            )
        if rows.sum() < MIN_ROWS:
            raise ValueError(
                f"Training needs at least {MIN_ROWS} rows with values, but there are {rows.sum()}."
            )
        self.features_ = [name for name, use in zip(names, used, strict=True) if use]
        X = X[np.ix_(rows, used)]
        self.oof_scores_, self.oof_folds_ = np.full(len(table), np.nan), np.full(len(table), -1)
        self.oof_scores_[rows], self.oof_folds_[rows] = self._fit_model(X)
        spaced = np.linspace(0, len(X) - 1, min(len(X), _REFERENCE_ROWS)).astype(int)
        # Copies count once, or the copies of an anomaly would be each other's normal neighbours.
        self.reference_, first = np.unique(self.scaler_.transform(X[spaced]), axis=0, return_index=True)
        self.reference_folds_ = self.oof_folds_[rows][spaced[first]]
        return self

    def _fit_model(self, X: Array) -> tuple[Array, NDArray[np.int_]]:
        """Fit `model_`, and return the rows' out-of-fold scores and folds."""
        cv = KFold(FOLDS) if self.ordered else KFold(FOLDS, shuffle=True, random_state=self.random_state)
        # A column that moves in one fold only must still count when that fold is scored.
        scaler = FillAndScale(fallback=self.scaler_.scale_)
        shared: dict[str, Any] = {
            "false_alarm_rate": self.false_alarm_rate,
            "random_state": self.random_state,
        }
        if self.method == "calibrated":
            self.model_: Any = svddlib.CalibratedSVDD(cv=cv, preprocessor=scaler, **shared).fit(X)
            return self.model_.oof_scores_ - self.model_.offset_, self.model_.oof_folds_
        Z = self.scaler_.transform(X)
        if self.method == "fixed":
            s = np.sqrt(Z.shape[1]) if self.s is None else self.s
            self.model_ = svddlib.SVDD(
                s=float(s), nu=self.false_alarm_rate if self.nu is None else self.nu
            ).fit(Z)
        else:
            self.model_ = svddlib.TunedSVDD(method=self.method, **shared).fit(Z).best_estimator_
        scores, folds = np.empty(len(X)), np.empty(len(X), dtype=int)
        for fold, (train, test) in enumerate(cv.split(X)):
            prepare = clone(scaler).fit(X[train])
            model = svddlib.SVDD(s=self.model_.s_, nu=self.model_.nu_).fit(prepare.transform(X[train]))
            scores[test], folds[test] = model.decision_function(prepare.transform(X[test])), fold
        return scores, folds

    def decision_function(self, table: pd.DataFrame) -> Array:
        """Higher is more normal and below zero is an alarm. A row that is mostly gaps gets NaN."""
        X = numbers_of(table, self.features_)
        scores, rows = np.full(len(X), np.nan), ~_mostly_gaps(X, axis=1)
        if rows.any():
            prepared = X[rows] if self.method == "calibrated" else self.scaler_.transform(X[rows])
            scores[rows] = self.model_.decision_function(prepared)
        return scores

    score_samples = decision_function

    def predict(self, table: pd.DataFrame) -> NDArray[np.int_]:
        """+1 for a normal row, -1 for an alarm, and 0 for no verdict."""
        scores = self.decision_function(table)
        return (scores >= 0).astype(int) - (scores < 0)

    def _compare(self, X: Array, folds: NDArray[np.int_] | None) -> tuple[Array, Array]:
        """What similar training rows hold, and each cell's distance from that, both in scaled units."""
        Z = self.scaler_.transform(X)
        folds, expected = np.full(len(Z), -1) if folds is None else folds, np.empty(Z.shape)
        for fold in np.unique(folds):
            others = self.reference_[self.reference_folds_ != fold]
            reference = others if len(others) else self.reference_
            expected[folds == fold] = reasons.expectations(Z[folds == fold], reference)
        return expected, np.where(np.isnan(X), 0, Z - expected)

    def departures(self, table: pd.DataFrame, folds: NDArray[np.int_] | None = None) -> Array:
        """How far each cell is from what similar training rows hold, in units of its column's scale.

        For training rows give their `folds`, so that they are compared with the other folds only.
        """
        return self._compare(numbers_of(table, self.features_), folds)[1]

    def explain(self, table: pd.DataFrame, folds: NDArray[np.int_] | None = None) -> list[str]:
        """The leading features of each row, in words."""
        X, scale = numbers_of(table, self.features_), self.scaler_.scale_
        expected, departures = self._compare(X, folds)
        expected = expected * scale + self.scaler_.median_
        expected[np.abs(expected) < 1e-9 * scale] = 0  # what rounding leaves of a zero
        return reasons.in_words(self.features_, X, expected, departures)

    def moved(self, table: pd.DataFrame) -> pd.DataFrame:
        """For each column that was constant in training, whether each row holds another value."""
        names, values = list(self.constants_), np.array(list(self.constants_.values()))
        differs = np.abs(numbers_of(table, names, required=False) - values) > ROUNDING * np.abs(values)
        return pd.DataFrame(differs, columns=names, index=table.index)
