"""What each column of a table is for: a measurement, the time, an identifier, or nothing."""

import difflib
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from svddlib.tools.analysis.timeline import is_numeric_time, time_columns
from svddlib.tools.tables.names import find_column, name_words

_ID = {"id", "uid", "uuid", "guid"}
_NUMBERING = {"no", "nr", "num", "number", "code", "key", "index", "idx", "serial", "row", "line", "#",
              "ref", "barcode", "accession", "mrn", "badge"}  # fmt: skip
_ITEMS = {"sample", "record", "batch", "lot", "order", "part", "unit", "item", "case", "patient", "subject",
          "customer", "account", "ticket", "invoice", "run", "zip", "postcode", "sku", "sn",
          "machine", "device", "asset", "station", "site", "operator", "employee", "product"}  # fmt: skip
_LABELS = {"label", "labels", "class", "target", "anomaly", "anomalous", "abnormal", "outlier", "changepoint",
           "fault", "faulty", "failure", "failed", "defect", "defective", "attack", "fraud", "diagnosis",
           "outcome", "truth", "malignant", "species", "category", "lbl", "gt", "verdict", "churn",
           "classe", "klasse", "cluster"}  # fmt: skip
# These name a label only when they stand alone, or after "is": `normal force` and `pass count` are measured.
_VERDICTS = {"y", "status", "result", "type", "group", "ok", "nok", "good", "bad", "normal", "pass", "passed",
             "fail", "flag", "flagged", "broken", "healthy", "reject", "rejected", "valid"}  # fmt: skip


@dataclass
class Roles:
    """The columns by role. `left_out` gives the reason for each one that is no measurement."""

    measurements: list[str] = field(default_factory=list)
    time: list[str] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)


def named_as_id(name: str) -> bool:
    """Whether the name alone marks an identifier. `ID fan speed` and `bore ID (mm)` are measurements."""
    words = name_words(name)
    last = words[-1].rstrip("0123456789")
    if last in _ID or (last.endswith("id") and last[:-2] in _ITEMS | {"row", "user"}):
        return True
    return words[0] in _ID and len(words) == 2 and words[1] in _ITEMS | _NUMBERING


def require_column(names: Collection[str], wanted: str, purpose: str) -> str:
    """The table's own spelling of a column that the user named."""
    if (found := find_column(names, wanted)) is not None:
        return found
    near = difflib.get_close_matches(wanted, names, n=8, cutoff=0)
    listed = "The columns are" if len(names) <= 8 else "The nearest names are"
    raise ValueError(f"There is no column {wanted!r} {purpose}. {listed}: {', '.join(near)}.")


def _is_whole(values: np.ndarray) -> bool:
    return bool((values == np.round(values)).all())


def _is_numeric_id(name: str, values: np.ndarray) -> bool:
    words, steps = name_words(name), np.diff(values)
    if len(values) >= 10 and steps[0] != 0 and np.allclose(steps, steps[0], rtol=1e-6, atol=0):
        return True
    if not _is_whole(values):
        return False
    distinct = len(np.unique(values))
    named = words[-1] in _NUMBERING or (words[0] in _ID and len(words) == 2)
    if set(words) <= _NUMBERING | _ITEMS or (named and distinct > 0.9 * len(values)):
        return True
    # Whole numbers that never repeat, and either run one way or nearly fill their range, count the rows.
    one_way = (steps > 0).all() or (steps < 0).all()
    return distinct == len(values) >= 20 and bool(one_way or np.ptp(values) < 2 * len(values))


def _is_label(name: str, values: np.ndarray) -> bool:
    words = name_words(name)
    named = bool(_LABELS & set(words)) or set(words) <= _VERDICTS | {"is", "true"}
    return named and _is_whole(values) and len(np.unique(values)) <= min(20, max(2, len(values) / 4))


def doubt_about(cells: pd.Series) -> str | None:
    """Why a column that is used as a feature could still be a label or an identifier."""
    values = cells.dropna().to_numpy(float)
    if not _is_whole(values):
        return None
    distinct = len(np.unique(values))
    return "two values" if distinct == 2 else "never repeats" if distinct == len(values) >= 30 else None


def assign_roles(
    table: pd.DataFrame, label: str | None = None, ignore: Collection[str] = (), keep: Collection[str] = ()
) -> Roles:
    """Sort the columns by their names and contents. Those in `keep` are measurements regardless."""
    roles = Roles()
    free = [name for name in table.columns if name != label and name not in ignore and name not in keep]
    roles.time = time_columns(table, free)
    for name in table.columns:
        cells = table[name].dropna()
        numeric = cells.dtype.kind in "biuf"
        values = cells.to_numpy(float) if numeric else np.empty(0)
        if name in keep:
            if not numeric:
                raise ValueError(
                    f"The column {name!r} cannot be kept as a feature: it does not hold numbers."
                )
            why = None
        elif name == label:
            why = "the label"
        elif name in roles.time:
            why = "the time"
        elif named_as_id(name) and len(cells) and _is_whole(values):
            why = "an identifier"
        elif name in ignore:
            why = "ignored on request"
        elif cells.empty:
            why = "empty"
        elif cells.dtype.kind == "M":
            why = "another time column"
        elif not numeric:
            why = "an identifier" if cells.nunique() > 0.9 * len(table) else "text"
        elif is_numeric_time(name, values):
            why = "another time column" if roles.time else "the time"
            roles.time = roles.time or [name]
        elif _is_label(name, values):
            why = "looks like a label"
        else:
            why = "an identifier" if _is_numeric_id(name, values) else None
        if why is None:
            roles.measurements.append(name)
        else:
            roles.left_out[name] = why
    roles.ids = [name for name, why in roles.left_out.items() if why == "an identifier"][:3]
    return roles
