"""The benchmark's summaries and intervals, against hand-worked and simulated cases."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from svddlib.experiments.uci_summary import MEAN, by_fold, interval, intervals, summary


@pytest.fixture
def results():
    errors = {
        ("z", "A"): [0.1, 0.3, 0.2, 0.6],
        ("z", "B"): [0.1, 0.2, 0.0, 0.5],
        ("y", "A"): [0.5, 0.5, 0.5, 0.5],
        ("y", "B"): [0.5, 0.5, 0.5, 0.5],
    }
    return pd.DataFrame(
        {"table": "t", "target": target, "method": method, "repeat": j // 2, "fold": j % 2, "error": error}
        for (target, method), values in errors.items()
        for j, error in enumerate(values)
    )


def test_the_spread_is_over_repeats_and_not_over_folds(results):
    table = summary(results, "error")
    assert table.index.tolist() == [("t", "z"), ("t", "y"), MEAN]
    assert table["A"].tolist() == ["30.0 (14.1)", "50.0 (0.0)", "40.0 (7.1)"]


def test_differences_are_paired_by_fold_whatever_the_order_of_the_lines(results):
    differences = by_fold(results.sample(frac=1, random_state=0), "error", "A", minus="B")
    assert differences["t", "z"].tolist() == pytest.approx([0, 0.1, 0.2, 0.1])
    assert differences[MEAN].tolist() == pytest.approx([0, 0.05, 0.1, 0.05])


def test_a_hand_worked_interval(results):
    # S² = 0.02/3, 1/J + 1/(k − 1) = 1.25, and t = 3.1824 with three degrees of freedom.
    found = intervals(by_fold(results, "error", "A", minus="B"))
    assert found.iloc[0].tolist() == pytest.approx([0.1, -0.1905, 0.3905], abs=1e-4)
    assert found.iloc[1].tolist() == [0, 0, 0]


def test_uncorrected_it_is_the_paired_t_interval(results):
    a, b = (by_fold(results, "error", method)["t", "z"] for method in "AB")
    wanted = stats.ttest_rel(a, b).confidence_interval(0.9)
    assert interval(a - b, corrected=False, level=0.9)[1:] == pytest.approx(tuple(wanted))


def test_only_the_corrected_interval_covers_the_truth_when_folds_are_correlated():
    rng = np.random.default_rng(0)
    values = np.sqrt(0.1) * rng.standard_normal(400) + np.sqrt(0.9) * rng.standard_normal((100, 400))
    trials = pd.DataFrame(values, pd.MultiIndex.from_product([range(10)] * 2, names=["repeat", "fold"]))
    assert 0.91 < intervals(trials).eval("low < 0 < high").mean() < 0.98
    assert intervals(trials, corrected=False).eval("low < 0 < high").mean() < 0.55


def test_an_unknown_rate_or_method_is_named(results):
    with pytest.raises(ValueError, match="Unknown rate 'auc'"):
        by_fold(results, "auc", "A")
    with pytest.raises(ValueError, match="No results for 'C'. There are: A, B"):
        by_fold(results, "error", "A", minus="C")
