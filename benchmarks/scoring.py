"""Scoring 100,000 points, beside OneClassSVM and beside what this machine can do at best.

"Limit" is the time that the same matrix product and as many exponentials take alone, at the speed that
NumPy reaches on all cores with operands that stay in the cache.
"""

from functools import partial

import numpy as np
from harness import Table, best_time, duration, ratio
from problems import rows
from sklearn.svm import OneClassSVM

from svddlib import SVDD
from svddlib.compute import in_parallel

POINTS = 100_000
CASES = [("banana", 100, 2), ("banana", 2000, 2), ("clusters", 5000, 10), ("normal", 2000, 30)]
CASES += [("gravel", 2000, 64), ("gravel", 400, 256), ("gravel", 2000, 256)]


def seconds_per_value(d: int) -> float:
    """For one inner product of length d and one exponential."""
    A, B = np.random.default_rng(0).random((2, 256, d)) / d**0.5

    def work(job: int) -> None:
        block, out = np.empty((2, 256, 256))
        for _ in range(50):
            np.exp(np.matmul(A, B.T, out=block), out=out)

    return best_time(partial(in_parallel, work, range(8)))[0] / (8 * 50 * 256**2)


if __name__ == "__main__":
    table = Table("Data", "d", "Support vectors", "OneClassSVM", "SVDD", "Faster", "Limit")
    for kind, n, d in CASES:
        X, Z = rows(kind, n, d), rows(kind, POINTS, d, seed=1)
        model = SVDD().fit(X)
        peer = OneClassSVM(gamma=model.s_**-2, nu=0.1).fit(X)
        theirs, wanted = best_time(partial(peer.predict, Z))
        ours, found = best_time(partial(model.predict, Z), budget=1)
        assert (wanted == found).mean() > 0.995
        limit = seconds_per_value(d) * POINTS * len(model.dual_coef_)
        times = duration(theirs), duration(ours), ratio(theirs, ours), duration(limit)
        table.row(kind, d, len(model.dual_coef_), *times)
