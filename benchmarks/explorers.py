"""Key press to new picture in Chromium: an explorer beside `interact`, inline matplotlib and OneClassSVM.

python benchmarks/explorers.py                      the same picture both ways
python -m benchmarks.explorers notebooks/0*.ipynb   every slider of every explorer in these lessons
"""

import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

import nbformat

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.browser.driver import explorers, running  # noqa: E402

SIZES = (100, 1000)
PRESSES = 24

IMPORTS = """
import ipywidgets, matplotlib.pyplot as plt, numpy as np
from sklearn.svm import OneClassSVM
from svddlib import SVDD
from svddlib.datasets import banana
from svddlib.plots import MARKERS, legend, plot_model
from svddlib.widgets import Explorer, log_slider
"""

OURS = """
def draw(ax, s, X=banana({n})):
    plot_model(ax, SVDD(s=s, nu=0.1).fit(X), X, limits=(-9, 9, -9, 9))
    legend(ax)

Explorer(draw, figsize=(5.6, 4.8), s=log_slider("s", 4.0, 1.0, 16.0))
"""

# The same grid of 110 × 110, the same markers, and matplotlib's default (and quickest) layout.
PEER = """
X{n} = banana({n})

@ipywidgets.interact(s=log_slider("s", 4.0, 1.0, 16.0))
def draw(s):
    X = X{n}
    model = OneClassSVM(gamma=1 / s**2, nu=0.1).fit(X)
    x, y = np.meshgrid(np.linspace(-9, 9, 110), np.linspace(-9, 9, 110))
    z = model.decision_function(np.column_stack([x.ravel(), y.ravel()])).reshape(x.shape)
    alpha = np.zeros(len(X))
    alpha[model.support_] = model.dual_coef_[0]
    fig, ax = plt.subplots(figsize=(5.6, 4.8))
    ax.contourf(x, y, z, [0, np.inf], colors="C0", alpha=0.12)
    ax.contour(x, y, z, [0], colors="C0")
    for kind, rows in dict(inside=alpha == 0, on=(alpha > 0) & (alpha < 1), outside=alpha == 1).items():
        ax.plot(*X[rows].T, label=kind, **MARKERS[kind])
    ax.set(aspect="equal", xlabel="feature 1", ylabel="feature 2")
    fig.legend(loc="lower center", ncols=3)
    plt.show()
"""

# Both times are taken in the page, so that the driver's own delays are left out.
STOPWATCH = """root => {
    root.addEventListener('keydown', event => { window.pressed = event.timeStamp; }, true);
    root.addEventListener('load', () => window.shown?.(performance.now() - window.pressed), true);
}"""
ARM = "() => { window.lap = new Promise(done => { window.shown = done; setTimeout(done, 30000); }); }"


def milliseconds(root: Any, handle: Any, presses: int) -> list[float]:
    """The time from each of some key presses on a slider until the browser has loaded the new picture."""
    root.scroll_into_view_if_needed()
    root.evaluate(STOPWATCH)
    handle.focus()
    at_top = float(handle.get_attribute("aria-valuenow")) >= float(handle.get_attribute("aria-valuemax"))
    keys = ["ArrowLeft", "ArrowRight"] if at_top else ["ArrowRight", "ArrowLeft"]
    laps = []
    for press in range(presses):
        root.page.evaluate(ARM)
        root.page.keyboard.press(keys[press % 2])
        laps.append(root.page.evaluate("window.lap") or float("inf"))
        root.page.wait_for_timeout(100)
    return laps


def beside_interact() -> None:
    """Time the same picture drawn both ways, in turns, so that both meet the same load on the machine."""
    sources = [IMPORTS, *(source.format(n=n) for n in SIZES for source in (OURS, PEER))]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    print("| Rows | Explorer (ms) | `interact` (ms) | Ratio |\n|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        nbformat.write(notebook, Path(folder) / "race.ipynb")
        with running(Path(folder) / "race.ipynb") as page:
            for place, n in enumerate(SIZES):
                roots = [page.locator(name).nth(place) for name in (".svdd-explorer", ".widget-interact")]
                laps: list[list[float]] = [[], []]
                for _ in range(PRESSES // 8):
                    for root, times in zip(roots, laps, strict=True):
                        times += milliseconds(root, root.locator(".noUi-handle"), 8)
                ours, peer = map(median, laps)
                print(f"| {n:,} | {ours:.0f} | {peer:.0f} | {peer / ours:.1f}× |")


def in_lessons(paths: list[str]) -> None:
    """Time every slider of the lessons."""
    print("| Lesson | Explorer | Slider | Median (ms) | Slowest (ms) |\n|:--|--:|:--|--:|--:|")
    for path in map(Path, paths):
        with running(path) as page:
            for n, explorer in enumerate(explorers(page), 1):
                for slider in explorer.root.locator(".widget-slider").all():
                    laps = milliseconds(explorer.root, slider.locator(".noUi-handle"), 6)
                    label = slider.locator(".widget-label").inner_text()
                    print(
                        f"| {path.stem} | {n} | {label} | {median(laps):.0f} | {max(laps):.0f} |", flush=True
                    )


if __name__ == "__main__":
    in_lessons(sys.argv[1:]) if sys.argv[1:] else beside_interact()
