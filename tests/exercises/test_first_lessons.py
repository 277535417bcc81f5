"""The checks' verdicts, and the hints for typical mistakes. The folded solutions run with nbval."""

import numpy as np
import pytest

from svddlib.exercises import exercise, expect_close, lesson00, lesson01, lesson02


@exercise
def double(answer):
    expect_close(
        answer(np.array([1, 2])), [2, 4], "Multiply by 2.", mistakes=[([1, 4], "That is the square.")]
    )
    return "Well done."


@pytest.mark.parametrize(
    ("answer", "state", "remark"),
    [
        (lambda x: [2.0, 4.0], "right", "Well done."),
        (..., "blank", "Replace each"),
        (lambda x: ..., "blank", "Replace each"),
        (lambda x: (1, ...), "blank", "Replace each"),
        (lambda x: None, "wrong", "returned nothing"),
        (lambda x: x**2, "wrong", "That is the square."),
        (lambda x: x + 5, "wrong", "Multiply by 2."),
        (lambda x: x * np.nan, "wrong", "Multiply by 2."),
        (lambda x: 2 * x[:, None], "wrong", "Expected shape (2,), but got shape (2, 1)"),
        (lambda x: "2, 4", "wrong", "made of numbers"),
        (lambda x: x[5], "wrong", "raised IndexError"),
    ],
)
def test_verdicts(answer, state, remark):
    verdict = double(answer)
    assert (verdict.state, bool(verdict)) == (state, state == "right")
    assert remark in repr(verdict)


def test_the_readers_text_stays_text():
    assert "&lt;script&gt;" in double(lambda x: "<script>")._repr_html_()


def gap(X, alpha, C, radius):
    d2 = np.sum((X - alpha @ X) ** 2, axis=1)
    R2 = radius(d2, alpha)
    return R2 + C * np.maximum(d2 - R2, 0).sum() - alpha @ d2


def every_fit(X, s, C, SVDD):
    return np.mean([SVDD(s=s, C=C).fit(np.delete(X, i, 0)).predict(X[[i]]) < 0 for i in range(len(X))])


@pytest.mark.parametrize(
    ("check", "answers", "hint"),
    [
        (lesson00.miss_rate, [lambda model, Z: np.mean(model.predict(Z) == -1)], "share rejected"),
        (lesson00.settings, [30, 0.01], "too wide"),
        (lesson00.settings, [4, 0.05], "Lower ν, or raise s"),
        (lesson00.settings, [-1, 0.05], "ValueError"),
        (lesson01.by_hand, [[0.5, 0, 0.5], 4], "between 0 and C"),
        (lesson01.by_hand, [[0.4, 0.2, 0.4], 0.8], "Square it"),
        (lesson01.squared_distance, [lambda zz, k, K, a: zz - a @ k + a @ K @ a], "factor 2"),
        (lesson01.duality_gap, [lambda *given: gap(*given, lambda d2, a: d2.max())], "not the greatest"),
        (lesson01.duality_gap, [lambda *given: gap(*given, lambda d2, a: d2.min())], "α > 0 only"),
        (
            lesson02.feature_distance,
            [lambda x, z, s: 2 - 2 * np.exp(-(x - z) @ (x - z) / 2 / s**2)],
            "factor 2",
        ),
        (lesson02.promises, [0.083, 33, 33], "can reach 1"),
        (lesson02.critical_width, [1.0], "still accepted"),
        (
            lesson02.quick_leave_one_out,
            [lambda X, s, C, S: len(S(s=s, C=C).fit(X).support_) / len(X)],
            "bound",
        ),
        (lesson02.quick_leave_one_out, [every_fit], "Which rows need none"),
    ],
)
def test_a_typical_mistake_gets_its_hint(check, answers, hint):
    verdict = check(*answers)
    assert verdict.state == "wrong"
    assert hint in verdict.remark


def test_answers_rounded_as_asked_pass():
    assert lesson02.critical_width(0.64)
    assert lesson02.promises(0.08, 33, 34)
