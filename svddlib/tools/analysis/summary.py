"""The facts of an analysis, as plain values: what summary.json holds and the report puts into words."""

from typing import Any

import numpy as np
import pandas as pd

from svddlib.tools.analysis import reasons
from svddlib.tools.analysis.columns import doubt_about
from svddlib.tools.analysis.detector import TableDetector, numbers_of
from svddlib.tools.analysis.episodes import find_episodes
from svddlib.tools.analysis.study import Analysis
from svddlib.tools.analysis.timeline import times_of
from svddlib.tools.tables import find_column

FORMAT_VERSION = 1
LARGE_GROUP = 10
Facts = dict[str, Any]


def time_text(moment: Any) -> str | None:
    """A time as the report writes it."""
    if pd.isna(moment):
        return None
    return moment.isoformat(" ") if isinstance(moment, pd.Timestamp) else f"{moment:.15g}"


def timeline(table: pd.DataFrame, detector: TableDetector) -> pd.Series | None:
    """The times of the rows that have one, in order and indexed by the rows' places."""
    times = times_of(table, detector.time_columns or [])
    return None if times is None else times.reset_index(drop=True).dropna().sort_values(kind="stable")


def _spans(flags: pd.Series, times: pd.Series, **options: int) -> list[pd.Index]:
    """The places of the rows in each episode of `flags`."""
    ticks = times.astype("int64") if times.dtype.kind == "M" else times
    return [times.index[a : b + 1] for a, b in find_episodes(flags[times.index], ticks, **options)]


def _episodes(
    detector: TableDetector, table: pd.DataFrame, values: np.ndarray, folds: np.ndarray
) -> list[Facts] | None:
    """The episodes among scored rows, in time order, or None if the rows have no times."""
    times = timeline(table, detector)
    if times is None:
        return None
    scores = pd.Series(values)
    spans = _spans(scores < 0, times[scores[times.index].notna()])
    alarms = [places[values[places] < 0] for places in map(np.asarray, spans)]
    rows = np.concatenate([np.empty(0, dtype=int), *alarms])
    away = detector.departures(table.iloc[rows], folds[rows])
    names, episodes = detector.features_, []
    for span, places, part in zip(
        spans, alarms, np.split(away, np.cumsum([*map(len, alarms)])), strict=False
    ):
        peak = places[values[places].argmin()]
        sides = np.where(part.mean(axis=0) > 0, "high", "low")
        episodes.append(
            {
                "start": time_text(times[span[0]]),
                "end": time_text(times[span[-1]]),
                "rows": len(span),
                "alarms": len(places),
                "peak": time_text(times[peak]),
                "peak_score": float(values[peak]),
                "leading_features": [
                    f"{names[j]} {sides[j]}" for j in reasons.leading(abs(part).mean(axis=0)[None])[1]
                ],
            }
        )
    return episodes


def _constants_moved(analysis: Analysis, times: pd.Series | None) -> list[Facts]:
    found = []
    for name, moved in analysis.detector.moved(analysis.scored).reset_index(drop=True).items():
        if moved.any():
            values = numbers_of(analysis.scored, [name])[moved, 0]
            spans = [] if times is None else _spans(moved, times, min_run=1)
            found.append(
                {
                    "column": name,
                    "training_value": analysis.detector.constants_[name],
                    "rows": int(moved.sum()),
                    "lowest": float(values.min()),
                    "highest": float(values.max()),
                    "first_row": int(analysis.scores["row"].iloc[moved.argmax()]),
                    "periods": [
                        [time_text(times[s[0]]), time_text(times[s[-1]])] for s in spans if times is not None
                    ],
                }
            )
    return sorted(found, key=lambda fact: fact["rows"])


def _shifted_columns(analysis: Analysis) -> list[Facts]:
    """The features whose median in the new rows lies over two scales from the training median."""
    if analysis.screening:
        return []
    names, scaler = analysis.detector.features_, analysis.detector.scaler_
    medians = 2 * pd.DataFrame(numbers_of(analysis.scored, names) / 2).median().to_numpy()  # cannot overflow
    shifts = scaler.transform(medians[None])[0]
    return [
        {
            "column": names[j],
            "training_median": scaler.median_[j],
            "new_median": medians[j],
            "shift": shifts[j],
        }
        for j in np.argsort(-np.abs(shifts), kind="stable")
        if abs(shifts[j]) > 2
    ]


def _blocks(analysis: Analysis) -> list[Facts]:
    """For rows in order: how often each stretch of the training rows alarms when it is held out."""
    detector, training = analysis.detector, analysis.training
    if not detector.ordered:
        return []
    times = times_of(training, analysis.roles.time)
    marks = pd.Series(training.index + 1) if times is None else times
    blocks = []
    for fold in np.unique(detector.oof_folds_[detector.oof_folds_ >= 0]):
        rows = detector.oof_folds_ == fold
        start, end = time_text(marks[rows].min()), time_text(marks[rows].max())
        rate = float(np.mean(detector.oof_scores_[rows] < 0))
        blocks.append({"start": start, "end": end, "rows": int(rows.sum()), "alarm_rate": rate})
    return blocks


def _identical_rows(analysis: Analysis) -> list[Facts]:
    """Large groups of identical training rows, largest first."""
    usable = analysis.training[analysis.detector.oof_folds_ >= 0]
    keys = pd.util.hash_pandas_object(usable[analysis.detector.features_], index=False)
    sizes = keys.value_counts()
    return [
        {"rows": int(size), "first_row": int(keys.index[keys == key].min()) + 1}
        for key, size in sizes[sizes >= LARGE_GROUP][:20].items()
    ]


def labelled_scores(analysis: Analysis) -> tuple[np.ndarray, np.ndarray]:
    """The scores of the rows labelled as the target, and of the rows labelled otherwise."""
    if analysis.is_target is None:
        return np.empty(0), np.empty(0)
    scores = analysis.scores["score"].dropna()
    kind = analysis.is_target[scores.index]
    return scores[kind.fillna(False)].to_numpy(), scores[~kind.fillna(True)].to_numpy()


def _labels(analysis: Analysis) -> Facts | None:
    if analysis.label is None:
        return None
    normal, other = labelled_scores(analysis)
    auc = None
    if len(normal) and len(other):
        # The Mann-Whitney statistic: the chance that a target row outranks another row.
        ranks = pd.Series(np.concatenate([normal, other])).rank().to_numpy()[: len(normal)]
        auc = float((ranks.mean() - (len(normal) + 1) / 2) / len(other))
    return {
        "column": analysis.label,
        "target": analysis.target,
        "n_target": len(normal),
        "n_other": len(other),
        "auc": auc,
        "false_alarm_rate": float(np.mean(normal < 0)) if len(normal) else None,
        "miss_rate": float(np.mean(other >= 0)) if len(other) else None,
    }


def _files(analysis: Analysis) -> list[Facts]:
    files = []
    for table in [analysis.table, analysis.scored][: 1 + analysis.new_file]:
        gaps = np.isnan(numbers_of(table, analysis.detector.features_)).sum(axis=0)
        words = table.attrs["words"]
        filled = {
            name: {"cells": int(count), "words": words.get(find_column(table.columns, name), {})}
            for name, count in zip(analysis.detector.features_, gaps, strict=True)
            if count
        }
        times = times_of(table, analysis.roles.time)
        files.append(
            {
                "name": table.attrs["name"],
                "rows": len(table),
                "columns": table.shape[1],
                "notes": table.attrs["notes"],
                "filled": filled,
                "rows_without_time": int(len(table) if times is None else times.isna().sum())
                * bool(analysis.roles.time),
            }
        )
    return files


def summarise(analysis: Analysis) -> Facts:
    """Everything that the report says, as values that JSON can hold."""
    detector, scores = analysis.detector, analysis.scores
    held_out = detector.oof_scores_[detector.oof_folds_ >= 0]
    model, tuned = detector.model_, detector.method != "calibrated"
    known = list(analysis.table.columns)
    return {
        "format_version": FORMAT_VERSION,
        "mode": "ranking" if analysis.ranking_only else "screening" if analysis.screening else "monitoring",
        "method": detector.method,
        "s": float(model.s_) if tuned else None,
        "nu": float(model.nu_) if tuned else None,
        "false_alarm_rate": detector.false_alarm_rate if detector.nu is None else None,
        "out_of_fold_alarm_rate": float(np.mean(held_out < 0)),
        "train_until": analysis.train_until,
        "n_train": len(held_out),
        "n_train_skipped": len(analysis.training) - len(held_out),
        "n_scored": len(scores),
        "n_outliers": int(scores["outlier"].sum()),
        "n_no_verdict": int(scores["score"].isna().sum()),
        "n_beyond_training": int((scores["score"] < held_out.min()).sum()),
        "files": _files(analysis),
        "features": detector.features_,
        "doubtful_features": {n: why for n in detector.features_ if (why := doubt_about(analysis.table[n]))},
        "left_out": analysis.roles.left_out,
        "only_in_new": [name for name in analysis.scored.columns if find_column(known, name) is None],
        "unwatched": [n for n in detector.constants_ if find_column(analysis.scored.columns, n) is None],
        "time_column": " + ".join(analysis.roles.time) or None,
        "clock_only": any(analysis.table[name].dtype.kind == "O" for name in analysis.roles.time[:1]),
        "labels": _labels(analysis),
        "shifted_columns": _shifted_columns(analysis),
        "constants_moved": _constants_moved(analysis, timeline(analysis.scored, detector)),
        "episodes": _episodes(detector, analysis.scored, scores["score"].to_numpy(), analysis.folds),
        "training_episodes": None
        if analysis.screening
        else _episodes(detector, analysis.training, detector.oof_scores_, detector.oof_folds_),
        "blocks": _blocks(analysis),
        "identical_rows": _identical_rows(analysis),
        "cautions": analysis.cautions,
    }
