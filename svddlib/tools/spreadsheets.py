"""Writing tables that are safe to open in a spreadsheet."""

from pathlib import Path
from typing import Any

import pandas as pd

from svddlib.tools.files import atomic


def _inert(cell: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + cell
    return cell


def _inert_column(column: pd.Series) -> pd.Series:
    risky = any(_inert(cell) is not cell for cell in set(column.tolist()))
    return column.map(_inert) if risky else column


def csv_text(frame: pd.DataFrame) -> str:
    """The frame as CSV without its index, in which every text cell and column name stays text."""
    safe = frame.apply(lambda column: _inert_column(column) if column.dtype.kind == "O" else column)
    # With both characters in the line end, the writer quotes a cell that holds either of them.
    return safe.rename(columns=_inert).to_csv(index=False, lineterminator="\r\n")


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """Write `csv_text(frame)` whole or not at all."""
    with atomic(path) as scratch:
        scratch.write_bytes(csv_text(frame).encode())
