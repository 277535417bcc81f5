"""The colours, markers and matplotlib settings that every figure shares."""

from typing import Any

import matplotlib.style
from matplotlib.rcsetup import cycler

# Okabe and Ito's palette, whose colours stay distinct under the common kinds of colour blindness.
COLORS = {
    "blue": "#0072B2",
    "orange": "#E69F00",
    "green": "#009E73",
    "red": "#D55E00",
    "purple": "#CC79A7",
    "sky": "#56B4E9",
    "black": "#222222",
    "grey": "#7F7F7F",
}

# Keywords for `ax.plot`. The kinds differ in shape as well as colour, so they survive printing in grey.
MARKERS: dict[str, dict[str, Any]] = {
    "inside": {"ls": "", "marker": "o", "ms": 3.5, "mew": 0, "color": COLORS["blue"], "zorder": 3},
    "on": {"ls": "", "marker": "o", "ms": 6, "color": COLORS["orange"], "mec": COLORS["black"], "zorder": 4},
    "outside": {"ls": "", "marker": "x", "ms": 6.5, "mew": 1.8, "color": COLORS["red"], "zorder": 4},
    "known": {
        "ls": "",
        "marker": "s",
        "ms": 7,
        "color": COLORS["purple"],
        "mec": COLORS["black"],
        "zorder": 4,
    },
}

_SETTINGS = {
    "figure.figsize": (6.0, 4.2),
    "figure.dpi": 100,
    "figure.facecolor": "white",
    "figure.constrained_layout.use": True,
    "font.size": 10,
    "axes.titlesize": 10.5,
    "axes.prop_cycle": cycler(color=list(COLORS.values())),
    "axes.edgecolor": "#555555",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#E4E4E4",
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "legend.fontsize": 9,
    "legend.frameon": False,
    "lines.linewidth": 1.8,
    "image.cmap": "viridis",
}


def use_style() -> None:
    """Give every later figure the workbook's style."""
    matplotlib.style.use(_SETTINGS)
