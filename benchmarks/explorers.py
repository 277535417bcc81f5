"""Key press to new picture in Chromium: an explorer beside `interact`, inline matplotlib and OneClassSVM.

python benchmarks/explorers.py                         the same picture both ways
python benchmarks/explorers.py notebooks/[01]*.ipynb   every control of every explorer in these lessons
"""

import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

import nbformat

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks.harness import Table, duration, ratio  # noqa: E402
from tests.browser.driver import explorers, running  # noqa: E402
from tests.browser.tour import operate  # noqa: E402

SIZES = (100, 1000)
ROUNDS = 3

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

# All times are taken in the page, so that the driver's own delays are left out. A lap ends when the picture
# has loaded or, in a lesson, where an action may leave the picture as it was, when the explorer is idle.
STOPWATCH = """(root, until) => {
    const stop = () => { window.lap = performance.now() - window.acted; window.stopped = performance.now(); };
    const start = event => { window.acted = event.timeStamp; window.lap = null; };
    for (const type of ['keydown', 'pointerup', 'change']) root.addEventListener(type, start, true);
    root.addEventListener('load', stop, true);
    if (until === 'idle')
        new MutationObserver(([{target}]) => target.ariaBusy === 'false' && stop())
            .observe(root, {subtree: true, attributeFilter: ['aria-busy']});
}"""

# A step on every frame of a 60 Hz screen, as in a brisk drag.
DRAG = """async (handle, key) => {
    for (let step = 0; step < 24; step++) {
        await new Promise(done => setTimeout(done, 1000 / 60));
        for (const type of ['keydown', 'keyup'])
            handle.dispatchEvent(new KeyboardEvent(type, {key, bubbles: true}));
    }
}"""


def lap(page: Any, quiet: int = 60) -> float:
    """Milliseconds from the last action to the last picture, once none has come for `quiet` milliseconds."""
    page.wait_for_function(f"window.lap && performance.now() - window.stopped > {quiet}", polling=50)
    return page.evaluate("window.lap")


def steps(handle: Any, count: int) -> list[float]:
    """Move a slider some steps away and back again, one key press at a time."""
    handle.scroll_into_view_if_needed()
    handle.focus()
    low, now, high = (float(handle.get_attribute(f"aria-value{name}")) for name in ("min", "now", "max"))
    keys = ["ArrowRight", "ArrowLeft"] if now - low < high - now else ["ArrowLeft", "ArrowRight"]
    laps = []
    for key in keys:
        for _ in range(count):
            handle.page.keyboard.press(key)
            laps.append(lap(handle.page))
    return laps


def beside_interact() -> None:
    """Time the same picture drawn both ways, in turns, so that both meet the same load on the machine."""
    sources = [IMPORTS, *(source.format(n=n) for n in SIZES for source in (OURS, PEER))]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    with tempfile.TemporaryDirectory() as folder:
        nbformat.write(notebook, Path(folder) / "race.ipynb")
        with running(Path(folder) / "race.ipynb") as page:
            table = Table("Rows", "Median of", "Explorer", "`interact`", "Ratio")
            for place, n in enumerate(SIZES):
                roots = [page.locator(name).nth(place) for name in (".svdd-explorer", ".widget-interact")]
                presses: list[list[float]] = [[], []]
                lags: list[list[float]] = [[], []]
                for root in roots:
                    root.evaluate(STOPWATCH)
                for _ in range(ROUNDS):
                    for root, pressed, lagged in zip(roots, presses, lags, strict=True):
                        root.scroll_into_view_if_needed()
                        handle = root.locator(".noUi-handle")
                        pressed += steps(handle, 4)
                        for key in ("ArrowRight", "ArrowLeft"):
                            handle.evaluate(DRAG, key)
                            lagged.append(lap(page, quiet=1000))
                for name, laps in {"key press to picture": presses, "end of a drag to picture": lags}.items():
                    ours, peer = (median(times) / 1000 for times in laps)
                    table.row(f"{n:,}", name, duration(ours), duration(peer), ratio(peer, ours))


def in_lessons(paths: list[str]) -> None:
    """Time a step of each slider, and then every control, click and stroke as the tour uses them."""
    table = Table("Lesson", "Explorer", "A step of its slowest slider", "Median action", "Slowest action")
    for path in map(Path, paths):
        with running(path) as page:
            for n, explorer in enumerate(explorers(page), 1):
                explorer.root.evaluate(STOPWATCH, "idle")
                step = max(
                    (median(steps(handle, 1) + steps(handle, 1)) for handle in explorer.sliders.all()),
                    default=0,
                )
                laps = {}
                for action in operate(explorer, None):
                    explorer.settle()
                    # An action that changes nothing, such as Home at a slider's low end, has no lap.
                    if time := page.evaluate("window.lap"):
                        laps[action] = time / 1000
                laps.pop("start", None)
                slowest = max(laps, key=laps.__getitem__)
                cells = [duration(step / 1000) if step else "", duration(median(laps.values()))]
                table.row(path.stem, n, *cells, f"{duration(laps[slowest])} ({slowest})")


if __name__ == "__main__":
    in_lessons(sys.argv[1:]) if sys.argv[1:] else beside_interact()
