"""The hints of lessons 3 to 6 for typical mistakes. The folded solutions run with nbval."""

import numpy as np
import pytest

from svddlib import SVDD, enclosing_ball, sample_ball
from svddlib.exercises import lesson03, lesson04, lesson05, lesson06


def least_width(grid, most, axis=0, blank=np.inf):
    least = np.where(grid.n_support <= most, grid.s[:, None], np.inf).min(axis=axis)
    return np.where(np.isinf(least), blank, least)


def first_width(grid, most):
    allowed = grid.n_support <= most
    return np.where(allowed.any(axis=0), grid.s[allowed.argmax(axis=0)], np.inf)


def uniform_radius(M, d, inner, rng):
    x = rng.standard_normal((M, d))
    return x * (rng.uniform(inner, 1, M) / np.linalg.norm(x, axis=1))[:, None]


def in_band(loss, tolerance=0.1):
    def method(self, grid, rate):
        wanted = rate * len(grid.X)
        return np.where(abs(grid.n_support - wanted) <= max(1, tolerance * wanted), loss(grid), np.nan)

    return method


def volume(grid):
    return grid.accepted_fraction(sample_ball(1000, 2, *enclosing_ball(grid.X), random_state=9))


@pytest.mark.parametrize(
    ("check", "answers", "hint"),
    [
        (lesson03.new_units, (5, 0.05), "memorise"),
        (lesson03.new_units, (5000, 0.2), "four times the rows"),
        (lesson03.most_ignored_nu, (lambda X, s: SVDD(s=s, nu=0).fit(X).alpha_.max(),), "That is C*"),
        (lesson03.narrowest, (lambda grid, most: least_width(grid, most, axis=1),), "axis 0"),
        (lesson03.narrowest, (lambda grid, most: least_width(grid, most, blank=np.nan),), "not NaN"),
        (lesson03.narrowest, (lambda grid, most: least_width(grid, most - 1),), "equal to"),
        (lesson03.narrowest, (first_width,), "unsorted"),
        (lesson04.outliers_needed, (2**20,), "one hit"),
        (lesson04.shell, (uniform_radius,), "inner half"),
        (lesson04.log10_volume, (lambda share, d, r: share + d * np.log10(r),), "V_d"),
        (lesson05.break_even, (1 / 3,), "1 − λ"),
        (lesson05.equivalent_weight, (lambda lam, f, d: lam / (lam + (1 - lam) / f),), "factor^d, not"),
        (lesson05.offset_for, (lambda m, Z, q: np.quantile(m.score_samples(Z), 1 - q),), "other tail"),
        (lesson05.offset_for, (lambda m, Z, q: np.quantile(m.decision_function(Z), q),), "score_samples"),
        (lesson05.offset_for, (lambda m, Z, q: m.offset_,), "was wanted"),
        (lesson06.index_by_hand, ([1.88, 2.15, 1.47],), "own neighbour"),
        (lesson06.band, (34, 36, 36), "larger of"),
        (lesson06.band, (32, 38, 35), "only if all equal"),
        (lesson06.tightest, (lambda self, grid, rate: volume(grid),), "Rule out"),
        (lesson06.tightest, (in_band(volume, tolerance=0),), "Check ε"),
        (lesson06.tightest, (in_band(lambda grid: 1 - volume(grid)),), "rejected share"),
        (lesson06.tightest, (in_band(lambda grid: grid.radius),), "does not follow"),
        (lesson06.tightest, (in_band(lambda grid: grid.s[:, None]),), "does not follow"),
    ],
)
def test_a_typical_mistake_gets_its_own_hint(check, answers, hint):
    verdict = check(*answers)
    assert verdict.state == "wrong"
    assert hint in verdict.remark


def test_rounded_answers_and_other_outliers_are_right():
    assert lesson05.break_even(0.67)
    assert lesson06.index_by_hand([0.88, 1.15, 0.47])
    assert lesson06.tightest(in_band(volume))
