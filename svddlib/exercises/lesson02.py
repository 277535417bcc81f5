"""Checks for lesson 2."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np

from svddlib.datasets import banana
from svddlib.exercises.checking import exercise, expect, expect_close
from svddlib.model import SVDD


@exercise
def feature_distance(answer: Callable[..., float]) -> str:
    for x, z, s in [([0.0, 1.0], [2.0, 2.0], 3.0), ([1.0, 0.0, 2.0], [0.0, 1.0, 1.0], 1.5)]:
        squared = np.sum(np.subtract(x, z) ** 2)
        K = np.exp(-squared / s**2)
        expect_close(
            answer(np.array(x), np.array(z), s),
            2 - 2 * K,
            "Expand the square into three inner products, and write each as a kernel value.",
            mistakes=[
                (K, "That is the kernel, which is large for rows that are close. Expand the square."),
                (1 - K, "Nearly: K(x, x) and K(z, z) are 1 each, and the cross term comes twice."),
                (2 - 2 * np.sqrt(K), "Our kernel divides by s², with no factor 2."),
                (2 - 2 * np.exp(-squared / s), "The kernel divides by s², not by s."),
                (np.sqrt(2 - 2 * K), "That is the distance. Return its square."),
            ],
        )
    return "No two mapped rows are more than √2 apart."


@exercise
def promises(nu: float, most_outside: int, fewest_support_vectors: int) -> None:
    expect_close(nu, 1 / 12, "Use ν = 1/(NC).", mistakes=[(12, "That is NC; ν is its inverse.")], rtol=0.05)
    expect_close(most_outside, 33, "ν is right. How many whole weights of 0.03 fit into a total of 1?")
    expect_close(fewest_support_vectors, 34, "Two are right. How many weights of at most 0.03 can reach 1?")


@exercise
def critical_width(s: float) -> str:
    expect(np.ndim(s) == 0 and s > 0, "Give the width as one positive number.")
    accepted = [
        SVDD(s=s * factor, nu=0).fit([[0], [1]]).predict([[0.5]])[0] == 1 for factor in (0.985, 1.015)
    ]
    method = "Equate the sum of the two bumps at 0.5 with their sum at 0."
    expect(not accepted[0], f"The midpoint is still accepted at a smaller width. {method}")
    expect(accepted[1], f"The midpoint is still rejected at a larger width. {method}")
    return f"The description tears when the gap is about {1 / s:.1f} widths."


@exercise
def quick_leave_one_out(answer: Callable[..., float]) -> str:
    fits = 0

    class Counted(SVDD):
        def fit(self, *args: Any, **kwargs: Any) -> Self:
            nonlocal fits
            fits += 1
            return super().fit(*args, **kwargs)

    rows = banana(30, random_state=2)
    X, s, C = np.vstack([rows, rows[:12]]), 4.0, 0.2
    n_support = len(SVDD(s=s, C=C).fit(X).support_)
    rejected = sum(SVDD(s=s, C=C).fit(np.delete(X, i, axis=0)).predict(X[[i]])[0] < 0 for i in range(len(X)))
    expect_close(
        answer(X, s, C, Counted),
        rejected / len(X),
        "Leave out each support vector in turn, keep s and C, and count those that are then rejected.",
        mistakes=[
            (n_support / len(X), "That is the bound #SV/N. A repeated row can be accepted when left out."),
            (rejected / n_support, "Divide by the number of all rows, not of the support vectors."),
            (rejected, "That is the count. Divide it by the number of rows."),
        ],
    )
    expect(
        fits > 0, "The value is right. Build the models with the SVDD passed in, so that they are counted."
    )
    expect(fits <= n_support + 1, f"The value is right, but took {fits} fits. Which rows need none?")
    return f"It took {fits} fits instead of {len(X)}."
