"""The report's figures, each with the sentence that says what to see in it."""

import io
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from svddlib.plots import monitoring as draw
from svddlib.plots.style import COLORS, use_style
from svddlib.tools.analysis.detector import numbers_of
from svddlib.tools.analysis.scores import most_unusual
from svddlib.tools.analysis.study import Analysis
from svddlib.tools.analysis.summary import Facts, labelled_scores, timeline
from svddlib.tools.analysis.timeline import times_of

_WIDTH = 9.0
Drawing = tuple[str, str, Figure]


class Picture(NamedTuple):
    """A finished figure."""

    title: str
    caption: str
    png: bytes


class _Period(NamedTuple):
    name: str
    times: pd.Series
    rows: pd.DataFrame
    scores: np.ndarray
    color: str


def _periods(analysis: Analysis, times: pd.Series) -> list[_Period]:
    """The training rows, if they are not the scored ones, and the scored rows, each in time order."""
    scores = analysis.scores["score"].to_numpy()[times.index]
    name = "" if analysis.screening else "new rows"
    periods = [_Period(name, times, analysis.scored.iloc[times.index], scores, COLORS["blue"])]
    early = times_of(analysis.training, analysis.roles.time)
    if not analysis.screening and early is not None:
        known = early.notna().to_numpy()
        held_out = analysis.detector.oof_scores_[known]
        periods.insert(
            0, _Period("training rows", early[known], analysis.training[known], held_out, COLORS["grey"])
        )
    return periods


def _panels(periods: list[_Period], rows: int, height: float, time_name: str) -> tuple[Figure, Any]:
    """A column of panels for each period, since the two may lie months apart."""
    figure = Figure((_WIDTH, height))
    widths = [2, 3][-len(periods) :]
    grid = figure.subplots(rows, len(periods), sharex="col", sharey="row", squeeze=False, width_ratios=widths)
    for period, top, bottom in zip(periods, grid[0], grid[-1], strict=True):
        top.set_title(period.name)
        draw.time_axis(bottom, period.times, 5 if period is not periods[-1] else 8)
        bottom.set_xlabel("time" if period.times.dtype.kind == "M" else draw.literal(time_name))
    return figure, grid


def _over_time(analysis: Analysis, facts: Facts) -> Iterator[Drawing]:
    times = timeline(analysis.scored, analysis.detector)
    if times is None:
        return
    periods, ranking = _periods(analysis, times), analysis.ranking_only
    moment = pd.Timestamp if times.dtype.kind == "M" else float
    strongest = sorted(facts["episodes"], key=lambda episode: episode["peak_score"])
    spans = [(moment(episode["start"]), moment(episode["end"])) for episode in strongest[:500]]
    figure, grid = _panels(periods, 1, 3.5, facts["time_column"])
    draw.score_scale(grid[0, 0], np.concatenate([period.scores for period in periods]))
    for period, ax in zip(periods, grid[0], strict=True):
        draw.control_chart(ax, period.times, period.scores, None if ranking else 0, period.color)
    draw.shade(ax, spans, label="unusual stretch" if ranking else "episode")
    grid[0, 0].set_ylabel("score (higher is more normal)")
    if spans or not ranking:
        figure.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=3, markerscale=2.5)
    caption = "Each row's score in time order. The deeper a dip, the more unusual the rows."
    yield "Control chart", caption + " Training rows are scored by models that had not seen them.", figure

    led = [name.rsplit(" ", 1)[0] for episode in strongest[:3] for name in episode["leading_features"]]
    shifted, moved = (
        [fact["column"] for fact in facts[key][:2]] for key in ("shifted_columns", "constants_moved")
    )
    if names := list(dict.fromkeys([*moved, *led[:2], *shifted, *led[2:]]))[:5]:
        figure, grid = _panels(periods, len(names), 0.9 + 1.15 * len(names), facts["time_column"])
        for period, column in zip(periods, grid.T, strict=True):
            for values, ax in zip(numbers_of(period.rows, names).T, column, strict=True):
                draw.plot_trace(ax, period.times, values, color=period.color)
        for name, row in zip(names, grid, strict=True):
            row[0].set_ylabel(draw.literal(name, 22), rotation=0, ha="right", va="center")
            draw.shade(row[-1], spans)
        caption = "The columns named in the findings, in their own units, with the control chart's shading."
        yield "The readings behind the findings", caption, figure


def _distributions(analysis: Analysis, facts: Facts) -> Iterator[Drawing]:
    normal, other = labelled_scores(analysis)
    held_out, scored = analysis.detector.oof_scores_, analysis.scores["score"].dropna().to_numpy()
    roc = bool(len(normal) and len(other))
    if roc:
        groups = {f"labelled {draw.literal(str(analysis.target))}": normal, "other labels": other}
    elif analysis.screening or not len(scored):
        groups = {"all rows" if len(scored) else "training rows": scored if len(scored) else held_out}
    else:
        groups = {"training rows, held out": held_out, "new rows": scored}
    groups = {name: scores[np.isfinite(scores)] for name, scores in groups.items()}
    figure = Figure((_WIDTH, 3.6 if roc else 3.0))
    axes = figure.subplots(1, 1 + roc, squeeze=False, width_ratios=[5, 3][: 1 + roc])[0]
    draw.plot_scores(axes[0], groups, None if analysis.ranking_only and not roc else 0)
    figure.legend(loc="outside lower center", ncols=3)
    caption = "Rows that lie apart on the left are unlike the rest; a smooth tail is ordinary variation."
    if roc:
        from sklearn.metrics import roc_curve

        is_other = np.repeat([0, 1], [len(normal), len(other)])
        point = facts["labels"]["false_alarm_rate"], 1 - facts["labels"]["miss_rate"]
        false_alarms, detections, _ = roc_curve(is_other, -np.concatenate([normal, other]))
        draw.plot_roc(axes[1], false_alarms, detections, point)
        caption = (
            "Left: the less the two groups overlap, the better. Right: the ROC curve shows what every "
            "possible threshold would reject, the dot is ours, and the dotted line is chance."
        )
    yield "Scores and ROC curve" if roc else "Scores", caption, figure


def _map(analysis: Analysis, facts: Facts) -> Iterator[Drawing]:
    top = most_unusual(analysis.scores["score"].to_numpy())
    if len(top) and len(facts["features"]) > 1:
        away = analysis.detector.departures(analysis.scored.iloc[top], analysis.folds[top])
        shown = np.argsort(-np.minimum(away**2, 100).sum(axis=0), kind="stable")[:16]
        figure = Figure((_WIDTH, 4.2))
        rows = [f"{row:,}" for row in analysis.scores["row"].iloc[top]]
        draw.plot_departures(figure.subplots(), away[:, shown], rows, [facts["features"][j] for j in shown])
        caption = "Red is higher and blue lower than in similar training rows. Rows alike may share a cause."
        yield "What sets the most unusual rows apart", caption, figure


def pictures(analysis: Analysis, facts: Facts) -> list[Picture]:
    """Draw every figure that applies to this analysis."""
    finished = []
    with matplotlib.rc_context(), warnings.catch_warnings():
        use_style()
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the tables show every name in full
        for part in (_over_time, _distributions, _map):
            for title, caption, figure in part(analysis, facts):
                figure.savefig(png := io.BytesIO(), format="png", dpi=120, metadata={"Software": None})
                finished.append(Picture(title, caption, png.getvalue()))
    return finished
