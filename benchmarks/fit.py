"""Fitting, beside scikit-learn's OneClassSVM (LIBSVM) with the same width and ν.

"Objective" is ours minus the peer's, as a share of the peer's: above 0, our solution is the better one.
"""

from functools import partial

import numpy as np
from harness import Table, best_time, duration, ratio
from problems import objective, rows
from sklearn.svm import OneClassSVM

from svddlib import SVDD
from svddlib.kernels import data_scale

# Data, N, d, s/s₀, ν.
CASES = [
    ("banana", 100, 2, 1, 0.1),
    ("breast_cancer", 100, 30, 1, 0.1),
    ("gravel", 100, 256, 1, 0.1),
    ("banana", 1000, 2, 1, 0.1),
    ("digits", 1000, 64, 1, 0.1),
    ("digits", 1000, 64, 1, 0.01),
    ("gravel", 1000, 256, 1, 0.1),
    ("clusters", 4000, 10, 1, 0.5),
    ("digits", 5000, 32, 1, 0.1),
    ("normal", 10_000, 20, 1, 0.1),
    ("banana", 1000, 2, 0.2, 0.1),
    ("digits", 1000, 32, 0.25, 0.1),
    ("digits", 5000, 32, 0.5, 0.1),
    ("banana", 3000, 2, 0.15, 0.01),
    ("banana", 10_000, 2, 0.1, 0.1),
    ("clusters", 10_000, 10, 0.25, 0.1),
    ("normal", 20_000, 10, 0.5, 0.1),
    ("banana", 20_000, 2, 1, 0.1),
    ("normal", 20_000, 10, 1, 0.02),
    ("normal", 20_000, 10, 1, 0.1),
    ("gravel", 20_000, 64, 1, 0.1),
    ("gravel", 20_000, 256, 1, 0.1),
    ("clusters", 50_000, 20, 1, 0.1),
]


def gaussian() -> None:
    table = Table("Data", "N", "d", "s/s₀", "ν", "OneClassSVM", "SVDD", "Faster", "Objective")
    for kind, n, d, width, nu in CASES:
        X = rows(kind, n, d)
        s = width * data_scale(X)
        theirs, peer = best_time(partial(OneClassSVM(gamma=s**-2, nu=nu).fit, X))
        ours, model = best_time(partial(SVDD(s=s, nu=nu, progress=False).fit, X), budget=1)
        lead = objective(model.support_vectors_, model.dual_coef_, s)
        lead /= objective(peer.support_vectors_, peer.dual_coef_[0], s)
        times = duration(theirs), duration(ours), ratio(theirs, ours)
        table.row(kind, f"{n:,}", d, width, nu, *times, f"{lead - 1:+.0e}")


def variants() -> None:
    """The peer has no known outliers or Laplacian kernel, so there it does the plain Gaussian fit."""
    table = Table("Variant (clusters, d = 10)", "N", "OneClassSVM", "SVDD", "Faster")
    for n in (1000, 20_000):
        rng = np.random.default_rng(0)
        X = rows("clusters", n, 10)
        X /= data_scale(X)
        weights = {"sample_weight": rng.uniform(0.5, 2, n)}
        cases = {
            "weights": (X, {}, {}, weights),
            "each row 20 times": (X[: n // 20].repeat(20, axis=0), {}, {}, {}),
            "2% known outliers": (X, {}, {}, {"known_outlier": rng.random(n) < 0.02}),
            "Laplacian": (X, {"kernel": "laplacian"}, {}, {}),
            "linear": (X, {"kernel": "linear"}, {"kernel": "linear"}, {}),
            "polynomial": (X, {"kernel": "polynomial"}, {"kernel": "poly", "coef0": 1}, {}),
            "callable": (X, *[{"kernel": lambda A, B: (A @ B.T + 1) ** 2}] * 2, {}),
        }
        for name, (data, options, peer_options, given) in cases.items():
            peer = OneClassSVM(gamma=1, nu=0.1, **peer_options)
            theirs, _ = best_time(partial(peer.fit, data, sample_weight=given.get("sample_weight")))
            ours, _ = best_time(partial(SVDD(s=1, progress=False, **options).fit, data, **given))
            table.row(name, f"{n:,}", duration(theirs), duration(ours), ratio(theirs, ours))


if __name__ == "__main__":
    SVDD().fit(rows("normal", 6000, 10))  # Load the compiled code.
    gaussian()
    variants()
