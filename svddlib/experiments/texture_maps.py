"""The patch around each pixel of an image, and a detector's verdict on all of them in bounded memory."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike
from scipy import fft

from svddlib.checks import check_number
from svddlib.compute import Floats, Indices, Mask, compiled, in_parallel
from svddlib.model import SVDD
from svddlib.radial import decay

PATCH = 16
LEAST_REGION = 20

_STRIP = 32  # The columns of pixels that are scored together,
_SPAN = _STRIP + PATCH - 1  # and those that their patches cover.


def check_image(image: ArrayLike, name: str = "The image") -> Floats:
    """Return the image as an array of grey levels, or say why it cannot be segmented."""
    levels = np.asarray(image, dtype=np.float64)
    if levels.ndim != 2:
        raise ValueError(f"{name} must have one grey level a pixel, but its shape is {levels.shape}.")
    if min(levels.shape) < PATCH:
        raise ValueError(
            f"{name} is {levels.shape[1]} × {levels.shape[0]} pixels, smaller than a {PATCH} × {PATCH} "
            f"patch. Use an image with at least {PATCH} pixels each way."
        )
    if not np.isfinite(levels).all():
        raise ValueError(f"{name} has pixels that are NaN or infinite. Fill them in first.")
    return levels


def _padded(image: ArrayLike) -> Floats:
    return np.pad(check_image(image), (PATCH // 2, PATCH // 2 - 1), mode="reflect")


def patches(image: ArrayLike, pixels: ArrayLike) -> Floats:
    """The patch around each (row, column), laid out line by line. The image is mirrored at its edges.

    A patch has 8 lines above its pixel and 7 below, and likewise left and right.

    >>> image = np.arange(400).reshape(20, 20)
    >>> np.array_equal(patches(image, [(8, 9)]).reshape(16, 16), image[0:16, 1:17])
    True
    """
    rows, columns = np.asarray(pixels).T
    return sliding_window_view(_padded(image), (PATCH, PATCH))[rows, columns].reshape(-1, PATCH**2)


def training_pixels(region: Mask, n: int = 400, seed: int = 0) -> Indices:
    """`n` different (row, column) pairs from anywhere in the region; all of them, if it has no more."""
    check_number("n", n, 1, whole=True)
    inside = np.argwhere(region)
    if len(inside) < LEAST_REGION:
        size = f"has only {len(inside)} pixels" if len(inside) else "is empty"
        raise ValueError(f"The target region {size}. Mark an area of at least {LEAST_REGION} pixels.")
    return np.random.default_rng(seed).choice(inside, min(n, len(inside)), replace=False)


def over_patches(function: Callable[[Floats], Floats], image: ArrayLike) -> Floats:
    """Apply a function of rows to every pixel's patch, a few lines of the image at a time."""
    windows = sliding_window_view(_padded(image), (PATCH, PATCH))
    height, width = windows.shape[:2]
    lines = max(1, 2048 // width)
    parts = [function(windows[y : y + lines].reshape(-1, PATCH**2)) for y in range(0, height, lines)]
    return np.concatenate(parts).reshape(height, width, *parts[0].shape[1:])


def decision_map(detector: Any, image: ArrayLike) -> Floats:
    """The `decision_function` of each pixel's patch, for any detector or pipeline fitted on `patches`.

    For a Gaussian SVDD, tuned or not, the patches are never cut out.
    """
    model = getattr(detector, "best_estimator_", detector)
    if (
        isinstance(model, SVDD)
        and model.kernel == "gaussian"
        and getattr(model, "n_features_in_", None) == PATCH**2
        and model.dual_coef_.min() > 0
    ):
        scores = _gaussian_scores(model, _padded(image))
        scores -= detector.offset_
        return scores
    return over_patches(detector.decision_function, image)


def _gaussian_scores(model: SVDD, padded: Floats) -> Floats:
    """log Σ αᵢK(z, xᵢ) = log Σ exp(2 z·xᵢ − ‖xᵢ‖² + log αᵢ) − ‖z‖² for every patch z, in units of s.

    The products z·xᵢ are the image filtered by xᵢ. After a Fourier transform along the lines, each frequency
    needs only a sum over a patch's 16 lines. That and the inverse transform are two matrix products, with
    less than half the arithmetic of multiplying out the patches, and none of the copying.
    """
    grey = model.support_vectors_.mean()  # Centring keeps the three terms from cancelling.
    support = (model.support_vectors_ - grey) / model.s_
    bias = np.log(model.dual_coef_) - (support**2).sum(axis=1)

    # Complex numbers are written out as pairs, so that both products are real and need no shuffle between.
    spectra = fft.rfft(2 * support.reshape(-1, PATCH, PATCH), _SPAN).transpose(2, 0, 1)
    filters = np.block([[spectra.real, spectra.imag], [-spectra.imag, spectra.real]])
    waves = np.kron(np.eye(len(spectra)), [[1], [1j]])
    inverse = np.ascontiguousarray(fft.irfft(waves, _SPAN)[:, :_STRIP])

    scores = np.empty((padded.shape[0] - PATCH + 1, padded.shape[1] - PATCH + 1))
    lines = max(8, 1600 // len(support))  # so that a block's products stay in cache

    def score_strip(x: int) -> None:
        strip, out = (padded[:, x : x + _SPAN] - grey) / model.s_, scores[:, x : x + _STRIP]
        spectrum = sliding_window_view(fft.rfft(strip, _SPAN).T, len(out), axis=1)
        for y in range(0, len(out), lines):
            block = spectrum[..., y : y + lines]
            filtered = filters @ np.concatenate([block.real, block.imag], axis=1)
            products = filtered.reshape(len(inverse), -1).T @ inverse
            sums = _log_sums(products.reshape(len(support), -1), bias)
            out[y : y + lines] = sums.reshape(-1, _STRIP)[:, : out.shape[1]]
        out -= _squared_lengths(strip)

    in_parallel(score_strip, range(0, scores.shape[1], _STRIP))
    return scores


@compiled
def _log_sums(products: Floats, bias: Floats) -> Floats:
    """log Σᵢ exp(products[i] + bias[i]) for each column, without overflow or underflow."""
    top, total = products[0] + bias[0], np.zeros(products.shape[1])
    for i in range(len(bias)):
        for j in range(len(top)):
            top[j] = max(top[j], products[i, j] + bias[i])
    for i in range(len(bias)):
        for j in range(len(top)):
            total[j] += 1.0 + decay(top[j] - products[i, j] - bias[i])
    for j in range(len(top)):
        top[j] += math.log(total[j])
    return top


@compiled
def _squared_lengths(padded: Floats) -> Floats:
    """‖z‖² for every patch: sums along the lines, then down them."""
    height, width = padded.shape[0] - PATCH + 1, padded.shape[1] - PATCH + 1
    along, total = np.zeros((len(padded), width)), np.zeros((height, width))
    for y in range(len(padded)):
        for k in range(PATCH):
            for x in range(width):
                along[y, x] += padded[y, x + k] ** 2
    for y in range(height):
        for k in range(PATCH):
            for x in range(width):
                total[y, x] += along[y + k, x]
    return total
