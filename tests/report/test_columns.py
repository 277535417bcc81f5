"""Which columns become features, and how they are filled and scaled."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svddlib.tools.analysis.columns import assign_roles
from svddlib.tools.analysis.episodes import find_episodes
from svddlib.tools.analysis.scaling import FillAndScale
from svddlib.tools.analysis.timeline import times_of

RNG = np.random.default_rng(0)
N = 60
NOISE, FLAG, FEW = RNG.normal(size=N), RNG.integers(0, 2, N), RNG.integers(1, 9, N)


@pytest.mark.parametrize(
    ("name", "values", "why"),
    [
        ("ID", RNG.integers(10**5, 10**5 + 30, N), "an identifier"),
        ("patientId", FEW, "an identifier"),
        ("Sample code number", RNG.integers(10**5, 10**7, N), "an identifier"),
        ("widget_no", RNG.integers(10**5, 10**7, N), "an identifier"),
        ("column 1", np.arange(N), "an identifier"),
        ("shuffled", 1000 + RNG.permutation(N), "an identifier"),
        ("filtered", np.cumsum(FEW), "an identifier"),
        ("name", [f"p{i}" for i in range(N)], "an identifier"),
        ("shift", ["day", "night"] * 30, "text"),
        ("anomaly", FLAG * 1.0, "looks like a label"),
        ("is_fault", FLAG, "looks like a label"),
        ("Class", 2 + 2 * FLAG, "looks like a label"),
        ("y", FLAG, "looks like a label"),
        ("is_normal", FLAG, "looks like a label"),
        ("Pass/Fail", 2 * FLAG - 1, "looks like a label"),
        ("pass count", FEW, None),
        ("customerid", 7919 * FEW, "an identifier"),
        ("ID2", 7919 * FEW, "an identifier"),
        ("id_pump", 7919 * RNG.permutation(N), "an identifier"),
        ("newest first", np.cumsum(FEW)[::-1], "an identifier"),
        ("lipid", FEW, None),
        ("Time (s)", np.cumsum(np.abs(NOISE)), "the time"),
        ("nothing", np.full(N, np.nan), "empty"),
        ("y", NOISE, None),
        ("target temperature", 80 + NOISE, None),
        ("cycle time", 30 + NOISE, None),
        ("body mass index", 20 + FEW, None),
        ("number of visits", FEW, None),
        ("ID fan speed", 900 + FEW, None),
        ("bytes", RNG.integers(0, 10**7, N), None),
        ("valve open", FLAG, None),
    ],
)
def test_roles(name, values, why):
    table = pd.DataFrame({name: values, "x": NOISE})
    roles = assign_roles(table)
    assert roles.left_out.get(name) == why
    assert roles.measurements == ([name, "x"] if why is None else ["x"])


def test_keep_and_ignore_overrule_the_guess():
    table = pd.DataFrame({"class": FEW, "x": NOISE, "word": "a"})
    roles = assign_roles(table, ignore=["x"], keep=["class"])
    assert (roles.measurements, roles.left_out["x"]) == (["class"], "ignored on request")
    with pytest.raises(ValueError, match="'word'.*numbers"):
        assign_roles(table, keep=["word"])


def test_a_date_and_a_time_of_day_make_one_time():
    table = pd.DataFrame({"day": pd.to_datetime(["2024-01-02"] * 3), "at": ["9:30", "1:05:10 PM", None]})
    times = times_of(table, assign_roles(table).time)
    assert times.tolist() == [pd.Timestamp("2024-01-02 09:30"), pd.Timestamp("2024-01-02 13:05:10"), pd.NaT]


def test_the_scale_is_that_of_the_clipped_values_and_nothing_scored_is_clipped():
    values = np.append(np.arange(200.0), 9999)
    scaler = FillAndScale().fit(values[:, None])
    assert scaler.scale_[0] == pytest.approx(values.clip(5, 195).std())
    assert scaler.transform([[9999]])[0, 0] == pytest.approx(9899 / scaler.scale_[0])


def test_a_stray_value_among_few_rows_does_not_set_the_scale():
    assert FillAndScale().fit(np.append(NOISE[:19], 9999)[:, None]).scale_[0] < 2


def test_rare_moves_keep_a_scale_and_rounding_error_does_not():
    rare, rounded = np.append(np.zeros(199), 1), np.tile([0.3, 0.1 + 0.2], 100)
    assert FillAndScale().fit(np.column_stack([rare, rounded])).scale_ == pytest.approx(
        [rare.std(), 0], abs=0
    )


def test_an_episode_ends_where_the_record_pauses():
    assert find_episodes([1] * 8, [0, 1, 2, 3, 500, 501, 502, 503]) == [(0, 3), (4, 7)]


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.lists(st.booleans(), max_size=40), st.integers(1, 4))
def test_episodes_match_a_row_by_row_reading_of_the_rule(alarms, run):
    expected, start = [], None
    padded = alarms + [False] * run
    for i in range(run - 1, len(padded)):
        window = padded[i - run + 1 : i + 1]
        if start is None and all(window):
            start = i - run + 1
        elif start is not None and not any(window):
            expected.append((start, i - run))
            start = None
    assert find_episodes(alarms, min_run=run) == expected
