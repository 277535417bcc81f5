"""Grade one class with `svdd course grade`, and with plain nbgrader, and compare the marks.

    python benchmarks/grading.py [--students 30] [--assignment a1_dual]

Every student hands in the solved answers under their own id. A class of 30 takes nbgrader a few minutes.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from harness import Table, duration, ratio

from svddlib.tools.course import cells, folder
from svddlib.tools.course.folder import Course
from svddlib.tools.course.merging import ID_CELL
from svddlib.tools.course.release import release
from svddlib.tools.notebooks import read

SVDD = [sys.executable, "-c", "from svddlib.tools.cli import app; app()"]
NBGRADER = [sys.executable, "-m", "nbgrader"]


def hand_in(course: Course, name: str, student: str) -> None:
    notebook = read(course.released(name))
    for cell, solved in zip(notebook.cells, read(course.source(name)).cells, strict=True):
        if cell.id == ID_CELL:
            cell.source = f"STUDENT_ID = {student!r}"
        elif cells.is_answer(cell):
            cell.source = solved.source
    folder.write(course.root / "submitted" / student / name / f"{name}.ipynb", nbformat.writes(notebook))


def seconds(course: Course, *command: str) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, cwd=course.root, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - start


def marks(course: Course, name: str) -> dict[str, float]:
    with course.gradebook() as gradebook:
        return {one.student.id: one.score for one in gradebook.assignment_submissions(name)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--assignment", default="a1_dual")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        plain = Course(Path(scratch, "plain"))
        release(plain, [options.assignment])
        (name,) = plain.assignments()
        for number in range(1, options.students + 1):
            hand_in(plain, name, f"student{number:02}")
        serial, parallel = (Course(shutil.copytree(plain.root, Path(scratch, n))) for n in ("one", "all"))
        grade = [*SVDD, "course", "grade", ".", "submitted"]
        # An untimed run fills the caches of compiled code and of fonts, which both tools use.
        warm = Course(Path(scratch, "warm"))
        release(warm, [name])
        hand_in(warm, name, "student01")
        seconds(warm, *grade)
        times = {
            "`nbgrader autograde` (marks only)": seconds(plain, *NBGRADER, "autograde", name),
            "`svdd course grade --jobs 1` (marks, CSV and feedback)": seconds(serial, *grade, "--jobs", "1"),
            "`svdd course grade` (the same, on all cores)": seconds(parallel, *grade),
        }
        reference = marks(plain, name)
        if not (
            len(reference) == options.students and marks(serial, name) == marks(parallel, name) == reference
        ):
            sys.exit("The two tools gave different marks.")

    table = Table(f"{options.students} students, {name}, equal marks", "Time", "Speed-up")
    peer = next(iter(times.values()))
    for label, taken in times.items():
        table.row(label, duration(taken), ratio(peer, taken))


if __name__ == "__main__":
    main()
