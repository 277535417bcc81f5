"""From a file to a data frame whose columns are numbers, times or text."""

import csv
import io
import re
from collections.abc import Callable, Collection
from os import PathLike
from pathlib import Path
from typing import BinaryIO, Literal

import numpy as np
import pandas as pd
from bs4 import UnicodeDammit

from svddlib.tools.tables.layout import (
    NO_ROWS,
    UNCLOSED,
    Layout,
    find_layout,
    footer_note,
    is_value,
    too_many_cells,
)
from svddlib.tools.tables.limits import MAX_BYTES, check_bytes, check_shape
from svddlib.tools.tables.names import find_column
from svddlib.tools.tables.numbers import assumed_mark, decimal_marks, evident_mark, is_gap, to_numbers
from svddlib.tools.tables.times import evident_order, is_time, to_times
from svddlib.tools.tables.workbooks import sheet_as_text

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how xlsx and ods files start, and xls files
_MARKS = {None: None, "point": ".", "comma": ","}
_SUMMARY = re.compile(
    r"((grand |sub)?totals?|sum|summe|gesamt|average|avg|mean|mittelwert|median|min(imum)?|max(imum)?|count"
    r"|std|(st|std|standard)\.? ?dev(iation)?)\.?( ?\(.*\))?:?",
    re.IGNORECASE,
)


def read_table(
    path: str | PathLike[str] | BinaryIO,
    *,
    text: Collection[str] | Callable[[str], bool] | Literal["all"] = (),
    decimal: str | None = None,
    date_order: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV or xlsx file as people save it.

    Parameters
    ----------
    path : path or binary file
    text : the names of columns to leave as text, a test of a name, or "all".
    decimal : "point" or "comma", for a file whose numbers do not tell.
    date_order : "dmy" or "mdy", for a file whose dates do not tell.
    sheet : the sheet of a workbook; by default the first that holds a table of numbers.

    Returns
    -------
    DataFrame
        Number columns are numeric, with NaN for gaps and for words such as `Bad`; date columns are
        datetimes. `attrs["notes"]` lists what was skipped, and `attrs["words"]` counts by column the words
        that became gaps.

    Examples
    --------
    >>> from io import BytesIO
    >>> read_table(BytesIO(b"Pump 7\\n\\nflow;heat\\n1,5;20\\nBad;21\\n"))
       flow  heat
    0   1.5    20
    1   NaN    21
    """
    if decimal not in _MARKS:
        raise ValueError(f"decimal must be 'point' or 'comma', not {decimal!r}.")
    if date_order not in (None, "dmy", "mdy"):
        raise ValueError(f"date_order must be 'dmy' or 'mdy', not {date_order!r}.")
    name = Path(path if isinstance(path, str | PathLike) else str(getattr(path, "name", "the table"))).name
    try:
        content, separator, notes = _text_of(_bytes_of(path), sheet)
        layout = find_layout(content, separator)
        sample = (cell for column in layout.columns for cell in column[: 2 + 1000 // len(layout.columns)])
        mark = _MARKS[decimal] or evident_mark(sample)
        kept = _named(layout.names, text)
        frame = _cells(layout, mark, kept)
        notes += layout.notes
        frame = _without_filler(frame, layout, notes)
        _convert(frame, layout, mark, kept, date_order)
    except (ValueError, csv.Error) as error:
        raise ValueError(f"Cannot read {name}. {error}") from error
    frame.attrs.update(name=name, notes=notes)
    return frame


def _named(names: list[str], wanted: Collection[str] | Callable[[str], bool]) -> Collection[str | None]:
    if callable(wanted):
        return set(filter(wanted, names))
    return names if wanted == "all" else {find_column(names, name) for name in wanted}


def _bytes_of(path: str | PathLike[str] | BinaryIO) -> bytes:
    if isinstance(path, str | PathLike):
        file = Path(path).expanduser()
        check_bytes(file.stat().st_size)
        return file.read_bytes()
    data = path.read(MAX_BYTES + 1)
    check_bytes(len(data))
    return data


def _text_of(data: bytes, sheet: str | None) -> tuple[str, str | None, list[str]]:
    """The file as text with plain line ends, its separator if that is known, and notes."""
    if not data.strip():
        raise ValueError("It is empty.")
    if data.startswith(_WORKBOOKS):
        content, notes = sheet_as_text(data, sheet)
        return content.replace("\r", " "), ",", notes
    content = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in content:
        raise ValueError("It is neither plain text nor a workbook. Save it as CSV (UTF-8) or xlsx.")
    return content.replace("\r\n", "\n").replace("\r", "\n") if "\r" in content else content, None, []


def _cells(layout: Layout, mark: str | None, kept: Collection[str | None]) -> pd.DataFrame:
    """Parse the rows. Columns of plain numbers come out numeric, and all others as text."""
    body = layout.body.encode()
    check_shape(body.count(b"\n"), len(layout.names))
    # The fast parser must not settle 1.234 where no cell has told the mark, or where it cannot use that mark.
    undecided = (mark == layout.separator or (mark is None and layout.separator != ",")) and b"." in body
    as_text = [
        name
        for name, cells in zip(layout.names, layout.columns, strict=True)
        if name in kept or (cells and (undecided or cells[0].lower() in ("true", "false")))
    ]
    try:
        frame = pd.read_csv(
            io.BytesIO(body),
            sep=r"\s+" if layout.separator == " " else layout.separator,
            names=layout.names,
            decimal=mark if mark and mark != layout.separator else ".",
            dtype=dict.fromkeys(as_text, object),
            skipinitialspace=True,
            keep_default_na=False,
            na_values=[""],
            low_memory=False,
        )
    except pd.errors.ParserError as error:
        if long := re.search(r"in line (\d+), saw", str(error)):
            raise too_many_cells(int(long[1]) + layout.first_line, len(layout.names)) from error
        raise ValueError(f"{UNCLOSED} {str(error).strip()}.") from error
    for name, kind in frame.dtypes.items():
        if kind.kind not in "iuf":
            cells = frame[name].to_numpy(dtype=object, na_value="").tolist()
            stripped = np.fromiter(map(str.strip, map(str, cells)), object, len(cells))
            stripped[stripped == ""] = np.nan
            frame[name] = pd.Series(stripped, dtype=object, copy=False)
    return frame


def _without_filler(frame: pd.DataFrame, layout: Layout, notes: list[str]) -> pd.DataFrame:
    """Drop what is no part of the data: empty rows, repeated headers, totals and nameless empty columns."""
    empty = frame.iloc[:, 0].isna().to_numpy(copy=True)
    if empty.any():
        empty[empty] = frame[empty].isna().all(axis=1)
    if inner := np.trim_zeros(~empty, "b").size - (~empty).sum():
        notes.append(f"Empty rows, skipped: {inner}.")
    nameless = [name for name in layout.names if re.fullmatch(r"column \d+", name)]
    named = [name for name in layout.names[: len(nameless) + 3] if name not in nameless][:3]
    repeated = np.full(len(frame), bool(named))
    for name in named:
        repeated[repeated] = frame[name].to_numpy()[repeated].astype(object, copy=False) == name
    if repeated.any():
        notes.append(f"Repeats of the header, skipped: {repeated.sum()}.")
    frame = frame[~(empty | repeated)] if empty.any() or repeated.any() else frame
    while len(frame) > 1 and _is_footer(frame, layout):
        notes.append(footer_note(frame.iloc[-1].dropna().iloc[0]))
        frame = frame.iloc[:-1]
    if frame.empty:
        raise ValueError(NO_ROWS)
    return frame.drop(columns=[name for name in nameless if frame[name].isna().all()]).reset_index(drop=True)


def _is_footer(frame: pd.DataFrame, layout: Layout) -> bool:
    """Whether the last row is a total, or a remark: words in a column of values, or below an empty row."""
    cells = frame.iloc[-1].dropna()
    name, first = cells.index[0], cells.iloc[0]
    if not isinstance(first, str) or is_value(first) or is_gap(first) or (frame[name] == first).sum() > 1:
        return False
    above = (layout.columns[layout.names.index(name)] for name in cells.index)
    misplaced = all(2 * sum(map(is_value, column)) > len(column) for column in above)
    apart = len(cells) == 1 and frame.index[-1] > frame.index[-2] + 1
    # A row of readings that failed repeats its word, or has the usual words for a gap.
    words = cells.is_unique and all(isinstance(c, str) and not (decimal_marks(c) or is_gap(c)) for c in cells)
    remark = words and frame.shape[1] > 1 and (misplaced or apart)
    return remark or _SUMMARY.fullmatch(first) is not None


def _convert(
    frame: pd.DataFrame, layout: Layout, mark: str | None, kept: Collection[str | None], order: str | None
) -> None:
    """Turn the text columns that hold numbers or times into such, and count the words that are lost."""
    raw = {name: frame[name] for name, kind in frame.dtypes.items() if kind == "O" and name not in kept}
    kinds = {name: _kind(cells) for name, cells in raw.items()}
    if mark is None:
        columns = [raw[name].dropna().unique().tolist() for name in raw if kinds[name] == "number"]
        marked = (cell for column in columns for cell in column if "." in cell or "," in cell)
        mark = evident_mark(marked) or assumed_mark(columns, layout.separator)
    dated = (evident_order(raw[name]) for name in raw if kinds[name] == "time")
    order = order or next(filter(None, dated), None)
    words = {}
    for name, cells in frame.items():
        if kinds.get(name) == "number":
            values = to_numbers(cells, mark)
        elif kinds.get(name) == "time":
            values = to_times(cells, order)
        elif cells.dtype == object:
            frame[name] = cells.infer_objects()
            continue
        elif np.isinf(cells.to_numpy()).any():
            values = cells.mask(np.isinf(cells))
        else:
            continue
        if values.hasnans and len(lost := cells[values.isna()].dropna().astype(str).value_counts()):
            words[name] = {**lost[:5].to_dict(), **({"others": int(lost[5:].sum())} if len(lost) > 5 else {})}
        frame[name] = values
    frame.attrs.update(words=words, date_order=order)


def _kind(cells: pd.Series) -> str:
    """Whether a column of text cells holds mostly numbers, times, or text, judged on a spread of cells."""
    filled = cells.dropna().to_numpy()
    sample = filled[:: 1 + len(filled) // 200].tolist()
    telling = [cell for cell in sample if not is_gap(cell)]
    if 2 * sum(map(is_time, telling)) > len(telling):
        return "time"
    numbers = [cell for cell in telling if decimal_marks(cell)]
    # A sensor that was out for most of the time has many different numbers and few different words.
    sensor = len(set(numbers)) > 3 * len(set(telling) - set(numbers))
    return "number" if sensor or 2 * len(numbers) >= len(telling) else "text"
