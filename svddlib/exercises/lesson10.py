"""Checks for lesson 10."""

from collections.abc import Callable
from typing import Any

import numpy as np

from svddlib.exercises.checking import exercise, expect, expect_close


@exercise
def rows_needed(n: float) -> str:
    expect_close(
        n,
        287,
        "Turn one alarm a day into a share of the rows. Then put k = 1 in (1).",
        mistakes=[
            (288, "Nearly. With n scores there are n + 1 gaps."),
            (23, "That would be for one row an hour. There are twelve."),
        ],
    )
    return "And that is the bare minimum: the threshold then rests on a single row."


@exercise
def p_value(answer: Callable[..., float]) -> str:
    known = np.array([-1.0, -4.0, -2.0, -2.0, 0.5, -0.5, 0.0, -3.0, 1.0])
    for score, lower, equal in [(-9.0, 0, 0), (-2.5, 2, 0), (0.7, 8, 0), (-2.0, 2, 2)]:
        count = lower + equal
        expect_close(
            answer(score, known.copy()),
            (count + 1) / 10,
            "Count the known scores that are at most the new one, and use (2). They are not sorted.",
            mistakes=[
                (count / 9, "The new row is one of the n + 1, in the count and in the total."),
                (count / 10, "The new row counts too, so a p-value is never 0."),
                ((lower + 1) / 10, "A tie must count, or a common value would look rare."),
                ((10 - lower) / 10, "It is the low scores that are unusual."),
            ],
        )
    return "No row can have a p-value below 1/(n + 1), however far away it lies."


@exercise
def by_groups(answer: Callable[..., np.ndarray]) -> str:
    from svddlib import SVDD

    rng = np.random.default_rng(0)
    groups = rng.permutation(np.repeat([3, 10, 11, 40, 57], 6))
    X = rng.normal(size=(58, 2))[groups] + 0.1 * rng.normal(size=(30, 2))
    model = SVDD(s=1.0, nu=0.5)
    wanted = [
        model.fit(X[groups != group]).score_samples([row])[0] for row, group in zip(X, groups, strict=True)
    ]
    expect_close(
        answer(SVDD(s=1.0, nu=0.5), X.copy(), groups.copy()),
        wanted,
        "Score each group with a model fitted on all the other groups, and keep the rows in their order.",
        mistakes=[(model.fit(X).score_samples(X), "These are the scores of a model that saw every row.")],
    )
    return "CalibratedSVDD does the same with cv=GroupKFold() and fit(X, groups=groups)."


@exercise
def impossible_row(reading: Any, *, model: Any) -> str:
    z = np.asarray(reading, dtype=float)
    expect(z.shape == (8,), "Give a list of eight values, one for each sensor.")
    expect(np.abs(z).max() <= 1, "Keep every value between −1 and 1.")
    p = model.p_values([z])[0]
    expect(p < 0.01, f"Its p-value is {p:.2f}. What do the eight values of every normal row have in common?")
    return f"Each value is ordinary, yet the row's p-value is {p:.4f}."
