"""Checks for lesson 7."""

from collections.abc import Callable

import numpy as np

from svddlib.exercises.checking import exercise, expect_close


@exercise
def dimensions(answer: Callable[..., int]) -> str:
    variances = np.array([8.0, 4.0, 2.0, 1.0, 1.0])
    hint = "Divide the running sum, np.cumsum, by the total, and find where it first reaches the share."
    for share, wanted in [(0.8, 3), (0.4, 1), (0.95, 5)]:
        off_by_one = (wanted - 1, "One too few: positions count from 0, but dimensions from 1.")
        expect_close(answer(variances, share), wanted, hint, mistakes=[off_by_one])
    expect_close(answer(variances, 0.75), 2, "Two directions hold exactly 75% here, and that is enough.")
    return "No label enters this choice, so nothing says that the directions kept are the telling ones."


@exercise
def images_needed(n: float) -> str:
    expect_close(
        n,
        4 * 0.12 * 0.88 / 0.01**2,
        "Set twice the standard error in (4) equal to 0.01, with p = 0.12, and solve for n.",
        mistakes=[
            (0.12 * 0.88 / 0.01**2, "That makes one standard error 0.01. We asked for two."),
            (2 * 0.12 * 0.88 / 0.01**2, "The factor 2 must be squared too."),
        ],
        rtol=0.05,
    )
    return "Over twenty times the paper's 200. That 11% and 12% agree so closely was partly luck."


@exercise
def residual(answer: Callable[..., np.ndarray]) -> str:
    rng = np.random.default_rng(0)
    basis = np.linalg.qr(rng.standard_normal((6, 6)))[0]
    images, mean, W = rng.random((5, 6)), rng.random(6), basis[:, :2]
    lost = np.linalg.norm((images - mean) @ basis[:, 2:], axis=1)
    expect_close(
        answer(images, mean, W),
        lost,
        "Go to z and back by (1) and (2), subtract the result from the image, and take each row's length.",
        mistakes=[
            (lost**2, "That is the squared length. Take its root."),
            (np.linalg.norm(images @ basis[:, 2:], axis=1), "Subtract the mean image first."),
            (np.linalg.norm((images - mean) @ W, axis=1), "That is the length of what PCA keeps."),
            (np.linalg.norm(lost), "Return one length for each image: use axis=1."),
        ],
    )
    return (
        "Process monitoring pairs PCA with this very alarm, as the Q statistic or squared prediction error."
    )
