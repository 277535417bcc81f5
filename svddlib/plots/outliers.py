"""Artificial outliers, and the regions that they are drawn from."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle
from numpy.typing import ArrayLike, NDArray

from svddlib.plots.style import COLORS

_DOT: dict[str, Any] = {"ls": "", "marker": "o", "mew": 0, "zorder": 2}


def plot_ball(ax: Axes, center: ArrayLike, radius: float, **line: Any) -> None:
    """Outline a disc."""
    x, y = np.broadcast_to(center, 2)
    ax.add_artist(Circle((x, y), radius, **{"fill": False, "color": COLORS["black"], "lw": 1, **line}))


def plot_outliers(
    ax: Axes,
    Z: NDArray[np.float64],
    marked: ArrayLike = False,
    labels: tuple[str | None, str | None] = ("rejected outlier", "accepted outlier"),
) -> None:
    """Draw artificial outliers as small grey dots, and the marked ones as larger green dots."""
    marked = np.broadcast_to(marked, len(Z))
    ax.plot(*Z[~marked].T, ms=2, color=COLORS["grey"], label=labels[0], **_DOT)
    ax.plot(*Z[marked].T, ms=3.2, color=COLORS["green"], label=labels[1], **_DOT)


def plot_histogram(
    ax: Axes, values: ArrayLike, span: tuple[float, float], *, bins: int = 20, **style: Any
) -> None:
    """Draw the share of the values in each bin as one filled outline, which is far quicker than bars."""
    counts, edges = np.histogram(np.asarray(values), bins, span)
    ax.stairs(counts / np.size(values), edges, **{"fill": True, "alpha": 0.6, **style})
    ax.set_xlim(span)
