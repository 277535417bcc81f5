"""Titles, labels and legends kept as pixels: setting type costs matplotlib more than all else in a frame."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.legend import Legend
from matplotlib.text import Text
from PIL import Image

_MOST_STAMPS = 500
_TEXT = ("text", "color", "alpha", "rotation", "horizontalalignment", "verticalalignment", "clip_on")
_HANDLE = ("color", "facecolor", "edgecolor", "alpha", "linestyle", "linewidth", "marker", "markersize")


def _traits(artist: Any, names: tuple[str, ...]) -> str:
    return repr([getattr(artist, f"get_{name}")() for name in names if hasattr(artist, f"get_{name}")])


def look(artist: Any) -> tuple[Any, ...] | None:
    """What decides the pixels of a plain text or a legend. None for any other artist."""
    if type(artist) is Text and not (artist.get_bbox_patch() or artist.get_path_effects()):
        place = artist.get_transform().transform(artist.get_unitless_position())
        return (*place, hash(artist.get_fontproperties()), _traits(artist, _TEXT))
    if isinstance(artist, Legend):
        anchor, corner = artist.get_bbox_to_anchor(), artist._loc  # type: ignore[attr-defined]
        # Corner 0 is "best", which depends on the data.
        box = anchor if corner else artist.get_window_extent()
        words = [text.get_text() for text in (artist.get_title(), *artist.texts)]
        return (*box.bounds, str(corner), *words, *(_traits(h, _HANDLE) for h in artist.legend_handles))
    return None


class Stamps:
    """Paints artists. One that looks like an earlier one is copied from a stamp instead."""

    def __init__(self) -> None:
        self._stamps: dict[tuple[Any, ...], Any] = {}

    def paint(self, artist: Artist, renderer: RendererAgg) -> None:
        key = look(artist)
        if key is not None and key in self._stamps:
            self._stamps[key] = stamp = self._stamps[key] or _cut(artist, renderer)
            renderer.draw_image(renderer.new_gc(), *stamp)
            return
        artist.draw(renderer)
        if key is not None:
            if len(self._stamps) >= _MOST_STAMPS:
                self._stamps.clear()
            # Most texts that change never come back, so the stamp is cut only at the second sight.
            self._stamps[key] = None


def _cut(artist: Artist, like: RendererAgg) -> tuple[int, int, np.ndarray]:
    """The left edge, the bottom edge and the pixels of an artist drawn alone, as `draw_image` takes them."""
    sheet = RendererAgg(like.width, like.height, like.dpi)
    artist.draw(sheet)
    pixels = np.asarray(sheet.buffer_rgba())
    left, top, right, bottom = Image.fromarray(pixels).getbbox() or (0, 0, 1, 1)
    return left, len(pixels) - bottom, pixels[top:bottom, left:right][::-1].copy()
