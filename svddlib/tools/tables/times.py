"""Dates and times as people and instruments write them."""

import re
import warnings
from contextlib import suppress

import pandas as pd

_YEAR_FIRST = r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d{8}T\d{4,6}"
_YEAR_LAST = r"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?P<year>\d{4}|\d\d)"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_NAMED = rf"(?:[a-z]{{3,9}},? )?(?:\d\d?[- ]?{_MONTH}|{_MONTH} \d\d?),?[- ]?(?:\d{{4}}|\d\d)"
_DATE = re.compile(rf"(?:{_YEAR_FIRST}|{_YEAR_LAST}|{_NAMED})(?=$|[T ,Z.+-])", re.IGNORECASE)
CLOCK = re.compile(r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AP]M)?", re.IGNORECASE)
_ZONE = re.compile(r":\d\d(?:\.\d+)? ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?)$")


def is_time(cell: str) -> bool:
    """Whether the cell starts as a date does."""
    return _DATE.match(cell.strip()) is not None


def evident_order(cells: pd.Series) -> str | None:
    """ "dmy" or "mdy" if some date such as 31/01/2024 or 01.02.2024 tells which, else None."""
    for cell in cells.dropna().str.slice(0, 10).unique():
        if date := re.match(_YEAR_LAST, cell):
            if int(date["first"]) > 12:
                return "dmy"
            if int(date["second"]) > 12:
                return "mdy"
    return "dmy" if cells.str.match(r"\d\d?\.\d\d?\.\d\d").any() else None


def _year_first(cells: pd.Series, order: str | None) -> pd.Series:
    """Rewrite dates that end in the year as ISO dates."""

    def rewrite(date: re.Match[str]) -> str:
        day, month = int(date["first"]), int(date["second"])
        if order is None and day != month:
            raise ValueError(
                f"The date {date[0]!r} in {cells.name!r} may have the day or the month first. Give the "
                "order: --date-order dmy or --date-order mdy (in Python, date_order='dmy' or 'mdy')."
            )
        day, month = (month, day) if order == "mdy" else (day, month)
        year = int(date["year"])
        year += 0 if year > 99 else 2000 if year < 69 else 1900
        return f"{year}-{month:02}-{day:02}"

    return cells.str.replace(rf"^{_YEAR_LAST},?", rewrite, regex=True)


def to_times(cells: pd.Series, order: str | None = None) -> pd.Series:
    """Read text cells as times; other cells become NaT. Times with differing offsets come in UTC."""
    iso = _year_first(cells, evident_order(cells) or order) if cells.str.match(_YEAR_LAST).any() else cells
    zones = {zone[0].lstrip(":.0123456789") for cell in iso.dropna() if (zone := _ZONE.search(cell))}
    times = pd.to_datetime(iso, format="ISO8601", errors="coerce", utc=bool(zones))
    others = iso[times.isna() & iso.notna()]
    others = others[others.map(is_time).astype(bool)]
    if len(others):
        # One format is inferred from the first cell, which is quick; cells that differ are read singly.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for spelling in (None, "mixed"):
                read = pd.to_datetime(others, format=spelling, errors="coerce", utc=True)
                times = times.dt.as_unit("us").fillna(read if zones else read.dt.tz_localize(None))
                others = others[read.isna()]
    if len(zones) == 1:
        with suppress(ValueError):
            times = times.dt.tz_convert(pd.Timestamp("2000-01-01 00:00" + zones.pop()).tz)
    return times.dt.as_unit("us")
