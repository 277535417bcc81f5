"""How well CalibratedSVDD ranks, and whether it keeps its false-alarm rate, against four other detectors.

    python benchmarks/quality.py [FOLDER] [--splits N] [--tuned] [--per-table]

FOLDER holds anomaly tables in ADBench's format: .npz files with the rows in `X`, and 1 in `y` for an anomaly.
Without it, only the UCI classes are used.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from harness import Table

from svddlib.experiments.comparison import CALIBRATED, ORACLE, PEERS, TUNED, compare, uci_classes

OURS = "CalibratedSVDD"


def read_tables(folder: Path) -> dict:
    tables = {}
    for path in sorted(folder.glob("*.npz")):
        with np.load(path) as stored:
            tables[path.stem] = stored["X"].astype(float), stored["y"].ravel() == 1
    return tables


def show(frame: pd.DataFrame, corner: str, layout: str) -> None:
    table = Table(corner, *frame.columns)
    for name, values in frame.iterrows():
        table.row(name, *(format(value, layout) for value in values))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--splits", type=int, default=10, help="random splits of each table (default 10)")
    parser.add_argument("--tuned", action="store_true", help="add TunedSVDD's methods")
    parser.add_argument("--per-table", action="store_true", help="also print each table's AUC")
    options = parser.parse_args()
    if options.splits < 2:
        parser.error("--splits must be at least 2, to give a standard error.")

    suites = {"UCI classes": (uci_classes(), 0.0)}
    if options.folder:
        tables = read_tables(options.folder)
        if not tables:
            parser.error(f"{options.folder} holds no .npz file.")
        suites |= {"anomaly tables": (tables, 0.0), "with 5% anomalies": (tables, 0.05)}
    methods, seeds = CALIBRATED | PEERS | (TUNED if options.tuned else {}), range(options.splits)
    results = pd.concat(
        compare(tables, methods, seeds, contamination=share, oracle=True, n_jobs=-1).assign(suite=suite)
        for suite, (tables, share) in suites.items()
    )
    show(results.pivot_table("auc", "method", "suite", sort=False), "Mean AUC", ".3f")
    show(
        results.pivot_table("false_alarms", "method", "suite", sort=False), "False alarms, asking 10%", ".1%"
    )

    table = Table("Suite", "Best peer", "Lead ± standard error", "Share of the way to the best (s, C)")
    for suite, lines in results.groupby("suite", sort=False):
        by_split = lines.pivot_table("auc", "split", "method")
        peer = by_split[list(PEERS)].mean().idxmax()
        lead, room = by_split[OURS] - by_split[peer], (by_split[ORACLE] - by_split[peer]).mean()
        table.row(suite, peer, f"{lead.mean():+.3f} ± {lead.sem():.3f}", f"{lead.mean() / room:.0%}")

    if options.per_table:
        for suite, lines in results.groupby("suite", sort=False):
            show(lines.pivot_table("auc", "table", "method", sort=False), suite, ".3f")


if __name__ == "__main__":
    main()
