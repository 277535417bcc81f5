"""Checks for lesson 11."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from svddlib import datasets
from svddlib.exercises.checking import exercise, expect, expect_close


@exercise
def weekly(k: int, minutes: float) -> str:
    expect_close(
        k,
        4,
        "Multiply (4) by seven, and raise the whole number k until the result is at most 1.",
        mistakes=[(3, "That gives under one false episode a day, but nearly two a week.")],
    )
    expect_close(
        minutes,
        15,
        "k is right. An episode opens at the k-th alarm in a row, and rows are five minutes apart.",
        mistakes=[
            (20, "The clock starts at the first alarm, so only k − 1 more rows must arrive."),
            (3, "That is the delay in rows. Give it in minutes."),
        ],
    )
    return "That is for independent alarms. Real ones come in bursts, so count them before you promise."


@exercise
def ringing(answer: Callable[[np.ndarray, int], ArrayLike]) -> str:
    alarms = np.array([1, 1, 0, 1, 1, 1, 1, 0, 1, 0, 1, 1, 1], dtype=bool)
    for k in (3, 1, 2, 5):
        wanted = np.array([i >= k - 1 and alarms[i - k + 1 : i + 1].all() for i in range(len(alarms))])
        given = np.asarray(answer(alarms.copy(), k))
        expect(given.shape == alarms.shape, f"Return one value for each of the {len(alarms)} rows.")
        for i in np.flatnonzero(given != wanted)[:1]:
            seen = alarms[max(i - k + 1, 0) : i + 1].astype(int).tolist()
            expect(
                False,
                f"With k = {k}, row {i} should be {bool(wanted[i])}: the window ending there holds {seen}. "
                "It must hold k alarms, and no later row.",
            )
    return "It rings k − 1 rows after a run begins: that is the delay."


@exercise
def unchanged(answer: Callable[[np.ndarray], ArrayLike]) -> str:
    expect_close(
        answer(np.array([5.0, 5, 5, 7, 7, 5])),
        [0, 1, 2, 0, 1, 0],
        "For [5, 5, 5, 7, 7, 5] the answer is [0, 1, 2, 0, 1, 0]. Count up, and go back to 0 at each change.",
        mistakes=[
            ([1, 2, 3, 1, 2, 1], "A reading that has just changed counts 0, not 1."),
            ([0, 1, 2, 0, 1, 3], "A value that comes back starts again from 0."),
        ],
    )
    expect_close(
        answer(np.array([0.0, 0, -0.1, 0.2, 0.2, 0.2, 0.2])),
        [0, 1, 0, 0, 1, 2, 3],
        "The first row counts 0 whatever its value, and any change, up or down, starts the count again.",
    )
    tag75 = np.loadtxt(datasets.path("plant"), delimiter=",", skiprows=1, usecols=76)
    hours = np.asarray(answer(tag75)) / 12
    return (
        f"By your feature, tag75 ends the record frozen for {hours[-1]:.0f} hours. "
        f"Its longest pause in the first eight days was {hours[: 8 * 288].max():.1f} hours."
    )
