"""Choosing the training rows, fitting the detector and scoring the rest."""

import warnings
from collections.abc import Collection
from dataclasses import dataclass
from os import PathLike
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from svddlib.tools.analysis.columns import Roles, assign_roles, named_as_id, require_column
from svddlib.tools.analysis.detector import METHODS, TableDetector, numbers_of
from svddlib.tools.analysis.scores import score_table
from svddlib.tools.analysis.timeline import before, times_of
from svddlib.tools.tables import find_column, name_key, read_table
from svddlib.tools.tables.numbers import to_numbers

Source = str | PathLike[str] | BinaryIO
DEFAULT_RATE = 0.1


@dataclass
class Analysis:
    """What `analyse` found.

    `training` holds the training rows, in time order where there is a time, and `scored` the rows that
    `scores` describes. `screening` means that those are the table's own rows, and `ranking_only` that none
    of them is called an outlier. `is_target` has the labels' verdict on the scored rows.
    """

    table: pd.DataFrame
    roles: Roles
    training: pd.DataFrame
    detector: TableDetector
    scored: pd.DataFrame
    folds: NDArray[np.int_]
    scores: pd.DataFrame
    screening: bool
    ranking_only: bool
    label: str | None
    target: str | None
    is_target: pd.Series | None
    train_until: str | None
    new_file: bool
    cautions: list[str]


def _method(method: str, rate: float | None, s: float | None, nu: float | None) -> str:
    method = name_key(method).replace("-", "_")
    if method not in METHODS:
        raise ValueError(f"Unknown method {method!r}. Choose one of: {', '.join(METHODS)}.")
    if rate is not None and not 0 < rate < 1:
        raise ValueError(f"The false-alarm rate is a share between 0 and 1, such as 0.01 for 1%, not {rate}.")
    if s is None and nu is None:
        return method
    if method not in ("calibrated", "fixed"):
        raise ValueError(f"The method {method!r} chooses s and nu itself. Give the method, or s and nu.")
    if nu is not None and rate is not None:
        raise ValueError("With a fixed model, nu takes the place of the false-alarm rate. Give one of them.")
    return "fixed"


def _is_target(labels: pd.Series, target: str) -> pd.Series:
    """Whether each label is the target, as a word in any case or as a number; NA where there is no label."""
    wanted = to_numbers(pd.Series([target])).iloc[0]
    matches = labels.isin([word for word in labels.dropna().unique() if name_key(word) == name_key(target)])
    return (matches | (to_numbers(labels) == wanted)).astype("boolean").mask(labels.isna())


def _looks_ordered(X: NDArray[np.float64]) -> bool:
    """Whether rows resemble their neighbours in the file, as a log without a time column does."""
    ranks = (
        pd.DataFrame(X[:5000, :: 1 + X.shape[1] // 100])
        .rank()
        .pipe(lambda frame: frame - frame.mean())
        .fillna(0)
        .to_numpy()
    )
    ranks = ranks[:, ranks.any(axis=0)]
    alike = (ranks[1:] * ranks[:-1]).sum(axis=0) / (ranks**2).sum(axis=0)
    # A table that is merely grouped by class or specimen has no column as smooth as a slow sensor.
    return len(X) >= 50 and (alike > 0.5).sum() >= max(2, len(alike) / 4) and alike.max() > 0.9


def analyse(
    data: Source,
    *,
    new: Source | None = None,
    train_until: str | None = None,
    label: str | None = None,
    target: str | None = None,
    ignore: Collection[str] = (),
    keep: Collection[str] = (),
    method: str = "calibrated",
    false_alarm_rate: float | None = None,
    s: float | None = None,
    nu: float | None = None,
    random_state: int = 0,
    **reading: Any,
) -> Analysis:
    """Describe the normal rows of the file `data`, and score the `new` file, the later rows, or its own.

    The options are those of `svdd report`. Giving `s` or `nu` fixes the model instead of tuning it, and
    `reading` goes to `read_table`.
    """
    method = _method(method, false_alarm_rate, s, nu)
    if new is not None and train_until is not None:
        raise ValueError("Give --new or --train-until, not both: each says which rows to score.")
    if target is not None and label is None:
        raise ValueError("--target needs --label, the column in which to look for it.")
    as_text, kept = {name_key(name) for name in [*ignore, label] if name}, set(map(name_key, keep))
    if both := as_text & kept:
        raise ValueError(f"The column {min(both)!r} cannot be kept as a feature and also left out.")

    def is_text(name: str) -> bool:
        return name_key(name) in as_text or (named_as_id(name) and name_key(name) not in kept)

    table = read_table(data, text=is_text, **reading)
    names = list(table.columns)
    label = None if label is None else require_column(names, label, "to take labels from")
    ignore = [require_column(names, name, "to ignore") for name in ignore]
    roles = assign_roles(table, label, ignore, [require_column(names, name, "to keep") for name in keep])
    if not roles.measurements:
        found = "; ".join(f"{name}: {why}" for name, why in list(roles.left_out.items())[:10])
        raise ValueError(f"{table.attrs['name']} has no column of measurements ({found}). See --keep.")
    if numeric_ids := [name for name in roles.ids if table[name].dtype.kind in "iuf"]:
        # As numbers, they have lost their leading zeros and all but 16 digits.
        as_text |= set(map(name_key, numeric_ids))
        if not isinstance(data, str | PathLike):
            data.seek(0)
        table = read_table(data, text=is_text, **reading)

    times = times_of(table, roles.time)
    date_order = table.attrs["date_order"]
    trains = pd.Series(True, table.index) if train_until is None else before(times, train_until, date_order)
    scored = table if train_until is None else table[~trains]
    if new is not None:
        scored = read_table(new, text=is_text, **reading | {"date_order": date_order})
    is_target = None
    if label is not None:
        trains &= _target_rows(table[label], target)
        if (column := find_column(scored.columns, label)) is not None:
            is_target = _is_target(scored[column], str(target))
    training = table[trains] if times is None else table.loc[times[trains].sort_values(kind="stable").index]

    detector = TableDetector(
        method=method,
        false_alarm_rate=false_alarm_rate or DEFAULT_RATE,
        s=s,
        nu=nu,
        ordered=times is not None or bool(_looks_ordered(numbers_of(training, roles.measurements))),
        time_columns=roles.time,
        id_columns=roles.ids,
        date_order=date_order,
        random_state=random_state,
    )
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        detector.fit(training[roles.measurements])
    for name in set(roles.measurements) - set(detector.features_):
        constant = name in detector.constants_
        roles.left_out[name] = "constant in training, and watched" if constant else "mostly gaps in training"
    roles.left_out = {name: roles.left_out[name] for name in names if name in roles.left_out}

    screening = new is None and train_until is None
    values, folds = np.empty(len(scored)), np.full(len(scored), -1)
    unseen = ~trains.to_numpy() if screening else np.ones(len(scored), dtype=bool)
    values[unseen] = detector.decision_function(scored[unseen])
    if screening:
        values[training.index], folds[training.index] = detector.oof_scores_, detector.oof_folds_
    scores = score_table(detector, scored, values, folds, label)
    ranking_only = screening and false_alarm_rate is None and nu is None
    if ranking_only:
        scores["outlier"] = scores["outlier"].mask(scores["score"] < 0, False)
    return Analysis(
        table=table,
        roles=roles,
        training=training,
        detector=detector,
        scored=scored,
        folds=folds,
        scores=scores,
        screening=screening,
        ranking_only=ranking_only,
        label=label,
        target=None if label is None else training[label].iloc[0],
        is_target=is_target,
        train_until=train_until,
        new_file=new is not None,
        cautions=list(dict.fromkeys(str(w.message) for w in caught if issubclass(w.category, UserWarning))),
    )


def _target_rows(labels: pd.Series, target: str | None) -> pd.Series:
    rows = None if target is None else _is_target(labels, str(target)).fillna(False).astype(bool)
    if rows is None or not rows.any():
        counts = ", ".join(f"{value} ({n:,} rows)" for value, n in labels.value_counts()[:10].items())
        fault = "--label needs --target" if target is None else f"No row has the label {target!r}"
        raise ValueError(
            f"{fault}. Give as --target the label of normal rows; {labels.name!r} holds: {counts}."
        )
    return rows
