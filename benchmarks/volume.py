"""Volume estimates against known answers, and the samplers and the density index beside their peers.

Run it as `python benchmarks/volume.py [--seeds 3] [--hard]`.
"""

import argparse
import sys
import time
from pathlib import Path

import numpy as np
from harness import Table, best_time, duration, ratio
from scipy import stats
from scipy.spatial.distance import pdist, squareform

from svddlib import relative_density, sample_ball

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.volume import regions

CASES = [
    ("off-centre ball", regions.off_centre_ball, 30, -30),
    ("tilted ellipsoid", regions.tilted_ellipsoid, 30, -30),
    ("cap", regions.cap, 60, 0.9),
    ("cube", regions.cube, 30, 0.1),
    ("two balls", regions.two_balls, 30, 0.2),
    ("off-centre ball", regions.off_centre_ball, 256, -50),
    ("cap", regions.cap, 256, 0.76),
    ("fitted Gaussian SVDD", regions.fitted_banana, 256, 3.0),
]
# Long, tilted or many-sided regions, in which the walk is slowest.
HARD = [("tilted ellipsoid", regions.tilted_ellipsoid, 256, -50), ("cube", regions.cube, 256, 1 / 16)]


def ball_with_scipy(n: int, d: int) -> np.ndarray:
    x = np.random.default_rng(0).normal(size=(n, d))
    length = np.linalg.norm(x, axis=1, keepdims=True)
    return stats.chi2.cdf(length**2, d) ** (1 / d) * x / length


def density_with_scipy(X: np.ndarray) -> np.ndarray:
    distances = pdist(X)
    return squareform(np.exp(-((distances / distances.mean()) ** 2))).sum(axis=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--hard", action="store_true", help="add two slow regions in 256 dimensions")
    options = parser.parse_args()

    X = np.random.default_rng(0).normal(size=(5000, 30))
    table = Table("Work", "svddlib", "plain SciPy", "Ratio")
    for name, *calls in [
        ("ball, 100,000 × 30", lambda: sample_ball(100_000, 30), lambda: ball_with_scipy(100_000, 30)),
        ("density, 5,000 × 30", lambda: relative_density(X), lambda: density_with_scipy(X)),
    ]:
        ours, peer = (best_time(call, budget=1.5)[0] for call in calls)
        table.row(name, duration(ours), duration(peer), ratio(peer, ours))

    table = Table("Region", "d", "True log₁₀", "Worst error", "RMS error", "Mean standard error", "Time each")
    for name, region, d, size in CASES + HARD * options.hard:
        score, truth = region(d, size)
        start = time.perf_counter()
        found = [regions.estimate(score, d, random_state=seed) for seed in range(options.seeds)]
        seconds = (time.perf_counter() - start) / options.seeds
        errors = np.array([each.log10 - truth for each in found])
        table.row(
            name,
            d,
            f"{truth:.1f}",
            f"{np.abs(errors / truth).max():.1%}",
            f"{np.sqrt(np.mean(errors**2)):.2f}",
            f"{np.mean([each.standard_error for each in found]):.2f}",
            duration(seconds),
        )


if __name__ == "__main__":
    main()
