"""The textbook's formulas in plain NumPy, sharing no code with the library."""

import numpy as np
from scipy.spatial.distance import cdist


def feature_distances(model, A, B):
    """K(a, a) − 2K(a, b) + K(b, b)."""
    if model.kernel == "gaussian":
        return -2 * np.expm1(-cdist(A, B, "sqeuclidean") / model.s_**2)
    if model.kernel == "laplacian":
        return -2 * np.expm1(-cdist(A, B) / model.s_)
    if model.kernel == "linear":
        return cdist(A, B, "sqeuclidean")
    kernel = model.kernel if callable(model.kernel) else lambda A, B: (A @ B.T + model.coef0) ** model.degree
    return kernel(A, A).diagonal()[:, None] - 2 * kernel(A, B) + kernel(B, B).diagonal()


def squared_distance(model, X, Z):
    used = model.alpha_ != 0
    alpha, support = model.alpha_[used], X[used]
    spread = alpha @ feature_distances(model, support, support) @ alpha
    return feature_distances(model, Z, support) @ alpha - spread / 2


def assert_optimal(model, X, weights=None, known=None, tol=1e-6):
    """The KKT conditions, which for a convex problem prove the optimum."""
    weights = np.ones(len(X)) if weights is None else np.asarray(weights, dtype=float)
    known = np.zeros(len(X), dtype=bool) if known is None else known
    alpha = model.alpha_
    upper = np.where(known, 0, min(model.C_, 1e9) * weights)
    lower = np.where(known, -min(model.C_negative or model.C_, 1e9) * weights, 0)
    assert abs(alpha.sum() - 1) < 1e-9
    assert (alpha >= lower * (1 + 1e-12)).all() and (alpha <= upper * (1 + 1e-12)).all()

    d2, r2 = squared_distance(model, X, X), model.radius_**2
    slack = tol * np.abs(d2).max() + 1e-300
    assert (d2[alpha < upper * (1 - 1e-12)] <= r2 + slack).all(), "a point outside could take more α"
    assert (d2[alpha > lower * (1 - 1e-12)] >= r2 - slack).all(), "a point inside could give up α"
    assert 0 <= model.duality_gap_ <= slack * (alpha - lower).sum()
