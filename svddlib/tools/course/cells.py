"""The kinds of cell in an assignment, as nbgrader's metadata marks them."""

import re

from nbformat import NotebookNode

GUIDE_TAG = "marking-guide"
ADDED_TAG = "added-by-student"
NOT_ANSWERED = "Not answered, or it relies on a part that is not answered."


def name(cell: NotebookNode) -> str | None:
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def is_answer(cell: NotebookNode) -> bool:
    return bool(cell.metadata.get("nbgrader", {}).get("solution"))


def has_marks(cell: NotebookNode) -> bool:
    return bool(cell.metadata.get("nbgrader", {}).get("grade"))


def is_test(cell: NotebookNode) -> bool:
    return has_marks(cell) and not is_answer(cell)


def is_guide(cell: NotebookNode) -> bool:
    return GUIDE_TAG in cell.metadata.get("tags", [])


def is_figure(cell: NotebookNode) -> bool:
    """Is this a demonstration, on which no test relies?"""
    return "figure" in cell.metadata.get("tags", [])


def is_added(cell: NotebookNode) -> bool:
    return ADDED_TAG in cell.metadata.get("tags", [])


def is_base64(picture: object) -> bool:
    """Can this go into a page as the data of a picture?"""
    return isinstance(picture, str) and bool(re.fullmatch(r"[A-Za-z0-9+/=\s]+", picture))


def hint(error: NotebookNode) -> str:
    """Say what an error output means to the student, without its traceback."""
    if error.ename == "NotImplementedError":
        return NOT_ANSWERED
    if error.ename in ("AssertionError", "Stopped") and error.evalue:
        return str(error.evalue)
    return f"Your code raised {error.ename}: {error.evalue}"
