"""Every way to tune an SVDD against other detectors: how well each ranks, and what false alarms it gives."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.ensemble import IsolationForest
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors
from sklearn.preprocessing import StandardScaler
from sklearn.svm import OneClassSVM

from svddlib import datasets
from svddlib.compute import Floats, Mask
from svddlib.experiments.parallel import run_all
from svddlib.kernels import data_scale
from svddlib.model import Detector
from svddlib.selection.calibrated import CalibratedSVDD
from svddlib.selection.dsvdd import NoFeasiblePairWarning
from svddlib.selection.sweep import sweep
from svddlib.selection.tuned import TunedSVDD

Table = tuple[Floats, Mask]  # The rows, and which of them are anomalies.
Method = Callable[[Floats, float], Any]  # From training rows and a false-alarm rate to a fitted detector.

ORACLE = "best (s, C), by the labels"
ORACLE_WIDTHS = 2.0 ** np.arange(-4, 2.1, 0.5)  # As multiples of s₀.
ORACLE_NUS = (0.01, 0.1, 0.25, 0.5, 0.9)


class Split(NamedTuple):
    """Training rows, and test rows with their labels, both standardised as the training rows suggest."""

    train: Floats
    test: Floats
    is_anomaly: Mask


def split(table: Table, seed: int, contamination: float = 0.0, max_train: int = 400) -> Split:
    """Train on 70% of the normal rows, at most `max_train`, and test on up to 1,000 other rows of each kind.

    Anomalies are added to make up the share `contamination` of the training rows; at most half of them.
    """
    (X, is_anomaly), rng = table, np.random.default_rng(seed)
    normal, odd = rng.permutation(np.flatnonzero(~is_anomaly)), rng.permutation(np.flatnonzero(is_anomaly))
    n = min(round(0.7 * len(normal)), max_train)
    k = min(round(n * contamination / (1 - contamination)), len(odd) // 2)
    train, test = np.r_[normal[:n], odd[:k]], np.r_[normal[n:][:1000], odd[k:][:1000]]
    scaler = StandardScaler().fit(X[train])
    return Split(scaler.transform(X[train]), scaler.transform(X[test]), is_anomaly[test])


def auc(is_anomaly: Mask, scores: Floats) -> float:
    """The chance that an anomaly scores below a normal row; a tie counts half.

    >>> auc(np.array([True, True, False, False]), np.array([1.0, 3.0, 2.0, 4.0]))
    0.75
    """
    normal, odd = np.sort(scores[~is_anomaly]), np.sort(scores[is_anomaly])
    beaten = odd.searchsorted(normal, "left") + odd.searchsorted(normal, "right")
    return float(beaten.sum() / (2 * len(normal) * len(odd)))


def uci_classes() -> dict[str, Table]:
    """Each class of the five UCI tables as the normal one, with the other classes as its anomalies."""
    loaded = {name: datasets.load(name) for name in datasets.TABLES}
    return {f"{name}: {each}": (X, y != each) for name, (X, y) in loaded.items() for each in np.unique(y)}


def unseen_digits() -> dict[str, Table]:
    """The digits in 30 principal components: each in turn is the anomaly, and the other nine are normal."""
    images, labels = datasets.digits()
    X = PCA(30, svd_solver="covariance_eigh").fit_transform(images)
    return {f"unseen {digit}": (X, labels == digit) for digit in range(10)}


class NeighbourDistance(Detector):
    """Minus the distance to the 5th-nearest training row, with a threshold from the rows' own neighbours."""

    def __init__(self, false_alarm_rate: float = 0.1) -> None:
        self.false_alarm_rate = false_alarm_rate

    def fit(self, X: Floats, y: object = None) -> Self:
        """Store the rows."""
        self.index_ = NearestNeighbors(n_neighbors=5).fit(X)
        self.offset_ = float(np.quantile(-self.index_.kneighbors()[0][:, -1], self.false_alarm_rate))
        return self

    def score_samples(self, X: Any) -> Floats:
        """Return a score for each row; higher is more normal."""
        return -self.index_.kneighbors(X)[0][:, -1]


def _tuned(method: str, X: Floats, rate: float) -> TunedSVDD:
    # A small class may have no feasible pair. The nearest is then taken, and judged like any other choice.
    with warnings.catch_warnings(action="ignore", category=NoFeasiblePairWarning):
        return TunedSVDD(method, false_alarm_rate=rate, progress=False).fit(X)


PEERS: dict[str, Method] = {
    "OneClassSVM": lambda X, rate: OneClassSVM(nu=rate).fit(X),
    "Isolation Forest": lambda X, rate: IsolationForest(contamination=rate, random_state=0).fit(X),
    "LOF": lambda X, rate: LocalOutlierFactor(novelty=True, contamination=rate).fit(X),
    "5th neighbour": lambda X, rate: NeighbourDistance(rate).fit(X),
}
TUNED: dict[str, Method] = {
    "Λ": partial(_tuned, "uniform"),
    **{name: partial(_tuned, name.lower()) for name in ("OSVDD", "CSVDD", "DSVDD", "consistency")},
    "modified mean": partial(_tuned, "modified_mean"),
}
CALIBRATED: dict[str, Method] = {
    "CalibratedSVDD": lambda X, rate: CalibratedSVDD(false_alarm_rate=rate).fit(X)
}


def _judge(name: str, parts: list[Split], methods: Mapping[str, Method], rate: float, oracle: bool) -> list:
    lines: list[tuple] = []
    for method, fit in methods.items():
        for number, (train, test, is_anomaly) in enumerate(parts):
            margin = fit(train, rate).decision_function(test)
            errors = np.mean(margin[~is_anomaly] < 0), np.mean(margin[is_anomaly] >= 0)
            lines.append((name, method, number, auc(is_anomaly, margin), *errors))
    if oracle:
        grid = np.array([_grid_of_aucs(part) for part in parts])
        best = grid[:, grid.mean(axis=0).argmax()]
        lines += [(name, ORACLE, number, value, np.nan, np.nan) for number, value in enumerate(best)]
    return lines


def _grid_of_aucs(part: Split) -> list[float]:
    grid = sweep(part.train, s=data_scale(part.train) * ORACLE_WIDTHS, nu=ORACLE_NUS, progress=False)
    cells = np.ndindex(grid.feasible.shape)
    return [auc(part.is_anomaly, grid.model(i, j).score_samples(part.test)) for i, j in cells]


def compare(
    tables: Mapping[str, Table],
    methods: Mapping[str, Method],
    seeds: Iterable[int],
    *,
    false_alarm_rate: float = 0.1,
    contamination: float = 0.0,
    oracle: bool = False,
    n_jobs: int | None = 1,
) -> pd.DataFrame:
    """One line for each table, method and split, with its `auc`, `false_alarms` and `misses`.

    With `oracle`, one more method is the Gaussian SVDD whose s/s₀ and ν give each table its best mean AUC.
    """
    seeds = list(seeds)
    jobs = [
        (name, [split(table, seed, contamination) for seed in seeds], methods, false_alarm_rate, oracle)
        for name, table in tables.items()
    ]
    lines = [line for result in run_all(_judge, jobs, n_jobs=n_jobs) for line in result]
    return pd.DataFrame(lines, columns=["table", "method", "split", "auc", "false_alarms", "misses"])
