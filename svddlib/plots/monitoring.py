"""Pictures of scores and readings over time, for reports and for the lesson on monitoring."""

from collections.abc import Iterable, Sequence
from typing import Any

import matplotlib.dates as mdates
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullLocator, SymmetricalLogLocator
from numpy.typing import ArrayLike

from svddlib.plots.style import COLORS

_MOST_POINTS = 4000


def literal(name: str, most: int = 28) -> str:
    """A user's text, shortened, in a form that matplotlib does not read as a formula."""
    return (name if len(name) <= most else name[: most - 1] + "…").replace("$", r"\$")


def positions(times: Any) -> np.ndarray:
    """Times as numbers for an axis that `time_axis` labels."""
    times = pd.Index(times)
    return mdates.date2num(times.tz_localize(None)) if times.dtype.kind == "M" else times.to_numpy(float)


def time_axis(ax: Axes, times: Any, ticks: int = 8) -> None:
    """Span the times, and label them as dates if they are."""
    x = positions(times)
    if x.max() > x.min():
        ax.set_xlim(x.min(), x.max())
    if pd.Index(times).dtype.kind == "M":
        locator = mdates.AutoDateLocator(minticks=2, maxticks=max(ticks, 5))
        ax.xaxis.set_major_locator(locator)
        ax.xaxis.set_major_formatter(mdates.ConciseDateFormatter(locator))
    else:
        ax.xaxis.set_major_locator(MaxNLocator(ticks))


def _thinned(y: np.ndarray) -> np.ndarray:
    """The places to draw: all, or the lowest and highest of each short stretch, so that no spike is lost."""
    size = len(y) // (_MOST_POINTS // 2)
    if size < 2:
        return np.arange(len(y))
    blocks = np.pad(y, (0, -len(y) % size), constant_values=np.nan).reshape(-1, size)
    ends = np.nan_to_num(blocks, nan=np.inf).argmin(axis=1), np.nan_to_num(blocks, nan=-np.inf).argmax(axis=1)
    return np.unique(np.add(ends, size * np.arange(len(blocks))))


def plot_trace(ax: Axes, times: Any, values: ArrayLike, color: str = COLORS["blue"]) -> None:
    """A thin line through readings in time order."""
    y = np.asarray(values, dtype=float)
    shown = _thinned(y)
    ax.plot(positions(times)[shown], y[shown], lw=0.8, color=color)


def shade(ax: Axes, spans: Iterable[Sequence[Any]], color: str = COLORS["orange"], label: str = "") -> None:
    """A band behind each (start, end)."""
    if ends := [end for span in spans for end in span]:
        bands = [(a, b - a) for a, b in positions(ends).reshape(-1, 2)]
        where = ax.get_xaxis_transform()
        ax.broken_barh(bands, (0, 1), transform=where, color=color, alpha=0.3, lw=0.8, zorder=0, label=label)


def score_scale(ax: Axes, scores: ArrayLike, axis: str = "y") -> None:
    """Make the axis logarithmic below the usual range of scores, if some lie far below it."""
    values = np.asarray(scores, dtype=float)
    values = values[np.isfinite(values)]
    usual = 10.0 ** np.ceil(np.log10(max(values.max(), 1e-9))) if values.max() > 0 else 1.0
    if values.min() < -8 * usual:
        getattr(ax, f"set_{axis}scale")("symlog", linthresh=usual, linscale=1.5)
        ruler = getattr(ax, f"{axis}axis")
        locator = SymmetricalLogLocator(base=10, linthresh=usual)
        locator.set_params(numticks=8)
        ruler.set_major_locator(locator)
        ruler.set_minor_locator(NullLocator())
        ruler.set_major_formatter(lambda value, _: f"{value:g}".replace("-", "−"))


def control_chart(
    ax: Axes, times: Any, scores: ArrayLike, threshold: float | None = 0.0, color: str = COLORS["blue"]
) -> None:
    """Scores in time order, with the threshold and the alarms below it."""
    y = np.asarray(scores, dtype=float)
    plot_trace(ax, times, y, color=color)
    if threshold is not None:
        shown = _thinned(y)
        below = shown[y[shown] < threshold]
        ax.plot(positions(times)[below], y[below], ".", ms=3, color=COLORS["red"], label="alarm")
        ax.axhline(threshold, color=COLORS["black"], lw=1, ls="--", label="threshold")


def p_value_axes(ax: Axes, times: Any, fault: Sequence[Any], episodes: bool = False) -> None:
    """The frame and legend for a `control_chart` of p-values, with a bar above it that marks the fault."""
    time_axis(ax, times)
    ax.set(yscale="log", ylim=(2.5e-4, 2.2), xlabel="time", ylabel="p-value")
    ax.yaxis.set_major_formatter("{x:g}")
    ax.yaxis.set_minor_locator(NullLocator())
    ax.plot(
        positions(fault), [1.6, 1.6], lw=7, solid_capstyle="butt", color=COLORS["black"], label="the fault"
    )
    ax.plot([], [], ".", color=COLORS["red"], label="alarm")
    ax.plot([], [], color=COLORS["black"], lw=1, ls="--", label="the rate asked for")
    if episodes:
        ax.fill_between([], [], color=COLORS["orange"], alpha=0.3, label="episode")
    ax.figure.legend(loc="outside lower center", ncols=4)


def plot_tags(readings: pd.DataFrame, fault: Sequence[Any]) -> None:
    """A new figure with a panel for each column of a frame that is indexed by time."""
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(readings.shape[1], sharex=True, figsize=(8.6, 1 + 0.9 * readings.shape[1]))
    for ax, (name, values) in zip(axes, readings.items(), strict=True):
        plot_trace(ax, readings.index, values)
        shade(ax, [fault], COLORS["purple"], "the fault")
        ax.set_ylabel(name)
    time_axis(ax, readings.index)
    ax.set_xlabel("time")
    figure.align_ylabels()
    figure.legend(*ax.get_legend_handles_labels(), loc="outside lower center")


def plot_scores(ax: Axes, groups: dict[str, np.ndarray], threshold: float | None = 0.0) -> None:
    """A histogram of each group's scores, in bins of equal width on the axis."""
    pooled = np.concatenate(list(groups.values()))
    score_scale(ax, pooled, "x")
    scale = ax.xaxis.get_transform()
    low, high = scale.transform(np.array([pooled.min(), pooled.max()]))
    margin = 0.01 * (high - low) or 0.5
    bins = int(np.clip(2 * len(pooled) ** 0.5, 10, 60))
    edges = scale.inverted().transform(np.linspace(low - margin, high + margin, bins + 1))
    for (name, scores), color in zip(groups.items(), ("blue", "red", "orange"), strict=False):
        shares = 100 * np.histogram(scores, edges)[0] / len(scores)
        ax.stairs(shares, edges, fill=True, alpha=0.55, color=COLORS[color], label=name)
    if threshold is not None:
        ax.axvline(threshold, color=COLORS["black"], lw=1, ls="--", label="threshold")
    ax.set(xlabel="score (higher is more normal)", ylabel="% of the group's rows")


def plot_roc(ax: Axes, false_alarms: ArrayLike, detections: ArrayLike, point: tuple[float, float]) -> None:
    """An ROC curve with the chosen threshold marked."""
    ax.plot([0, 1], [0, 1], color=COLORS["grey"], lw=1, ls=":")
    ax.plot(false_alarms, detections, color=COLORS["blue"])
    ax.plot(*point, "o", color=COLORS["black"], clip_on=False)
    ax.set(xlabel="share of target rows rejected", ylabel="share of other rows rejected", aspect="equal")


def plot_departures(ax: Axes, departures: np.ndarray, rows: Sequence[str], features: Sequence[str]) -> None:
    """A map of how far each row's features are from normal, in scales."""
    limit = float(np.clip(np.abs(departures).max(), 1, 10))
    image = ax.imshow(departures, cmap="RdBu_r", vmin=-limit, vmax=limit, aspect="auto")
    ax.set_xticks(
        range(len(features)), map(literal, features), rotation=35, ha="right", rotation_mode="anchor"
    )
    ax.set_yticks(range(len(rows)), rows)
    ax.set_ylabel("row, most unusual first")
    beyond = "both" if np.abs(departures).max() > limit else "neither"
    ax.figure.colorbar(image, label="standard deviations from expected", extend=beyond)
