"""Points and decision boundaries in the plane."""

from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike, NDArray

from svddlib.plots.style import COLORS, MARKERS

Limits = tuple[float, float, float, float]

_LABELS = {"inside": "inside", "on": "on the boundary", "outside": "outside", "known": "known outlier"}


def _plane(X: ArrayLike) -> NDArray[np.float64]:
    points = np.asarray(X, dtype=float)
    if points.ndim != 2 or points.shape[1] != 2:
        raise ValueError(f"Only rows of two features can be drawn in the plane; got shape {points.shape}.")
    return points


def _named(points: NDArray[np.float64], model: Any) -> Any:
    """The points under the column names that the model was fitted with, if it had any."""
    if not hasattr(model, "feature_names_in_"):
        return points
    import pandas as pd

    return pd.DataFrame(points, columns=model.feature_names_in_)


def data_limits(X: ArrayLike, margin: float = 0.2) -> Limits:
    """(left, right, bottom, top) around the rows of X, with `margin` times their longer side to spare."""
    points = _plane(X)
    low, high = points.min(axis=0), points.max(axis=0)
    spare = margin * (np.max(high - low) or 1.0)
    return low[0] - spare, high[0] + spare, low[1] - spare, high[1] + spare


def frame(ax: Axes, limits: Limits) -> None:
    """Show (left, right, bottom, top) at equal aspect, and label any axis that has no label yet."""
    ax.set_xlim(limits[:2])
    ax.set_ylim(limits[2:])
    ax.set_aspect("equal")
    ax.locator_params(steps=[1, 2, 5, 10])
    ax.set_xlabel(ax.get_xlabel() or "feature 1")
    ax.set_ylabel(ax.get_ylabel() or "feature 2")


def plot_boundary(
    ax: Axes,
    model: Any,
    *,
    color: str = COLORS["blue"],
    shade: bool = True,
    resolution: int = 110,
    **line: Any,
) -> None:
    """Draw where a fitted detector's `decision_function` is zero, within the present limits of `ax`.

    The accepted side is shaded unless `shade` is false. Other keywords (`label`, `ls`) style the line.
    """
    x, y = np.linspace(*ax.get_xlim(), resolution), np.linspace(*ax.get_ylim(), resolution)
    grid = _named(np.column_stack([np.tile(x, resolution), np.repeat(y, resolution)]), model)
    z = np.clip(model.decision_function(grid), -1e300, 1e300).reshape(resolution, resolution)

    # contourpy is what `ax.contour` calls; one level needs none of the colour mapping around it.
    contours: Any = contour_generator(x, y, z, fill_type="ChunkCombinedCode", line_type="ChunkCombinedNan")
    if shade:
        (vertices,), (codes,) = contours.filled(0.0, np.inf)
        if vertices is not None:
            ax.add_artist(PathPatch(Path(vertices, codes), facecolor=to_rgba(color, 0.12), lw=0))
    ((outline,),) = contours.lines(0.0)
    outline = np.empty((0, 2)) if outline is None else outline
    ax.add_line(Line2D(outline[:, 0], outline[:, 1], color=color, **line))


def _trained_on(points: NDArray[np.float64], svdd: Any) -> bool:
    if len(getattr(svdd, "alpha_", ())) != len(points):
        return False
    # A model keeps each distinct support vector once, in an order of its own.
    return set(map(tuple, points[svdd.support_].tolist())) == set(map(tuple, svdd.support_vectors_.tolist()))


def kinds_of(points: NDArray[np.float64], model: Any) -> NDArray[np.str_]:
    """The name of each row's marker, as `plot_points` describes."""
    kinds = np.full(len(points), "inside", dtype="U7")
    if model is None:
        return kinds
    svdd = getattr(model, "best_estimator_", model)
    if _trained_on(points, svdd):
        kinds[svdd.boundary_] = "on"
        kinds[svdd.outside_] = "outside"
        kinds[svdd.alpha_ < 0] = "known"
    else:
        kinds[model.predict(_named(points, model)) < 0] = "outside"
    return kinds


def plot_points(ax: Axes, X: ArrayLike, model: Any = None, *, kind: ArrayLike | None = None) -> None:
    """Draw the rows of X with the markers "inside", "on", "outside" and "known" (a known outlier).

    An SVDD's own training rows are marked by their α: zero, free, at its bound, or negative. Other rows,
    and other detectors, are marked by `predict`. `kind` names the marker instead, for all rows or for each.
    """
    points = _plane(X)
    kinds = kinds_of(points, model) if kind is None else np.broadcast_to(kind, len(points))
    for name in np.unique(kinds):
        ax.plot(*points[kinds == name].T, **MARKERS[name])


def plot_model(ax: Axes, model: Any, X: ArrayLike, *, limits: Limits | None = None, **boundary: Any) -> None:
    """Draw a fitted detector's boundary and the rows of X. Other keywords go to `plot_boundary`."""
    frame(ax, data_limits(X) if limits is None else limits)
    plot_boundary(ax, model, **boundary)
    plot_points(ax, X, model)


def legend(where: Axes | Figure, kinds: tuple[str, ...] = ("inside", "on", "outside")) -> None:
    """Explain the markers under the figure, once however often it is called."""
    figure = where.figure
    labels = [_LABELS[kind] for kind in kinds]
    if labels not in [[text.get_text() for text in shown.texts] for shown in figure.legends]:
        handles = [Line2D([], [], **MARKERS[kind]) for kind in kinds]
        figure.legend(handles, labels, loc="outside lower center", ncols=len(kinds), handletextpad=0.1)
