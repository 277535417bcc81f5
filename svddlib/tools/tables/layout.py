"""Finding the table in a text: its separator, its header and its first row of data."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice, pairwise

from svddlib.tools.tables.limits import check_shape
from svddlib.tools.tables.numbers import decimal_marks, is_gap
from svddlib.tools.tables.times import CLOCK, is_time

SAMPLE_ROWS = 150
NO_ROWS = "It has a header but no rows of data."
UNCLOSED = "A quotation mark is opened and never closed."
Row = list[str]


@dataclass
class Layout:
    """Where the table is. `body` is the text of its rows, and `columns` holds each column's first cells."""

    separator: str
    names: list[str]
    first_line: int
    body: str
    columns: list[list[str]]
    notes: list[str]


def is_value(cell: str) -> bool:
    """Whether the cell is a number, a date or a time of day."""
    return bool(decimal_marks(cell) or is_time(cell) or CLOCK.fullmatch(cell))


def _sample(lines: list[str], separator: str) -> tuple[list[Row], list[int]]:
    """Split the lines into rows, and give the number of lines up to the end of each."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, ends = [], []
    for row in islice(reader, SAMPLE_ROWS):
        check_shape(1, len(row))
        rows.append(list(map(str.strip, row)))
        ends.append(reader.line_num)
    return rows, ends


def _first_lines(text: str) -> list[str]:
    found = islice(re.finditer(r".*\n|.+", text[:4_000_000]), 3 * SAMPLE_ROWS)
    return [line[0] for line in found] or [""]


def _without_remarks(text: str, separator: str, widths: set[int]) -> tuple[str, list[str]]:
    """Cut off the last lines that hold no value and are not as wide as a row, and give notes of them."""
    end, notes = len(text), list[str]()
    while widths and len(notes) < SAMPLE_ROWS and (start := text.rfind("\n", 0, end)) > 0:
        line = text[start + 1 : end]
        if line.strip():
            row = _sample([line], separator)[0][0]
            if line.count('"') % 2 or len(row) in widths or any(map(is_value, row)) or all(map(is_gap, row)):
                break
            notes.append(footer_note(next(filter(None, row))))
        end = start
    return text[:end] if notes else text, notes


def footer_note(first: str) -> str:
    """What to tell the user of a row below the table."""
    return f"A last row that begins {first[:80]!r} was skipped."


def _separator(lines: list[str]) -> str:
    """The separator that uncovers the most values. Commas come last, as they also occur inside numbers."""
    if declared := re.fullmatch(r'"?sep=(.)"?\s*', lines[0]):
        return declared[1]

    def merit(separator: str) -> tuple[int, int]:
        rows = [row for row in _sample(filled, separator)[0] if len(row) > 1]
        if 2 * len(rows) < len(filled) - sum(line.count('"') % 2 for line in filled):
            return 0, 0
        return sum(is_value(cell) for row in rows for cell in row[:50]), len(rows)

    filled = [line for line in lines if line.strip()]
    filled = filled[len(filled) // 2 :][-20:]
    merits = {separator: merit(separator) for separator in "\t;|,"}
    best = max(merits, key=merits.__getitem__)
    if merits[best] == (0, 0):
        single = all(is_value(line.strip()) or is_gap(line) for line in filled)
        return " " if not single and merit(" ")[0] > len(filled) else ","
    # A lone column of numbers with decimal commas has a name without a comma.
    lone = all(re.fullmatch(r"[+-]?\d+(,\d+)?\s*", line) for line in filled)
    titles = [line for line in lines if lone and line.strip() and not is_value(line.strip())]
    return ";" if titles and not any("," in line for line in titles) else best


def _counts_up(row: Row) -> bool:
    try:
        return all(a < b for a, b in pairwise(float(cell.replace(",", ".")) for cell in row))
    except ValueError:
        return False


def _has_numbers_for_names(first: Row, rest: list[Row], valued: list[int]) -> bool:
    """Whether a row of numbers names the columns, as 0, 1, 2 or the wavelengths of a spectrum do."""
    head, *others = ([row[j] for j in valued] for row in [first, *rest])
    if head == [str(j) for j in range(len(head))]:
        return len(head) > 1 and head not in others
    return len(head) >= 5 and _counts_up(head) and not any(map(_counts_up, others))


def _header_and_start(rows: list[Row], width: int) -> tuple[int | None, int]:
    """The indices of the row of names, if there is one, and of the first row of data, `width` cells wide."""
    filled = [i for i, row in enumerate(rows) if any(row)]
    body = [rows[i] for i in filled[len(filled) // 2 :]]
    cells = [[cell for cell in column if not is_gap(cell)] for column in zip(*body[-25:], strict=True)]
    used = [j for j, column in enumerate(cells) if column]
    valued = [j for j in used if 2 * sum(map(is_value, cells[j])) > len(cells[j])]
    full = [i for i in filled if 2 * sum(bool(rows[i][j]) for j in used) >= len(used)]
    if not valued:
        return full[0], full[0] + 1

    def values(i: int) -> int:
        return sum(is_value(rows[i][j]) for j in valued)

    def words(i: int) -> int:
        return sum(not is_value(rows[i][j]) and not is_gap(rows[i][j]) for j in valued)

    def names(i: int) -> int:
        return len({cell for cell in rows[i] if not is_gap(cell) and not cell.startswith(("[", "("))})

    # The data have begun at the latest with two rows running that hold mostly values.
    begun = next((a for a, b in pairwise(full) if min(values(i) - words(i) for i in (a, b)) > 0), full[-1])
    wordy = [i for i in full if i <= begun and words(i) >= max(values(i), 1)]
    if not wordy:
        first = next((i for i in full if values(i)), full[0])
        # Names that are mostly numbers give themselves away by one new word, or by counting up.
        seen = {cell for row in body for cell in row}
        named = any(not (is_value(c) or is_gap(c) or c in seen) for c in (rows[first][j] for j in valued))
        if named or _has_numbers_for_names(
            rows[first], [row for row in body if row is not rows[first]], valued
        ):
            return first, first + 1
        return None, first
    # Group names above the header and units below it are sparser, or repeat themselves.
    wordy = [i for i in wordy if not any(rows[i][width:])] or wordy  # a title can hold many separators
    header = max(wordy, key=lambda i: (names(i), -values(i), sum(not any(row) for row in rows[:i]), -i))
    start = header + 1
    while (
        start <= begun and not any(map(is_value, rows[start])) and _is_units(rows[start], body, used, valued)
    ):
        start += 1
    return header, start


def _is_units(row: Row, body: list[Row], used: list[int], valued: list[int]) -> bool:
    """Whether a row without values, just below the header, gives units and not a reading that failed."""
    words = {row[j] for j in valued} - {""}
    if words == {"-"}:
        return not any(row[j] for j in used if j not in valued)
    return any(not is_gap(word) and not any(word in other for other in body) for word in words)


def find_layout(text: str, separator: str | None = None) -> Layout:
    """Work out the layout from the first rows of a text."""
    lines = _first_lines(text)
    separator = separator or _separator(lines)
    ragged, ends = _sample(lines, separator)
    widths = {len(row) for row in ragged[len(ragged) // 2 :] if any(map(is_value, row))}
    text, notes = _without_remarks(text, separator, widths)
    if notes:
        ragged, ends = _sample(_first_lines(text), separator)
    if not any(map(any, ragged)):
        raise ValueError("It has no rows of data.")
    width = max(map(len, ragged))
    rows = [row + [""] * (width - len(row)) for row in ragged]
    header, start = _header_and_start(rows, max(widths, default=width))
    if above := sum(map(any, rows[: start if header is None else header])):
        notes.append(f"Lines above the table, skipped: {above}.")
    if header is None:
        notes.append("The first row holds data, not names, so the columns are numbered.")
    else:
        if start > header + 1:
            notes.append("A row of units below the header was skipped.")
        _check_widths(ragged[start:], ends[start:], len(ragged[header]))
    names = rows[header] if header is not None else [""] * width
    columns = [list(filter(None, column[start:])) for column in zip(*rows, strict=True)]
    first_line = ends[start - 1] if start else 0
    body = text[sum(map(len, lines[:first_line])) :]
    if not body or body.isspace():
        raise ValueError(UNCLOSED if text.count('"') % 2 else NO_ROWS)
    return Layout(separator, _distinct(names), first_line, body, columns, notes)


def too_many_cells(line: int, names: int) -> ValueError:
    """The error for a row that is longer than the header."""
    return ValueError(
        f"Line {line} has more cells than the {names} of the header. Give every column a name, and put "
        "quotes around any cell that holds the separator."
    )


def _check_widths(rows: list[Row], lines: list[int], names: int) -> None:
    for row, line in zip(rows, lines, strict=True):
        if any(row[names:]):
            raise too_many_cells(line, names)


def _distinct(names: Row) -> Row:
    """Name the nameless columns by their place, and number the later ones of a repeated name."""
    seen: Counter[str] = Counter()
    result = []
    for place, given in enumerate(names, 1):
        name = base = " ".join(given.split()) or f"column {place}"
        while seen[name]:
            seen[base] += 1
            name = f"{base} ({seen[base]})"
        seen[name] += 1
        result.append(name)
    return result
