"""Wang et al.'s relative density index: how crowded each row's neighbourhood is."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from svddlib.checks import check_number, check_rows
from svddlib.compute import Floats, in_parallel
from svddlib.kernels import squared_distances

_TILE = 256  # A tile of distances stays in the cache.
_JOBS = 16  # Fixed, so that the order of the additions does not depend on the number of threads.


def _sum_over_others(X: Floats, term: Callable[[Floats], Floats]) -> Floats:
    """Σ_{j≠i} term(‖xᵢ − xⱼ‖²) for each row i. A tile above the diagonal also serves its mirror image."""
    tiles = [slice(start, start + _TILE) for start in range(0, len(X), _TILE)]

    def add_up(job: int) -> Floats:
        sums = np.zeros(len(X))
        for i in range(job, len(tiles), _JOBS):
            for columns in tiles[i:]:
                terms = term(squared_distances(X[tiles[i]], X[columns]))
                if columns == tiles[i]:
                    np.fill_diagonal(terms, 0.0)
                else:
                    sums[columns] += terms.sum(axis=0)
                sums[tiles[i]] += terms.sum(axis=1)
        return sums

    return np.sum(in_parallel(add_up, range(min(_JOBS, len(tiles))), "Pairs of rows"), axis=0)


def mean_distance(X: ArrayLike) -> float:
    """The mean distance between two different rows; 0 for a single row.

    >>> mean_distance([[0], [1], [6]])
    4.0
    """
    rows = check_rows(X)
    total = _sum_over_others(rows, lambda squared: np.sqrt(squared, out=squared)).sum()
    return float(total / max(1, len(rows) * (len(rows) - 1)))


def relative_density(X: ArrayLike, width: float | None = None) -> Floats:
    """Denᵢ = Σ_{j≠i} exp(−‖xᵢ − xⱼ‖² / width²) for each row: between 0, when isolated, and N − 1.

    Wang et al. (2015) describe a sum of Gaussians over the other rows; this exact form and its default width
    are our reconstruction. Time grows as N², and memory as N.

    Parameters
    ----------
    X : array of shape (N, d)
    width : float, optional
        By default the mean distance between rows, so that the index does not depend on the data's units.

    Examples
    --------
    >>> relative_density([[0], [1], [6]], width=1).round(3)
    array([0.368, 0.368, 0.   ])
    """
    rows = check_rows(X)
    if width is None:
        width = mean_distance(rows) or 1.0  # Identical rows have the same index at any width.
    rate = -(check_number("width", width, 1e-150, 1e150) ** -2)

    def gaussian(squared: Floats) -> Floats:
        with np.errstate(over="ignore", under="ignore"):
            squared *= rate
            return np.exp(squared, out=squared)

    return _sum_over_others(rows, gaussian)
