"""A picture that follows its controls and the mouse."""

import os
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import ipywidgets as w
import numpy as np
from numpy.typing import ArrayLike, NDArray

from svddlib.widgets.controls import describe, extremes, value_of
from svddlib.widgets.screen import Screen, live_picture, still_picture
from svddlib.widgets.stage import Frame, Stage

# While this environment variable is set, a new explorer also draws both ends of every control.
CHECK_EXTREMES = "SVDD_CHECK_EXTREMES"

# A handler may return new values for some controls, by name.
Changes = Mapping[str, Any] | None


class InputError(ValueError):
    """Something the reader entered cannot be used. An explorer shows the message, and carries on."""


@contextmanager
def input_errors() -> Iterator[None]:
    """Treat a ValueError in this block, such as the library's refusal of a file, as an `InputError`."""
    try:
        yield
    except ValueError as error:
        raise InputError(str(error)) from error


@dataclass(frozen=True)
class Click:
    """A click at data coordinates (x, y) in a panel, counted from 0 row by row, and the controls' values."""

    x: float
    y: float
    panel: int
    values: dict[str, Any]


@dataclass(frozen=True)
class Stroke:
    """A drag: its (n, 2) points, in the data coordinates of the panel where it began and kept within it."""

    points: NDArray[np.float64]
    panel: int
    values: dict[str, Any]


class Explorer:
    """Controls above a picture that is redrawn when they change. End a cell with it to show it.

    Parameters
    ----------
    draw : callable
        `draw(ax, **values)` draws on empty axes (an array of them, for several panels), and may return a
        text to show under the picture.
    panels : int or (rows, columns)
    figsize : (width, height) in inches
    setup : callable
        `setup(ax)` draws, once, what never changes. It stays behind whatever `draw` adds.
    on_click, on_stroke : callable
        Receives a `Click` or a `Stroke`, before the picture is redrawn. It may return a dict of new values
        for controls. Without `on_click`, a click is a stroke of one point.
    buttons : dict
        Each button's label and its function, which takes no arguments and may return such a dict too.
    subplots : dict
        Keywords for `Figure.subplots`, such as `width_ratios`.
    **controls
        One ipywidgets control for each of `draw`'s values.

    Examples
    --------
    >>> from svddlib.widgets import slider
    >>> def draw(ax, slope):
    ...     ax.plot([0, 1], [0, slope])
    ...     return f"The line ends at {slope}."
    >>> line = Explorer(draw, slope=slider("slope", 1, 0, 5))
    >>> line.set(slope=3)
    >>> line.readout
    'The line ends at 3.'
    """

    def __init__(
        self,
        draw: Callable[..., str | None],
        *,
        panels: int | tuple[int, int] = 1,
        figsize: tuple[float, float] | None = None,
        setup: Callable[[Any], object] | None = None,
        on_click: Callable[[Click], Changes] | None = None,
        on_stroke: Callable[[Stroke], Changes] | None = None,
        buttons: Mapping[str, Callable[[], Changes]] | None = None,
        subplots: dict[str, Any] | None = None,
        **controls: w.ValueWidget,
    ) -> None:
        rows, columns = (1, panels) if isinstance(panels, int) else panels
        figsize = figsize or (min(1.8 + 3.6 * columns, 9.5), 1.4 + 2.8 * rows)
        self.controls = controls
        self._draw, self._on_click, self._on_stroke = draw, on_click, on_stroke
        self._actions = dict(buttons or {})
        self._stage = Stage((rows, columns), figsize, setup, subplots or {})
        self._screen = Screen(clicks=on_click is not None, strokes=on_stroke is not None)
        self._updating = False

        # Drawn outside any callback, so that a fault stops the cell, and with it papermill and nbval.
        self._show(*self._render(self.values))
        if os.environ.get(CHECK_EXTREMES):
            self._draw_extremes()

        # ipywidgets holds back a control's next value until the kernel has dealt with the last, and then
        # sends only the newest. Drawing inside the callback is therefore what keeps a drag free of backlog.
        for control in controls.values():
            control.observe(lambda _: self._update(), "value")
        self._screen.on_msg(lambda _screen, content, _buffers: self._update(partial(self._mouse, content)))
        bar = w.Box([*controls.values(), *map(self._button, self._actions)]).add_class("svdd-controls")
        self.widget = w.VBox([bar, self._screen]).add_class("svdd-explorer")

    @property
    def values(self) -> dict[str, Any]:
        """The controls' present values, by name."""
        return {name: value_of(control) for name, control in self.controls.items()}

    @property
    def readout(self) -> str:
        """The text that `draw` last returned."""
        return self._screen.readout

    @property
    def message(self) -> str:
        """The error on show, if any."""
        return self._screen.message

    def set(self, **values: Any) -> None:
        """Move some controls, and redraw once."""
        self._update(lambda: values)

    def press(self, label: str) -> None:
        """Press a button."""
        self._update(self._actions[label])

    def click(self, x: float, y: float, panel: int = 0) -> None:
        """Click at a point given in data coordinates."""
        self.stroke([[x, y]], panel)

    def stroke(self, points: ArrayLike, panel: int = 0) -> None:
        """Drag through points given in data coordinates."""
        self._update(partial(self._gesture, np.asarray(points, dtype=float), panel))

    def _button(self, label: str) -> w.Button:
        button = w.Button(description=label, layout={"width": "max-content"})
        button.on_click(lambda _: self.press(label))
        return button

    def _render(self, values: dict[str, Any]) -> tuple[Frame, str | None]:
        return self._stage.render(lambda axes: self._draw(axes, **values))

    def _show(self, frame: Frame, readout: str | None) -> None:
        self.frame = frame
        self._screen.picture = live_picture(frame.image)
        self._screen.readout = readout or ""
        self._screen.message = ""

    def _draw_extremes(self) -> None:
        values = self.values
        for name, control in self.controls.items():
            for end in extremes(control):
                try:
                    if not (np.isscalar(end) and end == values[name]):
                        self._render(values | {name: end})
                except InputError:
                    pass
                except Exception as error:
                    error.add_note(f"The explorer failed with its control at {name}={end!r}.")
                    raise

    def _update(self, action: Callable[[], Changes] = lambda: None) -> None:
        """Carry out the reader's action, then redraw."""
        if self._updating:
            return
        self._updating = self._screen.busy = True
        with self._screen.hold_sync():
            try:
                changes = action()
                for name, value in changes.items() if isinstance(changes, Mapping) else ():
                    self.controls[name].value = value
                self._show(*self._render(self.values))
            except InputError as error:
                self._screen.message = str(error)
            except Exception as error:
                self._screen.message = f"{type(error).__name__}: {error}"
                raise
            finally:
                self._updating = self._screen.busy = False

    def _mouse(self, content: dict[str, Any]) -> Changes:
        pixels = ([0, 1] + np.array(content["path"]) * [1, -1]) * self.frame.image.size
        for panel, box in enumerate(self.frame.boxes):
            if box.contains(*pixels[0]):
                points = self.frame.to_data[panel].transform(np.clip(pixels, box.min, box.max))
                return self._gesture(points, panel)
        return None

    def _gesture(self, points: NDArray[np.float64], panel: int) -> Changes:
        if self._on_click is not None and len(points) == 1:
            return self._on_click(Click(float(points[0, 0]), float(points[0, 1]), panel, self.values))
        if self._on_stroke is not None:
            return self._on_stroke(Stroke(points, panel, self.values))
        return None

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        """The live widget, and a still of it for every reader that cannot run one."""
        settings = [describe(c) for c in self.controls.values() if not isinstance(c, w.FileUpload)]
        caption = "  ·  ".join(["Explorer (run the notebook to use it)", *settings])
        still = still_picture(self.frame.image, f"{self.readout}\n{caption}")
        return self.widget._repr_mimebundle_() | {
            "image/png": b64encode(still).decode(),
            "text/plain": "<Explorer>",
        }
