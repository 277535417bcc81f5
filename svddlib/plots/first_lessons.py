"""Pictures for lessons 0 to 2: a box, a circle, the KKT conditions and a sum of bumps."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Circle, Rectangle

from svddlib.compute import Floats
from svddlib.model import SVDD
from svddlib.plots.boundary import kinds_of, plot_points
from svddlib.plots.style import COLORS

_REGION: dict[str, Any] = {
    "facecolor": to_rgba(COLORS["blue"], 0.12),
    "edgecolor": COLORS["blue"],
    "linewidth": 1.8,
}
_MOST_LABELS = 12
_LABEL_SIZE = np.array([0.9, 0.6])  # in the units of the data


def plot_box(ax: Axes, low: Floats, high: Floats) -> None:
    """Shade the region between a lower and an upper limit on each feature."""
    ax.add_artist(Rectangle((low[0], low[1]), high[0] - low[0], high[1] - low[1], **_REGION))


def plot_readings(ax: Axes, readings: Mapping[str, Sequence[float]]) -> None:
    """Mark named points with a star."""
    ax.plot(*np.transpose(list(readings.values())), "*", ms=13, color=COLORS["black"], mec="white", zorder=5)
    for name, (x, y) in readings.items():
        ax.text(x + 0.4, y + 0.2, name, weight="bold", size=12, zorder=5)


def plot_circle(ax: Axes, center: Sequence[float], radius: float) -> None:
    """Shade a circle, and mark its centre."""
    ax.add_artist(Circle((center[0], center[1]), radius, **_REGION))
    ax.plot(*center, "+", ms=10, color=COLORS["black"], zorder=5)


def label_weights(ax: Axes, X: Floats, model: SVDD) -> None:
    """Write α beside each support vector, or beside those on the boundary if there are too many to read."""
    center, taken = model.alpha_ @ X, list(X[model.support_])
    for i in model.support_ if len(model.support_) <= _MOST_LABELS else model.boundary_:
        # Straight outwards from the centre if there is room, or else turned to one side.
        angles = np.arctan2(*(X[i] - center)[::-1]) + np.radians([0, 45, -45, 90, -90, 135, -135, 180])
        places = X[i] + np.column_stack([np.cos(angles), np.sin(angles)]) * _LABEL_SIZE
        free = (place for place in places if (np.abs(place - taken) / _LABEL_SIZE).max(axis=1).min() > 0.7)
        x, y = next(free, places[0])
        taken += [np.array([x + side * 0.4 * _LABEL_SIZE[0], y]) for side in (-1, 1)]
        ax.text(x, y, f"{model.alpha_[i]:.2f}", size=9, ha="center", va="center", clip_on=True, zorder=5)


def plot_staircase(ax: Axes, X: Floats, model: SVDD, *, farthest: float) -> None:
    """Draw each training row's α/C against its distance from the centre, on the step that KKT allows."""
    distance = np.sqrt(model.squared_distance(X))
    farthest = max(farthest, np.ceil(distance.max() + 0.2))
    ax.plot([0, model.radius_, model.radius_, farthest], [0, 0, 1, 1], color=COLORS["grey"], lw=1)
    plot_points(ax, np.column_stack([distance, model.alpha_ / model.C_]), kind=kinds_of(X, model))
    ax.text(model.radius_, 1.03, "R", ha="center", style="italic")
    ax.set(xlim=(0, farthest), ylim=(-0.06, 1.12), xlabel="distance from the centre", ylabel="α / C")


def plot_bumps(ax: Axes, Z: Floats, bumps: Floats, level: float, X: Floats, model: SVDD) -> None:
    """Draw, over one feature, each support vector's bump, their sum, and where the sum reaches the level."""
    z, total = Z[:, 0], bumps.sum(axis=1)
    single = ax.plot(z, bumps[:, model.support_], color=COLORS["grey"], lw=1)
    single[0].set_label("one bump")
    ax.plot(z, total, color=COLORS["blue"], label="their sum")
    ax.axhline(level, color=COLORS["black"], lw=1, ls="--", label="level ρ")
    ax.fill_between(z, total, where=total >= level, color=COLORS["blue"], alpha=0.12, lw=0, label="accepted")
    plot_points(ax, np.column_stack([X[:, 0], np.zeros(len(X))]), kind=kinds_of(X, model))
    ax.set(xlabel="z", ylabel="weighted kernel value")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
