"""From the gradebook to the CSV of marks and the students' feedback pages."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
from nbformat import NotebookNode
from nbgrader.api import SubmittedNotebook

from svddlib.tools.course import cells, folder
from svddlib.tools.course.folder import Course
from svddlib.tools.notebooks import read
from svddlib.tools.spreadsheets import csv_text

COLUMNS = ["student_id", "last_name", "first_name", "email", "assignment"]
COLUMNS += ["code_score", "written_score", "score", "max_score", "to_mark", "notes"]


@dataclass
class Part:
    """One numbered part of an assignment, as a student's feedback shows it."""

    title: str
    answers: list[dict[str, Any]] = field(default_factory=list)
    marks: list[dict[str, Any]] = field(default_factory=list)


def publish(course: Course) -> pd.DataFrame:
    """Write gradebook.csv and every feedback page from the marks as they now stand, and return the table."""
    names = course.assignments()
    text = Path(__file__).with_name("feedback.html.j2").read_text(encoding="utf-8")
    template = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(text)
    rows = []
    with course.gradebook() as gradebook:
        for name in names:
            records = {record.student.id: record for record in gradebook.notebook_submissions(name, name)}
            if not records:
                continue
            most = gradebook.find_assignment(name).max_score
            for student in sorted(gradebook.students, key=lambda student: student.id.casefold()):
                row = {"student_id": student.id, "assignment": name, "max_score": most}
                row |= {key: getattr(student, key) or "" for key in ("last_name", "first_name", "email")}
                path = course.graded(student.id, name)
                if student.id in records and path.is_file():
                    notebook = read(path)
                    notes = notebook.metadata.get("svdd", {}).get("notes", [])
                    parts = _parts(notebook, records[student.id])
                    row |= _totals(parts) | {"notes": "; ".join(notes)}
                    page = template.render(row=row, notes=notes, parts=parts)
                    folder.write(course.feedback(student.id, name), page)
                else:
                    row |= _totals([]) | {"notes": "nothing was handed in"}
                rows.append(row)
    if not rows:
        raise ValueError(f"Nothing has been graded yet. Run: svdd course grade {course.root} SUBMISSIONS")
    table = pd.DataFrame(rows, columns=COLUMNS)
    _replace(course.root / "gradebook.csv", csv_text(table))
    return table


def _replace(path: Path, text: str) -> None:
    """Write the CSV. An earlier one that differs is kept, since the instructor may have typed in it."""
    if path.is_file() and (earlier := path.read_bytes()) != text.encode():
        kept = path.parent / "earlier" / f"{path.stem}-{datetime.now():%Y%m%d-%H%M%S-%f}.csv"
        kept.parent.mkdir(exist_ok=True)
        kept.write_bytes(earlier)
    folder.write(path, text)


def _totals(parts: list[Part]) -> dict[str, float]:
    marks = [mark for part in parts for mark in part.marks]
    totals: dict[str, float] = defaultdict(float)
    for mark in marks:
        totals["written_score" if mark["written"] else "code_score"] += mark["score"]
    return {
        "code_score": totals["code_score"],
        "written_score": totals["written_score"],
        "score": totals["code_score"] + totals["written_score"],
        "to_mark": sum(mark["pending"] for mark in marks),
    }


def _parts(notebook: NotebookNode, record: SubmittedNotebook) -> list[Part]:
    """Pick out what the student may see: their answers, the marks, the hints and the marker's comments."""
    grades = {grade.name: grade for grade in record.grades}
    comments = {comment.name: comment.manual_comment for comment in record.comments}
    parts = [Part("")]
    for cell in notebook.cells:
        name = cells.name(cell)
        errors = [cells.hint(output) for output in cell.get("outputs", []) if output.output_type == "error"]
        if cells.is_answer(cell):
            shown = [error for error in errors if error != cells.NOT_ANSWERED]
            parts[-1].answers.append({"text": cell.source, "errors": shown, "comment": comments.get(name)})
        elif cell.cell_type == "markdown" and not (cells.is_added(cell) or cells.is_guide(cell)):
            parts += map(Part, re.findall(r"^## (.+)", cell.source, re.MULTILINE))
        if grade := grades.get(name):
            parts[-1].marks.append(
                {
                    "name": name,
                    "written": cells.is_answer(cell),
                    "score": grade.score,
                    "most": cell.metadata.nbgrader.points,
                    "pending": grade.needs_manual_grade,
                    "hints": [] if cells.is_answer(cell) else errors,
                }
            )
    return [part for part in parts if part.marks]
