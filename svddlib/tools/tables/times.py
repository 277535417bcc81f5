"""Dates and times as people and instruments write them."""

import re
import warnings
from collections.abc import Collection
from contextlib import suppress

import pandas as pd

_YEAR_FIRST = r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d{8}T\d{4,6}|(?:19|20)\d\d-(?:0[1-9]|1[0-2])$"
_YEAR_LAST = r"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?P<year>\d{4}|\d\d)"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_NAMED = rf"(?:[a-z]{{3,9}},? )?(?:\d\d?[- ]?{_MONTH}|{_MONTH} \d\d?),?[- ]?(?:\d{{4}}|\d\d)"
_DATE = re.compile(rf"(?:{_YEAR_FIRST}|{_YEAR_LAST}|{_NAMED})(?=$|[T ,Z.+-])", re.IGNORECASE)
CLOCK = re.compile(r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AP]M)?", re.IGNORECASE)


def is_time(cell: str) -> bool:
    """Whether the cell starts as a date does."""
    return _DATE.match(cell.strip()) is not None


def _ending_in_the_year(cells: pd.Series) -> dict[str, re.Match[str]]:
    """The distinct dates such as 31/01/2024, by the first ten characters of their cells."""
    lines = "\n" + "\n".join(cells.to_numpy(object, na_value="").tolist())
    starts = dict.fromkeys(re.findall(r"\n(?=\d\d?[-/.])(.{1,10})", lines))
    return {start: date for start in starts if (date := re.match(_YEAR_LAST, start))}


def _order(dates: Collection[re.Match[str]]) -> str | None:
    for date in dates:
        if max(int(date["first"]), int(date["second"])) > 12:
            return "dmy" if int(date["first"]) > 12 else "mdy"
    return "dmy" if any(date["mark"] == "." for date in dates) else None


def evident_order(cells: pd.Series) -> str | None:
    """The order, "dmy" or "mdy", if some date such as 31/01/2024 or 01.02.2024 tells it."""
    return _order(_ending_in_the_year(cells).values())


def _iso(date: re.Match[str], order: str | None, column: object) -> str:
    day, month = int(date["first"]), int(date["second"])
    if order is None and day != month:
        raise ValueError(
            f"The date {date[0]!r} in {column!r} may have the day or the month first. Give the order: "
            "--date-order dmy or --date-order mdy (in Python, date_order='dmy' or 'mdy')."
        )
    day, month = (month, day) if order == "mdy" else (day, month)
    year = int(date["year"])
    year += 0 if year > 99 else 2000 if year < 69 else 1900
    return f"{year}-{month:02}-{day:02}"


def _parse(cells: pd.Series, spelling: str | None) -> pd.Series:
    """Times in the zone that they share, or else in UTC."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        with suppress(ValueError):
            times = pd.to_datetime(cells, format=spelling, errors="coerce", cache=False)
            if times.dtype.kind == "M":
                return times.dt.as_unit("us")
        return pd.to_datetime(cells, format=spelling, errors="coerce", utc=True).dt.as_unit("us")


def to_times(cells: pd.Series, order: str | None = None) -> pd.Series:
    """Read text cells as times; other cells become NaT. `order` settles dates that do not tell their own."""
    if dates := _ending_in_the_year(cells):
        order = _order(dates.values()) or order
        starts = {start: _iso(date, order, cells.name) + start[date.end() :] for start, date in dates.items()}
        cells = cells.map(lambda cell: starts.get(cell[:10], cell[:10]) + cell[10:], na_action="ignore")
    times = _parse(cells, "ISO8601")
    # Next comes the one format of the first cell that is left, which is quick, and last each cell singly.
    for spelling in (None, "mixed"):
        if not times.hasnans:
            break
        left = cells[times.isna()].dropna()
        left = left[left.map(is_time).astype(bool)]
        if len(left) and (more := _parse(left, spelling)).notna().any():
            if times.isna().all():
                times = more.reindex(times.index)
            elif more.dt.tz is None:
                times = times.fillna(more.dt.tz_localize(times.dt.tz))
            else:
                times = times.fillna(more.dt.tz_convert(times.dt.tz))
    return times
