"""A whole grid of models in one call."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from svddlib import radial
from svddlib.checks import check_grid, check_rows
from svddlib.compute import Floats, Indices, compiled, in_parallel
from svddlib.kernels import RADIAL_KERNELS, Euclidean, Radial, data_scale, origin_of
from svddlib.model import BOUNDARY_SLACK, DEFAULT_NU, SVDD, UNBOUNDED, is_feasible
from svddlib.points import merge
from svddlib.solvers import path, working_set
from svddlib.solvers.solution import Solution

MAX_ALPHAS = 250_000_000  # Models × distinct rows; their α take 2 GB.


def sweep(
    X: ArrayLike,
    s: ArrayLike | None = None,
    C: ArrayLike | None = None,
    nu: ArrayLike | None = None,
    *,
    kernel: str = "gaussian",
    progress: bool = True,
) -> "Sweep":
    """Fit ``SVDD(s=s[i], C=C[j])`` for every i and j, far faster than one by one.

    Parameters
    ----------
    X : array of shape (N, d)
    s : numbers, optional
        The kernel widths. The default is the data's scale alone.
    C, nu : numbers, optional
        The bounds on α, given in one way or the other. The default is ν = 0.1 alone.
    kernel : {"gaussian", "laplacian"}
    progress : bool
        Whether work that takes more than two seconds shows a progress bar.

    Examples
    --------
    >>> grid = sweep([[0], [1], [4]], s=[0.5, 10], C=[0.25, 0.4, 1])
    >>> grid.n_support  # C = 0.25 is below 1/N
    array([[nan,  3.,  3.],
           [nan,  3.,  2.]])
    >>> grid.model(1, 2).support_
    array([0, 2])
    """
    rows = check_rows(X)
    if kernel not in RADIAL_KERNELS:
        raise ValueError(f"A sweep needs a kernel with a width, 'gaussian' or 'laplacian', not {kernel!r}.")
    if C is not None and nu is not None:
        raise ValueError("Give nu or C, not both: they are one setting, nu = 1/(N·C).")
    widths = check_grid("s", data_scale(rows) if s is None else s, 1e-150, 1e150)
    with np.errstate(divide="ignore"):
        if C is None:
            shares = check_grid("nu", DEFAULT_NU if nu is None else nu, 0, 1)
            costs = 1.0 / (shares * len(rows))
        else:
            costs = check_grid("C", C, 0, ends="(]")
            shares = 1.0 / (costs * len(rows))
    return Sweep(rows.copy(), widths, costs, shares, kernel, progress)


class _Width(NamedTuple):
    """The distinct solutions at one width, as `path.solve` returns them."""

    number: Indices
    alphas: Floats
    summaries: Floats


class Sweep:
    """The models of a grid. Make one with `sweep`.

    Attributes
    ----------
    X : array
        The training rows.
    s, C, nu : arrays
        The axes. `C` and `nu` are the same axis.
    feasible : array of shape (len(s), len(C))
        False where C < 1/N. The arrays below hold NaN there.
    n_support, n_boundary, n_outside : arrays of shape (len(s), len(C))
        The number of rows with α > 0, with 0 < α < C, and with α = C.
    radius, duality_gap : arrays of shape (len(s), len(C))
    """

    def __init__(self, X: Floats, s: Floats, C: Floats, nu: Floats, kernel: str, progress: bool) -> None:
        self.X, self.s, self.C, self.nu, self.kernel, self.progress = X, s, C, nu, kernel, progress
        self._usable = is_feasible(C, len(X))
        self.feasible = np.tile(self._usable, (len(s), 1))
        self._points = points = merge(X, np.ones(len(X)), np.zeros(len(X), dtype=bool))
        self._origin = origin_of(points.X)
        self._centred = centred = points.X - self._origin

        # Every C clearly above 1 is the hard margin. `_step` is each C's place in the falling series.
        negated, self._step = np.unique(
            -np.where((C > 1.001) | ~self._usable, UNBOUNDED, C), return_inverse=True
        )
        self._costs = -negated
        if len(s) * len(negated) * len(centred) > MAX_ALPHAS:
            raise ValueError(
                f"{len(s):,} widths × {len(negated):,} values of C × {len(centred):,} rows is more than a "
                f"sweep can hold ({MAX_ALPHAS:,}). Use a coarser grid, or a sample of the rows."
            )
        shared = len(s) > 3 and len(centred) <= working_set.ALL_AT_ONCE
        squared = Euclidean().distances(centred, centred) if shared else np.empty((0, 0))

        def solve(i: int) -> _Width:
            return _Width(*path.solve(self._kernel(i), centred, squared, points.weights, self._costs))

        self._widths = in_parallel(solve, range(len(s)), "Fitting the grid" if progress else None)
        # Cells share solutions. `_solution` is each cell's place in the list of them all, width by width.
        firsts = np.cumsum([0] + [len(each.alphas) for each in self._widths[:-1]])
        self._solution = (firsts[:, None] + [each.number for each in self._widths])[:, self._step]
        summaries = np.concatenate([each.summaries for each in self._widths])
        objective, level, self.duality_gap = (self._per_cell(summaries[:, k]) for k in range(3))
        self.radius = np.sqrt(np.maximum(level - objective, 0.0))
        self.n_boundary, self.n_outside = self.sum_over_support(np.ones(len(X)))
        self.n_support = self.n_boundary + self.n_outside

    def _kernel(self, i: int) -> Radial:
        return Radial(self.s[i], root=self.kernel == "laplacian")

    def _per_cell(self, per_solution: Floats) -> Floats:
        return np.where(self.feasible, per_solution[self._solution], np.nan)

    def sum_over_support(self, values: Floats) -> tuple[Floats, Floats]:
        """Sum one value for each row over each model's rows with 0 < α < C, and over those with α = C."""
        points = self._points
        totals = np.bincount(points.point_of_row, values, len(points.X)).astype(float)
        sums = [_sums(each.number, each.alphas, self._costs, points.weights, totals) for each in self._widths]
        free, bound = np.concatenate(sums).T
        return self._per_cell(free), self._per_cell(bound)

    def model(self, i: int, j: int) -> SVDD:
        """Return the fitted model for ``s[i]`` and ``C[j]``."""
        s, C = float(self.s[i]), float(self.C[j])
        model = SVDD(s=s, C=C, kernel=self.kernel)
        if not self._usable[j]:
            return model.fit(self.X)  # This raises the error that names the least feasible C.
        each, step = self._widths[i], self._step[j]
        solution = Solution(each.alphas[each.number[step]], *each.summaries[each.number[step]])
        return model._adopt(
            self._points, solution, self._costs[step] * self._points.weights, self._origin, s, C
        )

    def accepted_fraction(self, Z: ArrayLike) -> Floats:
        """Return the share of the rows of Z that each model accepts."""
        Z = check_rows(Z)
        if Z.shape[1] != self.X.shape[1]:
            raise ValueError(f"Z has {Z.shape[1]} columns, but the models were fitted on {self.X.shape[1]}.")
        supports = np.array([each.alphas.any(axis=0) for each in self._widths])
        used = supports.sum(axis=0) > 0
        points, tests = self._centred[used], []
        for i, each in enumerate(self._widths):
            kernel, support = self._kernel(i), supports[i]
            alphas = each.alphas.compress(support, axis=1)
            levels = each.summaries[:, 1] * (1 + BOUNDARY_SLACK)
            tests.append((support[used].nonzero()[0], alphas, levels, kernel.rate, kernel.root))
        size = max(2**18 // len(points), 128)

        def count(start: int) -> Indices:
            squared = Euclidean().distances(points, Z[start : start + size] - self._origin)
            nearest = squared.min(axis=0)
            order = nearest.argsort()
            squared, nearest = squared.take(order, axis=1), nearest[order]
            return np.concatenate([_count_accepted(squared, nearest, *test) for test in tests])

        blocks = in_parallel(count, range(0, len(Z), size), "Scoring the grid" if self.progress else None)
        return self._per_cell(np.sum(blocks, axis=0)) / len(Z)

    def to_frame(self, **columns: ArrayLike) -> pd.DataFrame:
        """Return one line for each cell, with any further arrays of the grid's shape as more columns."""
        names = ("nu", "feasible", "n_support", "n_boundary", "n_outside", "radius")
        arrays = {"s": self.s[:, None], "C": self.C} | {name: getattr(self, name) for name in names} | columns
        shape = self.feasible.shape
        return pd.DataFrame({name: np.broadcast_to(array, shape).ravel() for name, array in arrays.items()})


@compiled
def _sums(number: Indices, alphas: Floats, costs: Floats, weights: Floats, values: Floats) -> Floats:
    """For each solution, the sums of `values` over the free points and over those at the bound."""
    sums = np.empty((len(alphas), 2))
    for c in range(len(costs)):
        k, free, bound = number[c], 0.0, 0.0
        if c and k == number[c - 1]:
            continue
        for i in range(len(values)):
            alpha, value, upper = alphas[k, i], values[i], costs[c] * weights[i]
            free += value if (alpha > 0.0) & (alpha < upper) else 0.0
            bound += value if alpha >= upper else 0.0
        sums[k, 0], sums[k, 1] = free, bound
    return sums


@compiled
def _count_accepted(
    squared: Floats,
    nearest: Floats,
    support: Indices,
    alphas: Floats,
    levels: Floats,
    rate: float,
    root: bool,
) -> Indices:
    """How many columns of `squared` each solution accepts. Their least entries, `nearest`, rise."""
    highest = 0.0
    for level in levels:
        highest = max(highest, level)
    # A weighted mean of D is at least the nearest point's D, so no solution accepts beyond this reach.
    reach = -math.log1p(-highest / 2) / rate
    reach *= reach if root else 1.0
    counts = np.zeros(len(alphas), np.intp)
    for start in range(0, len(nearest), 128):
        if nearest[start] > reach:
            break
        m = min(128, len(nearest) - start)
        D, gradients = np.empty((len(support), m)), np.empty((len(alphas), m))
        for p in range(len(support)):
            row = squared[support[p], start:]
            for j in range(m):
                D[p, j] = row[j]
        radial.squared_to_feature(D, rate, root)
        np.dot(alphas, D, gradients)
        for k in range(len(alphas)):
            count = 0
            for j in range(m):
                count += gradients[k, j] <= levels[k]
            counts[k] += count
    return counts
