"""What CalibratedSVDD costs, against one OneClassSVM, and what its sample of a large table costs in AUC.

    python benchmarks/calibrated.py [--full]

Without --full, OneClassSVM is not run on the 50,000 rows, where it takes minutes.
"""

import argparse
import tracemalloc

import numpy as np
from harness import Table, best_time, duration, ratio
from sklearn.ensemble import IsolationForest
from sklearn.svm import OneClassSVM

from svddlib import CalibratedSVDD
from svddlib.experiments.comparison import NeighbourDistance, auc

SIZES = [(100, 5), (400, 20), (2000, 20), (2000, 500), (20_000, 20), (50_000, 20)]


def clusters(n: int, d: int, seed: int, noise: float = 0.3) -> np.ndarray:
    """Rows near 30 flat patches of four dimensions. The patches do not depend on the seed."""
    fixed, rng = np.random.default_rng(0), np.random.default_rng(seed)
    centres, axes = fixed.normal(size=(30, d)), fixed.normal(size=(30, 4, d)) / 2
    which = rng.integers(30, size=n)
    along = np.einsum("ik,ikj->ij", rng.normal(size=(n, 4)), axes[which])
    return centres[which] + along + noise * rng.normal(size=(n, d))


def costs(n: int, d: int, with_svm: bool) -> list[str]:
    X, new = clusters(n, d, 1), clusters(2000, d, 2)
    fit, model = best_time(lambda: CalibratedSVDD().fit(X))
    score, _ = best_time(lambda: model.predict(new))
    forest, _ = best_time(lambda: IsolationForest(contamination=0.1, random_state=0).fit(X))
    against = ["not run", "not run"]
    if with_svm:
        svm_fit, svm = best_time(lambda: OneClassSVM().fit(X))
        against = [ratio(svm_fit, fit), ratio(best_time(lambda: svm.predict(new))[0], score)]
    return [f"{n:,} × {d}", duration(fit), against[0], ratio(forest, fit), duration(score), against[1]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--full", action="store_true", help="run OneClassSVM at every size")
    full = parser.parse_args().full
    CalibratedSVDD().fit(clusters(1500, 5, 1))  # Loads the compiled code.

    table = Table("Rows", "Fit", "vs OneClassSVM()", "vs Isolation Forest", "Score 2,000", "vs OneClassSVM()")
    for n, d in SIZES:
        table.row(*costs(n, d, with_svm=full or n <= 20_000))

    X = clusters(50_000, 20, 1)
    tracemalloc.start()
    CalibratedSVDD().fit(X)
    print(f"\nPeak of allocated memory for 50,000 × 20: {tracemalloc.get_traced_memory()[1] / 1e6:,.0f} MB")
    tracemalloc.stop()

    # The anomalies lie only a little off the patches, so finding them takes detail.
    test, is_anomaly = (
        np.vstack([clusters(3000, 20, 2), clusters(3000, 20, 3, 0.45)]),
        np.arange(6000) >= 3000,
    )
    table = Table("Of 50,000 rows, fitted on", "AUC", "False alarms, asking 10%")
    detectors = {f"{most:,}": CalibratedSVDD(max_rows=most) for most in (2000, 10_000, 50_000)}
    for name, detector in (detectors | {"5th neighbour, on all": NeighbourDistance()}).items():
        margin = detector.fit(X).decision_function(test)
        table.row(name, f"{auc(is_anomaly, margin):.3f}", f"{np.mean(margin[~is_anomaly] < 0):.1%}")


if __name__ == "__main__":
    main()
