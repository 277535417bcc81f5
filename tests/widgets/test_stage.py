"""A frame on a reused figure must not depend on the frames before it."""

import numpy as np
import pytest

from svddlib.widgets.stage import Stage


def plain(ax):
    ax.plot([1, 2, 3], [2, 1, 3])
    ax.set_title("plain")


DETOURS = {
    "autoscale": lambda ax: ax.plot([0, 100], [-50, 50]),
    "limits": lambda ax: ax.set(xlim=(9, 0), aspect="equal", xlabel="x", title="other"),
    "image": lambda ax: ax.imshow(np.eye(3)),
    "log": lambda ax: ax.loglog([1, 10], [1, 100]),
    "ticks": lambda ax: ax.set_xticks([0, 1], labels=["a", "b"]),
    "bars": lambda ax: (ax.bar([0, 1], [1, 2], label="b"), ax.legend()),
    "off": lambda ax: (ax.axis("off"), ax.text(0.5, 0.5, "nothing")),
    "contour": lambda ax: ax.clabel(ax.contour(np.eye(4))),
    "inset": lambda ax: ax.inset_axes((0.5, 0.5, 0.4, 0.4)).plot([0, 1]),
    "colour bar": lambda ax: ax.figure.colorbar(ax.imshow(np.eye(3))),
    "twin": lambda ax: ax.twinx().plot([1, 5]),
    "categories": lambda ax: ax.bar(["a", "b"], [1, 2]),
    "figure text": lambda ax: ax.figure.text(0.5, 0.5, "note"),
    "figure title": lambda ax: ax.figure.suptitle("note"),
    "legend": lambda ax: ax.legend(ax.plot([0, 1]), ["a"], loc="upper left", frameon=True),
}


def same(one, other):
    """Equal but for the rounding with which a stamp is blended."""
    return np.abs(np.asarray(one, dtype=int) - np.asarray(other)).max() <= 3


def stage(setup=None):
    return Stage((1, 1), (3, 2.4), setup, {})


@pytest.mark.parametrize("detour", DETOURS.values(), ids=DETOURS)
def test_a_frame_leaves_no_trace(detour):
    reused = stage()
    first, between, again, last = (reused.render(draw)[0].image for draw in (plain, detour, detour, plain))
    assert not same(between, first)
    assert same(again, between)
    assert same(last, first)


@pytest.mark.parametrize(
    "draw",
    [
        lambda ax, k: ax.set_title("ab"[k]),
        lambda ax, k: ax.text(k / 2, 0.5, "a"),
        lambda ax, k: ax.text(0.5, 0.5, "a", color=f"C{k}"),
        lambda ax, k: ax.text(0.5, 0.5, "a", size=10 + 5 * k),
        lambda ax, k: ax.legend(ax.plot([], color=f"C{k}"), ["a"], loc="center"),
        lambda ax, k: ax.legend(ax.plot([], []), ["a"], loc=1 + k),
        lambda ax, k: ax.legend(ax.plot([0.9 - 0.8 * k] * 2, [0, 1], scalex=False), ["a"], loc="best"),
        lambda ax, k: ax.figure.legend(ax.plot([], []), ["ab"[k]], loc="center"),
    ],
)
def test_kept_type_is_not_mistaken_for_other_type(draw):
    reused = stage()
    first, _, changed, back = (reused.render(lambda ax, k=k: draw(ax, k))[0].image for k in (0, 0, 1, 0))
    fresh = stage()
    for k in (0, 1):
        wanted, _ = fresh.render(lambda ax, k=k: draw(ax, k))
    assert not same(changed, first)
    assert same(changed, wanted.image)
    assert same(back, first)
    assert len(reused.figure.legends) <= 1


def test_a_frame_is_what_matplotlib_draws():
    reused = stage(lambda ax: ax.axhline(2, color="red", zorder=0))
    reused.render(plain)
    frame, _ = reused.render(plain)
    reused.axes.title.set_animated(False)
    reused.figure.canvas.draw()
    difference = np.asarray(frame.image, dtype=int) - np.asarray(reused.figure.canvas.buffer_rgba())[..., :3]
    assert (
        np.mean(np.abs(difference) > 3) < 0.001
    )  # where ticks meet the spines, the order of painting differs


def test_ticks_are_painted_again_only_when_they_change(monkeypatch):
    reused, painted = stage(), []
    reused.render(plain)
    monkeypatch.setattr(reused.axes.xaxis, "draw", painted.append)
    reused.render(lambda ax: ax.plot([1, 2, 3], [3, 1, 2]))
    assert not painted
    reused.render(lambda ax: ax.plot([1, 2, 30], [3, 1, 2]))
    assert painted
