"""Images of digits, and how a description treats each digit."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from svddlib.compute import Floats
from svddlib.plots.style import COLORS

SIDE = 28


def plot_images(
    ax: Axes,
    images: Floats,
    shape: tuple[int, int] | None = None,
    title: str = "",
    span: tuple[float, float] = (0, 1),
) -> None:
    """Tile as many images as fit into `shape`, by default one line. `span` runs from black to white."""
    rows, columns = shape or (1, max(len(images), 1))
    tiles = np.full((rows * columns, SIDE + 1, SIDE + 1), np.nan)  # NaN is left unpainted, as a gap.
    shown = np.reshape(images, (-1, SIDE, SIDE))[: len(tiles)]
    tiles[: len(shown), :SIDE, :SIDE] = shown
    mosaic = tiles.reshape(rows, columns, SIDE + 1, SIDE + 1).swapaxes(1, 2).reshape(rows * (SIDE + 1), -1)
    ax.imshow(mosaic[:-1, :-1], cmap="gray", vmin=span[0], vmax=span[1], interpolation="nearest")
    ax.set_title(title)
    ax.set_axis_off()


def plot_accepted(ax: Axes, accepted: Floats, target: int, errors: ArrayLike | None = None) -> None:
    """Draw a bar for the accepted share of each digit, the target's in blue."""
    colors = [COLORS["blue" if digit == target else "orange"] for digit in range(10)]
    ax.bar(range(10), 100 * accepted, color=colors, yerr=None if errors is None else 100 * np.asarray(errors))
    ax.set(xticks=range(10), xlim=(-0.6, 9.6), ylim=(0, 100), xlabel="digit shown", ylabel="accepted (%)")


def plot_acceptance_matrix(ax: Axes, accepted: Floats) -> None:
    """Draw the accepted share of each digit shown (columns) for each target (rows), in per cent."""
    ax.imshow(accepted, cmap="Blues", vmin=0, vmax=1)
    for (row, column), share in np.ndenumerate(accepted):
        color = "white" if share > 0.55 else COLORS["black"]
        ax.text(column, row, f"{100 * share:.0f}", ha="center", va="center", color=color, fontsize=8.5)
    ax.set(xticks=range(10), yticks=range(10), xlabel="digit shown", ylabel="target digit")
    ax.spines[:].set_visible(False)


def plot_promise(ax: Axes, support: ArrayLike, rejected: ArrayLike, label: str) -> None:
    """Draw test rejection against #SV/N, with the line where they agree and the paper's result."""
    x, y = 100 * np.asarray(support), 100 * np.asarray(rejected)
    top = max(18, 1.1 * x.max(), 1.1 * y.max())
    ax.axline((0, 0), slope=1, color=COLORS["grey"], lw=1)
    ax.plot(x, y, "o", color=COLORS["blue"], alpha=0.7, mew=0, label=label)
    ax.plot(11, 12, "*", ms=13, color=COLORS["orange"], mec=COLORS["black"], mew=0.6, label="the paper")
    ax.set(xlim=(0, top), ylim=(0, top), aspect="equal")
    ax.set(xlabel="support vectors (%)", ylabel="test targets rejected (%)")
    ax.legend(loc="upper left", handletextpad=0.2)


def plot_scores(ax: Axes, scores: Floats, target: int) -> None:
    """Draw histograms of the scores of the target's test images and of the others', and the boundary."""
    step = np.ptp(scores) / 30
    edges = step * np.arange(scores.min() // step, scores.max() // step + 2)  # No bin straddles the boundary.
    for values, color, label in [
        (scores[target], "blue", f"test {target}s"),
        (np.delete(scores, target, axis=0), "orange", "other digits"),
    ]:
        shares = np.histogram(values, edges)[0] / values.size
        ax.stairs(100 * shares, edges, fill=True, alpha=0.6, color=COLORS[color], label=label)
    ax.axvline(0, color=COLORS["black"], lw=1)
    ax.set(xlabel="score: accepted from 0 up", ylabel="images (%)")
