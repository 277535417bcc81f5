"""The paths that only large problems take: working sets, blocks and threads."""

import tracemalloc

import numpy as np
import pytest
from pytest import approx
from sklearn.svm import OneClassSVM
from threadpoolctl import threadpool_limits

from svddlib import SVDD
from svddlib.compute import in_parallel
from svddlib.solvers import working_set
from tests.core.oracle import assert_optimal, feature_distances


def cloud(n, d):
    return np.random.default_rng(n + d).normal(size=(n, d))


@pytest.mark.parametrize(
    ("n", "d", "options"),
    [
        (6000, 2, {"nu": 0.1}),
        (6000, 2, {"nu": 0, "s": 0.3}),
        (6000, 20, {"nu": 0.02}),
        (2500, 3, {"nu": 0.9}),
        (2500, 3, {"nu": 1}),
        (1500, 10, {"s": 1.5}),
        (5200, 5, {"s": 1e-3}),
        (6000, 3, {"s": 1e4}),
        (6000, 4, {"kernel": "laplacian"}),
        (6000, 4, {"kernel": "linear"}),
        (2000, 4, {"kernel": "polynomial"}),
    ],
    ids=str,
)
def test_kkt_conditions(n, d, options):
    X = cloud(n, d)
    model = SVDD(**options).fit(X)
    assert_optimal(model, X, tol=1e-5)
    assert set(np.flatnonzero(model.predict(X) == -1)) <= set(model.outside_)


@pytest.mark.parametrize("kernel", ["gaussian", "polynomial"])
def test_weights_known_outliers_and_repeats(kernel):
    rng = np.random.default_rng(0)
    X = cloud(9000, 3).round(1)
    weights, known = rng.choice([0, 1, 5], len(X)), (X[:, 0] > 1) & (rng.random(len(X)) < 0.3)
    model = SVDD(kernel=kernel).fit(X, sample_weight=weights, known_outlier=known)
    assert model.alpha_.min() < 0
    assert_optimal(model, X, weights, known, tol=1e-5)


def test_more_free_points_than_a_working_set_holds(monkeypatch):
    monkeypatch.setattr(working_set, "ALL_AT_ONCE", 300)
    monkeypatch.setattr(working_set, "LARGEST_SET", 300)
    X = cloud(1000, 8)
    model = SVDD(s=1.5).fit(X)
    assert len(model.boundary_) > 300
    assert_optimal(model, X, tol=1e-5)


@pytest.mark.parametrize(("d", "s", "nu"), [(2, 1.4, 0.1), (10, 1.5, 0.1), (10, 3, 0.5)])
def test_the_objective_is_at_least_libsvms(d, s, nu):
    X = cloud(2000, d)
    ours, peer = SVDD(s=s, nu=nu).fit(X), OneClassSVM(gamma=s**-2, nu=nu).fit(X)
    alpha = peer.dual_coef_[0] / peer.dual_coef_.sum()
    theirs = alpha @ feature_distances(ours, peer.support_vectors_, peer.support_vectors_) @ alpha / 2
    assert theirs - 1e-13 <= ours.objective_ == approx(theirs, rel=1e-6)


def test_threads_change_nothing():
    X, results = cloud(8000, 6), []
    for threads in (1, 3):
        with threadpool_limits(threads):
            model = SVDD().fit(X)
            results.append((model.alpha_.tolist(), model.score_samples(X).tolist()))
    assert results[0] == results[1]


def test_memory_stays_far_below_the_kernel_matrix():
    X = cloud(40_000, 5)
    SVDD().fit(X[:100]).predict(X[:100])
    tracemalloc.start()
    SVDD(nu=0.02).fit(X).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.02 * 8 * len(X) ** 2


def test_an_interrupt_stops_the_remaining_jobs():
    started = []

    def work(job):
        started.append(job)
        raise KeyboardInterrupt

    with threadpool_limits(2), pytest.raises(KeyboardInterrupt):
        in_parallel(work, range(1000))
    assert len(started) <= 2
