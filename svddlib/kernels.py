"""Kernels, seen as squared distances in feature space: D(x, y) = K(x, x) − 2K(x, y) + K(y, y).

Because Σα = 1, the dual objective is ½αᵀDα and d²(z) = Σ αᵢD(z, xᵢ) − ½αᵀDα, so SVDD needs nothing but D.
A wide Gaussian K is all ones to many digits, while its D keeps full precision.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from svddlib import radial
from svddlib.compute import Floats, in_parallel

KernelFunction = Callable[[Floats, Floats], ArrayLike]
Origin = Floats | float

RADIAL_KERNELS = ("gaussian", "laplacian")
KERNELS = (*RADIAL_KERNELS, "linear", "polynomial")
_BLOCK = 2**17  # Matrix entries that a core works on at a time: about what its cache holds.


def by_blocks(work: Callable[[slice], Floats | None], n_rows: int, B: Floats) -> list:
    """Apply `work` to slices of rows, each short enough that its kernel values against B fit in cache."""
    if n_rows * len(B) * (B.shape[1] + 8) <= 2**20:
        return [work(slice(0, n_rows))]
    # A matrix product runs at full speed only if the block has about as many rows as the data has columns.
    step = max(_BLOCK // max(len(B), B.shape[1]), min(4 * B.shape[1], 192, 2**23 // len(B)), 8)
    return in_parallel(work, [slice(start, start + step) for start in range(0, n_rows, step)])


def origin_of(X: Floats) -> Floats:
    """A point amid the rows, which a few wild values cannot drag away: the median of a few of them."""
    few = np.sort(X[:: 1 + len(X) // 32], axis=0)
    return few[len(few) // 2]


def data_scale(X: ArrayLike, weights: ArrayLike | None = None) -> float:
    """Return s₀, the root of the summed variances of the columns; 1 if all rows are the same.

    >>> data_scale([[0, 0], [6, 8]])
    5.0
    """
    points = np.asarray(X, dtype=float)
    share = np.ones(len(points)) if weights is None else np.asarray(weights, dtype=float)
    share = share / share.sum()
    centred = points - points[0]  # A constant column becomes exactly zero.
    centred -= np.einsum("i,ij->j", share, centred)
    return float(np.sqrt((share * _norms(centred)).sum())) or 1.0


def squared_distances(A: ArrayLike, B: ArrayLike) -> Floats:
    """Return ‖aᵢ − bⱼ‖² for all pairs, accurate even far from the origin.

    >>> squared_distances([[1e9]], [[1e9], [1e9 + 2]])
    array([[0., 4.]])
    """
    A, B = np.ascontiguousarray(A, dtype=float), np.ascontiguousarray(B, dtype=float)
    origin = origin_of(B)
    return Euclidean().distances(A - origin, B - origin)


def _norms(X: Floats) -> Floats:
    return np.einsum("ij,ij->i", X, X)


class Kernel(ABC):
    """What the solvers and the model ask of a kernel."""

    shift_invariant = True  # If so, callers centre the data, which keeps the products small.

    @abstractmethod
    def distances(self, A: Floats, B: Floats) -> Floats:
        """The matrix of D(aᵢ, bⱼ)."""

    @abstractmethod
    def weighted_distance(self, A: Floats, B: Floats, weights: Floats, origin: Origin = 0.0) -> Floats:
        """Σⱼ wⱼ D(aᵢ − origin, bⱼ) for each row of A, in bounded memory."""

    def rounding(self, X: Floats) -> float:
        """The absolute error of D among these points, beyond a relative one."""
        return 0.0


class Euclidean(Kernel):
    """The linear kernel x·y, for which D = ‖x − y‖², and the base of kernels that are functions of that."""

    rate, root = 0.0, False  # How compiled code knows the kernel; a rate of 0 leaves D = ‖x − y‖².

    def distances(self, A: Floats, B: Floats) -> Floats:
        D, norms = np.empty((len(A), len(B))), _norms(B)
        columns = np.ascontiguousarray(B.T)

        def fill(rows: slice) -> None:
            radial.products_to_squared(np.matmul(A[rows], columns, out=D[rows]), A[rows], B, norms)
            if self.rate:
                radial.squared_to_feature(D[rows], self.rate, self.root)

        by_blocks(fill, len(A), B)
        return D

    def weighted_distance(self, A: Floats, B: Floats, weights: Floats, origin: Origin = 0.0) -> Floats:
        centre, constant = np.einsum("i,ij->j", weights, B), (weights * _norms(B)).sum()

        def sums(rows: slice) -> Floats:
            part = A[rows] - origin
            return weights.sum() * _norms(part) - 2.0 * np.einsum("ij,j->i", part, centre) + constant

        return np.concatenate(by_blocks(sums, len(A), B[:1]))


class Radial(Euclidean):
    """The Gaussian kernel exp(−‖x − y‖²/s²) or, with `root`, the Laplacian kernel exp(−‖x − y‖/s)."""

    def __init__(self, s: float, root: bool = False) -> None:
        self.rate = 1.0 / s if root else 1.0 / s**2
        self.root = root

    def weighted_distance(self, A: Floats, B: Floats, weights: Floats, origin: Origin = 0.0) -> Floats:
        return self._sums(A, B, weights, origin, log=False)

    def log_sum(self, A: Floats, B: Floats, alpha: Floats, origin: Origin = 0.0) -> Floats:
        """log Σⱼ αⱼ K(aᵢ − origin, bⱼ), for positive α that sum to 1. It never underflows."""
        return self._sums(A, B, alpha, origin, log=True)

    def _sums(self, A: Floats, B: Floats, weights: Floats, origin: Origin, log: bool) -> Floats:
        shift = np.full(A.shape[1], origin)
        # A job is whole tiles, and takes some tenths of a millisecond.
        step = radial.TILE * (1 + 2**15 // ((len(B) + 16) * (B.shape[1] + 24)))

        def sums(start: int) -> Floats:
            return radial.sums(A[start : start + step], shift, B, weights, self.rate, self.root, log)

        return sums(0) if len(A) <= 16 else np.concatenate(in_parallel(sums, range(0, len(A), step)))


class General(Kernel):
    """Any kernel, given as a function from two arrays of rows to their matrix of kernel values."""

    shift_invariant = False

    def __init__(self, function: KernelFunction) -> None:
        self.function = function

    def _matrix(self, A: Floats, B: Floats) -> Floats:
        K = np.asarray(self.function(A, B), dtype=float)
        if K.shape != (len(A), len(B)):
            raise ValueError(
                f"kernel(A, B) must return one value for each pair of rows, shape {(len(A), len(B))}, "
                f"but it returned shape {K.shape}."
            )
        return K

    def _diagonal(self, X: Floats) -> Floats:
        parts = (X[start : start + 64] for start in range(0, len(X), 64))
        return np.concatenate([self._matrix(part, part).diagonal().copy() for part in parts])

    def distances(self, A: Floats, B: Floats) -> Floats:
        D = _finite(self._diagonal(A)[:, None] - 2.0 * self._matrix(A, B) + self._diagonal(B))
        if A is B:
            allowed = 1e-6 * np.abs(self._diagonal(A)).max()
            if D.min() < -allowed or np.abs(D - D.T).max() > allowed:
                raise ValueError(
                    "The kernel is not symmetric and positive semi-definite on this data, so there is no "
                    "feature space to draw a sphere in. Use a similarity such as exp(-distance)."
                )
            D = (D + D.T) / 2
            np.fill_diagonal(D, 0.0)
        return np.maximum(D, 0.0, out=D)

    def weighted_distance(self, A: Floats, B: Floats, weights: Floats, origin: Origin = 0.0) -> Floats:
        def sums(rows: slice) -> Floats:
            part = A[rows] - origin
            return weights.sum() * self._diagonal(part) - 2.0 * (self._matrix(part, B) @ weights)

        return _finite(np.concatenate(by_blocks(sums, len(A), B)) + (weights * self._diagonal(B)).sum())

    def rounding(self, X: Floats) -> float:
        return 1e-14 * float(np.abs(self._diagonal(X)).max())


class Polynomial(General):
    """K = (x·y + coef0)^degree."""

    def __init__(self, degree: int, coef0: float) -> None:
        super().__init__(lambda A, B: self._raise(A @ B.T))
        self.degree, self.coef0 = degree, coef0

    def _raise(self, products: Floats) -> Floats:
        products += self.coef0
        power = products.copy()
        for _ in range(self.degree - 1):  # Many times faster than `**` for the usual degrees.
            power *= products
        return power

    def _diagonal(self, X: Floats) -> Floats:
        return self._raise(_norms(X))


def _finite(values: Floats) -> Floats:
    if not np.isfinite(values).all():
        raise ValueError(
            "The kernel gave NaN or infinity on this data. Scale the data, or change the kernel."
        )
    return values


def make_kernel(kernel: str | KernelFunction, s: float, degree: int = 3, coef0: float = 1.0) -> Kernel:
    """The kernel that a name or a function stands for."""
    if callable(kernel):
        return General(kernel)
    if kernel in RADIAL_KERNELS:
        return Radial(s, root=kernel == "laplacian")
    if kernel == "linear":
        return Euclidean()
    if kernel == "polynomial":
        return Polynomial(degree, coef0)
    raise ValueError(f"Unknown kernel {kernel!r}. Use one of {', '.join(KERNELS)}, or a function.")
