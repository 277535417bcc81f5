"""CalibratedSVDD: its promise about false alarms, its splitters, and its manners as an estimator."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    LeaveOneOut,
    RepeatedKFold,
    ShuffleSplit,
    StratifiedKFold,
    TimeSeriesSplit,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.estimator_checks import parametrize_with_checks
from threadpoolctl import threadpool_limits

from svddlib import CalibratedSVDD
from svddlib.datasets import banana
from svddlib.experiments.comparison import auc
from svddlib.selection.calibrated import Description

SOURCES = {
    "banana": lambda rng, n: banana(n, random_state=rng),
    "wide": lambda rng, n: rng.normal(size=(n, 40)),
    "skewed": lambda rng, n: rng.lognormal(size=(n, 6)),
    "counts": lambda rng, n: rng.poisson(2, size=(n, 3)),
}


def normal(n, d=3, seed=0):
    return np.random.default_rng(seed).normal(size=(n, d))


def false_alarms(source, n, repeats, **options):
    rng = np.random.default_rng(0)
    models = (CalibratedSVDD(**options).fit(source(rng, n)) for _ in range(repeats))
    return np.array([np.mean(model.predict(source(rng, 500)) < 0) for model in models])


@pytest.mark.filterwarnings("ignore:.*too few")
@parametrize_with_checks([CalibratedSVDD(cv=3)])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("name", SOURCES)
def test_new_rows_raise_the_false_alarms_asked_for(name):
    assert false_alarms(SOURCES[name], 150, 25).mean() == pytest.approx(0.1, abs=0.02)


def test_the_rate_holds_between_whole_ranks_of_a_small_table():
    # Rounding 2.9 down to the second of 28 scores would give 6.9%.
    assert false_alarms(SOURCES["banana"], 28, 100).mean() == pytest.approx(0.1, abs=0.02)


def test_the_rate_holds_when_the_model_sees_only_a_sample():
    rates = false_alarms(SOURCES["skewed"], 3000, 6, max_rows=200, false_alarm_rate=0.05)
    assert rates.mean() == pytest.approx(0.05, abs=0.015)


def test_the_fine_models_of_a_large_table_act_as_their_mean():
    X, new = normal(2100), normal(5, seed=1)
    description = Description().fit(X, 0.2)
    assert [len(model.alpha_) for model in description.fine_] == [1050, 1050]
    Z = description.whiten_.transform(new)
    sums = [rbf_kernel(Z, m.support_vectors_, gamma=m.s_**-2) @ m.dual_coef_ for m in description.fine_]
    np.testing.assert_allclose(description.scores(new)[:, 1], np.log(np.mean(sums, axis=0)))


def test_a_value_that_is_more_common_than_the_rate_is_never_rejected():
    for source in (lambda rng, n: rng.integers(0, 2, (n, 2)), lambda rng, n: rng.integers(0, 2, (n, 1))):
        assert false_alarms(source, 200, 15, cv=5).max() == 0


def test_small_p_values_of_new_rows_are_uniform_and_agree_with_predict():
    model, new = CalibratedSVDD(false_alarm_rate=0.07).fit(normal(1500)), normal(4000, seed=1)
    p = model.p_values(new)
    levels = np.array([0.01, 0.05, 0.2, 0.5])
    np.testing.assert_allclose((p[:, None] <= levels).mean(axis=0), levels, rtol=0.08, atol=0.015)
    assert np.mean(p <= 0.9) <= 0.92
    np.testing.assert_array_equal(p < 0.07, model.predict(new) < 0)
    assert np.all(np.diff(p[np.argsort(model.score_samples(new))]) >= 0)
    assert model.p_values([[50, 0, 0]]) == 1 / 1501


def test_identical_rows_are_accepted_and_any_other_is_not():
    model = CalibratedSVDD().fit(np.full((30, 2), 0.1))
    assert model.predict([[0.1, 0.1], [0.1, 0.2]]).tolist() == [1, -1]
    assert model.p_values([[0.1, 0.1]]) == 1


def test_out_of_fold_scores_come_from_models_that_did_not_see_the_row():
    X = normal(60)
    model = CalibratedSVDD(cv=KFold(3)).fit(X)
    raw = Description().fit(X[20:], 60**-0.2).scores(X[:20])
    np.testing.assert_allclose(
        model.oof_scores_[:20], ((raw - model.center_) / model.scale_).min(axis=1), atol=1e-3
    )
    assert model.oof_folds_.tolist() == [0] * 20 + [1] * 20 + [2] * 20
    assert np.sum(model.oof_scores_ < model.offset_) == 6


@pytest.mark.parametrize(
    ("cv", "held_out"),
    [
        (3, 40),
        (LeaveOneOut(), 40),
        (RepeatedKFold(n_splits=2, n_repeats=3, random_state=0), 40),
        (StratifiedKFold(2), 40),
        (ShuffleSplit(1, test_size=15, random_state=0), 15),
        (TimeSeriesSplit(3), 30),
        ([(np.arange(40) < 25, np.arange(40) >= 25)], 15),
    ],
)
def test_any_splitter_gives_one_score_for_each_row_that_it_holds_out(cv, held_out):
    model = CalibratedSVDD(cv=cv).fit(normal(40), np.arange(40) % 2)
    assert len(model.calibration_scores_) == np.isfinite(model.oof_scores_).sum() == held_out
    np.testing.assert_array_equal(np.isnan(model.oof_scores_), model.oof_folds_ == -1)
    assert model.predict([[0, 0, 0], [9, 9, 9]]).tolist() == [1, -1]


def test_groups_keep_the_rate_for_new_subjects():
    groups = np.repeat(np.arange(150), 4)
    X, new = normal(150, 6)[groups] + 0.01 * normal(600, 6, seed=1), normal(2000, 6, seed=2)
    by_rows, by_groups = CalibratedSVDD().fit(X), CalibratedSVDD(cv=GroupKFold(10)).fit(X, groups=groups)
    assert np.mean(by_rows.predict(new) < 0) > 0.5
    assert np.mean(by_groups.predict(new) < 0) == pytest.approx(0.1, abs=0.05)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"false_alarm_rate": 10}, r"false_alarm_rate must be a number in \(0, 1\)"),
        ({"false_alarm_rate": 0}, "false_alarm_rate"),
        ({"max_rows": 0}, "max_rows"),
        ({"cv": 1}, "cv must be a whole number"),
        ({"cv": []}, "at least one split"),
        ({"cv": [(np.arange(20), np.arange(0))]}, "rows to test"),
        ({"cv": [(np.arange(20), np.arange(10, 30))]}, "also trains on"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        CalibratedSVDD(**options).fit(normal(30))


def test_it_says_when_the_rows_are_too_few():
    CalibratedSVDD(false_alarm_rate=0.01, cv=2).fit(normal(99))
    with pytest.warns(UserWarning, match=r"49 held-out rows are too few .* needs 99\. .* about 0\.02"):
        model = CalibratedSVDD(false_alarm_rate=0.01, cv=2).fit(normal(49))
    assert model.offset_ == model.oof_scores_.min()
    with pytest.warns(UserWarning, match="2 held-out rows"):
        assert np.isfinite(CalibratedSVDD().fit(normal(2)).offset_)
    with pytest.raises(ValueError, match="at least 2"):
        CalibratedSVDD().fit(normal(1))


def test_the_units_of_the_columns_do_not_matter():
    X, new, units = normal(80), normal(20, seed=1), np.array([1e-8, 1, 1e7])
    plain, scaled = CalibratedSVDD().fit(X), CalibratedSVDD().fit((X + 100) * units)
    np.testing.assert_allclose(scaled.score_samples((new + 100) * units), plain.score_samples(new), atol=1e-3)


def test_a_wild_training_value_does_not_blind_its_column():
    X, faults = normal(500), normal(200, seed=1) + np.array([8, 0, 0])
    X[7, 0] = 9999
    model = CalibratedSVDD().fit(X)
    assert np.all(model.predict(faults) < 0)
    assert model.oof_scores_.argmin() == 7
    assert np.all(np.diff(model.score_samples([[1e2, 0, 0], [1e6, 0, 0], [1e30, 0, 0]])) < 0)


def test_it_finds_a_broken_correlation_and_an_empty_middle():
    X = normal(300, 1) + 0.1 * normal(300, 8, seed=1)
    assert CalibratedSVDD().fit(X).predict([[0.5] * 8, [0.5, -0.5] * 4]).tolist() == [1, -1]
    assert CalibratedSVDD().fit(banana(200)).predict([[5, 0], [0, 0]]).tolist() == [1, -1]


def test_scattered_anomalies_among_the_training_rows_rank_lowest():
    rng = np.random.default_rng(0)
    X = np.vstack([rng.normal(size=(285, 5)), rng.uniform(-7, 7, (15, 5))])
    assert auc(np.arange(300) >= 285, CalibratedSVDD().fit(X).oof_scores_) > 0.99


def test_frames_keep_their_column_names_in_a_pipeline_too():
    frame = pd.DataFrame(normal(50), columns=list("abc"), index=range(100, 150))
    model = CalibratedSVDD().fit(frame)
    np.testing.assert_array_equal(model.oof_scores_, CalibratedSVDD().fit(frame.to_numpy()).oof_scores_)
    with pytest.raises(ValueError, match="feature names"):
        model.predict(frame[["c", "b", "a"]])
    piped = make_pipeline(SimpleImputer(), CalibratedSVDD()).fit(frame)
    np.testing.assert_array_equal(piped.predict(frame), model.predict(frame))


def test_a_preprocessor_takes_gaps_and_text_and_never_sees_the_held_out_rows():
    frame = pd.DataFrame({"x": normal(40)[:, 0], "kind": ["a", "b"] * 20}, index=range(40, 0, -1))
    frame.iloc[3, 0] = np.nan
    seen = []

    class Spy(SimpleImputer):
        def fit(self, X, y=None):
            seen.append(set(X.index))
            return super().fit(X)

    prepare = make_column_transformer((Spy(), ["x"]), (OneHotEncoder(), ["kind"]))
    model = CalibratedSVDD(cv=KFold(2), preprocessor=prepare).fit(frame)
    assert seen == [set(range(1, 41)), set(range(1, 21)), set(range(21, 41))]
    assert model.predict(pd.DataFrame({"x": [0, 9], "kind": "a"})).tolist() == [1, -1]


def test_the_result_depends_on_the_seed_and_not_on_the_threads():
    X, fitted = normal(1300, 30), []
    for threads, seed in [(1, 0), (2, 0), (1, 1)]:
        with threadpool_limits(threads):
            model = CalibratedSVDD(random_state=seed).fit(X)
            fitted.append(np.r_[model.oof_scores_, model.score_samples(X)])
    np.testing.assert_array_equal(fitted[0], fitted[1])
    assert not np.array_equal(fitted[0], fitted[2])
