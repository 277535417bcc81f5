"""Typical wrong answers to lesson 11's exercises get a hint that fits. The solutions run with the lesson."""

import numpy as np
import pandas as pd
import pytest

from svddlib.exercises import lesson11 as check


def copies_so_far(x):
    return pd.Series(x).groupby(x).cumcount().to_numpy()


@pytest.mark.parametrize(
    ("exercise", "answers", "hint"),
    [
        (check.weekly, (3, 10), "a day"),
        (check.weekly, (4, 20), "first alarm"),
        (check.ringing, (lambda a, k: np.convolve(a, np.ones(k), "same") == k,), "row 4 should be False"),
        (check.ringing, (lambda a, k: np.convolve(a, np.ones(k), "valid") == k,), "each of the 13 rows"),
        (check.unchanged, (copies_so_far,), "comes back"),
    ],
)
def test_a_typical_mistake_gets_its_hint(exercise, answers, hint):
    verdict = exercise(*answers)
    assert not verdict and hint in verdict.remark
