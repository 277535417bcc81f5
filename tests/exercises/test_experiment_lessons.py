"""The hints of lessons 7 and 9 at typical mistakes. The folded solutions run with nbval."""

import numpy as np
import pytest

from svddlib.exercises import lesson07, lesson09


def scaled_by(rows, ddof=0):
    def answer(X, is_target, tested):
        seen = X[rows(is_target, tested)]
        return (X[tested] - seen.mean(axis=0)) / seen.std(axis=0, ddof=ddof)

    return answer


@pytest.mark.parametrize(
    ("check", "answer", "hint"),
    [
        (lesson07.dimensions, lambda v, share: np.argmax(np.cumsum(v) >= share * v.sum()), "One too few"),
        (lesson07.dimensions, lambda v, share: np.sum(np.cumsum(v) <= share * v.sum()) + 1, "exactly 75%"),
        (lesson07.images_needed, 1056, "We asked for two"),
        (lesson07.residual, lambda x, mu, W: np.linalg.norm(x - x @ W @ W.T, axis=1), "Subtract the mean"),
        (lesson09.rates, lambda a, t: (np.mean(a != t), np.mean(t & ~a), np.mean(a & ~t)), "of its own kind"),
        (lesson09.scaled, scaled_by(lambda target, tested: target), "targets in the test fold"),
        (lesson09.scaled, scaled_by(lambda target, tested: ~tested), "the other classes"),
        (lesson09.narrowing, 0.1, "independent folds"),
        (lesson09.narrowing, 1.0, "Put J = 10,000"),
    ],
)
def test_a_typical_mistake_gets_its_hint(check, answer, hint):
    verdict = check(answer)
    assert verdict.state == "wrong" and hint in verdict.remark


def test_other_right_answers_pass():
    assert lesson09.scaled(scaled_by(lambda target, tested: target & ~tested, ddof=1))
    assert lesson09.narrowing(0.96)
