"""Marks an assignment's cells in this process, which is quick enough to try many answers."""

import io
import warnings
from contextlib import redirect_stdout
from functools import cache

import yaml
from nbformat import NotebookNode

from svddlib import paths
from svddlib.tools.course import cells
from svddlib.tools.notebooks import read

SOURCES = paths.NOTEBOOKS / "assignments"
NAMES = sorted(path.stem for path in SOURCES.glob("*.ipynb"))


@cache
def source(name):
    return read(SOURCES / f"{name}.ipynb")


@cache
def variants(name):
    return yaml.safe_load((SOURCES / "variants" / f"{name}.yml").read_text(encoding="utf-8"))


def with_mistake(name, mistake):
    """The answers that change when each old piece of the solution is replaced by the new one."""
    answers = {
        cells.name(c): c.source for c in source(name).cells if cells.is_answer(c) and c.cell_type == "code"
    }
    for old, new in zip(mistake["replace"][::2], mistake["replace"][1::2], strict=True):
        (label,) = [label for label, text in answers.items() if old in text]
        answers[label] = answers[label].replace(old, new)
    return answers


def mark(name, answers=None, student="student01"):
    """Return the hint of each test that fails, and the notebook's variables."""
    variables, hints = {"__name__": "__main__"}, {}
    for cell in source(name).cells:
        if cell.cell_type != "code" or cells.is_figure(cell):
            continue
        text = (answers or {}).get(cells.name(cell), cell.source)
        try:
            with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
                exec(f"STUDENT_ID = {student!r}" if cell.id == "student-id" else text, variables)
        except Exception as error:
            if cells.is_test(cell):
                hints[cells.name(cell)] = cells.hint(
                    NotebookNode(ename=type(error).__name__, evalue=str(error))
                )
            elif not cells.is_answer(cell):
                raise
    return hints, variables
