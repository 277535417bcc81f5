"""Time `read_table`, `svdd report` and `svdd score` beside pandas and scikit-learn.

    python benchmarks/report.py [--rows 500 50000]

The peer of `svdd report` is a notebook, run by papermill, that reads the table with pandas, fills and scales
it, fits `OneClassSVM(nu=0.1)`, draws the scores and saves them with the model. It does less than a report:
it calibrates no threshold and explains no row. Every time is wall time, and a command's includes its start.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
from harness import Table, best_time, duration, ratio

from svddlib import read_table

COLUMNS = 20
XLSX_ROWS = 20_000
SVDD = [sys.executable, "-c", "from svddlib.tools.cli import app; app()"]
PEER_SCORE = """
import joblib, pandas as pd
new = pd.read_csv("new.csv", index_col="time", parse_dates=True, na_values="Bad")
scores = pd.Series(joblib.load("peer.joblib").decision_function(new), new.index)
scores.to_csv("peer.csv")
"""
PEER_FIT = """
import joblib, pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import OneClassSVM
table = pd.read_csv("good.csv", index_col="time", parse_dates=True, na_values="Bad")
joblib.dump(make_pipeline(SimpleImputer(), StandardScaler(), OneClassSVM(nu=0.1)).fit(table), "peer.joblib")
"""


def make_table(rows: int, seed: int) -> pd.DataFrame:
    """A log of correlated sensors, one of which sometimes says `Bad`."""
    rng = np.random.default_rng(seed)
    mixing = np.random.default_rng(0).normal(size=(5, COLUMNS))
    values = rng.normal(size=(rows, 5)) @ mixing + 0.5 * rng.normal(size=(rows, COLUMNS))
    table = pd.DataFrame(values.round(4)).add_prefix("sensor ")
    table["sensor 0"] = table["sensor 0"].astype(object).mask(rng.random(rows) < 0.01, "Bad")
    table.insert(0, "time", pd.date_range(f"202{seed}-01-01", periods=rows, freq="min"))
    return table


def seconds(work: Callable[[], object]) -> float:
    """The shortest of the runs that fit in two seconds."""
    return best_time(work, budget=2, most=20)[0]


def compare(rows: int, folder: Path) -> dict[str, tuple[float, float]]:
    """Our time and the peer's for each job."""
    good = make_table(rows, 1)
    good.to_csv(folder / "good.csv", index=False)
    good[:XLSX_ROWS].to_excel(folder / "good.xlsx", index=False)
    make_table(rows, 2).to_csv(folder / "new.csv", index=False)
    notebook = nbformat.v4.new_notebook(metadata={"language_info": {"name": "python"}})
    notebook.cells = [nbformat.v4.new_code_cell(code) for code in (PEER_FIT, PEER_SCORE, "scores.plot()")]
    nbformat.write(notebook, folder / "peer.ipynb")

    def command(*words: str) -> float:
        return seconds(partial(subprocess.run, words, cwd=folder, check=True, capture_output=True))

    told = {"parse_dates": ["time"], "na_values": "Bad"}
    return {
        "`read_table`, CSV (peer: `read_csv`, told the layout)": (
            seconds(partial(read_table, folder / "good.csv")),
            seconds(partial(pd.read_csv, folder / "good.csv", **told)),
        ),
        f"`read_table`, xlsx of up to {XLSX_ROWS:,} rows (peer: `read_excel`)": (
            seconds(partial(read_table, folder / "good.xlsx")),
            seconds(partial(pd.read_excel, folder / "good.xlsx", **told)),
        ),
        "`svdd report --new`": (
            command(*SVDD, "report", "good.csv", "--new", "new.csv", "--out", "out", "--overwrite"),
            command(sys.executable, "-m", "papermill", "-k", "python3", "peer.ipynb", "ran.ipynb"),
        ),
        "`svdd score`": (
            command(*SVDD, "score", "out/model.npz", "new.csv", "--out", "scores.csv", "--overwrite"),
            command(sys.executable, "-c", PEER_SCORE),
        ),
    }


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--rows", type=int, nargs="+", default=[500, 50_000])
    sizes = parser.parse_args().rows
    table = Table("Work", f"Rows × {COLUMNS} columns", "svddlib", "Peer", "Ratio")
    for rows in sizes:
        with tempfile.TemporaryDirectory() as folder:
            for work, (ours, peer) in compare(rows, Path(folder)).items():
                table.row(work, f"{rows:,}", duration(ours), duration(peer), ratio(peer, ours))


if __name__ == "__main__":
    main()
