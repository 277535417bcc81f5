"""How large a table may be."""

MAX_BYTES = 500_000_000
MAX_CELLS = 100_000_000
MAX_COLUMNS = 5_000


def check_bytes(size: int) -> None:
    """Refuse a file, or the unpacked contents of a workbook, above the limit."""
    if size > MAX_BYTES:
        raise ValueError(
            f"It holds more than the limit of {MAX_BYTES // 10**6} MB. Split it, or take a sample."
        )


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table that is too wide or has too many cells."""
    if columns > MAX_COLUMNS:
        raise ValueError(f"It has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. Select some.")
    if rows * columns > MAX_CELLS:
        raise ValueError(f"It has {rows:,} rows of {columns:,} cells, and the limit is {MAX_CELLS:,} cells.")
