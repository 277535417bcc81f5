"""Rosters and folders of submissions, as learning platforms and people produce them."""

import os
import zipfile

import pandas as pd
import pytest

from svddlib.tools.course import submissions
from svddlib.tools.course.merging import Assignment
from svddlib.tools.course.roster import Student, read_roster
from svddlib.tools.course.sorting import sort
from svddlib.tools.notebooks import read
from tests.course.handing_in import A1, notebook, save

CLASS = [
    Student("student01", "Élève", "One", "first.student@example.org", ["90001"]),
    Student("student02", "Student", "Two", "", ["90002"]),
    Student("student020", "Student", "Two Hundred"),
    Student("1", "Student", "Twin"),
    Student("student04", "Student", "Twin"),
]


@pytest.fixture(scope="module")
def assignments(released):
    names = released.assignments()
    return {n: Assignment(read(released.source(n)), read(released.released(n))) for n in names}


@pytest.fixture
def hand_in(released, assignments, tmp_path):
    def run(paths, roster=(), place=tmp_path):
        for path in paths:
            save(notebook(released, "student01"), tmp_path / path)
        found, left_out = sort(submissions.find(place), assignments, list(roster), list(assignments))
        return {(one.student, one.assignment): one for one in found}, left_out

    return run


@pytest.mark.parametrize(
    "text",
    [
        "id,name\n007,Student One\nstudent02,Student Two\n",
        "\ufeffLast name;First name;Student ID\r\nOne;Student;007\r\n;;\r\nTwo;Student; student02 \r\n",
        "Class list\n\nSURNAME\tID NUMBER\tGroup\nOne\t007\tA\nTwo\tstudent02\tB\n",
        'Student,ID,SIS User ID\n  Points Possible,,\n"One, Student",11,007\n"Two, Student",12,student02\n'
        '"Student, Test",13,\n',
        "007\nstudent02\n",
        "Roll No\n007\nstudent02\n",
        "OrgDefinedId,Last Name,End-of-Line Indicator\n#007,One,#\n#student02,Two,#\n",
        "Student\n007\nstudent02\n007\n",
    ],
)
def test_a_roster_gives_its_ids_as_written(tmp_path, text):
    (tmp_path / "roster.csv").write_bytes(text.encode())
    assert [student.id for student in read_roster(tmp_path / "roster.csv")[0]] == ["007", "student02"]


@pytest.mark.parametrize("ids", [["student01", "student02"], ["0012", "0007", "0100"]])
def test_a_plain_list_keeps_its_first_id(tmp_path, ids):
    (tmp_path / "roster.txt").write_text("\n".join(ids))
    assert [student.id for student in read_roster(tmp_path / "roster.txt")[0]] == ids


def test_a_workbook_and_a_named_column(tmp_path):
    table = pd.DataFrame({"Matrikel": [1001, 1002], "Name": ["Student One", "Student Two"]})
    table.to_excel(tmp_path / "roster.xlsx", index=False)
    with pytest.raises(ValueError, match="Matrikel, Name.*--id-column"):
        read_roster(tmp_path / "roster.xlsx")
    assert read_roster(tmp_path / "roster.xlsx", "matrikel")[0][1] == Student("1002", "", "Student Two")


@pytest.mark.parametrize(
    ("rows", "message"),
    [("s1,One\nS1,Two", "two different rows"), ("s1,One\n,Two", "no id for 'Two'"), ("../s1,One", "folder")],
)
def test_a_faulty_roster_is_refused(tmp_path, rows, message):
    (tmp_path / "roster.csv").write_text(f"id,name\n{rows}\n")
    with pytest.raises(ValueError, match=message):
        read_roster(tmp_path / "roster.csv")


@pytest.mark.parametrize(
    "layout",
    [
        "{}/a1_dual/a1_dual.ipynb",
        "{}/Untitled.ipynb",
        "{}.ipynb",
        "{}_a1_dual.ipynb",
        "A1 - {} (2).ipynb",
        "a1_dual/{}.ipynb",
        "download/week 3/{}/bundle/a1_dual.ipynb",
        "{}_4711_assignsubmission_file_/a1_dual.ipynb",
    ],
)
@pytest.mark.parametrize("roster", [[], CLASS])
def test_layouts_with_and_without_a_roster(hand_in, layout, roster):
    found, left_out = hand_in([layout.format(name) for name in ("student01", "student02")], roster)
    assert (list(found), left_out) == ([("student01", A1), ("student02", A1)], [])


@pytest.mark.parametrize(
    ("path", "owner"),
    [
        ("Eleve One_4711_assignsubmission_file_/a1_dual.ipynb", "student01"),
        ("twostudent_LATE_90002_555_a1_dual-1.ipynb", "student02"),
        ("Assignment 1_first.student_attempt_2026-03-01-10-00-00_a1_dual.ipynb", "student01"),
        ("STUDENT020/a1_dual.ipynb", "student020"),
        ("Student Two Hundred/a1_dual.ipynb", "student020"),
        ("student02/student01.ipynb", "student02"),
        ("Student Twin student04.ipynb", "student04"),
        ("1/a1_dual.ipynb", "1"),
    ],
)
def test_the_path_names_the_owner_whatever_id_is_typed(hand_in, path, owner):
    assert list(hand_in([path], CLASS)[0]) == [(owner, A1)]


def test_a_file_without_one_owner_is_reported_and_not_guessed(hand_in):
    found, left_out = hand_in(["Student Twin.ipynb", "student01_student02.ipynb", "visitor.ipynb"], CLASS)
    assert found == {}
    assert left_out == [
        "Student Twin.ipynb could belong to 1 or student04; rename it",
        "student01_student02.ipynb could belong to student01 or student02; rename it",
        "visitor.ipynb names no student on the roster; rename it",
    ]


def test_of_several_files_the_newest_with_work_is_graded(hand_in, released, tmp_path):
    hand_in(["student01/old.ipynb", "student01/new.ipynb", "student01/.ipynb_checkpoints/a1_dual.ipynb"])
    os.utime(tmp_path / "student01/old.ipynb", (0, 0))
    os.utime(tmp_path / "student01/new.ipynb", (1000, 1000))
    save(read(released.released(A1)), tmp_path / "student01/a1_dual.ipynb")
    (tmp_path / "student01/a1_dual.pdf").write_text("a printout")
    found, left_out = hand_in([])
    assert "student01/new.ipynb was graded, and not student01/old.ipynb" in found["student01", A1].notes[1]
    assert left_out == []


def test_archives_within_an_archive(hand_in, tmp_path):
    hand_in(["a1_dual.ipynb"])
    with zipfile.ZipFile(tmp_path / "inner.zip", "w") as inner:
        inner.write(tmp_path / "a1_dual.ipynb", "a1_dual.ipynb")
        inner.writestr("__MACOSX/._a1_dual.ipynb", "clutter")
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as outer:
        outer.write(tmp_path / "inner.zip", "student01.zip")
        outer.writestr("student02.zip", "damaged")
    found, _ = hand_in([], place=tmp_path / "all.zip")
    assert found["student01", A1].notes == []
    assert found["student02", A1].notes == ["student02.zip cannot be opened"]


@pytest.mark.parametrize(
    "content",
    [b"", b"[1, 2]", b'{"cells": 3}', b'{"cells": [{"source": "x', b"\x89PNG\xff", b"[" * 100_000],
    ids=range(6),
)
def test_what_is_no_notebook_is_its_owners_problem(hand_in, tmp_path, content):
    (tmp_path / "student02.ipynb").write_bytes(content)
    found, _ = hand_in(["student01.ipynb"])
    assert found["student01", A1].file.problem is None
    assert found["student02", A1].file.problem


def test_links_and_huge_files_are_not_read(hand_in, released, tmp_path, monkeypatch):
    monkeypatch.setattr(submissions, "MAX_BYTES", 1_000_000)
    (tmp_path / "student02.ipynb").symlink_to(released.source(A1))
    (tmp_path / "student03.ipynb").write_bytes(bytes(1_000_001))
    found, _ = hand_in(["student01.ipynb"])
    assert "is a link" in found["student02", A1].file.problem
    assert "larger than 1 MB" in found["student03", A1].file.problem
