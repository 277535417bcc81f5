"""Checks for lesson 5."""

from collections.abc import Callable

import numpy as np

from svddlib.datasets import banana
from svddlib.exercises.checking import exercise, expect, expect_close
from svddlib.model import SVDD


@exercise
def break_even(lam: float) -> str:
    expect_close(
        lam,
        2 / 3,
        "Write (1) for each model, set the two equal, and solve for λ.",
        mistakes=[
            (1 / 3, "That is 1 − λ. It is λ that weighs the false alarms."),
            (2, "That is the ratio λ / (1 − λ). Now solve for λ."),
            (0.5, "At λ = ½ model A has Λ = 0.20 and model B 0.25, so they are not level."),
        ],
        rtol=0.01,
    )
    return "Below that weight the tight model A wins, and above it the cautious model B."


@exercise
def equivalent_weight(answer: Callable[..., float]) -> str:
    for lam, factor, d in [(0.5, 1.1, 2), (0.3, 1.1, 30), (0.8, 2.0, 3)]:
        growth = factor**d
        expect_close(
            answer(lam, factor, d),
            lam * growth / (lam * growth + 1 - lam),
            "The wider ball divides every f_O+ by factor^d. Only the ratio of the two weights matters.",
            mistakes=[
                (lam * factor / (lam * factor + 1 - lam), "The volume grows by factor^d, not by factor."),
                (lam / (lam + (1 - lam) * growth), "The wrong way round: a wider ball makes f_O+ smaller."),
                (lam * growth / (1 - lam), "That is the ratio of the weights. Scale them to sum to 1."),
            ],
        )
    return "In 30 dimensions, a ball that is only 10% wider turns λ = 0.5 into 0.95."


@exercise
def offset_for(answer: Callable[..., float]) -> str:
    model = SVDD(s=3.0, nu=0.1).fit(banana(80, random_state=5))
    held_out = banana(400, random_state=6)
    scores = model.score_samples(held_out)
    for rate in (0.05, 0.3):
        offset = answer(model, held_out, rate)
        expect(np.ndim(offset) == 0, "Return one number, the new value of offset_.")
        rejected = np.mean(scores < offset)
        expect(abs(rejected - (1 - rate)) > 0.005, "Low scores are the rejected ones: use the other tail.")
        expect(
            abs(np.mean(scores - model.offset_ < offset) - rate) > 0.005,
            "Use score_samples: decision_function already has the old offset taken off.",
        )
        expect(
            abs(rejected - rate) <= 0.005,
            f"Your offset rejects {rejected:.1%} of the held-out rows, and {rate:.0%} was wanted. "
            "Find the score that this share of them falls below.",
        )
    return "Lesson 10 does this without giving up any training rows."
