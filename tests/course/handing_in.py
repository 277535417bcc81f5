"""Plays the students, and calls `svdd course` as the instructor would."""

import copy
import csv
import html
import re

import nbformat
from typer.testing import CliRunner

from svddlib.tools.cli import app
from svddlib.tools.course import cells
from svddlib.tools.notebooks import read
from tests.course.marking import source

A1 = "a1_dual"


def svdd(*arguments, exit_code=0):
    result = CliRunner().invoke(app, ["course", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result.output


def notebook(course, student, answers=None, name=A1, figures=False):
    """The released notebook, filled in with the solved answers or with others."""
    result = read(course.released(name))
    solved = {cells.name(cell): cell.source for cell in source(name).cells if cells.is_answer(cell)}
    for cell in result.cells:
        if cell.id == "student-id":
            cell.source = f'STUDENT_ID = "{student}"'
        elif cells.is_answer(cell):
            own_words = "My own words." if cell.cell_type == "markdown" else solved[cells.name(cell)]
            cell.source = (answers or {}).get(cells.name(cell), own_words)
        elif cells.is_figure(cell) and not figures:
            cell.source = "pass"
    return result


def cell_named(nb, name):
    return next(cell for cell in nb.cells if cells.name(cell) == name)


def insert_after(nb, name, cell):
    new = nbformat.v4.new_code_cell(cell) if isinstance(cell, str) else copy.deepcopy(cell)
    nb.cells.insert(nb.cells.index(cell_named(nb, name)) + 1, new)
    return new


def save(nb, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(nbformat.v4.writes(nb), encoding="utf-8")


def gradebook(course):
    with (course.root / "gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


def feedback_text(course, student, name=A1):
    return html.unescape(re.sub(r"<[^>]*>", "", course.feedback(student, name).read_text(encoding="utf-8")))
