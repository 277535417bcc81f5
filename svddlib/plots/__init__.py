"""Drawing, in one style. Pictures that belong to one lesson are in the modules beside these."""

from svddlib.plots.boundary import data_limits, frame, legend, plot_boundary, plot_model, plot_points
from svddlib.plots.style import COLORS, MARKERS, use_style

__all__ = [
    "COLORS",
    "MARKERS",
    "data_limits",
    "frame",
    "legend",
    "plot_boundary",
    "plot_model",
    "plot_points",
    "use_style",
]
