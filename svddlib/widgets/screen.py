"""The browser's side of an explorer: a picture that reports the mouse, a readout and a message."""

import io
import textwrap
from base64 import b64encode
from pathlib import Path

import anywidget
import traitlets
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from svddlib.widgets.stage import DPI


class Screen(anywidget.AnyWidget):
    """Sends `{"path": [[x, y], ...]}` for a click or a drag, in fractions of the picture from top left."""

    _esm = Path(__file__).with_name("screen.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("screen.css").read_text(encoding="utf-8")

    picture = traitlets.Unicode().tag(sync=True)
    readout = traitlets.Unicode().tag(sync=True)
    message = traitlets.Unicode().tag(sync=True)
    busy = traitlets.Bool().tag(sync=True)
    clicks = traitlets.Bool().tag(sync=True)
    strokes = traitlets.Bool().tag(sync=True)


def live_picture(image: Image.Image) -> str:
    """A frame as a data URL, which a page loads by itself; a blob would take a trip to another process."""
    file = io.BytesIO()
    # JPEG is several times quicker to write than PNG. Full colour keeps its lines sharp.
    image.save(file, "JPEG", quality=93, subsampling=0)
    return "data:image/jpeg;base64," + b64encode(file.getvalue()).decode()


def still_picture(image: Image.Image, caption: str) -> bytes:
    """A frame as PNG with a caption under it, for readers who have no kernel."""
    lines = [part for line in caption.splitlines() for part in textwrap.wrap(line, image.width // 7)]
    strip = Figure((image.width / DPI, 0.17 * len(lines) + 0.1), dpi=DPI, facecolor="#F3F5F7")
    strip.text(0.012, 0.5, "\n".join(lines), size=8.5, va="center", color="#333333", parse_math=False)
    canvas = FigureCanvasAgg(strip)
    canvas.draw()
    below = Image.frombytes("RGB", canvas.get_width_height(), canvas.buffer_rgba(), "raw", "RGBX")
    page = Image.new("RGB", (image.width, image.height + below.height), "white")
    page.paste(image)
    page.paste(below, (0, image.height))
    file = io.BytesIO()
    page.save(file, "PNG")
    return file.getvalue()
