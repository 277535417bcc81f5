"""Which columns of a table tell the time, and what time they tell."""

import numpy as np
import pandas as pd

from svddlib.tools.tables.names import find_column, name_words
from svddlib.tools.tables.numbers import to_numbers
from svddlib.tools.tables.times import CLOCK, is_time, to_times

_DATES = {"timestamp", "datetime", "date", "datum"}
_TIMES = {*_DATES, "time", "epoch", "elapsed", "ts", "zeit"}
_NO_DATE = pd.Timestamp("1900-01-01")  # the day given to times that have none


def is_numeric_time(name: str, values: np.ndarray) -> bool:
    """Whether a number column is named as a time and runs one way, as `cycle time` does not."""
    words, steps = name_words(name), np.diff(values)
    if not (_TIMES & set(words) or words in (["t"], ["day"], ["seconds"])) or len(values) < 3:
        return False
    one_way = max((steps >= 0).mean(), (steps <= 0).mean()) > 0.95 and (steps != 0).mean() > 0.1
    return bool(np.ptp(values) > 0 and (one_way or words[-1] in _DATES))


def _is_clock(cells: pd.Series) -> bool:
    return cells.dtype.kind == "O" and cells[:200].dropna().astype(str).str.fullmatch(CLOCK).mean() > 0.5


def _since_midnight(cells: pd.Series) -> pd.Series:
    """Times of day, such as `6:30 PM`, as durations."""
    codes, clocks = pd.factorize(cells.astype(object))
    spelt = [f"{_NO_DATE.date()} {clock}".replace(",", ".") for clock in [*clocks, "unknown"]]
    moments = pd.to_datetime(spelt, format="mixed", errors="coerce")[codes]
    return pd.Series(moments - _NO_DATE, cells.index, name=cells.name)


def _running_clock(cells: pd.Series) -> pd.Series | None:
    """Times from a clock without dates, if it runs forwards. Each pass through midnight adds a day."""
    clock = _since_midnight(cells)
    back = clock.ffill().diff() < pd.Timedelta(0)
    return _NO_DATE + clock + pd.to_timedelta(back.cumsum(), "D") if back.mean() < 0.2 else None


def _as_dates(numbers: pd.Series, name: str) -> pd.Series:
    """Dates, if the numbers of a time column are Unix times, a spreadsheet's days or like 20240131."""
    low, high, dated = numbers.min(), numbers.max(), bool(_DATES & set(name_words(name)))
    for unit, per_second in {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}.items():
        if 6e8 * per_second < low and high < 4e9 * per_second:
            return pd.to_datetime(numbers, unit=unit).dt.as_unit("us")
    if dated and low > 19000100 and high < 21000000:
        return pd.to_datetime(numbers.map("{:.0f}".format), format="%Y%m%d", errors="coerce")
    if dated and low > 32000 and high < 73000:
        return pd.to_datetime(numbers, unit="D", origin="1899-12-30").dt.round("100ms").dt.as_unit("us")
    return numbers


def time_columns(table: pd.DataFrame, names: list[str]) -> list[str]:
    """Among the named columns: the date, the date and the time of day, a running clock, or none."""
    dates = [name for name in names if table[name].dtype.kind == "M" and table[name].notna().any()]
    clocks = [name for name in names if _is_clock(table[name])]
    if not dates:
        return [name for name in clocks if _running_clock(table[name]) is not None][:1]
    date = max(dates, key=lambda name: table[name].dropna().is_monotonic_increasing)
    days = table[date].dropna()
    return [date, *clocks[:1]] if (days == days.dt.normalize()).all() else [date]


def times_of(table: pd.DataFrame, columns: list[str]) -> pd.Series | None:
    """The rows' times, from a time column or from a date and a time of day; None if the table lacks them."""
    found = [name for wanted in columns if (name := find_column(table.columns, wanted)) is not None]
    if not found or len(found) < len(columns):
        return None
    times = table[found[0]]
    if times.dtype.kind in "iuf":
        times = _as_dates(times, found[0])
    elif times.dtype.kind != "M":
        times = _running_clock(times) if _is_clock(times) else None
    elif len(found) == 2:
        times = (times + _since_midnight(table[found[1]])).rename(found[0])
    return times if times is not None and times.notna().any() else None


def _moment(typed: pd.Series, times: pd.Series, date_order: str | None) -> pd.Timestamp:
    """What the user typed: a date, a time of day (its first occurrence), or a number as in the table."""
    if _is_clock(typed):
        moment = times.min().normalize() + _since_midnight(typed).iloc[0]
        return moment + pd.Timedelta(days=int(moment < times.min()))
    if is_time(typed.iloc[0]):
        return to_times(typed, date_order).iloc[0]
    dates = _as_dates(to_numbers(typed), "date")
    return dates.iloc[0] if dates.dtype.kind == "M" else pd.NaT


def before(times: pd.Series | None, until: str, date_order: str | None) -> pd.Series:
    """Which rows come before the time that the user typed."""
    if times is None:
        raise ValueError("--train-until needs a time column, and the table has none that is not ignored.")
    typed = pd.Series([until.strip()], name="--train-until")
    if times.dtype.kind != "M":
        moment, example = to_numbers(typed).iloc[0], f"a number, as {times.name!r} holds numbers"
    else:
        moment, example = _moment(typed, times, date_order), "a time such as 2024-01-31 or '2024-01-31 18:00'"
    if pd.isna(moment):
        raise ValueError(f"--train-until must be {example}, not {until!r}.")
    if times.dtype.kind == "M" and moment.tz is None:
        moment = moment.tz_localize(times.dt.tz)
    elif times.dtype.kind == "M" and times.dt.tz is None:
        raise ValueError("The table's times have no time zone, so give --train-until without one.")
    early = times < moment
    if not early.any() or not (times >= moment).any():
        side = "score" if early.any() else "train on"
        span = f"from {times.min()} to {times.max()}"
        raise ValueError(f"--train-until {until} leaves no rows to {side}: the table runs {span}.")
    return early
