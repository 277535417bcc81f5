"""Checks for lesson 11."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from svddlib import datasets
from svddlib.exercises.checking import exercise, expect, expect_close


@exercise
def weekly(rate: float, rows: int) -> str:
    expect_close(
        rate,
        1 / 2016,
        "The rate is a share of rows. How many rows are there in a week?",
        mistakes=[
            (1 / 288, "That is one false alarm a day."),
            (1 / 168, "There are twelve rows in an hour, not one."),
            (100 / 2016, "Give the rate as a share, not as a percentage."),
        ],
        rtol=0.01,
    )
    expect_close(
        rows,
        2015,
        "The least p-value belongs to a row that scores below every held-out row. Set it equal to q.",
        mistakes=[(2016, "One fewer will do: the denominator in (2) is N + 1.")],
        rtol=1e-6,
    )
    return "A week of training, and the threshold would still rest on one row."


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
