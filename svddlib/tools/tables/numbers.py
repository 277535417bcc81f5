"""Numbers as people and instruments write them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

# Words that stand for a missing value. Other words are gaps too, in a column that is mostly numbers.
_GAP = re.compile(
    r"[-–—?.*]*|n/?a|n\.[ad]\.?|nan|nat|null|none|missing|no data|bad.*|error|.*timeout|.*outrange"
    r"|[+-]?inf(inity)?|#[a-z/0]+[!?]?",
    re.IGNORECASE,
)
_UNIT = re.compile(r"^[$€£¥] ?|(?<=\d)(?: ?[%€$£]| ?°[CF]?| [^\W\d_]{1,4}(?:/[^\W\d_]{1,3})?[23]?)$")
# Nearly every cell, and quick to test. Three digits after the mark could be thousands.
_PLAIN = re.compile(r"-?\d+(?:([.,])(?:\d\d?|\d{4,}))?")
_NEGATIVE = re.compile(r"\((.+)\)|(.*\d)-")


def _grammar(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+|\d+)"
    return re.compile(rf"[+-]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?")


_NUMBER = {".": _grammar(".", ","), ",": _grammar(",", ".")}
_TO_PYTHON = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}


def _bare(cell: str) -> tuple[str, str]:
    """Split a cell into a number with an ordinary minus sign, and its unit."""
    cell = unicodedata.normalize("NFKC", cell).strip().replace("−", "-")
    if unit := _UNIT.search(cell):
        cell = cell[: unit.start()] + cell[unit.end() :]
    if negative := _NEGATIVE.fullmatch(cell):
        cell = "-" + (negative[1] or negative[2])
    return cell, unit[0].strip() if unit else ""


def is_gap(cell: str) -> bool:
    """Whether the cell is empty or a usual word for a missing value."""
    return _GAP.fullmatch(cell.strip()) is not None


def decimal_marks(cell: str) -> str:
    """The decimal marks under which the cell is a number: ".", ",", both or neither."""
    if plain := _PLAIN.fullmatch(cell):
        return plain[1] or ".,"
    number = _bare(cell)[0]
    return "".join(mark for mark, grammar in _NUMBER.items() if grammar.fullmatch(number))


def evident_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that most of the telling cells use (12,5 tells; 1,234 and 12 do not)."""
    votes = Counter(marks for cell in cells if len(marks := decimal_marks(cell)) == 1)
    return votes.most_common(1)[0][0] if votes else None


def assumed_mark(columns: list[list[str]], separator: str) -> str:
    """The decimal mark of a table in which no cell tells, or an error where the choice matters."""
    if separator == ",":
        return "."
    mark = "."
    for column in columns:
        numbers = [cell for cell in column if decimal_marks(cell)]
        marked = [cell for cell in numbers if "," in cell or "." in cell]
        # Beside 987, the cell 1,234 may be more or less. Beside 1,987 either reading gives the same order.
        if marked and len(marked) < len(numbers):
            raise ValueError(
                f"{marked[0].strip()!r} may have a decimal mark or a thousands separator, and no other "
                "number tells which. Give the decimal mark: --decimal point or --decimal comma "
                "(in Python, decimal='point' or 'comma')."
            )
        if marked and "," in marked[0]:
            mark = ","
    return mark


def to_numbers(cells: pd.Series, mark: str = ".") -> pd.Series:
    """Read text cells as floats. Whatever is not a finite number, in the column's usual unit, is NaN."""
    codes, distinct = pd.factorize(cells)
    words = np.asarray(distinct, dtype=object)
    mark = evident_mark(words[:200]) or mark
    values, units = np.full(len(words) + 1, np.nan), np.full(len(words) + 1, "", dtype=object)
    swapped = (
        words if mark == "." else np.array([w.replace(".", "?").replace(",", ".") for w in words], object)
    )
    values[:-1] = pd.to_numeric(swapped, errors="coerce")
    for i in np.flatnonzero(np.isnan(values[:-1])):
        number, unit = _bare(words[i])
        # A cell that is a number under the other mark alone was typed on another keyboard.
        for reading in (mark, *_NUMBER):
            if _NUMBER[reading].fullmatch(number):
                values[i], units[i] = float(number.translate(_TO_PYTHON[reading])), unit
                break
    if len(set(units) - {""}) > 1:
        usual = Counter(unit for unit in units[codes] if unit).most_common(1)[0][0]
        values[(units != usual) & (units != "")] = np.nan
    values[np.isinf(values)] = np.nan
    return pd.Series(values[codes], index=cells.index, name=cells.name)
