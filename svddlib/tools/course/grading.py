"""Grading a folder of submissions into nbgrader's gradebook."""

import warnings
from dataclasses import dataclass
from functools import partial
from multiprocessing.pool import ThreadPool
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.utils import determine_grade
from tqdm import tqdm

from svddlib.exercises.homework_data import plain_id
from svddlib.tools.course import cells, folder, roster, running, submissions
from svddlib.tools.course.folder import Course
from svddlib.tools.course.merging import Assignment
from svddlib.tools.course.sorting import Submission, sort
from svddlib.tools.notebooks import read


@dataclass
class Outcome:
    """How many notebooks were graded, and what the instructor should know, one line a matter."""

    graded: int
    notes: list[str]
    left_out: list[str]


def grade(
    course: Course,
    place: Path,
    wanted: list[str],
    students: list[roster.Student],
    limits: running.Limits,
    jobs: int,
    force: bool,
) -> Outcome:
    """Run every submission in `place` and record its marks. Marks given by hand are kept.

    Work that has marks is replaced by a different version only with `force`.
    """
    names = course.assignments()
    wanted = folder.choose(wanted, names)
    if course.root.resolve().is_relative_to(place.resolve()):
        raise ValueError(f"{place} holds the course folder itself. Give a folder with only the submissions.")
    if any(
        place.resolve().is_relative_to(course.root.resolve() / own)
        for own in ("source", "release", "autograded")
    ):
        raise ValueError(f"{place} holds the course's own notebooks. Give the folder of the submissions.")
    files = submissions.find(place)
    with course.gradebook() as gradebook:
        assignments = {name: _load(course, name) for name in names}
        known = students or roster.load(course.roster)
        handed_in, left_out = sort(files, assignments, known, wanted)
        if not handed_in:
            raise ValueError(
                "\n  ".join([f"{place} holds no submission to {', '.join(wanted)}.", *left_out[:20]])
            )
        if students:
            folder.write(course.roster, roster.dumps(students))
        spelling = {plain_id(student.id): student.id for student in gradebook.students}
        for student in known:
            details = {name: getattr(student, name) or None for name in ("first_name", "last_name", "email")}
            gradebook.update_or_create_student(spelling.get(plain_id(student.id), student.id), **details)

        notes, due = [], []
        for submission in handed_in:
            submission.student = spelling.get(plain_id(submission.student), submission.student)
            if why := _objection(course, gradebook, submission, assignments[submission.assignment], force):
                notes.append(f"{_who(submission)}: the earlier marks stand, as {submission.file.path} {why}")
            else:
                due.append(submission)

        def run(submission: Submission) -> tuple[Submission, NotebookNode]:
            return submission, _run(submission, assignments[submission.assignment], limits)

        # The threads only wait: each submission runs in a kernel of its own.
        with ThreadPool(jobs) as pool:
            pool.map(partial(_rehearse, course), {submission.assignment for submission in due})
            results = pool.imap_unordered(run, due)
            for submission, notebook in tqdm(results, "Grading", len(due), leave=False, disable=None):
                _record(course, gradebook, submission, notebook)
                notes += [f"{_who(submission)}: {note}" for note in submission.notes]

        seen = {(plain_id(submission.student), submission.assignment) for submission in handed_in}
        notes += [
            f"{student.id}, {name}: nothing was handed in"
            for name in {submission.assignment for submission in handed_in}
            for student in known
            if (plain_id(student.id), name) not in seen and not course.graded(student.id, name).exists()
        ]
    return Outcome(len(due), sorted(notes, key=lambda note: note.partition(": ")[0]), left_out)


def _who(submission: Submission) -> str:
    return f"{submission.student}, {submission.assignment}"


def _load(course: Course, name: str) -> Assignment:
    source, released = read(course.source(name)), read(course.released(name))

    def outline(notebook: NotebookNode) -> list[tuple[object, ...]]:
        return [
            (cells.name(cell), cell.metadata.get("nbgrader", {}).get("points")) for cell in notebook.cells
        ]

    if outline(source) != outline(released):
        raise ValueError(
            f"The cells or marks of {course.source(name)} have changed since it was released. "
            f"Run: svdd course release {course.root} {name}"
        )
    return Assignment(source, released)


def _objection(
    course: Course, gradebook: Gradebook, submission: Submission, assignment: Assignment, force: bool
) -> str | None:
    """Say why this file may not replace the marks that its student has, if it may not."""
    file, path = submission.file, course.graded(submission.student, submission.assignment)
    earlier = [
        e for e in gradebook.student_submissions(submission.student) if e.name == submission.assignment
    ]
    if not any(e.score > 0 or e.needs_manual_grade for e in earlier):
        return None
    if not (assignment.work(file.cells) and assignment.overlap(file.cells)):
        return file.problem or "holds no work on it"
    if not force and path.is_file() and read(path).metadata.get("svdd", {}).get("digest") != file.digest:
        return "is not the version that was graded; give --force to grade it instead"
    return None


def _rehearse(course: Course, name: str) -> None:
    """Run the solved source, so that no student pays for a broken test or for compiling the library."""
    notebook = read(course.source(name))
    notebook.cells = [cell for cell in notebook.cells if not cells.is_figure(cell)]
    running.run(notebook, "rehearsal", running.Limits(seconds=600, gigabytes=8))
    for cell in filter(cells.is_test, notebook.cells):
        if errors := [cells.hint(output) for output in cell.outputs if output.output_type == "error"]:
            raise ValueError(
                f"Nothing was graded, because {course.source(name)} fails its own test {cells.name(cell)}: "
                f"{errors[0]}\nOpen it in JupyterLab, and mend the test or the solution."
            )


def _run(submission: Submission, assignment: Assignment, limits: running.Limits) -> NotebookNode:
    notebook, mended = assignment.merge(submission.file.cells, submission.student)
    if submission.file.problem:
        running.refuse(notebook, f"the file that was handed in {submission.file.problem}")
        return notebook
    running.run(notebook, submission.student, limits)
    submission.notes += mended + _incidents(notebook)
    for cell in filter(cells.is_test, notebook.cells):
        # nbgrader would give no marks for a test that has anything on stderr.
        cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    return notebook


def _incidents(notebook: NotebookNode) -> list[str]:
    places: dict[str, list[str]] = {}
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.get("ename") == "Stopped":
                what = output.evalue.removeprefix("Stopped: ").removesuffix(".")
            elif output.get("ename", "").endswith("MemoryError"):
                what = "it asked for more memory than there is"
            elif output.get("name") == "stderr":
                what = "it wrote a warning on stderr, which costs no marks"
            else:
                continue
            places.setdefault(what, []).append(
                f"cell {name}" if (name := cells.name(cell)) else "an ungraded cell"
            )
    return [f"{', '.join(dict.fromkeys(where))}: {what}" for what, where in places.items()]


def _record(course: Course, gradebook: Gradebook, submission: Submission, notebook: NotebookNode) -> None:
    student, name = submission.student, submission.assignment
    path = course.graded(student, name)
    before = {cells.name(cell): cell.source for cell in read(path).cells} if path.is_file() else {}
    now = {cells.name(cell): cell for cell in notebook.cells}

    gradebook.update_or_create_student(student)
    # nbgrader links a new submission before it adds it to the session, which SQLAlchemy remarks on.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Object of type .* not in session")
        gradebook.update_or_create_submission(name, student)
    record = gradebook.find_submission_notebook(name, name, student)
    scores = [(grade.auto_score, determine_grade(now[grade.name])[0]) for grade in record.grades]
    if any((new or 0) < (old or 0) for old, new in scores):
        old_total, new_total = (sum(score or 0 for score in column) for column in zip(*scores, strict=True))
        submission.notes.append(f"regrading changed the marks for code from {old_total:g} to {new_total:g}")
    for grade, (old, new) in zip(record.grades, scores, strict=True):
        cell = now[grade.name]
        changed = cell.source != before.get(grade.name, cell.source) if cells.is_answer(cell) else new != old
        grade.auto_score = new
        if grade.manual_score is None:
            grade.needs_manual_grade = new is None
        elif changed:
            grade.needs_manual_grade = True
            submission.notes.append(
                f"cell {grade.name} changed after it was marked; the mark is kept for review"
            )
    notebook.metadata["svdd"] = {"format": 1, "notes": submission.notes, "digest": submission.file.digest}
    folder.write(path, nbformat.v4.writes(notebook))
    gradebook.db.commit()
