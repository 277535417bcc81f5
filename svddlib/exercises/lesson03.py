"""Checks for lesson 3."""

from collections.abc import Callable
from typing import Any

import numpy as np

from svddlib.datasets import banana
from svddlib.exercises.checking import close, exercise, expect, expect_close
from svddlib.selection.sweep import sweep


@exercise
def new_units(s: float, C: float) -> str:
    expect_close(
        s,
        5000,
        "The kernel sees only distance / s. What has happened to every distance?",
        mistakes=[
            (5, "Distances are now 1,000 times longer, so at s = 5 the model would memorise its rows."),
            (0.005, "The wrong way round: in millimetres the numbers are larger."),
            (5e6, "Squared distances grow a million times, but s is squared too."),
            (5 * 1000**0.5, "The kernel divides the squared distance by s², not by s."),
        ],
    )
    expect_close(
        C,
        0.05,
        "The width is right. C has no units; keep ν = 1/(NC) as it was.",
        mistakes=[
            (0.2, "With four times the rows, the same C lets only a quarter of the share lie outside."),
            (0.8, "The wrong way round: more rows share the same total weight of 1."),
        ],
    )
    return "A grid for s should follow the data's scale, and a grid for C should follow N."


@exercise
def most_ignored_nu(answer: Callable[..., float]) -> str:
    for n, s in [(60, 2.0), (150, 7.0)]:
        X = banana(n, random_state=3)
        alpha = sweep(X, s, nu=0).model(0, 0).alpha_
        expect_close(
            answer(X, s),
            1 / (n * alpha.max()),
            "Fit the hard margin, find C* from (2), and turn it into ν.",
            mistakes=[
                (alpha.max(), "That is C*. Now use ν = 1/(NC)."),
                (np.mean(alpha > 0), "#SV/N is the answer only if all the support vectors weigh the same."),
            ],
        )
    return "The narrower the kernel, the more of ν's range has no effect."


@exercise
def narrowest(answer: Callable[..., Any]) -> str:
    X = banana(80, random_state=4)
    widths = 2 ** np.random.default_rng(0).permutation(np.arange(0, 5, 0.1))
    for s in (np.sort(widths), widths):
        grid = sweep(X, s, C=[0.005, 0.05, 0.125, 0.2, 1])
        for most in (10, 25):
            given = answer(grid, most)
            wanted, strictly = (
                np.where(grid.n_support <= limit, s[:, None], np.inf).min(axis=0)
                for limit in (most, most - 1)
            )
            expect(np.shape(given) != s.shape, "Give one width for each C: reduce over axis 0, not axis 1.")
            expect(
                not close(np.nan_to_num(given, nan=np.inf, posinf=np.inf), wanted) or close(given, wanted),
                "Nearly: give np.inf, not NaN, where no width will do.",
            )
            expect_close(
                given,
                wanted,
                "Put np.inf in the cells that have too many support vectors or are infeasible, and each "
                "cell's width in the others. Then take the least in each column; the widths may be unsorted.",
                mistakes=[(strictly, "A count equal to `most` is allowed.")],
            )
    return "That is the edge of the L, column by column. Lesson 6 searches along it."
