"""Checks of what users pass in. Each error names the cause and the remedy."""

import numbers
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array, validate_data

from svddlib.compute import LEAST, Floats, compiled

LARGEST = 1e100  # Squares of larger numbers come near to overflowing.


def check_rows(X: ArrayLike, fitted: BaseEstimator | None = None) -> Floats:
    """Return X as finite floats. Given a `fitted` estimator, X must have the columns that it learnt."""
    rows: Any = X
    if not (type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size):
        rows = _convert(X)
    if fitted is not None:
        check_columns(fitted, X, reset=False)
    rows = np.ascontiguousarray(rows) if rows.flags.writeable else rows.copy()
    if not _all_within(rows.reshape(-1), LARGEST):
        i, j = np.argwhere(~(np.abs(rows) <= LARGEST))[0]
        value = rows[i, j]
        what = "NaN" if np.isnan(value) else "infinity" if np.isinf(value) else f"a value beyond ±{LARGEST:g}"
        column = repr(X.columns[j]) if hasattr(X, "columns") else j
        raise ValueError(
            f"X contains {what}, first in row {i}, column {column}. Drop such rows or fill the gaps, "
            "for example with sklearn.impute.SimpleImputer."
        )
    return rows


@compiled
def _all_within(values: Floats, limit: float) -> bool:
    """One pass over the data. Without their signs, floats sort as their bits do, with NaN last."""
    largest = 0
    for i in range(len(values)):
        largest = max(largest, int(np.float64(values[i]).view(np.int64)) & -LEAST)
    return largest <= int(np.float64(limit).view(np.int64))


def check_columns(estimator: BaseEstimator, X: Any, *, reset: bool = True) -> None:
    """Let an estimator learn the columns of X or, without `reset`, check them."""
    if type(X) is np.ndarray and not hasattr(estimator, "feature_names_in_"):
        if reset:
            estimator.n_features_in_ = X.shape[1]
        if X.shape[1] == estimator.n_features_in_:
            return
    validate_data(estimator, X, reset=reset, skip_check_array=True)


def _convert(X: Any) -> Floats:
    kinds = dict(X.dtypes.items()) if hasattr(X, "columns") and hasattr(X, "iloc") else {}
    times = [name for name, dtype in kinds.items() if dtype.kind in "mM"]
    if times:
        raise ValueError(f"X has columns of times, {times}. Drop them, or turn them into numbers.")
    if (
        kinds
        and len(X)
        and all(isinstance(dtype, np.dtype) and dtype.kind in "fiub" for dtype in kinds.values())
    ):
        return X.to_numpy(dtype=np.float64)
    try:
        return check_array(X, dtype=np.float64, ensure_all_finite=False)
    except ValueError as error:
        if "0 sample(s)" in str(error) or "array=[]" in str(error):
            raise ValueError(f"X has no rows, and at least one is needed. {error}") from None
        if "string to float" in str(error):
            names = [name for name, dtype in kinds.items() if dtype.kind == "O"]
            where = f" in {names}" if names else ""
            raise ValueError(
                f"X contains text{where} ({error}). Drop the text columns, or encode them as numbers."
            ) from None
        raise


def check_number(
    name: str, value: Any, low: float, high: float = np.inf, *, ends: str = "[]", whole: bool = False
) -> float:
    """Return `value` if it lies from `low` to `high`. In `ends`, a round bracket leaves that end out."""
    if isinstance(value, numbers.Integral if whole else numbers.Real) and not isinstance(value, bool):
        number = float(value)
        above = number >= low if ends[0] == "[" else number > low
        below = number <= high if ends[1] == "]" else number < high
        if above and below:
            return number
    kind = "a whole number" if whole else "a number"
    raise ValueError(f"{name} must be {kind} in {ends[0]}{low:g}, {high:g}{ends[1]}, but it is {value!r}.")


def check_grid(name: str, values: ArrayLike, low: float, high: float = np.inf, *, ends: str = "[]") -> Floats:
    """Return one axis of a grid, given as a number or a list of numbers."""
    grid = np.atleast_1d(np.asarray(values))
    if grid.size == 0:
        raise ValueError(f"The grid of {name} is empty. Give at least one value.")
    if grid.ndim != 1 or grid.dtype.kind not in "iuf":
        raise ValueError(f"The grid of {name} must be a flat list of numbers, but it is {values!r}.")
    for value in (grid.min(), grid.max()):
        check_number(f"Each {name} in the grid", float(value), low, high, ends=ends)
    return grid.astype(float)


def check_width(s: Any) -> float:
    """Return a kernel width."""
    check_number("The width s", s, 0, ends="()")
    return check_number("The width s", s, 1e-150, 1e150)


def check_weights(sample_weight: ArrayLike | None, n_rows: int) -> Floats:
    """Return one weight for each row."""
    if sample_weight is None:
        return np.ones(n_rows)
    weights = np.asarray(sample_weight, dtype=float)
    if weights.ndim == 0:
        weights = np.full(n_rows, weights)
    if weights.shape != (n_rows,):
        raise ValueError(
            f"sample_weight needs one number for each of {n_rows} rows, not shape {weights.shape}."
        )
    if not (np.isfinite(weights).all() and weights.min() >= 0):
        raise ValueError(
            "sample_weight contains NaN, infinity or a negative number. Use 0 to leave a row out."
        )
    if not weights.any():
        raise ValueError("Every sample weight is zero. Give at least one row a positive weight.")
    return weights


def check_mask(known_outlier: ArrayLike | None, n_rows: int) -> np.ndarray:
    """Return the mask of known outliers."""
    mask = np.zeros(n_rows, dtype=bool) if known_outlier is None else np.asarray(known_outlier)
    if mask.shape != (n_rows,) or mask.dtype != bool:
        raise ValueError(
            f"known_outlier must be True or False for each of {n_rows} rows, not {mask.dtype} of shape "
            f"{mask.shape}. From labels, write for example known_outlier=(y == -1)."
        )
    return mask
