"""What TunedSVDD promises, whatever the method."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from threadpoolctl import threadpool_limits

from svddlib import SVDD, TunedSVDD
from svddlib.datasets import banana, load
from svddlib.selection import CSVDD, DSVDD, Consistency, Criterion, SupportShare, Uniform
from svddlib.selection.tuned import METHODS

every_method = pytest.mark.parametrize("method", METHODS)
X, Z = banana(120), 1.2 * banana(500, random_state=1)


@every_method
def test_it_scores_as_the_chosen_model_does(method):
    tuned = TunedSVDD(method).fit(X)
    alone = SVDD(**tuned.best_params_).fit(X)
    assert tuned.decision_function(Z) == approx(alone.decision_function(Z))
    assert tuned.squared_distance(Z) == approx(alone.squared_distance(Z))
    (chosen,) = tuned.search_results_.query("chosen").itertuples()
    assert (chosen.s, chosen.n_support) == (tuned.best_params_["s"], len(alone.support_))


@every_method
@pytest.mark.parametrize("factor", [1e-3, 1e3])
@pytest.mark.parametrize("name", ["banana", "iris", "breast_cancer_original"])
def test_units_change_no_prediction(method, factor, name):
    train, test = (X, Z) if name == "banana" else (load(name)[0][:100], load(name)[0])
    scaled = TunedSVDD(method).fit(train * factor)
    assert scaled.predict(test * factor).tolist() == TunedSVDD(method).fit(train).predict(test).tolist()


@every_method
def test_threads_change_nothing(method):
    results = []
    for threads in (1, 3):
        with threadpool_limits(threads):
            results.append(TunedSVDD(method, random_state=5).fit(banana(300)).search_results_)
    pd.testing.assert_frame_equal(*results, check_exact=True)


def test_the_seed_sets_the_outliers():
    one, other = (TunedSVDD("uniform", random_state=seed).fit(X).search_results_ for seed in (0, 1))
    assert one["outliers_accepted"][0] != other["outliers_accepted"][0]


@pytest.mark.parametrize("method", ["osvdd", "csvdd", "dsvdd", "consistency", "modified_mean"])
def test_a_choice_made_on_a_sample_keeps_the_rate(method):
    tuned = TunedSVDD(method, max_rows=300).fit(banana(6000))
    assert len(tuned.best_estimator_.alpha_) == 6000
    assert (tuned.predict(banana(5000, random_state=1)) == -1).mean() == approx(0.1, abs=0.02)


@every_method
@pytest.mark.filterwarnings("ignore::svddlib.selection.dsvdd.NoFeasiblePairWarning")
def test_identical_rows(method):
    assert TunedSVDD(method).fit(np.ones((8, 2))).predict([[1, 1], [1, 2]]).tolist() == [1, -1]


def test_a_criterion_of_ones_own():
    class Roomy(Criterion):
        def loss(self, grid, rate):
            return -grid.radius

    assert TunedSVDD(Roomy(s=[8, 2, 4], C=[0.02, 1])).fit(X).best_params_ == {"s": 2, "C": 1}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": "deep"}, "Unknown method 'deep'.*dsvdd"),
        ({"method": DSVDD}, "an instance"),
        ({"false_alarm_rate": 0}, r"false_alarm_rate must be a number in \(0, 1\)"),
        ({"false_alarm_rate": 10}, "false_alarm_rate"),
        ({"method": Uniform(lam=1.5)}, "λ"),
        ({"method": Uniform(n_outliers=0)}, "n_outliers"),
        ({"method": Uniform(n_outliers=10**10)}, "n_outliers"),
        ({"method": CSVDD(s=[])}, "grid of s is empty"),
        ({"method": CSVDD(C=[1e-4])}, "Every C in the grid is infeasible"),
        ({"method": DSVDD(over="inside")}, "over must be one of"),
        ({"method": SupportShare(share=0)}, "share"),
        ({"method": Consistency(folds=500)}, "500 folds need"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(ValueError, match=cause):
        TunedSVDD(**options).fit(X)
