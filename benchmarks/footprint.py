"""Start-up time and peak memory, each in a fresh process."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import Table, duration

DATA = "import numpy as np; X = np.random.default_rng(0).normal(size=({:d}, {:d})); "
OURS = "import svddlib; " + DATA.format(100, 2) + "svddlib.SVDD().fit(X)"
THEIRS = "from sklearn.svm import OneClassSVM; " + DATA.format(100, 2) + "OneClassSVM(nu=0.1).fit(X)"


def run(*command: str | Path, **environment: str) -> tuple[float, float]:
    """The seconds and the peak megabytes that a command takes, on Linux."""
    start = time.perf_counter()
    process = subprocess.Popen(command, env=os.environ | environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> None:
    table = Table("Work", "Time", "Peak memory")

    def report(name: str, *command: str | Path, repeats: int = 1, **environment: str) -> None:
        seconds, megabytes = min(run(*command, **environment) for _ in range(repeats))
        table.row(name, duration(seconds), f"{megabytes:.0f} MB")

    python = sys.executable, "-c"
    report("`svdd --help`", Path(sys.executable).with_name("svdd"), "--help", repeats=5)
    with tempfile.TemporaryDirectory() as empty:
        report("import and fit, the first time ever", *python, OURS, NUMBA_CACHE_DIR=empty)
    report("import and fit, later", *python, OURS, repeats=7)
    report("the same with scikit-learn", *python, THEIRS, repeats=7)
    large = DATA.format(500_000, 10) + "import svddlib; svddlib.SVDD(nu=0.02).fit(X)"
    report("fit, N = 500,000, d = 10, ν = 0.02", *python, large)
    for method in ("dsvdd", "uniform"):
        tuning = DATA.format(50_000, 20) + f"import svddlib; svddlib.TunedSVDD({method!r}).fit(X)"
        report(f"tuning by {method}, N = 50,000, d = 20", *python, tuning)


if __name__ == "__main__":
    main()
