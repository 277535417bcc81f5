"""Grid searches, beside the same search as a loop over OneClassSVM's distinct, feasible models."""

from functools import partial

from harness import Table, best_time, duration, ratio
from problems import rows
from sklearn.svm import OneClassSVM

from svddlib import TunedSVDD, sweep
from svddlib.compute import Floats
from svddlib.selection import Uniform
from svddlib.selection.grids import paper_grid
from svddlib.selection.tuned import METHODS

EVERY = 7  # The loop is timed on every seventh model, and the time scaled up.


def loop(X: Floats, s: Floats, C: Floats, outliers: Floats | None = None) -> tuple[float, int]:
    """The loop's time for these pairs, and how many of them are distinct and feasible."""
    pairs = sorted({(width, min(cost, 1.0)) for width, cost in zip(s, C, strict=True) if cost * len(X) > 1})

    def run() -> None:
        for width, cost in pairs[::EVERY]:
            model = OneClassSVM(gamma=width**-2, nu=1 / (cost * len(X))).fit(X)
            if outliers is not None:
                model.predict(outliers)

    return best_time(run)[0] * len(pairs) / len(pairs[::EVERY]), len(pairs)


def main() -> None:
    table = Table("Search", "Data", "N", "d", "Models", "Loop", "svddlib", "Faster")

    def report(name: str, kind: str, X: Floats, ours: float, theirs: float, models: int) -> None:
        times = duration(theirs), duration(ours), ratio(theirs, ours)
        table.row(name, kind, f"{len(X):,}", X.shape[1], f"{models:,}", *times)

    cases = [("banana", n, 2) for n in (100, 400, 1000, 2000)]
    cases += [("sonar", 100, 60), ("breast_cancer", 400, 30), ("digits", 1000, 32), ("clusters", 2000, 10)]
    for kind, n, d in cases:
        X = rows(kind, n, d)
        ours, grid = best_time(partial(sweep, X, **paper_grid(), progress=False), budget=1)
        cells = grid.to_frame()
        report("Wang's grid", kind, X, ours, *loop(X, cells["s"], cells["C"]))

    criterion = Uniform(n_outliers=100_000)
    for kind, d in (("digits", 32), ("breast_cancer", 30)):
        X = rows(kind, 400, d)
        ours, tuned = best_time(partial(TunedSVDD(criterion, progress=False).fit, X), budget=2)
        cells = tuned.search_results_
        drawing, outliers = best_time(partial(criterion.outliers, X))
        theirs, models = loop(X, cells["s"], cells["C"], outliers)
        report("Λ, 100,000 outliers", kind, X, ours, theirs + drawing, models)

    table = Table("TunedSVDD on clusters, d = 10", "N = 200", "N = 2,000", "N = 50,000")
    tables = [rows("clusters", n, 10) for n in (200, 2000, 50_000)]
    for method in METHODS:
        fit = TunedSVDD(method, progress=False).fit
        table.row(method, *(duration(best_time(partial(fit, X))[0]) for X in tables))


if __name__ == "__main__":
    main()
