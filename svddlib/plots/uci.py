"""The UCI benchmark: a line for each target class, and the inside of one fold."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from svddlib.compute import Floats, Mask
from svddlib.model import SVDD
from svddlib.plots.style import COLORS

RATE_NAMES = {"error": "errors", "false_alarm": "false alarms", "miss": "misses"}
LOOKS: dict[str, dict[str, Any]] = {
    "OSVDD": {"marker": "s", "color": COLORS["orange"]},
    "CSVDD": {"marker": "^", "color": COLORS["green"]},
    "DSVDD": {"marker": "o", "color": COLORS["blue"]},
    "Λ": {"marker": "D", "color": COLORS["purple"]},
}


def task_name(table: str, target: object) -> str:
    """A table and its target class, as a label."""
    return "mean of all" if (table, target) == ("all", "mean") else f"{table.replace('_', ' ')}: {target}"


def target_axis(ax: Axes, tasks: pd.Index) -> None:
    """Give each (table, target) a line, from the top down, on alternating stripes."""
    ax.set_yticks(range(len(tasks)), [task_name(*task) for task in tasks])
    ax.set_ylim(len(tasks) - 0.5, -0.5)
    ax.tick_params(axis="y", length=0)
    for place in range(0, len(tasks), 2):
        ax.axhspan(place - 0.5, place + 0.5, color="#F1F1F1", lw=0, zorder=0)
    ax.axhline(len(tasks) - 1.5, color=COLORS["grey"], lw=0.8)


def plot_estimates(ax: Axes, estimates: Mapping[str, pd.DataFrame]) -> None:
    """Draw, in per cent, each method's column `mean`, with a bar from `low` to `high` if there are such."""
    for n, (method, table) in enumerate(estimates.items()):
        places = np.arange(len(table)) + 0.7 * ((n + 0.5) / len(estimates) - 0.5)
        if "low" in table:
            ax.hlines(places, 100 * table["low"], 100 * table["high"], color=LOOKS[method]["color"], lw=1.6)
        ax.plot(100 * table["mean"].to_numpy(), places, ls="", ms=4.5, label=method, **LOOKS[method])


def plot_choices(ax: Axes, s: Floats, C: Floats, band: Mask, models: Mapping[str, SVDD]) -> None:
    """Shade the cells of the grid that are in `band`, and mark each method's choice."""
    x, y = np.log2(s), np.log2(C)
    dx, dy = (x[1] - x[0]) / 2, (y[1] - y[0]) / 2
    extent = (x[0] - dx, x[-1] + dx, y[0] - dy, y[-1] + dy)
    shades = ListedColormap(["white", "#CFCFCF"])
    ax.imshow(band.T, cmap=shades, vmin=0, vmax=1, origin="lower", extent=extent, aspect="auto")
    for size, (method, model) in zip((9, 12, 6, 6), models.items(), strict=False):
        where = np.log2([model.s_, min(model.C_, 1.0)])
        ax.plot(*where, ls="", ms=size, mec="white", mew=0.6, label=method, **LOOKS[method])
    ax.set(xlim=(x[0] - 0.4, x[-1] + 0.4), ylim=(min(y[0], ax.dataLim.y0) - 0.6, 0.4))
    ax.set(xlabel="log₂ s", ylabel="log₂ C")


def plot_test_rows(ax: Axes, models: Mapping[str, SVDD], test: Floats, is_target: Mask) -> None:
    """Draw each test row's d/R under each method's model. Rows beyond 3 are drawn at 3."""
    for place, model in enumerate(models.values()):
        reach = np.minimum(np.sqrt(model.squared_distance(test)) / max(model.radius_, 1e-12), 3)
        for rows, shift, marker, color, label in [
            (is_target, -0.14, "o", "blue", "target"),
            (~is_target, 0.14, "x", "red", "other class"),
        ]:
            heights = np.full(rows.sum(), place + shift)
            style: dict[str, Any] = {"ms": 5, "alpha": 0.7, "color": COLORS[color]}
            ax.plot(reach[rows], heights, marker, label=None if place else label, **style)
    ax.axvline(1, color=COLORS["black"], lw=1)
    ax.set_yticks(range(len(models)), list(models))
    ax.set(xlim=(0, 3.1), ylim=(len(models) - 0.5, -0.5), xlabel="d / R: accepted up to 1")
