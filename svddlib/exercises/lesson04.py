"""Checks for lesson 4."""

from collections.abc import Callable

import numpy as np
from scipy.stats import kstest

from svddlib.exercises.checking import exercise, expect, expect_close


@exercise
def outliers_needed(M: float) -> str:
    f = 0.5**20
    expect_close(
        M,
        (1 - f) / (f * 0.1**2),
        "Find f from (4). Then divide the standard error in (1) by f, set that to 0.1, and solve for M.",
        mistakes=[
            (1 / f, "That many give one hit on average, and a relative error of 100%."),
            (10 / f, "The error falls as the square root of M, so the 0.1 must be squared."),
            (100, "That would do for half the volume. Half the radius is far less."),
        ],
        rtol=0.06,
    )
    return "About a hundred million, for a hundred hits. Subset simulation does with a few hundred thousand."


@exercise
def shell(answer: Callable[..., np.ndarray]) -> str:
    for d, inner in [(2, 0.5), (7, 0.8)]:
        Z = np.asarray(answer(4000, d, inner, np.random.default_rng(d)))
        expect(Z.shape == (4000, d), f"Return one point a row: shape (4000, {d}), not {Z.shape}.")
        r = np.linalg.norm(Z, axis=1)
        expect(
            r.min() >= inner - 1e-9 and r.max() <= 1 + 1e-9,
            f"The radii should lie between {inner} and 1, but run from {r.min():.2f} to {r.max():.2f}.",
        )
        share = (r**d - inner**d) / (1 - inner**d)
        expect(
            kstest(share, "uniform").pvalue > 1e-8,
            f"In {d} dimensions {np.mean(share < 0.5):.0%} of your points are in the inner half of the "
            "shell's volume. It is r^d that must be uniform, between inner^d and 1.",
        )
        # The fourth moment of a uniform direction's coordinates tells it from one taken out of a box.
        direction = Z / r[:, None]
        kurtosis = np.mean(direction**4) * d * (d + 2) / 3
        expect(
            np.abs(direction.mean(axis=0)).max() < 0.08 and abs(kurtosis - 1) < 0.06,
            "The radii are right, but some directions are favoured. Normalise Gaussian vectors.",
        )
    return "With inner = 0 this is the ball's sampler, and it needs no χ²."


@exercise
def log10_volume(answer: Callable[..., float]) -> str:
    hint = "Add log10 of the share, of V_d from (2), and of radius^d."
    expect_close(
        answer(-1.0, 2, 3.0),
        np.log10(0.1 * np.pi * 9),
        hint,
        mistakes=[
            (np.log10(0.1 * np.pi * 3), "The volume grows as the radius to the power d."),
            (np.log10(0.1 * 9), "The volume V_d of the unit ball is missing."),
            (
                np.log(np.pi * 9) - 1,
                "The share is a base-10 logarithm, and your other terms are natural ones.",
            ),
        ],
    )
    expect_close(answer(-2.0, 3, 2.0), np.log10(0.01 * 4 / 3 * np.pi * 8), hint)
    overflow = (
        "Right in a few dimensions, but not in 1,000. Stay in logarithms: scipy.special.gammaln is ln Γ."
    )
    try:
        with np.errstate(all="ignore"):
            large = answer(-50.0, 1000, 10.0)
    except OverflowError:
        large = np.nan
    expect_close(large, -50 + 1000 + 500 * np.log10(np.pi) - np.log10(np.arange(1, 501)).sum(), overflow)
    return "Unlike the share, this volume does not depend on the ball, as long as the ball holds the region."
