"""SVDD among scikit-learn's estimators."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import OneClassSVM
from sklearn.utils.estimator_checks import parametrize_with_checks

from svddlib import SVDD, TunedSVDD
from svddlib.datasets import load


@parametrize_with_checks([SVDD(), SVDD(kernel="linear", solver="quadprog"), TunedSVDD("osvdd")])
def test_estimator_checks(estimator, check):
    check(estimator)


def test_a_pipeline_on_a_data_frame():
    X, _ = load("wine")
    table = pd.DataFrame(X).add_prefix("x")
    pipeline = make_pipeline(StandardScaler(), SVDD()).set_output(transform="pandas").fit(table)
    scaled = StandardScaler().fit_transform(X)
    assert list(pipeline[-1].feature_names_in_) == list(table)
    assert pipeline.decision_function(table) == approx(SVDD().fit(scaled).decision_function(scaled), abs=1e-8)


@pytest.mark.parametrize("name", ["sonar", "breast_cancer"])
@pytest.mark.parametrize("nu", [0.05, 0.5])
def test_the_gaussian_model_is_the_one_class_svm(name, nu):
    X = StandardScaler().fit_transform(load(name)[0])
    ours = SVDD(nu=nu).fit(X)
    peer = OneClassSVM(nu=nu, tol=1e-9).fit(X)
    assert ours.support_.tolist() == peer.support_.tolist()
    assert ours.alpha_[ours.support_] == approx(peer.dual_coef_[0] / (nu * len(X)), abs=1e-5)
    assert np.exp(ours.score_samples(X)) == approx(peer.score_samples(X) / (nu * len(X)), abs=1e-6)


def test_fitting_and_scoring_leave_the_data_alone():
    X = np.random.default_rng(0).normal(size=(50, 3))
    kept = X.copy()
    model = SVDD().fit(X)
    scores = model.score_samples(X)
    assert (kept == X).all()
    X[:] = 0
    assert (model.score_samples(kept) == scores).all()


def test_a_fit_loads_neither_matplotlib_nor_jupyter():
    code = "import sys, svddlib; svddlib.SVDD().fit([[0], [1]]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "svddlib.model" in loaded.split()
    assert not {"matplotlib", "IPython", "ipywidgets", "nbformat"} & set(loaded.split())
