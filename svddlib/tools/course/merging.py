"""Rebuilding a submission: the instructor's cells and tests, with the student's answers and extra cells.

Nothing of a submission is trusted but the text of its cells, so damaged metadata cannot upset grading.
"""

import copy
import re
from collections import defaultdict
from collections.abc import Iterable

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import ClearHiddenTests

from svddlib.exercises.homework_data import plain_id
from svddlib.tools.course import cells
from svddlib.tools.course.submissions import Cell

ID_CELL = "student-id"
_TYPED_ID = re.compile(r"""^[ \t]*STUDENT_ID[ \t]*=[ \t]*["']?([^"'#\n]*)""", re.MULTILINE)
# The start of an HTML tag, or of a link to anything but a web page or an attached picture.
_MARKUP = re.compile(r"<(?=[A-Za-z/!?])|\](?=[(:])(?!\((?:attachment|https?):)")
_MISSING = {
    "code": "# This cell was missing from the submission.",
    "markdown": "*This cell was missing from the submission. An answer may be in a cell nearby.*",
}


def typed_ids(texts: Iterable[str]) -> set[str]:
    """Return every id that is assigned to STUDENT_ID in these cells."""
    return {plain_id(match) for text in texts for match in _TYPED_ID.findall(text)} - {""}


class Assignment:
    """An assignment's solved source and its released copy, cell for cell."""

    def __init__(self, source: NotebookNode, released: NotebookNode) -> None:
        self.source, self.released = source, released
        self._names = {cells.name(cell): i for i, cell in enumerate(released.cells) if cells.name(cell)}
        self._ids = {cell.id: i for i, cell in enumerate(released.cells) if "id" in cell}
        self._texts = {
            cell.source.strip(): i for i, cell in enumerate(released.cells) if not cells.is_answer(cell)
        }

    def position(self, cell: Cell) -> int | None:
        """Return which released cell this is. Some editors drop the metadata, or the ids, or both."""
        return self._names.get(cell.name, self._ids.get(cell.id, self._texts.get(cell.text.strip())))

    def overlap(self, submitted: list[Cell]) -> float:
        """Return the share of this assignment's named cells that a notebook has."""
        return len({self.position(cell) for cell in submitted} & set(self._names.values())) / len(self._names)

    def work(self, submitted: list[Cell]) -> int:
        """Return the number of cells that the student wrote, the one with their id aside."""
        given = {cell.source.strip() for cell in self.released.cells} | {""}
        return sum(cell.text.strip() not in given and not typed_ids([cell.text]) for cell in submitted)

    def merge(self, submitted: list[Cell], student: str) -> tuple[NotebookNode, list[str]]:
        """Return a fresh copy of the assignment with `student`'s answers in it, and what had to be mended."""
        notes = []
        copies: dict[int, list[Cell]] = defaultdict(list)
        added: dict[int, list[Cell]] = defaultdict(list)  # by the released cell that they follow
        anchor = -1
        for cell in submitted:
            position = self.position(cell)
            if position is None:
                added[anchor].append(cell)
                continue
            if self._is_addition(cell, position, copies[position]):
                added[max(anchor, position)].append(cell)
            if not copies[position]:
                anchor = position
            copies[position].append(cell)

        result = [_plain(cell) for cell in added[-1]]
        for position, (solved, given) in enumerate(zip(self.source.cells, self.released.cells, strict=True)):
            rebuilt, label = copy.deepcopy(given), cells.name(given)
            if given.get("id") == ID_CELL:
                rebuilt.source = f"STUDENT_ID = {student!r}"
            elif cells.is_test(given):
                rebuilt.source = solved.source
            elif _is_free(given) and copies[position]:
                rebuilt.source = copies[position][0].text
            elif submitted and cells.is_answer(given):
                _fill(rebuilt, copies[position])
            result.append(rebuilt)
            if cells.is_answer(given) and cells.has_marks(given):
                guide = f"**For the marker; students do not see this cell.**\n\n{solved.source}"
                result.append(nbformat.v4.new_markdown_cell(guide, metadata={"tags": [cells.GUIDE_TAG]}))
            result += [_plain(cell) for cell in added[position]]
            if label:
                notes += _damage(given, copies[position])
        if any(ClearHiddenTests.begin_test_delimeter.default_value in cell.text for cell in submitted):
            notes = ["it holds the hidden tests, so it was made from the solved source"]
        notebook = nbformat.v4.new_notebook(metadata=copy.deepcopy(self.released.metadata))
        notebook.cells = result
        return notebook, notes + self._wrong_id(submitted, student)

    def _is_addition(self, cell: Cell, position: int, earlier: list[Cell]) -> bool:
        """Is this version of a released cell work of the student's that would otherwise be lost?"""
        given = self.released.cells[position]
        if _same(cell, given):
            return False
        if cells.is_answer(given):
            # A second copy of a code answer runs where it stands, as it did for the student.
            return given.cell_type == "code" and any(not _same(other, given) for other in earlier)
        if given.get("id") == ID_CELL:
            return len(cell.text.strip().splitlines()) > 1
        # Students write in a copy of a locked cell, or add a line to it, such as an import.
        return bool(earlier) or not (cells.is_test(given) or _is_free(given))

    def _wrong_id(self, submitted: list[Cell], student: str) -> list[str]:
        placeholders = typed_ids(cell.source for cell in self.released.cells)
        ids = typed_ids(cell.text for cell in submitted if cell.kind == "code") - placeholders
        others = ", ".join(repr(other[:60]) for other in sorted(ids - {plain_id(student)}))
        if others:
            return [f"the notebook gives the id {others}; it was graded on the data of {student!r}"]
        if placeholders and not ids:
            return [f"the notebook gives no id; it was graded on the data of {student!r}"]
        return []


def _is_free(given: NotebookNode) -> bool:
    """Is this code that students may change as they like, such as a figure?"""
    return given.cell_type == "code" and not cells.name(given)


def _same(cell: Cell, given: NotebookNode) -> bool:
    return cell.text.split() == given.source.split()


def _fill(cell: NotebookNode, copies: list[Cell]) -> None:
    """Put the student's answer in `cell`. Without one it stays as released, which nbgrader reads as blank."""
    written = [version for version in copies if version.text.strip() and not _same(version, cell)]
    if not copies:
        # The released stub would replace a function that the student retyped in a cell of their own.
        cell.source = _MISSING[cell.cell_type]
    elif written and cell.cell_type == "code":
        cell.source = written[0].text
    elif written:
        pictures = {name: picture for version in written for name, picture in version.pictures.items()}
        _set_markdown(cell, "\n\n".join(dict.fromkeys(version.text for version in written)), pictures)


def _set_markdown(cell: NotebookNode, text: str, pictures: dict[str, dict[str, str]]) -> None:
    # Formgrader would run a student's HTML in the instructor's session. A space disarms it, and formulas
    # such as $a<b$ keep their meaning.
    cell.source = _MARKUP.sub(r"\g<0> ", text)
    if pictures:
        cell.attachments = nbformat.from_dict(pictures)


def _plain(cell: Cell) -> NotebookNode:
    metadata = {"tags": [cells.ADDED_TAG]}
    if cell.kind == "code":
        return nbformat.v4.new_code_cell(cell.text, metadata=metadata)
    result = nbformat.v4.new_markdown_cell(metadata=metadata)
    _set_markdown(result, cell.text, cell.pictures)
    return result


def _damage(given: NotebookNode, copies: list[Cell]) -> list[str]:
    label = f"cell {cells.name(given)}"
    if not copies:
        return [f"{label} was deleted" + ("" if cells.is_answer(given) else ", and has been put back")]
    if len(copies) > 1:
        return [f"{label} was duplicated"]
    if not cells.is_answer(given) and not _same(copies[0], given):
        return [f"{label} was edited; the original was run"]
    return []
