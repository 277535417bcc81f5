"""The protocol that the quality benchmark and lesson 10 share."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from svddlib.experiments.comparison import CALIBRATED, ORACLE, PEERS, auc, compare, split, uci_classes


def test_auc_is_scikit_learns_even_with_ties():
    rng = np.random.default_rng(0)
    is_anomaly, scores = rng.random(200) < 0.3, rng.integers(0, 9, 200)
    assert auc(is_anomaly, scores) == pytest.approx(roc_auc_score(is_anomaly, -scores))


def test_a_split_shares_no_row_and_holds_the_contamination_asked_for():
    is_anomaly = np.arange(700) >= 600
    part = split((np.column_stack([np.arange(700.0), is_anomaly]), is_anomaly), 0, 0.05, max_train=380)
    assert len(part.train) == 400
    assert np.sum(part.train[:, 1] > 0) == 20
    assert len(np.unique(np.r_[part.train[:, 0], part.test[:, 0]])) == 700
    np.testing.assert_array_equal(part.test[:, 1] > 0, part.is_anomaly)
    np.testing.assert_allclose(part.train.std(axis=0), 1)


def test_the_oracle_is_no_worse_than_the_one_class_svm_in_its_grid():
    tables = {"benign": uci_classes()["breast_cancer: benign"]}
    methods = CALIBRATED | {"peer": PEERS["OneClassSVM"]}
    means = compare(tables, methods, [0, 1], oracle=True).groupby("method")["auc"].mean()
    assert means[ORACLE] >= means["peer"] - 1e-3
    assert means["CalibratedSVDD"] > 0.93
