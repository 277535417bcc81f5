"""The table of scores that `svdd report` and `svdd score` write: a line for each row, in order."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from svddlib.tools.analysis.columns import assign_roles
from svddlib.tools.analysis.detector import TableDetector, numbers_of
from svddlib.tools.analysis.timeline import times_of
from svddlib.tools.tables import find_column, name_key, read_table

TOP_ROWS = 15
_OWN = ("row", "score", "outlier", "reason", "n_filled", "constant_moved")


def most_unusual(scores: NDArray[np.float64]) -> NDArray[np.int_]:
    """The places of the lowest scores, lowest first."""
    return np.argsort(scores, kind="stable")[: min(TOP_ROWS, np.isfinite(scores).sum())]


def _lines(
    table: pd.DataFrame, carried: list[pd.Series], scores: NDArray[np.float64], **columns: Any
) -> pd.DataFrame:
    names = [f"{cells.name} (input)" if cells.name in _OWN else cells.name for cells in carried]
    outlier = pd.arrays.BooleanArray(scores < 0, np.isnan(scores))
    own = {"score": scores, "outlier": outlier, **columns}
    return pd.DataFrame(
        {"row": table.index + 1, **dict(zip(names, carried, strict=True)), **own}, table.index
    )


def score_table(
    detector: TableDetector,
    table: pd.DataFrame,
    scores: NDArray[np.float64] | None = None,
    folds: NDArray[np.int_] | None = None,
    label: str | None = None,
) -> pd.DataFrame:
    """Score and explain the rows. For training rows, pass their out-of-fold `scores` and their `folds`."""
    scores = detector.decision_function(table) if scores is None else scores
    gaps = np.isnan(numbers_of(table, detector.features_)).sum(axis=1)
    reason = np.full(len(table), "", dtype=object)
    reason[np.isnan(scores)] = "no verdict: most of its values are missing"
    unusual = np.union1d(np.flatnonzero(scores < 0), most_unusual(scores))
    reason[unusual] = detector.explain(table.iloc[unusual], None if folds is None else folds[unusual])
    moved = np.full(len(table), "", dtype=object)
    for name, rows in detector.moved(table).items():
        moved[rows] = [f"{before}, {name}" if before else name for before in moved[rows]]
    for row in np.flatnonzero(moved != ""):
        reason[row] += f"{'; ' if reason[row] else ''}constant in training, but moved: {moved[row]}"
    times = times_of(table, detector.time_columns or [])
    if times is not None and len(detector.time_columns or []) == 1:
        times = table[times.name]  # as the file has it, which may be a number
    if times is not None and re.fullmatch(r"column \d+", str(times.name)):
        times = times.rename("time")
    wanted = [*(detector.id_columns or []), *([label] if label else [])]
    carried = [table[name] for name in filter(None, (find_column(table.columns, name) for name in wanted))]
    carried = carried if times is None else [times, *carried]
    return _lines(table, carried, scores, reason=reason, n_filled=gaps, constant_moved=moved)


def _score_plainly(model: Any, table: pd.DataFrame) -> pd.DataFrame:
    """The same lines from an estimator that has no preprocessing, and so no verdict on a row with a gap."""
    roles = assign_roles(table)
    named = hasattr(model, "feature_names_in_")
    names = list(model.feature_names_in_) if named else list(table.select_dtypes("number"))
    if not named and len(names) != model.n_features_in_:
        names = roles.measurements
    if len(names) != model.n_features_in_:
        raise ValueError(
            f"The model was fitted on {model.n_features_in_} columns without names, but the table has "
            f"{len(names)} columns of measurements. Give it the same columns in the same order."
        )
    X = numbers_of(table, names)
    whole = ~np.isnan(X).any(axis=1)
    scores = np.full(len(X), np.nan)
    if whole.any():
        scores[whole] = model.decision_function(pd.DataFrame(X[whole], columns=names) if named else X[whole])
    carried = [table[name] for name in [*roles.time, *roles.ids] if name not in names]
    return _lines(
        table, carried, scores, reason=np.where(whole, "", "no verdict: a value is missing"), n_filled=0
    )


def score_file(model: Any, path: Path, **reading: Any) -> pd.DataFrame:
    """Read a table and score it with any model that `load_model` returns."""
    if not isinstance(model, TableDetector):
        return _score_plainly(model, read_table(path, **reading))
    used = {name_key(name) for name in [*model.features_, *model.constants_, *(model.time_columns or [])]}
    reading["date_order"] = reading.get("date_order") or model.date_order
    return score_table(model, read_table(path, text=lambda name: name_key(name) not in used, **reading))


def remarks(scores: pd.DataFrame) -> str:
    """The counts that matter in a table of scores."""
    counts = {
        "Rows": len(scores),
        "Outliers": scores["outlier"].sum(),
        "No verdict": scores["score"].isna().sum(),
        "Gaps filled": scores["n_filled"].sum(),
    }
    if "constant_moved" in scores:
        counts["Rows in which a constant column moved"] = (scores["constant_moved"] != "").sum()
    return " ".join(f"{name}: {count:,}." for name, count in counts.items())
