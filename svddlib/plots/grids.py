"""Pictures of a whole grid of models: galleries of boundaries, and maps over the two parameters."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import QuadMesh
from matplotlib.colors import ListedColormap, LogNorm
from matplotlib.ticker import LogLocator, NullLocator
from numpy.typing import ArrayLike

from svddlib.plots.boundary import data_limits, legend, plot_model
from svddlib.plots.style import COLORS

if TYPE_CHECKING:
    from svddlib.selection.sweep import Sweep

# The pale part of a colour map, on which black lines and coloured markers stay legible.
_PALE = ListedColormap(plt.colormaps["Blues"](np.linspace(0.03, 0.65, 128)))
_STAR: dict[str, Any] = {
    "ls": "",
    "marker": "*",
    "ms": 15,
    "color": COLORS["red"],
    "mec": "white",
    "mew": 0.9,
    "zorder": 5,
    "clip_on": False,
}


def _power_of_two(value: float, _position: object = None) -> str:
    return f"{value:g}" if value >= 1 else f"1/{1 / value:g}"


def doubling(axis: Axis) -> None:
    """Make an axis logarithmic, with powers of two written as 1/4, 1, 4."""
    axis.axes.set(**{f"{axis.axis_name}scale": "log"})  # type: ignore[attr-defined]
    axis.set_major_locator(LogLocator(base=2, numticks=8))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(_power_of_two)


def parameter_plane(ax: Axes, by: Literal["C", "nu"] = "C") -> None:
    """Label the axes of a map: the width across, and C or ν upwards."""
    doubling(ax.xaxis)
    if by == "C":
        doubling(ax.yaxis)
    ax.set(xlabel="width s", ylabel="C" if by == "C" else "ν")


def plot_map(
    ax: Axes, grid: "Sweep", values: ArrayLike, by: Literal["C", "nu"] = "C", **mesh: Any
) -> QuadMesh:
    """Colour each cell of the grid by its value, on a `parameter_plane`. NaN stays blank."""
    return ax.pcolormesh(grid.s, getattr(grid, by), np.transpose(values), **mesh)


def plot_counts(ax: Axes, grid: "Sweep", levels: Sequence[int] = (5, 10, 20, 30, 50)) -> None:
    """Map the number of support vectors. The line labelled k encloses the cells that have at most k."""
    parameter_plane(ax)
    plot_map(ax, grid, grid.n_support, cmap=_PALE, norm=LogNorm())
    # A line at a whole number would wander over the plateau of that count.
    lines = ax.contour(
        grid.s, grid.C, grid.n_support.T, np.add(levels, 0.5), colors=COLORS["black"], linewidths=0.8
    )
    ax.clabel(lines, fmt=lambda level: f"{level - 0.5:.0f}", fontsize=9)


def mark(ax: Axes, x: ArrayLike, y: ArrayLike, **style: Any) -> None:
    """Point out a setting, with a marker that shows on any background."""
    ax.plot(x, y, scalex=False, scaley=False, **_STAR | style)


def plot_gallery(grid: "Sweep", by: Literal["C", "nu"] = "C") -> None:
    """Make a figure of every model's boundary, with a column for each width and a row for each C or ν."""
    limits = left, right, bottom, top = data_limits(grid.X, margin=0.12)
    height = 0.9 + len(grid.C) * (0.3 + 8.6 / len(grid.s) * (top - bottom) / (right - left))
    figure, axes = plt.subplots(
        len(grid.C), len(grid.s), figsize=(9.4, height), sharex=True, sharey=True, squeeze=False
    )
    for (j, i), ax in np.ndenumerate(axes):
        plot_model(ax, grid.model(i, j), grid.X, limits=limits, resolution=160, lw=1.3)
        for line in ax.lines:
            line.set(ms=0.62 * line.get_markersize(), mew=0.62 * line.get_markeredgewidth())
        row = f"C = {_power_of_two(float(grid.C[j]))}" if by == "C" else f"ν = {grid.nu[j]:g}"
        ax.set_title(f"s = {grid.s[i]:g}, {row}: {grid.n_support[i, j]:.0f} SV", fontsize=9.5)
        ax.label_outer()
    legend(figure)
