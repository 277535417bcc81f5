"""Mouse strokes, turned into an image that is prepared as MNIST's are."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from svddlib.checks import check_number
from svddlib.compute import Floats

SIDE, BOX = 28, 20
CENTRE = 14.0  # MNIST's centres of mass lie around pixel (14, 14), counted from 0.


def to_image(strokes: Sequence[ArrayLike], pen: float = 2.5) -> Floats:
    """Return the 784 pixels of a drawing, scaled to fit 20 × 20 and centred on its ink.

    Each stroke is a list of (x, y) points, in any units, with y upwards. `pen` is its width in pixels.

    >>> image = to_image([[(0, 0), (0, 1)]], pen=1).reshape(28, 28)
    >>> np.flatnonzero(image.any(axis=0)).tolist(), round(image.sum())
    ([14], 20)
    """
    check_number("pen", pen, 0.5, 10)
    lines = [
        np.asarray(stroke, dtype=float).reshape(-1, 2) * [1, -1] for stroke in strokes if np.size(stroke)
    ]
    if not lines:
        return np.zeros(SIDE * SIDE)
    # Each point is joined to the next, and the last to itself, so that a single click leaves a dot.
    starts, ends = np.vstack(lines), np.vstack([np.vstack([line[1:], line[-1:]]) for line in lines])
    low, high = starts.min(axis=0), starts.max(axis=0)
    scale = (BOX - pen) / ((high - low).max() or 1.0)
    starts, steps = (starts - (low + high) / 2) * scale + CENTRE, (ends - starts) * scale
    pixels = np.indices((SIDE, SIDE))[::-1].reshape(2, -1).T

    def ink(starts: Floats) -> Floats:
        offsets = pixels[:, None] - starts
        along = np.sum(offsets * steps, axis=2) / np.maximum(np.sum(steps**2, axis=1), 1e-12)
        distance = np.linalg.norm(offsets - along.clip(0, 1)[..., None] * steps, axis=2).min(axis=1)
        return np.clip(pen / 2 + 0.5 - distance, 0, 1)

    return ink(starts + CENTRE - np.average(pixels, axis=0, weights=ink(starts)))
