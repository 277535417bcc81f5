"""Two ways to measure distance in a table, each learnt from its rows and blind to its columns' units."""

from typing import Self

import numpy as np

from svddlib.compute import Floats

_ROUNDING = 1e-12  # Values that differ by less than this share of their size count as equal.
_FARTHEST = 1e50  # Beyond any threshold, and still finite when squared.


def tame(X: Floats) -> Floats:
    """Pull in wild values, such as a 9999 that marks a gap, so that they cannot set a column's scale.

    A value is wild if it lies outside the middle 95% of its column by more than twice that range.

    >>> tame(np.array([[0.0, 1, 2, 3, 4, 9999]]).T).ravel()
    array([ 0.,  1.,  2.,  3.,  4., 10.])
    """
    ordered = np.sort(X, axis=0)
    tail = int(np.ceil(0.025 * len(X))) if len(X) > 5 else 0
    low, high = ordered[tail], ordered[-1 - tail]
    reach = np.where(_differ(low, high), 2 * (high - low), np.inf)
    return X.clip(low - reach, high + reach)


def _differ(low: Floats, high: Floats) -> np.ndarray:
    return high - low > _ROUNDING * np.maximum(np.abs(low), np.abs(high))


def _summary(X: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Each column's 5th percentile, median, 95th percentile, and standard deviation: 1 if it is constant."""
    ordered, last = np.sort(X, axis=0), len(X) - 1
    tail = round(0.05 * last)
    median = (ordered[last // 2] + ordered[len(X) // 2]) / 2
    deviation = (X - median).std(axis=0)
    varies = _differ(ordered[0], ordered[last]) & (deviation > 0)
    return ordered[tail], median, ordered[last - tail], np.where(varies, deviation, 1.0)


def _in_units(offsets: Floats, units: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return (offsets / units).clip(-_FARTHEST, _FARTHEST)


class Unskew:
    """Give each column one unit below its median and another above, so that its two tails are equally long.

    Otherwise the long tail of a skewed column sets the scale, and hides whatever happens on the short side.
    """

    def fit(self, X: Floats) -> Self:
        """Learn the units from finite rows."""
        low, self.median_, high, deviation = _summary(X)
        # The deviation keeps a unit above zero when one side has no tail, as in a column of 0s and 1s.
        self.below_ = self.median_ - low + deviation / 3
        self.above_ = high - self.median_ + deviation / 3
        return self

    def transform(self, X: Floats) -> Floats:
        """Return the rows in those units."""
        offsets = X - self.median_
        return _in_units(offsets, np.where(offsets < 0, self.below_, self.above_))


class Whiten:
    """Standardise the columns, then shrink the directions in which they vary together.

    A row that breaks a correlation then lies far from the others, even if each of its values is ordinary.
    """

    def fit(self, X: Floats) -> Self:
        """Learn the directions from finite rows."""
        n, d = X.shape
        _, self.median_, _, self.deviation_ = _summary(X)
        Z = _in_units(X - self.median_, self.deviation_)
        # At unit length every row has one vote, so a few anomalies cannot make their direction look usual.
        Z /= np.linalg.norm(Z, axis=1, keepdims=True) + 1e-9
        # ZᵀZ and ZZᵀ have the same non-zero eigenvalues, so the smaller matrix will do.
        votes, axes = np.linalg.eigh(Z.T @ Z if d <= n else Z @ Z.T)
        axes, votes = axes[:, votes > 1e-9], votes[votes > 1e-9]
        self.axes_ = axes if d <= n else Z.T @ axes / np.sqrt(votes)
        # Every direction gets one more vote, so one that the rows have merely missed is not blown up.
        self.factors_ = 1 / np.sqrt(votes + 1)
        return self

    def transform(self, X: Floats) -> Floats:
        """Return the rows, shrunk along each of `axes_` by its factor."""
        Z = _in_units(X - self.median_, self.deviation_)
        return Z + (Z @ self.axes_ * (self.factors_ - 1)) @ self.axes_.T
