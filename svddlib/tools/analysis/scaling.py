"""Filling gaps, and bringing columns to one scale that a stray value cannot set."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin

# Values that differ by less than this share of their size differ by rounding alone.
ROUNDING = 1e-12
# Far beyond any threshold, and still finite when squared and summed.
_FARTHEST = 1e100


def _spread(values: NDArray[np.float64]) -> float:
    """The standard deviation of sorted values, or 0 where it would be rounding error."""
    size = max(abs(values[0]), abs(values[-1]))
    return float(size * np.std(values / size)) if values[-1] - values[0] > ROUNDING * size else 0.0


class FillAndScale(TransformerMixin, BaseEstimator):
    """Fill gaps with the median, subtract it, and divide by a robust standard deviation.

    The deviation is that of the values clipped to their 2.5th and 97.5th percentiles, or of the unclipped
    values if that is zero. What is transformed is not clipped. A column with no spread at all takes its scale
    from `fallback`, and without one is transformed to zero.

    >>> FillAndScale().fit([[1.0], [3.0]]).transform([[np.nan], [9.0]]).ravel().tolist()
    [0.0, 7.0]
    """

    def __init__(self, fallback: ArrayLike | None = None) -> None:
        self.fallback = fallback

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Learn each column's median and scale. A column without values has the median NaN."""
        columns = np.sort(np.asarray(X, dtype=float).T, axis=1)
        self.median_, self.scale_ = np.full(len(columns), np.nan), np.zeros(len(columns))
        for j, column in enumerate(columns):
            values = column[: np.searchsorted(column, np.nan)]
            if n := len(values):
                # The percentiles are rounded inwards: an interpolated one would carry part of a stray value.
                tail = int(np.ceil(0.025 * (n - 1))) if n >= 10 else 0
                self.median_[j] = values[(n - 1) // 2] / 2 + values[n // 2] / 2
                self.scale_[j] = _spread(values.clip(values[tail], values[-1 - tail])) or _spread(values)
        if self.fallback is not None:
            self.scale_ = np.where(self.scale_ > 0, self.scale_, self.fallback)
        return self

    def transform(self, X: ArrayLike) -> NDArray[np.float64]:
        """The rows in units of the scale, with gaps at zero."""
        with np.errstate(over="ignore"):
            Z = np.asarray(X, dtype=float) - self.median_
            Z /= np.where(self.scale_ > 0, self.scale_, np.inf)
        Z[np.isnan(Z)] = 0
        return Z.clip(-_FARTHEST, _FARTHEST, out=Z)
