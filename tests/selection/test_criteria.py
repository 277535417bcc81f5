"""Each criterion against a plain, slow loop over quadprog fits."""

import functools
import math

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import brentq
from scipy.spatial.distance import pdist, squareform
from sklearn.model_selection import KFold

from svddlib import SVDD, TunedSVDD
from svddlib.datasets import banana
from svddlib.selection import (
    CSVDD,
    DSVDD,
    OSVDD,
    BoundaryShare,
    Consistency,
    SupportShare,
    Uniform,
)
from svddlib.selection.dsvdd import NoFeasiblePairWarning

N, RATE = 50, 0.2
WIDTHS, COSTS = 2 ** np.arange(0.5, 5, 0.3), [0.01, 0.04, 0.1, 0.12, 0.15, 0.2, 0.3, 1, 4]


@pytest.fixture(params=range(4))
def seed(request):
    return request.param


@functools.cache
def slow(seed, s, C):
    return SVDD(s=s, C=C, solver="quadprog").fit(banana(N, random_state=seed))


def slow_choice(seed, loss, costs=COSTS):
    found = [(round(loss(slow(seed, s, C)), 10), s, C) for s in WIDTHS for C in costs if C * N >= 1]
    return approx(dict(zip("sC", min(found)[1:], strict=True)))


def choice(seed, criterion):
    tuned = TunedSVDD(criterion, false_alarm_rate=RATE, random_state=seed)
    return tuned.fit(banana(N, random_state=seed)).best_params_


def miscount(model):
    return abs(len(model.support_) - RATE * N)


def test_osvdd(seed):
    assert choice(seed, OSVDD(s=WIDTHS)) == slow_choice(seed, miscount, [1 / (RATE * N)])


def test_csvdd(seed):
    assert choice(seed, CSVDD(s=WIDTHS, C=COSTS)) == slow_choice(seed, miscount)


@pytest.mark.parametrize("over", ["outside", "boundary", "support"])
@pytest.mark.parametrize("width", [None, 2.0])
def test_dsvdd(seed, over, width):
    distances = pdist(banana(N, random_state=seed))
    density = squareform(np.exp(-((distances / (width or distances.mean())) ** 2))).sum(axis=1)

    def loss(model):
        rows = getattr(model, f"{over}_")
        return 2 * N if miscount(model) > 1 else density[rows].mean() if len(rows) else N

    assert choice(seed, DSVDD(s=WIDTHS, C=COSTS, over=over, width=width)) == slow_choice(seed, loss)


def test_dsvdd_refines_a_grid_that_is_too_coarse(seed):
    X = banana(N, random_state=seed)
    found = TunedSVDD(DSVDD(s=[0.5, 30], C=[0.5, 1]), false_alarm_rate=RATE).fit(X)
    assert not found.search_results_["in_band"][:4].any()
    assert miscount(found.best_estimator_) <= 1


def test_dsvdd_says_when_no_pair_is_feasible():
    with pytest.warns(NoFeasiblePairWarning, match="nearest was taken"):
        found = TunedSVDD(DSVDD(s=[0.5, 1], C=[1]), false_alarm_rate=0.05).fit(banana(N))
    assert len(found.best_estimator_.support_) == found.search_results_["n_support"].min()


@pytest.mark.parametrize("lam", [0, 0.3, 0.5, 1])
def test_uniform(seed, lam):
    criterion = Uniform(lam=lam, n_outliers=500, s=WIDTHS, C=COSTS, refine=0)
    outliers = criterion.outliers(banana(N, random_state=seed), seed)

    def loss(model):
        return lam * len(model.support_) / N + (1 - lam) * (model.predict(outliers) == 1).mean()

    assert choice(seed, criterion) == slow_choice(seed, loss)


def test_refining_lowers_lambda():
    X, coarse = banana(N), {"s": [1, 4, 16], "nu": [0, 0.3]}
    least = [TunedSVDD(Uniform(**coarse, refine=k)).fit(X).search_results_["loss"].min() for k in (0, 2)]
    assert least[1] < least[0]


@pytest.mark.parametrize(("rule", "counted"), [(SupportShare, "support_"), (BoundaryShare, "boundary_")])
def test_shares(seed, rule, counted):
    wanted = slow_choice(seed, lambda model: abs(len(getattr(model, counted)) - 15), [1 / (0.2 * N)])
    assert choice(seed, rule(share=0.3, nu=0.2, s=WIDTHS, refine=0)) == wanted
    model = TunedSVDD(rule(share=0.3, nu=0.2)).fit(banana(N, random_state=seed)).best_estimator_
    assert len(getattr(model, counted)) == 15


def test_consistency(seed):
    X, kept = banana(N, random_state=seed), None
    for s in WIDTHS[::-1]:
        rejected = sum(
            (SVDD(s=s, nu=RATE, solver="quadprog").fit(X[train]).predict(X[test]) == -1).sum()
            for train, test in KFold(5, shuffle=True, random_state=seed).split(X)
        )
        if rejected / N > RATE + 2 * math.sqrt(RATE * (1 - RATE) / N):
            break
        kept = s
    assert choice(seed, Consistency(s=WIDTHS)) == approx({"s": kept, "C": 1 / (RATE * N)})


def test_modified_mean(seed):
    delta = brentq(lambda delta: delta - math.log((N - 1) / delta**2) ** -1.5, 1e-6, 0.5)
    D2 = 2 * banana(N, random_state=seed).var(axis=0, ddof=1).sum()
    s = math.sqrt(2 * D2 / math.log((N - 1) / delta**2))
    assert choice(seed, "modified_mean") == approx({"s": s, "C": 1 / (RATE * N)})
