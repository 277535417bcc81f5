"""The UCI protocol: its folds, that nothing leaks into a model, and its numbers against other routes."""

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import OneClassSVM

from svddlib import TunedSVDD
from svddlib.datasets import load
from svddlib.experiments.uci import METHODS, RATES, benchmark, folds_of, run_fold
from svddlib.selection import CSVDD, DSVDD, OSVDD, Uniform

MODEL = ["s", "C", "n_train", "n_support", "n_outside"]
WIDTHS, COSTS = 2 ** np.linspace(0, 10, 101), 2 ** np.linspace(-5, 5, 101)


def first_fold(name, target):
    return next(fold for fold in folds_of(*load(name)) if fold.target == target)


def test_each_row_is_tested_once_in_each_repeat_and_each_class_is_dealt_evenly():
    X, y = load("wine")
    folds = list(folds_of(X, y))
    assert len(folds) == 3 * 10 * 10
    for target in np.unique(y):
        tested = np.array([fold.tested for fold in folds if fold.target == target]).reshape(10, 10, -1)
        assert (tested.sum(axis=1) == 1).all()
        assert np.ptp(tested[..., y == target].sum(axis=2)) <= 1
        assert len(np.unique(tested[:, 0], axis=0)) == 10


def test_another_seed_shares_no_repeat():
    X, y = load("sonar")
    splits = {fold.tested.tobytes() for seed in (0, 1) for fold in folds_of(X, y, repeats=2, seed=seed)}
    assert len(splits) == 2 * 2 * 10


@pytest.mark.parametrize("together", [False, True])
def test_copies_straddle_folds_unless_kept_together(together):
    X, y = load("breast_cancer_original")
    twins = [
        set(map(tuple, X[fold.tested])) & set(map(tuple, X[~fold.tested]))
        for fold in folds_of(X, y, repeats=1, copies_together=together)
    ]
    assert any(twins) != together


@pytest.mark.parametrize("scaling", ["standard", "raw"])
def test_scaling_and_selection_see_only_the_training_targets(scaling):
    X, y = load("wine")
    fold = next(fold for fold in folds_of(X, y, folds=2) if fold.target == "class_1")
    noise = np.random.default_rng(0).normal(0, 300, X.shape)

    def run(spoilt):
        table = {"wine": (X + noise * spoilt[:, None], y)}
        results = benchmark(table, scaling=scaling, repeats=1, folds=2, n_jobs=1)
        return results.query("target == 'class_1' and fold == 0")

    unseen = fold.tested | ~fold.is_target
    honest, wrecked, control = run(np.zeros(len(X))), run(unseen), run(~unseen)
    assert honest["method"].tolist() == list(METHODS)
    pd.testing.assert_frame_equal(wrecked[MODEL], honest[MODEL], check_exact=True)
    assert (wrecked["false_alarm"] > honest["false_alarm"]).all()
    assert not control[MODEL].equals(honest[MODEL])


@pytest.mark.filterwarnings("ignore::svddlib.selection.dsvdd.NoFeasiblePairWarning")
@pytest.mark.parametrize(
    ("name", "target"), [("iris", "versicolor"), ("wine", "class_0"), ("breast_cancer_original", "benign")]
)
def test_a_fold_equals_a_pipeline_on_the_papers_grid(name, target):
    fold = first_fold(name, target)
    train, test, truth = (
        fold.X[fold.is_target & ~fold.tested],
        fold.X[fold.tested],
        fold.is_target[fold.tested],
    )
    criteria = [
        OSVDD(s=WIDTHS),
        CSVDD(s=WIDTHS, C=COSTS),
        DSVDD(s=WIDTHS, C=COSTS),
        Uniform(s=WIDTHS[::10], C=COSTS[::10], n_outliers=10_000, refine=0),
    ]
    for line, criterion in zip(run_fold(fold), criteria, strict=True):
        pipeline = make_pipeline(StandardScaler(), TunedSVDD(criterion)).fit(train)
        accepted = pipeline.predict(test) == 1
        alarms, misses = np.sum(truth & ~accepted), np.sum(accepted & ~truth)
        assert {"s": line["s"], "C": line["C"]} == pytest.approx(pipeline[-1].best_params_)
        assert [line[rate] for rate in RATES] == pytest.approx(
            [(alarms + misses) / len(test), alarms / truth.sum(), misses / (~truth).sum()]
        )


def test_libsvm_gives_the_chosen_models_the_same_verdicts():
    fold = first_fold("sonar", "M")
    train, test = fold.rows()
    for line in run_fold(fold):
        peer = OneClassSVM(gamma=line["s"] ** -2, nu=1 / (line["C"] * len(train)), tol=1e-9).fit(train)
        assert len(peer.support_) == line["n_support"]
        assert np.mean((peer.predict(test) == 1) != fold.is_target[fold.tested]) == line["error"]


def test_the_numbers_do_not_depend_on_the_workers():
    one, two = (benchmark("wine", repeats=2, folds=2, n_jobs=n_jobs) for n_jobs in (1, 2))
    assert len(one) == 3 * 2 * 2 * 4
    pd.testing.assert_frame_equal(one, two, check_exact=True)


def test_a_table_of_ones_own_with_a_constant_column():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"a": np.r_[rng.normal(0, 1, 20), rng.normal(50, 1, 20)], "b": 0.1})
    results = benchmark({"mine": (X, [7] * 20 + [8] * 20)}, repeats=1, folds=2, n_jobs=1)
    assert results["target"].unique().tolist() == [7, 8]
    assert (results["miss"] == 0).all()
    assert results["false_alarm"].mean() < 0.5


def test_a_name_may_be_spelt_freely():
    results = benchmark(["Breast Cancer"], methods=["OSVDD"], repeats=1, folds=2, n_jobs=1)
    assert results["table"].unique().tolist() == ["breast_cancer"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tables": "irs"}, "Unknown data set 'irs'. Choose one of: iris"),
        ({"tables": ["iris", "digits"]}, "Unknown data set 'digits'"),
        ({"tables": []}, "No table is named"),
        ({"scaling": "minmax"}, "Unknown scaling 'minmax'"),
        ({"methods": ["SVM"]}, "methods must be a list of some of OSVDD"),
        ({"methods": []}, "methods must be"),
        ({"false_alarm_rate": 10}, "false_alarm_rate must be"),
        ({"repeats": 0}, "repeats must be"),
        ({"folds": 1}, "folds must be"),
        ({"seed": None}, "seed must be"),
        ({"folds": 51}, "'setosa' has too few rows for 51 folds"),
        ({"tables": {"t": (np.eye(3), [1, 1, 1])}}, "only one class"),
        ({"tables": {"t": (np.eye(3), [1, 2])}}, "one class for each of the 3 rows"),
        ({"tables": {"t": (np.eye(3), ["a", None, "b"])}}, "no gaps"),
        (
            {"tables": {"t": (np.c_[[0, 0, 1, 2]], list("aabb"))}, "folds": 2, "copies_together": True},
            "'a' has too few rows",
        ),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        benchmark(**{"tables": "iris"} | options)
