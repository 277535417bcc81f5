"""The SVDD estimator."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OutlierMixin
from sklearn.exceptions import NotFittedError

from svddlib.checks import check_columns, check_mask, check_number, check_rows, check_weights, check_width
from svddlib.compute import Floats, Indices
from svddlib.kernels import Kernel, KernelFunction, Radial, data_scale, make_kernel, origin_of
from svddlib.points import Points, merge
from svddlib.solvers import reference, working_set
from svddlib.solvers.solution import Solution

SOLVERS = ("auto", "smo", "quadprog")
DEFAULT_NU = 0.1
# The boundary is widened by this share, so that a point on it is accepted whatever the rounding.
BOUNDARY_SLACK = 1e-9
# Stands in for an infinite bound. With known outliers, an α that reaches it shows that no sphere exists.
UNBOUNDED = 1e6


class Detector(OutlierMixin, BaseEstimator):
    """What all our estimators share: a score that is higher for more normal points, and a threshold."""

    offset_: float

    def score_samples(self, X: ArrayLike) -> Floats:
        """Return a score for each row; higher is more normal."""
        raise NotImplementedError

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return ``score_samples(X) - offset_``, which is at least 0 for accepted rows."""
        return self.score_samples(X) - self.offset_

    def predict(self, X: ArrayLike) -> Indices:
        """Return +1 for each accepted row and −1 for each rejected one."""
        return np.where(self.decision_function(X) >= 0, 1, -1)

    def _require_fit(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit(X) first.")

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "offset_")


def cost_of(nu: float, total_weight: float) -> float:
    """Return C = 1/(νN), which is infinite for ν = 0."""
    return 1.0 / (nu * total_weight) if nu > 0 else np.inf


def is_feasible(C: Any, total_weight: float) -> Any:
    """Whether α that are at most C can sum to 1, for one C or an array of them."""
    return C * total_weight >= 1.0 - 1e-12


class SVDD(Detector):
    """Support Vector Data Description: the smallest sphere, in a kernel's feature space, around most rows.

    Parameters
    ----------
    s : float, optional
        Width of the Gaussian kernel exp(−‖x−y‖²/s²) or the Laplacian kernel exp(−‖x−y‖/s). The default is
        the data's scale s₀, the root of the summed variances of the targets' columns.
    nu : float in [0, 1], optional
        At most this share of the targets lies outside, and at least this share are support vectors.
        0 is the hard margin. With neither `nu` nor `C`, it is 0.1.
    C : float, optional
        The bound on each α, 1/(νN), as another way to give `nu`. It must be at least 1/N.
    kernel : {"gaussian", "laplacian", "linear", "polynomial"} or callable
        A callable takes two arrays of rows and returns their matrix of kernel values.
    degree, coef0 : int, float
        The polynomial kernel is (x·y + coef0)^degree.
    C_negative : float, optional
        The bound on −α for known outliers. The default is C.
    solver : {"auto", "smo", "quadprog"}
        "auto" is "smo". "quadprog" takes at most 1,000 distinct rows.
    tol : float, optional
        SMO stops when no point is on the wrong side of the boundary by more than about this share of R².
        The default is 10⁻¹⁰, or at most 2·10⁻⁶ when more than 400 distinct points lie on the boundary.
    max_iter : int, optional
        SMO raises `ConvergenceError` after this many steps. The default grows with N.
    progress : bool
        Whether a fit that takes more than two seconds shows a progress bar.

    Attributes
    ----------
    alpha_ : array of shape (N,)
        One for each row; negative for known outliers. Copies of a row share its α.
    support_, boundary_, outside_ : arrays of row numbers
        The rows with α ≠ 0; those of them whose α is short of its bound; and those whose α is at it.
    support_vectors_, dual_coef_ : arrays
        The distinct support vectors and their α, which are all that scoring needs.
    radius_, objective_, duality_gap_ : float
        R; the dual objective; and primal minus dual, which bounds the distance from the optimum.
    offset_ : float
        The score on the boundary.
    s_, C_, nu_ : float
        The values that were used.
    n_iter_ : int
        The solver's steps.

    Examples
    --------
    >>> model = SVDD(kernel="linear", C=1).fit([[0], [1], [4]])
    >>> model.alpha_, model.radius_
    (array([0.5, 0. , 0.5]), 2.0)
    >>> model.predict([[3], [10]])
    array([ 1, -1])
    """

    def __init__(
        self,
        *,
        s: float | None = None,
        nu: float | None = None,
        C: float | None = None,
        kernel: str | KernelFunction = "gaussian",
        degree: int = 3,
        coef0: float = 1.0,
        C_negative: float | None = None,
        solver: str = "auto",
        tol: float | None = None,
        max_iter: int | None = None,
        progress: bool = True,
    ) -> None:
        self.s = s
        self.nu = nu
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.coef0 = coef0
        self.C_negative = C_negative
        self.solver = solver
        self.tol = tol
        self.max_iter = max_iter
        self.progress = progress

    def fit(
        self,
        X: ArrayLike,
        y: object = None,
        *,
        sample_weight: ArrayLike | None = None,
        known_outlier: ArrayLike | None = None,
    ) -> Self:
        """Describe the rows of X. `y` is ignored.

        A `sample_weight` of 2 counts as a repeated row. `known_outlier` is a boolean mask of the rows that
        should lie outside; N, in ν = 1/(NC), is the total weight of the others.
        """
        self._check_options()
        rows = check_rows(X)
        points = merge(rows, check_weights(sample_weight, len(rows)), check_mask(known_outlier, len(rows)))
        target_weights = np.where(points.is_outlier, 0.0, points.weights)
        C = self._cost(float(target_weights.sum()))
        C_negative = C if self.C_negative is None else self.C_negative
        upper = _bounds(C, target_weights)
        lower = 0.0 - _bounds(C_negative, points.weights - target_weights)

        s = data_scale(points.X, target_weights) if self.s is None else self.s
        kernel = make_kernel(self.kernel, check_width(s), self.degree, self.coef0)
        origin = origin_of(points.X) if kernel.shift_invariant else np.zeros(rows.shape[1])
        if self.solver == "quadprog":
            solution = reference.solve(kernel, points.X - origin, lower, upper)
        else:
            solution = working_set.solve(
                kernel, points.X - origin, lower, upper, self.tol, self.max_iter, self.progress
            )
        if np.abs(solution.alpha).max() >= UNBOUNDED:
            raise ValueError(
                "No sphere holds every target and leaves out every known outlier with this kernel. "
                "Allow errors with nu > 0 or a moderate C_negative, or use a narrower kernel."
            )
        check_columns(self, X)  # Last, so a failed fit changes nothing.
        return self._adopt(points, solution, upper + lower, origin, float(s), C)

    def _check_options(self) -> None:
        if self.solver not in SOLVERS:
            raise ValueError(f"Unknown solver {self.solver!r}. Use one of {', '.join(SOLVERS)}.")
        if self.tol is not None:
            check_number("tol", self.tol, 1e-13, 0.1)
        if self.max_iter is not None:
            check_number("max_iter", self.max_iter, 1, whole=True)
        if self.C_negative is not None:
            check_number("C_negative", self.C_negative, 0, ends="(]")
        if self.kernel == "polynomial":
            check_number("degree", self.degree, 1, 100, whole=True)
            check_number("coef0", self.coef0, 0, ends="[)")

    def _cost(self, total_weight: float) -> float:
        if total_weight == 0:
            raise ValueError("There is nothing to describe: every row is a known outlier or has weight zero.")
        if self.C is None:
            return cost_of(check_number("nu", DEFAULT_NU if self.nu is None else self.nu, 0, 1), total_weight)
        if self.nu is not None:
            raise ValueError("Give nu or C, not both: they are one setting, nu = 1/(N·C).")
        C = check_number("C", self.C, 0, ends="(]")
        if not is_feasible(C, total_weight):
            raise ValueError(
                f"C = {C:g} is infeasible: the α must sum to 1, so the least feasible C is 1/N = "
                f"1/{total_weight:g} = {1 / total_weight:.6g}. Raise C, or give nu instead."
            )
        return C

    def _adopt(
        self, points: Points, solution: Solution, bound: Floats, origin: Floats, s: float, C: float
    ) -> Self:
        """Take a solution as this model's own. `bound` is each point's limit other than 0."""
        self.s_, self.C_, self.origin_ = s, C, origin
        self.nu_ = 1.0 / (C * float(points.weights[~points.is_outlier].sum()))
        self.n_features_in_ = points.X.shape[1]
        self.alpha_ = points.per_row(solution.alpha)
        self.support_ = self.alpha_.nonzero()[0]
        at_bound = (solution.alpha == bound)[points.point_of_row[self.support_]]
        self.boundary_, self.outside_ = self.support_[~at_bound], self.support_[at_bound]
        support = solution.alpha.nonzero()[0]
        self.support_vectors_, self.dual_coef_ = points.X[support], solution.alpha[support]
        self.objective_, self.duality_gap_ = float(solution.objective), float(solution.duality_gap)
        self.radius_ = max(float(solution.level) - self.objective_, 0.0) ** 0.5
        self.n_iter_ = int(solution.n_iter)

        kernel = self._kernel()
        rounding = np.abs(self.dual_coef_).sum() * (
            10 * kernel.rounding(self.support_vectors_) + 1e-13 * solution.level
        )
        level = solution.level * (1 + BOUNDARY_SLACK) + rounding
        self.offset_ = float(np.log1p(-level / 2) if self._scores_by_log(kernel) else self.objective_ - level)
        return self

    def _kernel(self) -> Kernel:
        return make_kernel(self.kernel, self.s_, self.degree, self.coef0)

    def _scores_by_log(self, kernel: Kernel) -> bool:
        return isinstance(kernel, Radial) and self.dual_coef_.min() > 0

    def _terms(self, X: ArrayLike) -> tuple[Floats, Floats, Floats, Floats]:
        self._require_fit()
        rows = check_rows(X, self)
        return rows, self.support_vectors_ - self.origin_, self.dual_coef_, self.origin_

    def squared_distance(self, X: ArrayLike) -> Floats:
        """Return d²(z), the squared distance of each row from the centre in feature space."""
        terms = self._terms(X)
        return np.maximum(self._kernel().weighted_distance(*terms) - self.objective_, 0.0)

    def score_samples(self, X: ArrayLike) -> Floats:
        """Return a score for each row that falls as d² rises; higher is more normal.

        For the Gaussian and Laplacian kernels it is log Σ αᵢK(z, xᵢ), which still ranks points so far away
        that their d² are equal to rounding. For other kernels, and when an α is negative, it is −d².
        """
        self._require_fit()
        kernel = self._kernel()
        if isinstance(kernel, Radial) and self._scores_by_log(kernel):
            return kernel.log_sum(*self._terms(X))
        return -self.squared_distance(X)


def _bounds(C: float, weights: Floats) -> Floats:
    return np.minimum(min(C, 1e200) * weights, UNBOUNDED)
