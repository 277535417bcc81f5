"""read_table gives the clean table back from the forms in which people save it."""

import datetime
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svddlib import datasets, read_table
from svddlib.tools.spreadsheets import csv_text
from svddlib.tools.tables import limits

HEADER = "when,site,flow,count\n"
ROWS = [
    "2024-01-30 10:00,Köln,1.5,1200\n",
    "2024-01-31 10:00,Bonn,-2.25,15\n",
    "2024-02-01 10:00,Ulm,1234.5,7\n",
]
CLEAN = HEADER + "".join(ROWS)
EXPECTED = pd.DataFrame(
    {
        "when": pd.to_datetime(["2024-01-30 10:00", "2024-01-31 10:00", "2024-02-01 10:00"]).as_unit("us"),
        "site": ["Köln", "Bonn", "Ulm"],
        "flow": [1.5, -2.25, 1234.5],
        "count": [1200, 15, 7],
    }
)
SEMICOLONS = CLEAN.replace(",", ";")


def read(content, **options):
    return read_table(io.BytesIO(content.encode() if isinstance(content, str) else content), **options)


def dated(*dates):
    text = CLEAN
    for row, date in zip(ROWS, dates, strict=True):
        text = text.replace(row[:16], date)
    return text


FORMS = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "thousands points": SEMICOLONS.replace(".", ",").replace("1234", "1.234").replace("1200", "1.200"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"').replace("1200", '"1,200"'),
    "thousands spaces": SEMICOLONS.replace(".", ",").replace("1234", "1\xa0234"),
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"')
    .replace("-2.25", '"-2,25"')
    .replace("1234.5", '"1234,5"'),
    "quoted commas beside bare points": CLEAN.replace("1.5", '"1,5"')
    .replace("-2.25", '"-2,25"')
    .replace("1234.5", '"1.234,5"')
    .replace("1200", "1.200"),
    "typographic minus": CLEAN.replace("-2.25", "−2.25"),
    "brackets": CLEAN.replace("-2.25", "(2.25)"),
    "trailing minus": CLEAN.replace("-2.25", "2.25-"),
    "units in cells": CLEAN.replace("1.5", "1.5 kg").replace("2.25", "2.25 kg"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "declared separator": "sep=;\n" + SEMICOLONS,
    "title": "Pump 7, north hall\n\n" + CLEAN,
    "padded title": "Pump 7,,,\n,,,\n" + CLEAN,
    "export details": "Exported;2024-02-02\nSamples;3\n" + SEMICOLONS,
    "group names": "Place,,Readings,\n" + CLEAN,
    "units row": HEADER + ",,l/s,1\n".replace("1", "pcs") + "".join(ROWS),
    "empty rows": HEADER + "\n" + ROWS[0] + ",,,\n" + ROWS[1] + "  \n" + ROWS[2] + ",,,\n\n",
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator on rows only": HEADER + "".join(ROWS).replace("\n", ",\n"),
    "total": CLEAN + "Total,,1233.75,1222\n",
    "remark": CLEAN + "End of export\n",
    "two files joined": HEADER + ROWS[0] + ROWS[1] + HEADER + ROWS[2],
    "day first": dated("30/01/2024 10:00", "31/01/2024 10:00", "01/02/2024 10:00"),
    "month first": dated("1/30/24 10:00 AM", "1/31/24 10:00 AM", "2/1/24 10:00 AM"),
    "dotted dates": dated("30.01.2024 10:00", "31.01.2024 10:00", "01.02.2024 10:00"),
    "month names": dated("30 Jan 2024 10:00", "31-Jan-24 10:00", "1 February 2024 10:00"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_table(form):
    table = read(FORMS[form])
    pd.testing.assert_frame_equal(table, EXPECTED, check_dtype=False)
    assert [dtype.kind in "if" for dtype in table.dtypes] == [False, False, True, True]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_workbook_with_a_cover_sheet_a_title_and_a_margin():
    rows = [[None, *row] for row in [list(EXPECTED), *EXPECTED.to_numpy().tolist()]]
    content = workbook(Notes=[["Read me"]], Data=[["Pump 7"], [], *rows], Old=[["a"], [1]])
    table = read(content)
    pd.testing.assert_frame_equal(table, EXPECTED, check_dtype=False)
    assert "'Data'" in table.attrs["notes"][0]
    assert read(content, sheet="old")["a"].tolist() == [1]
    with pytest.raises(ValueError, match="Notes, Data, Old"):
        read(content, sheet="New")


def test_numbers_typed_as_text_beside_real_numbers_in_a_workbook():
    day = datetime.date(2024, 1, 2)
    table = read(workbook(Data=[["day", "x"], [day, 1.25], [day, "2,5"], [day, "#DIV/0!"], [day, 3.5]]))
    np.testing.assert_array_equal(table["x"], [1.25, 2.5, np.nan, 3.5])
    assert table["day"].iloc[0] == pd.Timestamp(day)


def test_words_become_counted_gaps_and_their_rows_stay():
    table = read("id,a,b\nr1,Bad,Bad\nr2,1.5,2\nr3,,\nr4,inf,Scan Timeout\nr5,2.5,3\n")
    assert table["id"].tolist() == ["r1", "r2", "r3", "r4", "r5"]
    np.testing.assert_array_equal(table["a"], [np.nan, 1.5, np.nan, np.nan, 2.5])
    assert table.attrs["words"] == {"a": {"Bad": 1, "inf": 1}, "b": {"Bad": 1, "Scan Timeout": 1}}
    assert len(read("a,b\nBad,Bad\n1,2\n3,4\n")) == 3


def test_a_sensor_that_is_mostly_offline_is_still_a_number_column():
    table = read("n,x\n" + "".join(f"{i},{'Shutdown' if i % 4 else i / 8}\n" for i in range(40)))
    assert table["x"].sum() == sum(range(0, 40, 4)) / 8


def test_a_value_in_another_unit_is_a_gap_not_a_wrong_number():
    np.testing.assert_array_equal(read("m\n1 kg\n2 kg\n500 g\n")["m"], [1, 2, np.nan])


def test_text_stays_as_written():
    table = read("code,fault,open\n007,None,TRUE\n010,leak,FALSE\n", text=["CODE"])
    assert table.to_numpy().tolist() == [["007", "None", "TRUE"], ["010", "leak", "FALSE"]]
    assert read("id;name\n007;Ann\n010;Bo\n", text="all")["id"].tolist() == ["007", "010"]


@pytest.mark.parametrize(
    ("content", "names", "first"),
    [
        ("1.5,2\n3,4\n5,6\n", ["column 1", "column 2"], [1.5, 2]),
        (
            "5.1,3.5,setosa\n4.9,3.0,setosa\n7,3.2,other\n",
            ["column 1", "column 2", "column 3"],
            [5.1, 3.5, "setosa"],
        ),
        ("0,1,2\n0.5,7,1\n0.25,8,3\n", ["0", "1", "2"], [0.5, 7, 1]),
        (
            "400,402,404,406,408\n.5,.4,.6,.2,.1\n.3,.4,.1,.2,.1\n",
            ["400", "402", "404", "406", "408"],
            [0.5, 0.4, 0.6, 0.2, 0.1],
        ),
        (",x,x\n0,1,2\n1,3,4\n", ["column 1", "x", "x (2)"], [0, 1, 2]),
        ("heat\n1,5\n2,5\n3\n", ["heat"], [1.5]),
        ("x,y\n1,5\n2,5\n", ["x", "y"], [1, 5]),
        ("x   y\n 1.5  2\n 3   4\n", ["x", "y"], [1.5, 2]),
        ("x,y\n1.5,2\n", ["x", "y"], [1.5, 2]),
    ],
)
def test_headers(content, names, first):
    table = read(content)
    assert (list(table), table.iloc[0].tolist()) == (names, first)


def test_ambiguity_is_refused_until_it_is_settled():
    dates = "day,x\n01/02/2024,1\n02/02/2024,2\n"
    with pytest.raises(ValueError, match="'01/02/2024' in 'day'.*--date-order"):
        read(dates)
    assert read(dates, date_order="mdy")["day"][0] == pd.Timestamp("2024-01-02")
    assert read(dates, date_order="dmy")["day"][0] == pd.Timestamp("2024-02-01")
    numbers = "a;b\n1.234;5\n987;6\n"
    with pytest.raises(ValueError, match="'1.234'.*--decimal"):
        read(numbers)
    assert read(numbers, decimal="comma")["a"][0] == 1234
    assert read(numbers, decimal="point")["a"][0] == 1.234


def test_time_zones():
    fixed = read("t,x\n2024-01-01T10:00:00+02:00,1\n2024-01-01T11:00:00+02:00,2\n")["t"]
    assert fixed.dt.hour.tolist() == [10, 11]
    summer = read("t,x\n2024-03-31T01:30:00+01:00,1\n2024-03-31T03:30:00+02:00,2\n")["t"]
    assert summer[1] - summer[0] == pd.Timedelta(hours=1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (" \n\n", "empty"),
        ("".encode("utf-8-sig"), "no rows"),
        (workbook(Data=[]), "no rows"),
        (",,\n,,\n", "no rows"),
        (HEADER, "no rows"),
        ("a,b\n1,5,2,5\n3,5,4,5\n", "Line 2 has more cells"),
        ("Title\na,b\n" + "1,2\n" * 500 + "1,2,3\n", "Line 503 has more cells"),
        ('a,b\n1,"2\n3,4\n', "quotation mark"),
        ('"Pump 5\na,b\n1,2\n3,4\n', "quotation mark"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0 an old xls", "Save it as CSV or xlsx"),
        (bytes(range(256)) * 4, "neither plain text"),
        (",".join("x" * 6000) + "\n" + ",".join("1" * 6000), "limit is 5,000"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_unusable_files_name_the_cause(content, cause):
    with pytest.raises(ValueError, match=cause):
        read(content)


def test_a_file_above_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(ValueError, match="big.csv.*limit of 500 MB"):
        read_table(tmp_path / "big.csv")


def test_the_plant():
    table = read_table(datasets.path("plant"))
    assert table.shape == (3169, 109)
    assert [dtype.kind for dtype in table.dtypes] == ["M"] + ["f"] * 108
    assert table.attrs["words"]["tag70"] == {"Bad": 326}


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(*[st.floats(-1e6, 1e6)] * 2), min_size=1, max_size=6),
    st.sampled_from([(",", "."), (";", "."), (";", ","), ("\t", ","), ("\t", "."), (",", ",")]),
)
def test_what_pandas_writes_is_read_back(rows, dialect):
    frame = pd.DataFrame([(0.5, 0.25), *rows], columns=["a", "b"])
    table = read(frame.to_csv(index=False, sep=dialect[0], decimal=dialect[1]))
    np.testing.assert_allclose(table.to_numpy(), frame.to_numpy(), rtol=1e-11, atol=1e-300)


def test_written_text_cannot_run_in_a_spreadsheet():
    frame = pd.DataFrame({"=name": ["=1+1", " @cmd", "a\r=2"], "x": [-1.5, 2, 3]})
    assert csv_text(frame) == "'=name,x\r\n'=1+1,-1.5\r\n' @cmd,2.0\r\n\"a\r=2\",3.0\r\n"


ROWS = "".join(f"{i}.5,{i % 7}.25,{i % 3}\n" for i in range(200))


@pytest.mark.parametrize("rows", [ROWS, ROWS[: ROWS.index("30.5")]], ids=["long", "short"])
@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("Report, plant 1, line 2, January, final\nDate:,2024-01-01\n\n", ""),
        ("", "\nExported by X, on 2024-01-01\nPage 1 of 1\n"),
        ("", "Exported by,2024-01-01,\n"),
        ("", "Checked by Q, R, S, T, and U\n"),
        ("", "Total (all),600,600\nAverage,10,10\nStd. dev.,1,1\n"),
    ],
)
def test_titles_and_footers_of_any_width_are_skipped_and_noted(rows, above, below):
    table = read_table(io.BytesIO(f"{above}a,b,c\n{rows}{below}".encode()))
    assert list(table) == ["a", "b", "c"] and table.attrs["notes"] and not table.attrs["words"]
    assert table.to_numpy().tolist() == [list(map(float, row.split(","))) for row in rows.split()]


@pytest.mark.parametrize(
    ("last", "rows"),
    [
        ("\nEnd of report", 200),
        (",,,\nEnd of report,,,", 200),
        ("p200,,,", 201),
        ("p200,Off,Off,Off", 201),
        ('"p200, which has\ntwo lines",1,2,3', 201),
    ],
)
def test_a_remark_below_a_text_column_is_told_from_a_row_without_readings(last, rows):
    lines = "".join(f"p{i},{row}\n" for i, row in enumerate(ROWS.split()))
    assert len(read_table(io.BytesIO(f"part,a,b,c\n{lines}{last}\n".encode()))) == rows
