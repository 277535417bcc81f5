"""Time `svdd batch` beside a shell loop over `papermill`, on the same small runs.

python benchmarks/batch.py [--runs 20] [--analysis]

A small run fits one SVDD to the sonar data and draws its distances. With --analysis, each run is the
analysis template with its default table instead.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import pandas as pd

from svddlib.paths import NOTEBOOKS

CELLS = [
    """\
import matplotlib.pyplot as plt
import pandas as pd
from svddlib import SVDD
from svddlib.paths import DATA
from svddlib.tools.parameters import check_parameters, record_results""",
    "nu: float = 0.1",
    """\
check_parameters()
X = pd.read_csv(DATA / "sonar.csv").select_dtypes("number")
model = SVDD(nu=nu).fit(X)
plt.hist(model.squared_distance(X))
plt.show()
record_results(radius=model.radius_)""",
]


def write_small_notebook(path: Path) -> None:
    cells = [nbformat.v4.new_code_cell(source) for source in CELLS]
    cells[1].metadata.tags = ["parameters"]
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)


def seconds(command: str, folder: Path) -> float:
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    start = time.perf_counter()
    subprocess.run(
        ["sh", "-ec", command], cwd=folder, env=os.environ | {"PATH": path}, check=True, capture_output=True
    )
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--analysis", action="store_true")
    options = parser.parse_args()
    name = "false_alarm_rate" if options.analysis else "nu"
    values = [f"{0.05 + 0.01 * step:.2f}" for step in range(options.runs)]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if options.analysis:
            (folder / "run.ipynb").write_bytes((NOTEBOOKS / "analysis.ipynb").read_bytes())
        else:
            write_small_notebook(folder / "run.ipynb")
        (folder / "grid.yml").write_text(f"notebook: run.ipynb\ngrid:\n  {name}: [{', '.join(values)}]\n")
        seconds("papermill run.ipynb warm.ipynb", folder)  # neither side should pay for compiling the solver
        loop = seconds(
            f"for v in {' '.join(values)}; do papermill run.ipynb $v.ipynb -p {name} $v; done", folder
        )
        print(f"| {options.runs} runs | Seconds | Times faster |\n|---|---:|---:|")
        print(f"| shell loop over `papermill` | {loop:.1f} | 1.0 |")
        for jobs in sorted({1, os.cpu_count() or 1}):
            taken = seconds(f"svdd batch grid.yml --out out-{jobs} --jobs {jobs}", folder)
            assert list(pd.read_csv(folder / f"out-{jobs}/results.csv").status) == ["ok"] * options.runs
            print(f"| `svdd batch --jobs {jobs}` | {taken:.1f} | {loop / taken:.1f} |")


if __name__ == "__main__":
    main()
