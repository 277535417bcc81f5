"""Images, their patches and their segmentations."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle

from svddlib.compute import Floats, Mask
from svddlib.experiments.texture_maps import PATCH
from svddlib.plots.style import COLORS

_VERDICTS = {"rejected": "#EDEDED", "accepted": COLORS["blue"]}
_OUTLINE = COLORS["orange"]


def _show(ax: Axes, values: np.ndarray, title: str, region: Mask | None, **colors: Any) -> None:
    ax.imshow(values, vmin=0, vmax=1, interpolation="nearest", **colors)
    if region is not None and region.any() and not region.all():
        ax.contour(region, [0.5], colors=_OUTLINE, linewidths=1.4)
    ax.set(title=title, xticks=[], yticks=[], frame_on=False)


def plot_image(ax: Axes, image: Floats | Mask, title: str = "", region: Mask | None = None) -> None:
    """Draw grey levels from 0 to 1, with the outline of a region."""
    _show(ax, image, title, region, cmap="gray")


def plot_segmentation(ax: Axes, decision: Floats, title: str = "", region: Mask | None = None) -> None:
    """Draw the pixels that a `decision_map` accepts, with the outline of a region."""
    _show(ax, decision >= 0, title, region, cmap=ListedColormap(list(_VERDICTS.values())))


def segmentation_legend(figure: Figure, outline: str = "edge of the target region") -> None:
    """Explain `plot_segmentation` under the figure."""
    handles = [Patch(color=color, label=name) for name, color in reversed(_VERDICTS.items())]
    edge = Line2D([], [], color=_OUTLINE, lw=1.4, label=outline)
    figure.legend(handles=[*handles, edge], loc="outside lower center", ncols=3)


def mark_patch(ax: Axes, pixel: tuple[int, int], color: str = COLORS["red"]) -> None:
    """Frame the patch of a (row, column)."""
    row, column = np.subtract(pixel, PATCH // 2 + 0.5)
    ax.add_artist(Rectangle((column, row), PATCH, PATCH, fill=False, color=color, lw=1.8, zorder=4))


def plot_patches(ax: Axes, X: Floats, title: str = "", columns: int = 1) -> None:
    """Draw each row of X as a patch, with white gaps between them."""
    tiles = np.ones((-(-len(X) // columns) * columns, PATCH + 2, PATCH + 2))
    tiles[: len(X), 1:-1, 1:-1] = X.reshape(-1, PATCH, PATCH)
    mosaic = np.vstack([np.hstack(list(tiles[i : i + columns])) for i in range(0, len(tiles), columns)])
    _show(ax, mosaic[1:-1, 1:-1], title, None, cmap="gray")


def plot_trade_off(ax: Axes, results: pd.DataFrame) -> None:
    """Draw each method's two mean errors, from lines of `compare`, with their standard deviations."""

    def plot(lines: pd.DataFrame, by: str, label: str, color: str, marker: str, size: int = 4) -> None:
        rates = lines.groupby(by)[["false_alarms", "misses"]]
        (x, y), (across, up) = rates.mean().to_numpy().T, rates.std().fillna(0).to_numpy().T
        ax.errorbar(x, y, up, across, marker, label=label, color=COLORS[color], lw=1, ms=size)

    methods = results.groupby("method")
    ax.plot([0, 1], [1, 0], ":", color=COLORS["grey"], lw=1, label="guessing")
    looks = [("blue", "o-"), ("sky", "v-"), ("green", "s-")]
    for (nu, lines), look in zip(methods.get_group("manual").groupby("nu"), looks, strict=True):
        plot(lines, "share", f"by hand, ν = {nu:g}", *look)
    plot(methods.get_group("Λ"), "method", "Λ", "red", "*", 12)
    plot(methods.get_group("mixture"), "method", "mixture", "black", "D", 6)
    ax.set(xlim=(-0.01, 0.4), ylim=(-0.04, 1.04), xlabel="false alarms", ylabel="misses")
