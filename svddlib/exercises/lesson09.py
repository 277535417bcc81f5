"""Checks for lesson 9."""

from collections.abc import Callable

import numpy as np

from svddlib.exercises.checking import exercise, expect, expect_close


@exercise
def rates(answer: Callable[..., tuple[float, float, float]]) -> str:
    for counts in [(6, 2, 3, 9), (9, 1, 2, 3)]:
        kept, alarms, missed, caught = counts
        accepted = np.repeat([True, False, True, False], counts)
        is_target = np.repeat([True, True, False, False], counts)
        n, false_alarm, miss = sum(counts), alarms / (kept + alarms), missed / (missed + caught)
        error = (alarms + missed) / n
        expect_close(
            answer(accepted, is_target),
            (error, false_alarm, miss),
            "A false alarm is a rejected target, and a miss is an accepted row of another class.",
            mistakes=[
                (
                    (error, alarms / n, missed / n),
                    "Divide each count by the rows of its own kind, not by all.",
                ),
                (
                    ((false_alarm + miss) / 2, false_alarm, miss),
                    "The error counts rows, so by (1) it is a weighted mean.",
                ),
                ((error, miss, false_alarm), "The last two are swapped: a false alarm is a rejected target."),
                (100 * np.array([error, false_alarm, miss]), "Those are percentages. Return shares."),
            ],
        )
    return "Only the error depends on how many rows of each kind there are."


@exercise
def scaled(answer: Callable[..., np.ndarray]) -> str:
    rng = np.random.default_rng(0)
    X = rng.normal([1, 50, -3], [1, 20, 0.1], (60, 3))
    is_target, tested = np.arange(60) < 40, np.arange(60) % 5 == 0
    X[~is_target] *= 3

    def by(rows: np.ndarray, ddof: int = 0) -> np.ndarray:
        return (X[tested] - X[rows].mean(axis=0)) / X[rows].std(axis=0, ddof=ddof)

    given = answer(X.copy(), is_target, tested)
    ddof = int(np.shape(given) == (12, 3) and np.allclose(given, by(is_target & ~tested, 1)))
    expect_close(
        given,
        by(is_target & ~tested, ddof),
        "Take each column's mean and standard deviation from the targets that are not tested.",
        mistakes=[
            (by(np.ones(60, dtype=bool)), "Your scale has seen the test rows and the other classes."),
            (by(is_target), "Your scale has seen the targets in the test fold."),
            (by(~tested), "Your scale has seen the other classes, which a one-class method does not have."),
            (by(tested), "The test rows must be scaled as the training rows were, not by their own spread."),
        ],
    )
    return "Whatever is learned from data is part of the model, a mean and a standard deviation included."


@exercise
def narrowing(ratio: float) -> str:
    wanted = np.sqrt((1 / 10_000 + 1 / 9) / (1 / 100 + 1 / 9))
    expect(np.ndim(ratio) == 0, "Give one number: the new standard error divided by the old.")
    expect_close(
        ratio,
        wanted,
        "Put J = 10,000 and J = 100 into (4), with k = 10, and take the root of the ratio.",
        mistakes=[
            (0.1, "That would hold for independent folds. Keep the term 1/(k − 1)."),
            (wanted**2, "That is the ratio of the variances. Take its root."),
            (1 / wanted, "Divide the new standard error by the old, not the old by the new."),
        ],
        rtol=0.006,
    )
    return "A hundred times the work buys 4%. To know more, you need more rows."
