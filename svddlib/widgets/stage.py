"""One figure, drawn again and again, as fast as matplotlib allows.

Most of the time that matplotlib needs for a picture goes on making axes, laying them out and setting the
type of ticks and labels. So the axes are made and laid out once, and everything that stands still is kept as
pixels for as long as the limits, ticks and labels stay the same.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from PIL import Image

from svddlib.widgets.stamps import Stamps, look

DPI = 100


@dataclass(frozen=True)
class Frame:
    """A finished picture, with each panel's box in pixels and its map from pixels to data."""

    image: Image.Image
    boxes: list[Bbox]
    to_data: list[Any]


def _titles(ax: Any) -> list[Any]:
    return [ax.title, ax._left_title, ax._right_title]


class _Panel:
    """An axes, and the state to which it returns before each frame. `ax.clear` would discard its ticks."""

    def __init__(self, ax: Axes) -> None:
        self.ax = ax
        self.fixed = set(ax.get_children())
        self.texts = [(text, text.get_text()) for text in (*_titles(ax), ax.xaxis.label, ax.yaxis.label)]
        self.scales = ax.get_xscale(), ax.get_yscale()
        self.tickers = [(a, a.get_major_locator(), a.get_major_formatter()) for a in (ax.xaxis, ax.yaxis)]
        self.view = ax.get_xlim(), ax.get_ylim(), ax.get_autoscalex_on(), ax.get_autoscaley_on()
        self.extent, self.aspect, self.axison = ax.dataLim.frozen(), ax.get_aspect(), ax.axison

    def added(self) -> list[Artist]:
        return [artist for artist in self.ax.get_children() if artist not in self.fixed]

    def reset(self) -> None:
        ax = self.ax
        for artist in self.added():
            # A contour set takes its labels with it.
            if not isinstance(artist, Text) or artist in ax.texts:
                artist.remove()
        ax.containers.clear()
        ax.set_prop_cycle(None)
        for text, words in self.texts:
            text.set_text(words)
        if (ax.get_xscale(), ax.get_yscale()) != self.scales:
            ax.set(xscale=self.scales[0], yscale=self.scales[1])
        for axis, locator, formatter in self.tickers:
            if axis.major.locator is not locator or axis.major.formatter is not formatter:
                axis.set_major_locator(locator)
                axis.set_major_formatter(formatter)
        ax.dataLim.set(self.extent.frozen())
        ax.ignore_existing_data_limits = not np.isfinite(self.extent.get_points()).any()
        ax.set_xlim(self.view[0], auto=self.view[2])
        ax.set_ylim(self.view[1], auto=self.view[3])
        ax.set_aspect(self.aspect)
        ax.axison = self.axison

    def scenery(self) -> list[Any]:
        """Everything that decides how the panel looks when it is empty."""
        ax = self.ax
        ax.apply_aspect()
        state: list[Any] = [ax.viewLim.bounds, ax.bbox.bounds, ax.axison, ax.get_facecolor()]
        for axis in (ax.xaxis, ax.yaxis):
            state += [axis.get_scale(), axis.label.get_text()]
            # Automatic ticks follow from the limits. Only those set by hand have to be read.
            if not (axis.isDefault_majloc and axis.isDefault_majfmt):
                ticks = list(axis.get_majorticklocs())
                state += [ticks, axis.get_major_formatter().format_ticks(ticks)]
        return state

    def moving(self) -> list[Artist]:
        """What is painted afresh in every frame, from back to front."""
        spines = list(self.ax.spines.values()) if self.ax.axison and self.ax.get_frame_on() else []
        artists = [*self.added(), *spines, *(title for title in _titles(self.ax) if title.get_text())]
        return sorted((a for a in artists if a.get_visible()), key=lambda artist: artist.get_zorder())


class Stage:
    """A figure with a grid of panels, on which `setup` draws once and `render` draws every frame."""

    def __init__(
        self,
        panels: tuple[int, int],
        figsize: tuple[float, float],
        setup: Callable[[Any], object] | None,
        subplots: dict[str, Any],
    ) -> None:
        self._panel_grid, self._figsize, self._setup, self._subplots = panels, figsize, setup, subplots
        self._build()

    def _build(self) -> None:
        self.figure = Figure(
            self._figsize, dpi=DPI, facecolor="white", layout=ConstrainedLayoutEngine(w_pad=0.08, h_pad=0.06)
        )
        self._canvas = FigureCanvasAgg(self.figure)
        self.axes = self.figure.subplots(*self._panel_grid, **self._subplots)
        self._clickable = list(self.figure.axes)
        if self._setup is not None:
            self._setup(self.axes)
        self._panels = [_Panel(ax) for ax in self.figure.axes]
        self._fixed = {*self.figure.texts, *self.figure.legends}
        self._scenery: list[Any] | None = None
        self._stamps = Stamps()

    def _reset(self) -> None:
        for panel in self._panels:
            panel.reset()
        figure: Any = self.figure
        for text in set(figure.texts) - self._fixed:
            # These three are kept for the place that the layout gave them.
            if text in (figure._suptitle, figure._supxlabel, figure._supylabel):
                text.set_text("")
            else:
                text.remove()

    def _reusable(self) -> bool:
        """Whether resetting the panels undoes the last frame: not after new axes, categories or dates."""
        return len(self.figure.axes) == len(self._panels) and not any(
            axis.have_units() for ax in self._clickable for axis in (ax.xaxis, ax.yaxis)
        )

    def render(self, draw: Callable[[Any], Any]) -> tuple[Frame, Any]:
        """Call `draw(axes)` on empty panels. Return the picture, and whatever `draw` returned."""
        if self._reusable():
            self._reset()
        else:
            self._build()
        # A legend of the whole figure is slow to make, so it stays until `draw` makes another.
        legends = set(self.figure.legends)
        result = draw(self.axes)
        if set(self.figure.legends) - legends:
            for legend in legends.intersection(self.figure.legends) - self._fixed:
                legend.remove()
        if self._reusable():
            self._paint()
        elif self._scenery is not None:
            return self.render(draw)
        else:
            self._canvas.draw()
        image = Image.frombytes(
            "RGB", self._canvas.get_width_height(), self._canvas.buffer_rgba(), "raw", "RGBX"
        )
        boxes = [ax.bbox.frozen() for ax in self._clickable]
        return Frame(image, boxes, [ax.transData.inverted().frozen() for ax in self._clickable]), result

    def _paint(self) -> None:
        if self._scenery is None:
            self.figure.draw_without_rendering()
            self.figure.set_layout_engine("none")
        moving = [*(artist for panel in self._panels for artist in panel.moving()), *self.figure.texts]
        scenery = [*map(look, self.figure.legends), *(panel.scenery() for panel in self._panels)]
        if scenery != self._scenery:
            self._paint_scenery(moving)
            self._scenery = scenery
        else:
            self._canvas.restore_region(self._backdrop)
        renderer = self._canvas.get_renderer()
        for artist in moving:
            self._stamps.paint(artist, renderer)

    def _paint_scenery(self, moving: list[Artist]) -> None:
        # This draw places the titles, if they are visible; "animated" merely leaves them unpainted.
        titles = [title for panel in self._panels for title in _titles(panel.ax)]
        moving = [artist for artist in moving if artist not in titles]
        for title in titles:
            title.set_animated(True)
        for artist in moving:
            artist.set_visible(False)
        try:
            self._canvas.draw()
        finally:
            for artist in moving:
                artist.set_visible(True)
        self._backdrop = self._canvas.copy_from_bbox(self.figure.bbox)
