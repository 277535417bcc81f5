"""Lesson 9's whole protocol against a loop over OneClassSVM.

Ours is timed in full, 1,200 folds. The loop is timed on a sample and scaled up: the first fold of each of the
12 targets, at every fifth width of the paper's grid and at every width of Λ's. The loop is given every
advantage: it fits one model for all C ≥ 1, shares its grid between CSVDD and DSVDD, does no scaling, choosing
or testing, and is taken to gain in full from every core.
"""

import os
import time

import numpy as np
from harness import Table, duration, ratio
from sklearn.svm import OneClassSVM

from svddlib.datasets import TABLES, load
from svddlib.experiments.uci import (
    COARSE_GRID,
    GRID,
    METHODS,
    PAPER_METHODS,
    VOLUME_CRITERION,
    benchmark,
    folds_of,
)


def loop(X: np.ndarray, widths: np.ndarray, costs: np.ndarray, outliers: np.ndarray | None = None) -> float:
    start = time.perf_counter()
    for s in widths:
        for C in np.unique(np.minimum(costs, 1)):
            model = OneClassSVM(gamma=s**-2, nu=1 / (C * len(X))).fit(X)
            if outliers is not None:
                model.predict(outliers)
    return time.perf_counter() - start


def main() -> None:
    grids = volumes = 0.0
    for name in TABLES:
        for fold in folds_of(*load(name), repeats=1):
            if fold.number == 0:
                X, sample = fold.rows()[0], GRID["s"][::5]
                costs = np.r_[GRID["C"], 1 / (0.1 * len(X))]
                grids += 100 * loop(X, sample, costs) * len(GRID["s"]) / len(sample)
                volumes += 100 * loop(X, COARSE_GRID["s"], COARSE_GRID["C"], VOLUME_CRITERION.outliers(X))

    benchmark("iris", repeats=1, folds=2, n_jobs=1)  # Loads the compiled code.
    table = Table("Methods", "Workers", "OneClassSVM loop, scaled up", "svddlib", "Ratio")
    for methods, workers, peer in [
        (PAPER_METHODS, 1, grids),
        (METHODS, os.cpu_count() or 1, grids + volumes),
    ]:
        start = time.perf_counter()
        benchmark(methods=methods, n_jobs=workers, progress=False)
        ours = time.perf_counter() - start
        table.row(
            ", ".join(methods),
            workers,
            f"{peer / workers:,.0f} s",
            duration(ours),
            ratio(peer / workers, ours),
        )


if __name__ == "__main__":
    main()
