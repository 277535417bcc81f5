import base64
import io

import numpy as np
import pytest
from PIL import Image

from svddlib.widgets import Explorer, InputError, checkbox, choice, input_errors, log_slider, slider
from svddlib.widgets.explorer import CHECK_EXTREMES


def line(ax, k):
    ax.plot([1, 2], [1, k])
    return f"k is {k}"


def mouse(explorer, *pixels):
    """Send what the browser sends for a drag through these pixels, counted from the bottom left."""
    width, height = explorer.frame.image.size
    path = [[x / width, 1 - y / height] for x, y in pixels]
    explorer.widget.children[1]._handle_custom_msg({"path": path}, [])


def test_a_control_redraws_the_picture_and_the_readout():
    explorer = Explorer(line, k=slider("k", 2, 0, 5))
    first = explorer.frame.image
    explorer.controls["k"].value = 0
    assert explorer.readout == "k is 0"
    assert explorer.frame.image != first


def test_the_bundle_has_the_widget_a_still_and_constant_text():
    explorer = Explorer(line, figsize=(4, 3), k=slider("$k$ \\oops", 2, 0, 5))
    bundle = explorer._repr_mimebundle_()
    assert bundle["text/plain"] == "<Explorer>"
    assert bundle["application/vnd.jupyter.widget-view+json"]["model_id"] == explorer.widget.model_id
    still = Image.open(io.BytesIO(base64.b64decode(bundle["image/png"])))
    assert still.crop((0, 0, 400, 300)).tobytes() == explorer.frame.image.tobytes()


def test_a_fault_is_shown_and_raised():
    explorer = Explorer(lambda ax, k: f"{1 / k}", k=slider("k", 2, 0, 5))
    with pytest.raises(ZeroDivisionError):
        explorer.set(k=0)
    assert explorer.message.startswith("ZeroDivisionError")
    explorer.set(k=1)
    assert (explorer.message, explorer.readout) == ("", "1.0")


def test_bad_input_is_only_shown_except_in_the_first_frame():
    def draw(ax, word):
        with input_errors():
            return str(int(word))

    explorer = Explorer(draw, word=choice("word", ["1", "one"]))
    explorer.set(word="one")
    assert "invalid literal" in explorer.message
    with pytest.raises(InputError):
        Explorer(draw, word=choice("word", ["one"]))


def test_extremes_are_drawn_only_under_test(monkeypatch):
    def seen():
        calls = []
        controls = {
            "s": log_slider("s", 2.0, 0.3, 30),
            "b": checkbox("b"),
            "c": choice("c", {"x": 1, "y": 2}),
        }
        explorer = Explorer(lambda ax, s, b, c: calls.append((s, b, c)), **controls)
        assert explorer.values == {"s": 2.0, "b": False, "c": 1}
        return calls

    monkeypatch.delenv(CHECK_EXTREMES, raising=False)
    assert seen() == [(2, False, 1)]
    monkeypatch.setenv(CHECK_EXTREMES, "1")
    assert seen() == [(2, False, 1), (0.3, False, 1), (30, False, 1), (2, True, 1), (2, False, 2)]


def test_the_mouse_is_reported_in_the_data_coordinates_of_its_panel():
    events = []

    def draw(axes, k):
        axes[0].imshow(np.zeros((10, 20)))
        axes[1].set(xscale="log", xlim=(1, 100), ylim=(0, 8))

    explorer = Explorer(
        draw, panels=2, on_click=events.append, on_stroke=events.append, k=slider("k", 2, 0, 5)
    )
    image, plot = explorer.frame.boxes
    mouse(explorer, (1, 1))
    mouse(explorer, plot.get_points().mean(axis=0))
    mouse(explorer, image.min + 0.25 * image.size, image.max + 30)
    click, stroke = events
    assert (click.panel, click.values, stroke.panel) == (1, {"k": 2}, 0)
    assert (click.x, click.y) == pytest.approx((10, 4))
    np.testing.assert_allclose(stroke.points, [[4.5, 7], [19.5, -0.5]])


def test_handlers_move_several_controls_with_one_redraw():
    calls = []
    explorer = Explorer(
        lambda ax, a, b: calls.append((a, b)),
        on_click=lambda click: {"a": click.x, "b": click.y},
        buttons={"Home": lambda: {"a": 0.0, "b": 0.0}},
        a=slider("a", 0.5, 0.0, 1.0),
        b=slider("b", 0.5, 0.0, 1.0),
    )
    explorer.click(0.25, 0.75)
    explorer.press("Home")
    assert calls == [(0.5, 0.5), (0.25, 0.75), (0, 0)]


@pytest.mark.parametrize(
    ("value", "low", "high", "step"), [(0.123, 0.0, 1.0, 0.01), (7.0, 0.0, 1.0, None), (3, 0, 10, 2)]
)
def test_any_starting_value_lies_on_a_step(value, low, high, step):
    control = slider("x", value, low, high, step)
    steps = (value - control.min) / control.step
    assert (control.value, steps) == (value, pytest.approx(round(steps)))


def test_a_logarithmic_slider_starts_on_a_step_and_refuses_zero():
    control = log_slider("s", 2.0, 0.3, 30)
    steps = (np.log10(2) - control.min) / control.step
    assert steps == pytest.approx(round(steps))
    with pytest.raises(ValueError, match="s must be positive"):
        log_slider("s", 0.0, 1, 10)
