"""Short ways to make the usual ipywidgets controls, and what an explorer needs to know about each."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import ipywidgets as w
import numpy as np

_STYLE = {"description_width": "initial"}


class Upload(NamedTuple):
    """A file that the reader chose."""

    name: str
    content: bytes


def _step_through(offset: float, step: float) -> float:
    """About `step`, but dividing `offset`, since the browser moves a new handle to the nearest step."""
    count = round(offset / step)
    return step if np.isclose(offset, count * step) else offset / max(count, 1)


def slider(
    label: str, value: float, low: float, high: float, step: float | None = None, *, live: bool = True
) -> w.ValueWidget:
    """A slider, of whole numbers if all the numbers given are `int`.

    The range grows to include `value`, which may be a notebook's parameter. With `live=False` the picture
    is redrawn only when the handle is let go.
    """
    options = {"description": label, "continuous_update": live, "style": _STYLE}
    ends = {"min": min(low, value), "max": max(high, value)}
    if all(isinstance(number, int | np.integer) for number in (value, low, high, step or 1)):
        on_a_step = (value - ends["min"]) % (step or 1) == 0
        return w.IntSlider(value, step=step if step and on_a_step else 1, **ends, **options)
    step = _step_through(value - ends["min"], step or (high - low) / 100)
    decimals = int(np.clip(np.ceil(-np.log10(step) - 1e-9), 0, 9))
    decimals += not np.isclose(step, round(step, decimals))
    return w.FloatSlider(value, step=step, readout_format=f".{decimals}f", **ends, **options)


def log_slider(
    label: str, value: float, low: float, high: float, *, steps: int = 60, live: bool = True
) -> w.ValueWidget:
    """A slider of about `steps` steps, each multiplying the value by one factor. Otherwise like `slider`."""
    if min(value, low) <= 0:
        raise ValueError(f"{label} must be positive on a logarithmic slider, but is {min(value, low)}.")
    ends = np.log10([min(low, value), max(high, value)])
    return w.FloatLogSlider(
        value,
        min=ends[0],
        max=ends[1],
        step=_step_through(np.log10(value) - ends[0], (ends[1] - ends[0]) / steps),
        description=label,
        continuous_update=live,
        readout_format=".3r",
        style=_STYLE,
    )


def choice(label: str, options: Iterable[Any] | Mapping[str, Any], value: Any = None) -> w.ValueWidget:
    """A drop-down list of values, or of a mapping's keys. It starts at `value`, or else at the first."""
    named = list(options.items()) if isinstance(options, Mapping) else [(str(x), x) for x in options]
    control = w.Dropdown(options=named, description=label, style=_STYLE, layout={"width": "max-content"})
    if value is not None:
        control.value = value
    return control


def checkbox(label: str, value: bool = False) -> w.ValueWidget:
    """A box to tick."""
    return w.Checkbox(value, description=label, indent=False, layout={"width": "max-content"})


def upload(label: str, accept: str = "") -> w.ValueWidget:
    """A button that asks for a file, such as `accept="image/*"`. Its value is None, then an `Upload`."""
    return w.FileUpload(description=label, accept=accept, layout={"width": "max-content"})


def value_of(control: w.ValueWidget) -> Any:
    """What a drawing function receives for this control."""
    if isinstance(control, w.FileUpload):
        return Upload(control.value[0].name, bytes(control.value[0].content)) if control.value else None
    return _tidy(control.value) if isinstance(control, w.FloatSlider | w.FloatLogSlider) else control.value


def _tidy(number: float) -> float:
    """A slider's number without the rounding error of its steps, which could put ν just above 1."""
    return float(f"{number:.12g}")


def extremes(control: w.ValueWidget) -> list[Any]:
    """The values at a control's ends; all of them, for a short list."""
    if isinstance(control, w.FloatLogSlider):
        return [_tidy(control.base**control.min), _tidy(control.base**control.max)]
    if hasattr(control, "min"):
        return [control.min, control.max]
    if hasattr(control, "options"):
        values = list(control._options_values)
        return values if len(values) <= 4 else [values[0], values[-1]]
    return [False, True] if isinstance(control.value, bool) else []


def describe(control: w.ValueWidget) -> str:
    """The control's setting in words, for readers who see only a still picture."""
    value = getattr(control, "label", control.value)
    if isinstance(value, bool):
        return f"{control.description}: {'yes' if value else 'no'}"
    return (
        f"{control.description}: {value:.3g}"
        if isinstance(value, float)
        else f"{control.description}: {value}"
    )
