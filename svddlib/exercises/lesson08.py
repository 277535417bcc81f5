"""Checks for lesson 8."""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from svddlib.exercises.checking import exercise, expect, expect_close


@exercise
def brightness_gap(gap: float) -> str:
    expect_close(
        gap,
        np.sqrt(0.15**2 - 0.10**2),
        "Write (5) once for two target patches and once for a background and a target patch. Equate them.",
        mistakes=[
            (0.15**2 - 0.10**2, "That is the square of the gap."),
            (0.05, "It is the variances that add in (5), not the standard deviations."),
            (np.sqrt(2 * 0.15**2 - 0.10**2), "The target's own variance is on both sides, and cancels once."),
            (np.sqrt(0.15**2 + 0.10**2), "Between two target patches (5) gives 256 · 2 · 0.15², not 0."),
        ],
        rtol=0.02,
    )
    return "About 29 of 255 grey levels. Our brick and grass differ by a quarter of that."


@exercise
def distance_map(answer: Callable[..., np.ndarray]) -> str:
    rng = np.random.default_rng(8)
    image, x = rng.random((20, 23)), rng.random((16, 16))
    windows = sliding_window_view(image, x.shape)

    def summed(values: np.ndarray) -> np.ndarray:
        return values.sum(axis=(-2, -1))

    wanted = summed((windows - x) ** 2)
    expect_close(
        answer(image, x),
        wanted,
        'Add the three terms of (3), with mode="valid". For ‖z‖², filter the squared image with ones.',
        mistakes=[
            (summed((windows - x[::-1, ::-1]) ** 2), "A convolution turns x upside down. Use correlate."),
            (np.sqrt(wanted), "Return the squared distances."),
            (wanted - summed(x**2), "The term ‖x‖² is missing."),
            (wanted - summed(windows**2), "The term ‖z‖², which differs from pixel to pixel, is missing."),
            (wanted + summed(windows * x), "The middle term is twice the product."),
        ],
    )
    return "One such map for each support vector, and the image is segmented."


@exercise
def vote(answer: Callable[..., np.ndarray]) -> str:
    accepted = np.random.default_rng(8).random((30, 40)) < 0.5
    for size in (3, 7):
        given = np.asarray(answer(accepted.copy(), size))
        expect(
            given.shape == accepted.shape,
            f"Return one verdict a pixel: shape {accepted.shape}, not {given.shape}.",
        )
        expect(np.isin(given, [0, 1]).all(), "These look like shares of the votes. Compare them with ½.")
        wanted = sliding_window_view(accepted, (size, size)).mean(axis=(2, 3)) > 0.5
        inner = given[size // 2 : -(size // 2), size // 2 : -(size // 2)]
        expect(
            np.array_equal(inner, wanted),
            f"With size {size}, {np.mean(inner != wanted):.0%} of the pixels differ from their square's "
            "majority. A filter keeps its input's type, so turn True and False into floats first.",
        )
    return "Now try errors(vote(decision >= 0, 31) - 0.5, region, pixels), and draw the result."
