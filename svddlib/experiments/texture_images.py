"""Images to segment and their target regions: the paper's crosses, and a reader's own."""

import io
import warnings

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageOps

from svddlib.compute import Floats, Mask
from svddlib.datasets import texture
from svddlib.experiments.texture_maps import check_image

SIDE = 256
LONGEST_SIDE = 384  # A patch must hold a piece of texture, and 16 pixels of a full-size photograph do not.


def cross() -> Mask:
    """The target region of every test image: a cross whose arms are 80 pixels wide and 208 long.

    >>> cross().shape, int(cross().sum())
    ((256, 256), 26880)
    """
    from_middle = np.abs(np.arange(SIDE) - (SIDE - 1) / 2)
    bar = (from_middle < 40)[:, None] & (from_middle < 104)
    return bar | bar.T


def cross_image(target: str, background: str) -> Floats:
    """A cross of one texture on another, both cut from the middle of their photographs."""
    middle = np.s_[128 : 128 + SIDE, 128 : 128 + SIDE]
    return np.where(cross(), texture(target)[middle], texture(background)[middle])


def read_image(content: bytes, name: str = "The file") -> Floats:
    """An image file's grey levels from 0 to 1: upright, on white, and shrunk to at most `LONGEST_SIDE`."""
    try:
        with warnings.catch_warnings(action="ignore"):  # of damaged metadata, and of a phone's many pixels
            picture: Image.Image = Image.open(io.BytesIO(content))
            picture.draft(None, (2 * LONGEST_SIDE, 2 * LONGEST_SIDE))  # JPEG decodes faster at a small size
            picture = _grey(ImageOps.exif_transpose(picture))
    except Image.DecompressionBombError as error:
        raise ValueError(f"{name} is too large. Save a smaller copy. {error}") from error
    except Image.UnidentifiedImageError as error:
        raise ValueError(
            f"{name} is not an image that can be read. Save it as JPEG, PNG, TIFF, GIF, BMP or WebP."
        ) from error
    except (OSError, SyntaxError, ValueError) as error:  # Pillow raises all three for broken files
        raise ValueError(f"{name} is damaged or of an unusual kind ({error}). Save it again.") from error
    if max(picture.size) > LONGEST_SIDE:
        picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.BOX, reducing_gap=None)
        name = f"{name}, once shrunk,"
    return check_image(np.asarray(picture), name)


def _grey(picture: Image.Image) -> Image.Image:
    """The picture in floating-point greys. Pillow's own conversion would clip 16 bits to 8."""
    if picture.mode.startswith(("I", "F")):
        levels = np.array(picture, dtype=np.float32)
        white = max(1 if picture.mode == "F" else 2**16 - 1, levels.max())
    else:
        if picture.has_transparency_data:
            picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
        levels, white = np.array(picture.convert("L"), dtype=np.float32), 255
    levels /= white
    return Image.fromarray(levels)


def marked_region(shape: tuple[int, ...], points: ArrayLike, tool: str = "box") -> Mask:
    """The pixels that a drag through (x, y) points marks: the "box" between its ends, or within its "loop".

    >>> int(marked_region((50, 50), [(10, 10), (29, 19)]).sum())
    200
    """
    path = np.rint(points).astype(int)
    if tool == "box":
        (x0, y0), (x1, y1) = path[0], path[-1]
        path = np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)])
    canvas = Image.new("1", (shape[1], shape[0]))
    x, y = (path - path[0]).T
    if np.any(x[:-1] * y[1:] != x[1:] * y[:-1]):  # a point or a straight line encloses nothing
        ImageDraw.Draw(canvas).polygon(path.ravel().tolist(), fill=1)
    return np.array(canvas)
