"""Checks for lesson 6."""

from collections.abc import Callable
from typing import Any

import numpy as np

from svddlib.datasets import banana
from svddlib.exercises.checking import close, exercise, expect, expect_close
from svddlib.selection import Criterion, Uniform
from svddlib.selection.sweep import sweep


@exercise
def index_by_hand(answer: Any) -> str:
    def index(width: float) -> np.ndarray:
        near, middle, far = np.exp(-np.array([1, 4, 9]) / width**2)
        return np.array([near + far, near + middle, middle + far])

    expect_close(
        answer,
        index(2),
        "The three distances are 1, 2 and 3. Their mean is w; then add up two terms of (1) for each row.",
        mistakes=[
            (index(2) + 1, "A row does not count as its own neighbour: the sum is over j ≠ i."),
            (index(2 * 2**0.5), "There is no factor 2 under the squared distance."),
            (index(2**0.5), "Divide the squared distance by w², not by w."),
            (index(4 / 3), "Leave each row's distance from itself out of the mean."),
        ],
        rtol=0,
        atol=0.011,
    )
    return "The middle row is the most crowded, and the row at 3 the loneliest."


@exercise
def band(fewest: int, most: int, osvdd_fewest: int) -> str:
    expect_close(
        [fewest, most],
        [32, 38],
        "Find qN and ε from (2), then the whole numbers within ε of qN.",
        mistakes=[
            ([31.5, 38.5], "A count is a whole number."),
            ([31, 39], "Those are just outside the band: round inwards."),
            ([34, 36], "ε is the larger of 1 and 0.1·qN."),
        ],
    )
    expect_close(
        osvdd_fewest,
        36,
        "The band is right. For OSVDD, see (5).",
        mistakes=[
            (35, "35 weights of at most C = 1/35 sum to 1 only if all equal C, and one of them does not."),
            (32, "That is the band's floor. With C = 1/(qN) the weights of 32 rows cannot sum to 1."),
        ],
    )
    return "OSVDD can reach only the upper half of the band."


@exercise
def tightest(answer: Callable[..., Any]) -> str:
    """The answer is the class's `loss` function, so that its placeholder is recognised."""
    for n, rate in [(80, 0.1), (150, 0.2)]:
        grid = sweep(banana(n, random_state=7), 2 ** np.arange(0.5, 5, 0.25), nu=np.linspace(0, 0.3, 16))
        loss = np.asarray(answer(Criterion(), grid, rate), dtype=float)
        expect(
            loss.shape == grid.n_support.shape, "Return one loss for each cell, shaped like grid.n_support."
        )
        in_band = np.abs(grid.n_support - rate * n) <= max(1, 0.1 * rate * n)
        expect(not np.isfinite(loss[~in_band]).any(), "Rule out the cells outside the band (2), with np.nan.")
        expect(np.isfinite(loss[in_band]).all(), "Some cells of the band are ruled out. Check ε in (2).")
        share = grid.accepted_fraction(Uniform().outliers(grid.X))[in_band]
        expect(
            not close(loss[in_band], 1 - share, atol=0.05), "That is the rejected share; low must be good."
        )
        expect(
            np.ptp(loss[in_band]) > 0 and np.corrcoef(loss[in_band], share)[0, 1] > 0.98,
            "The band is right, but the loss does not follow the accepted volume. Draw 1,000 or more "
            "outliers from the smallest ball around grid.X, and give them to grid.accepted_fraction.",
        )
    return "Now try TunedSVDD(method=Tightest()).fit(X), or add it to the study of many bananas."
