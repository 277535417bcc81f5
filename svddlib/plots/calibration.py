"""Scores against their thresholds, and methods against each other."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from numpy.typing import NDArray

from svddlib.plots.style import COLORS, MARKERS


def width_axis(ax: Axes) -> None:
    """Make the horizontal axis a logarithmic one, for widths from s₀/4 to 4 s₀."""
    ax.set(xscale="log", xlabel="width s / s₀")
    ax.set_xticks([0.25, 0.5, 1, 2, 4], labels=["1/4", "1/2", "1", "2", "4"])
    ax.minorticks_off()


def plot_strips(ax: Axes, groups: list[NDArray[np.float64]], threshold: float) -> None:
    """Draw group k of scores as a cloud at height k, and mark those below the threshold as rejected.

    A score to the left of the axes is drawn at their edge.
    """
    left, right = ax.get_xlim()
    for height, scores in enumerate(groups):
        x = np.maximum(scores, left + 0.01 * (right - left))
        y = height + np.random.default_rng(0).uniform(-0.3, 0.3, len(x))
        rejected = scores < threshold
        ax.plot(x[~rejected], y[~rejected], **MARKERS["inside"])
        ax.plot(x[rejected], y[rejected], "x", ms=4, mew=1.2, color=COLORS["red"])
    ax.axvline(threshold, color=COLORS["blue"])


def plot_comparison(results: pd.DataFrame, rate: float, colors: Mapping[str, str]) -> None:
    """Draw a figure of each method's mean AUC and false alarms, with a column for each `suite` in `results`.

    `colors` lists the methods, from the top down.
    """
    suites = results.groupby("suite", sort=False)
    _, axes = plt.subplots(2, len(suites), figsize=(9, 6.6), sharey=True, squeeze=False)
    for (top, bottom), (suite, lines) in zip(axes.T, suites, strict=True):
        means = lines.groupby("method")[["auc", "false_alarms"]].mean().loc[list(colors)]
        for ax, column in ((top, "auc"), (bottom, "false_alarms")):
            ax.scatter(means[column], means.index, c=list(colors.values()), zorder=3)
            ax.grid(axis="y")
        top.set(title=suite, xlabel="mean AUC")
        top.margins(x=0.1)
        top.locator_params(axis="x", nbins=4, steps=[1, 2, 5, 10])
        bottom.set(xlabel="false alarms on new rows", xlim=(0, 1), xticks=[0, 0.3, 0.6, 0.9])
        bottom.xaxis.set_major_formatter(PercentFormatter(1))
        bottom.axvline(rate, color=COLORS["black"], lw=1, ls="--")
    axes[0, 0].invert_yaxis()
