"""Summaries of the UCI benchmark's results, and intervals that allow for the overlap between folds."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from svddlib.checks import check_number
from svddlib.experiments.claims import spread
from svddlib.experiments.uci import RATES

TASK = ["table", "target"]
MEAN = ("all", "mean")  # The label of the column that averages over the targets.


class Interval(NamedTuple):
    """An estimate and the ends of its confidence interval."""

    mean: float
    low: float
    high: float


def by_fold(results: pd.DataFrame, rate: str, method: str, minus: str | None = None) -> pd.DataFrame:
    """Return one method's rate, or its excess over another's on the same folds.

    There is a line for each repeat and fold, a column for each target, and a last column for their mean.
    """
    if rate not in RATES:
        raise ValueError(f"Unknown rate {rate!r}. Choose one of: {', '.join(RATES)}.")
    lines = results[results["method"] == method]
    if lines.empty:
        raise ValueError(f"No results for {method!r}. There are: {', '.join(results['method'].unique())}.")
    tasks = pd.MultiIndex.from_frame(lines[TASK].drop_duplicates())
    values = lines.pivot(index=["repeat", "fold"], columns=TASK, values=rate)[tasks]
    values[MEAN] = values.mean(axis=1)
    return values if minus is None else values - by_fold(results, rate, minus)


def intervals(values: pd.DataFrame, *, corrected: bool = True, level: float = 0.95) -> pd.DataFrame:
    """Return the `mean` of each column of `by_fold`, and the `low` and `high` ends of its t interval.

    Of J values from k-fold splits, the mean's variance is taken as S²·(1/J + 1/(k − 1)), after Nadeau and
    Bengio (2003). Not `corrected`, it lacks the second term: the folds then count as independent, and enough
    repeats would make any difference look certain.
    """
    check_number("level", level, 0, 1, ends="()")
    J, k = len(values), values.index.get_level_values("fold").nunique()
    numbers = values.to_numpy()
    mean, variance = numbers.mean(axis=0), numbers.var(axis=0, ddof=1) * (1 / J + corrected / (k - 1))
    half = stats.t.ppf((1 + level) / 2, J - 1) * np.sqrt(variance)
    return pd.DataFrame({"mean": mean, "low": mean - half, "high": mean + half}, values.columns)


def interval(values: pd.Series, *, corrected: bool = True, level: float = 0.95) -> Interval:
    """As `intervals`, for one column."""
    return Interval(*intervals(values.to_frame(), corrected=corrected, level=level).iloc[0])


def summary(results: pd.DataFrame, rate: str) -> pd.DataFrame:
    """Return the paper's table for one rate, in per cent: the mean (standard deviation) over repeats.

    A repeat's value is the mean over its folds.
    """
    columns = {}
    for method in results["method"].unique():
        repeats = 100 * by_fold(results, rate, method).groupby("repeat").mean()
        columns[method] = pd.Series([spread(repeats[task], ".1f") for task in repeats], repeats.columns)
    return pd.DataFrame(columns)
