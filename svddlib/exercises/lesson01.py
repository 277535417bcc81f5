"""Checks for lesson 1."""

from collections.abc import Callable, Sequence

import numpy as np

from svddlib.exercises.checking import close, exercise, expect, expect_close


@exercise
def by_hand(alpha: Sequence[float], R2: float) -> str:
    expect(np.shape(alpha) == (3,), "Give three weights, for the rows 0, 1 and 4 in that order.")
    expect(close(sum(alpha), 1), f"The weights must sum to 1, and yours sum to {sum(alpha):.3g}.")
    expect(min(alpha) >= 0 and max(alpha) <= 0.4 + 1e-9, "Every weight must lie between 0 and C = 0.4.")
    expect_close(alpha, [0.4, 0.2, 0.4], "The variance grows if you move weight from the middle to the ends.")
    too_far = "The weights are right. That distance is to a row with α = C, which may lie outside."
    expect_close(
        R2,
        0.64,
        "The weights are right. Find the centre with (4), then the row that must lie on the sphere.",
        mistakes=[(0.8, "That is R. Square it."), (1.8**2, too_far), (2.2**2, too_far)],
    )
    return "Two of the three rows lie outside, which 1/C = 2.5 allows."


@exercise
def squared_distance(answer: Callable[..., float]) -> str:
    rng = np.random.default_rng(0)
    for n, d in [(4, 2), (6, 3)]:
        X, z, alpha = rng.normal(1, size=(n, d)), rng.normal(2, size=d), rng.dirichlet(np.ones(n))
        a = alpha @ X
        wanted = np.sum((z - a) ** 2)
        expect_close(
            answer(z @ z, X @ z, X @ X.T, alpha),
            wanted,
            "Start from z·z − 2 z·a + a·a, and replace each a by Σ αᵢxᵢ.",
            mistakes=[
                (wanted + z @ a, "The middle term needs a factor 2."),
                (wanted + 4 * z @ a, "The middle term is subtracted."),
                (wanted - a @ a, "The term a·a is missing."),
                (wanted - 2 * a @ a, "The term a·a is added, although the dual subtracts it."),
                (np.sqrt(wanted), "That is the distance. Return its square."),
            ],
        )
    return "Neither fitting nor judging needs anything but inner products."


@exercise
def duality_gap(answer: Callable[..., float]) -> str:
    X = np.array([[0.0], [1.0], [4.0], [2.0]])
    # The centre is 1.5 and d² = (2.25, 0.25, 6.25, 0.25), so the dual is 2.25 and the primal 0.25 + 8C.
    expect_close(
        answer(X, np.array([0.25, 0.5, 0.25, 0.0]), 0.5),
        4.25 - 2.25,
        "Take a from (4) and R² from (8), then subtract the dual bound from the primal cost.",
        mistakes=[
            (-2.0, "Subtract the other way round: the cost is never below the bound."),
            (4.25, "That is the primal cost. Subtract the dual bound."),
            (4.0, "By (8), R² is the least d² among the support vectors, not the greatest."),
        ],
    )
    expect_close(
        answer(X, np.array([0.5, 0.0, 0.5, 0.0]), 0.8),
        0.0,
        "Optimal weights must have no gap. In (8), take the minimum over the rows with α > 0 only.",
    )
    return "This is the certificate that the library stores as duality_gap_."
