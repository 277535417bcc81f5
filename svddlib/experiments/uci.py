"""Wang et al.'s (2015) benchmark: each class of a table in turn is the target, under cross-validation."""

import warnings
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold
from sklearn.preprocessing import StandardScaler

from svddlib import datasets
from svddlib.checks import check_number, check_rows
from svddlib.compute import Floats, Mask
from svddlib.experiments.parallel import run_all
from svddlib.model import SVDD
from svddlib.selection import CSVDD, DSVDD, OSVDD, Uniform
from svddlib.selection.criterion import best
from svddlib.selection.dsvdd import NoFeasiblePairWarning
from svddlib.selection.grids import paper_grid
from svddlib.selection.sweep import sweep

PAPER_METHODS = ("OSVDD", "CSVDD", "DSVDD")
METHODS = (*PAPER_METHODS, "Λ")
RATES = ("error", "false_alarm", "miss")
SCALINGS = ("standard", "raw")

GRID = paper_grid()
COARSE_GRID = paper_grid(step=1.0)
VOLUME_CRITERION = Uniform(s=COARSE_GRID["s"], C=COARSE_GRID["C"], n_outliers=10_000, refine=0)


class Fold(NamedTuple):
    """One turn of cross-validation for one target class. `tested` and `is_target` are masks over X."""

    target: Any
    repeat: int
    number: int
    X: Floats
    is_target: Mask
    tested: Mask

    def rows(self, scaling: str = "standard") -> tuple[Floats, Floats]:
        """The training rows, which are all targets, and the test rows, both scaled by the former alone."""
        train, test = self.X[self.is_target & ~self.tested], self.X[self.tested]
        if scaling == "raw":
            return train, test
        scaler = StandardScaler().fit(train)
        return (train - scaler.mean_) / scaler.scale_, (test - scaler.mean_) / scaler.scale_


def folds_of(
    X: ArrayLike,
    y: ArrayLike,
    *,
    repeats: int = 10,
    folds: int = 10,
    copies_together: bool = False,
    seed: int = 0,
) -> Iterator[Fold]:
    """Yield every fold for every class as the target. All targets share the splits.

    A split deals the rows of each class evenly into the folds, so every row is tested once in each repeat.
    With `copies_together`, identical rows go into the same fold.
    """
    rows, labels = check_rows(X), np.asarray(y)
    check_number("repeats", repeats, 1, 1000, whole=True)
    check_number("folds", folds, 2, whole=True)
    check_number("seed", seed, 0, whole=True)
    if labels.shape != (len(rows),) or pd.isna(labels).any():
        raise ValueError(f"y needs one class for each of the {len(rows)} rows of X, with no gaps.")
    classes = np.unique(labels).tolist()
    if len(classes) < 2:
        raise ValueError("y holds only one class, so there is nothing to miss. Give at least two.")
    groups = np.unique(rows, axis=0, return_inverse=True)[1].ravel() if copies_together else None
    splitter = StratifiedGroupKFold if copies_together else StratifiedKFold

    def too_few(target: Any) -> ValueError:
        return ValueError(f"The class {target!r} has too few rows for {folds} folds. Use fewer folds.")

    for target in classes:
        if np.sum(labels == target) < folds:
            raise too_few(target)
    for repeat in range(repeats):
        shuffle = np.random.RandomState([seed % 2**32, repeat])
        splits = splitter(folds, shuffle=True, random_state=shuffle).split(rows, labels, groups)
        for number, (_, test) in enumerate(splits):
            tested = np.zeros(len(rows), dtype=bool)
            tested[test] = True
            for target in classes:
                is_target = labels == target
                if not is_target[tested].any():
                    raise too_few(target)
                yield Fold(target, repeat, number, rows, is_target, tested)


def choose(
    train: Floats, rate: float = 0.1, methods: Sequence[str] = METHODS, seed: int = 0
) -> dict[str, SVDD]:
    """Return the model that each method chooses for these rows. CSVDD and DSVDD share one fitted grid."""
    grid = sweep(train, GRID["s"], GRID["C"], progress=False) if {"CSVDD", "DSVDD"} & set(methods) else None
    models = {}
    for method in methods:
        if grid is not None and method in ("CSVDD", "DSVDD"):
            with warnings.catch_warnings():
                # Small classes often have no such pair. The results' `n_support` tells where.
                warnings.simplefilter("ignore", NoFeasiblePairWarning)
                candidates = (CSVDD() if method == "CSVDD" else DSVDD()).judge(grid, rate)
        else:
            criterion = OSVDD(s=GRID["s"]) if method == "OSVDD" else VOLUME_CRITERION
            candidates = criterion.search(train, rate, seed, progress=False)
        choice = best(candidates)
        models[method] = SVDD(s=float(choice["s"]), C=float(choice["C"]), progress=False).fit(train)
    return models


def run_fold(
    fold: Fold, rate: float = 0.1, scaling: str = "standard", methods: Sequence[str] = METHODS, seed: int = 0
) -> list[dict[str, Any]]:
    """Return a line for each method: what it chose from the training rows, and its errors on the others."""
    train, test = fold.rows(scaling)
    is_target = fold.is_target[fold.tested]
    lines = []
    for method, model in choose(train, rate, methods, seed).items():
        accepted = model.predict(test) == 1
        lines.append(
            {
                "target": fold.target,
                "method": method,
                "repeat": fold.repeat,
                "fold": fold.number,
                "error": np.mean(accepted != is_target),
                "false_alarm": np.mean(~accepted[is_target]),
                "miss": np.mean(accepted[~is_target]),
                "s": model.s_,
                "C": model.C_,
                "n_train": len(train),
                "n_support": len(model.support_),
                "n_outside": len(model.outside_),
            }
        )
    return lines


def benchmark(
    tables: str | Sequence[str] | dict[str, tuple[ArrayLike, ArrayLike]] = datasets.TABLES,
    *,
    methods: Sequence[str] = METHODS,
    false_alarm_rate: float = 0.1,
    scaling: str = "standard",
    repeats: int = 10,
    folds: int = 10,
    copies_together: bool = False,
    seed: int = 0,
    n_jobs: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Run the benchmark, and return one line for each table, target, repeat, fold and method.

    OSVDD, CSVDD and DSVDD search the paper's grid, in steps of 2^0.1. Λ searches the same ranges in steps of
    2, with 10,000 outliers. Scaling and selection see only the target's rows in the training folds.

    Parameters
    ----------
    tables : names from `datasets.TABLES`, or a dict that maps names of your own to ``(X, y)``
    methods : some of `METHODS`
    false_alarm_rate : float in (0, 1)
    scaling : {"standard", "raw"}
    repeats, folds, copies_together, seed
        As for `folds_of`. The seed also sets Λ's outliers.
    n_jobs : int, optional
        As for `run_all`. It does not change the numbers.
    progress : bool

    Returns
    -------
    DataFrame
        `error` is the share of the test rows with a wrong verdict, `false_alarm` that of the targets among
        them, and `miss` that of the others. The remaining columns describe the chosen model.

    Examples
    --------
    >>> results = benchmark("iris", methods=["OSVDD"], repeats=1, folds=2, n_jobs=1)
    >>> len(results), results["n_train"].unique().tolist()
    (6, [25])
    """
    rate = check_number("false_alarm_rate", false_alarm_rate, 0, 1, ends="()")
    if scaling not in SCALINGS:
        raise ValueError(f"Unknown scaling {scaling!r}. Choose one of: {', '.join(SCALINGS)}.")
    if not len(methods) or not set(methods) <= set(METHODS):
        raise ValueError(f"methods must be a list of some of {', '.join(METHODS)}, not {methods!r}.")
    if not isinstance(tables, dict):
        names = [tables] if isinstance(tables, str) else tables
        loaded = [datasets.load(name) for name in names]
        tables = {datasets.path(name).stem: table for name, table in zip(names, loaded, strict=True)}
    if not tables:
        raise ValueError(f"No table is named. Choose some of: {', '.join(datasets.TABLES)}.")

    options: dict[str, Any] = {"repeats": repeats, "folds": folds, "copies_together": copies_together}
    named = [
        (name, fold)
        for name, (X, y) in tables.items()
        for fold in sorted(folds_of(X, y, seed=seed, **options), key=lambda fold: fold.target)
    ]
    jobs = [(fold, rate, scaling, methods, seed + fold.repeat) for _, fold in named]
    done = run_all(run_fold, jobs, n_jobs=n_jobs, progress="Folds" if progress else None)
    return pd.DataFrame(
        [{"table": name} | line for (name, _), lines in zip(named, done, strict=True) for line in lines]
    )
