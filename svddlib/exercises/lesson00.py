"""Checks for lesson 0."""

from collections.abc import Callable

import numpy as np

from svddlib.datasets import banana
from svddlib.exercises.checking import exercise, expect, expect_close
from svddlib.model import SVDD


@exercise
def miss_rate(answer: Callable[..., float]) -> None:
    model = SVDD(kernel="linear", nu=0).fit([[-1.0, 0.0], [1.0, 0.0]])
    for accepted, total in [(2, 5), (3, 10)]:
        outliers = np.array([[0.0, 0.5]] * accepted + [[0.0, 3.0]] * (total - accepted))
        share = accepted / total
        expect_close(
            answer(model, outliers),
            share,
            "Find the share of the rows for which model.predict gives +1.",
            mistakes=[
                (1 - share, "That is the share rejected. A miss is an outlier that is accepted."),
                (accepted, "That is the number of misses. Divide it by the number of outliers."),
                (100 * share, "That is a percentage. Return a share between 0 and 1."),
                (2 * share - 1, "That is the mean of +1 and −1. Compare the predictions with 1 first."),
            ],
        )


@exercise
def settings(s: float, nu: float) -> str:
    model = SVDD(s=s, nu=nu).fit(banana(200, random_state=0))
    false_alarms = np.mean(model.predict(banana(2000, random_state=1)) == -1)
    expect(model.predict([[-1.0, 1.5]])[0] == -1, "B is accepted: the kernel is too wide to see the hollow.")
    expect(
        round(false_alarms, 2) <= 0.04,
        f"B is rejected, but so are {false_alarms:.0%} of fresh healthy readings. Lower ν, or raise s.",
    )
    return f"B is rejected, at the price of {false_alarms:.0%} false alarms."
