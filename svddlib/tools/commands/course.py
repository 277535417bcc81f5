"""`svdd course`: release the assignments, grade them, and publish the marks."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from svddlib.tools.commands.errors import plain_errors

app = typer.Typer(help="Release and grade the assignments.", no_args_is_help=True)

CourseFolder = Annotated[Path, typer.Argument(metavar="COURSE", help="The course folder. Keep it private.")]


@contextmanager
def _course_tools() -> Iterator[None]:
    with plain_errors():
        if find_spec("nbgrader") is None:
            raise ValueError(
                "The course tools need nbgrader. In a clone of the workbook, run: pip install '.[course]'"
            )
        yield


@app.command()
def release(
    course: CourseFolder,
    assignments: Annotated[
        list[str] | None, typer.Argument(help="Names or numbers, such as a1_dual or 1. Default: all.")
    ] = None,
    sources: Annotated[Path | None, typer.Option(help="The folder of the solved notebooks.")] = None,
) -> None:
    """Make the students' bundle, and the course folder if it is new."""
    with _course_tools():
        from svddlib.tools.course.folder import Course
        from svddlib.tools.course.release import release

        bundle = release(Course(course), assignments or [], sources)
    typer.echo(f"Give the students {bundle}. The rest of {course} holds the solutions: keep it private.")


@app.command()
def grade(
    course: CourseFolder,
    submissions: Annotated[Path, typer.Argument(help="A folder or a zip archive. It is only read.")],
    roster: Annotated[
        Path | None, typer.Option(help="The class list, as CSV or xlsx. The course folder remembers it.")
    ] = None,
    id_column: Annotated[str | None, typer.Option(help="The roster's column of student ids.")] = None,
    assignment: Annotated[
        list[str] | None, typer.Option(help="Grade only this one. May be repeated.")
    ] = None,
    timeout: Annotated[float, typer.Option(min=1, help="Processor seconds that one cell may use.")] = 30,
    memory: Annotated[float, typer.Option(min=0.1, help="Gigabytes that one notebook may use.")] = 2,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Notebooks at a time. Default: the cores, to 4.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Let a new version replace work that has marks already.")
    ] = False,
) -> None:
    """Grade submissions into gradebook.csv and feedback pages. This runs the students' code as you."""
    with _course_tools():
        if id_column and not roster:
            raise ValueError("--id-column names a column of the roster. Give --roster too.")
        from svddlib.tools.course import grading
        from svddlib.tools.course.folder import Course
        from svddlib.tools.course.roster import Student, read_roster
        from svddlib.tools.course.running import Limits

        students: list[Student] = []
        if roster:
            students, column = read_roster(roster, id_column)
            typer.echo(f"Roster: {len(students)} students, with their ids from the column {column!r}.")
        jobs = jobs or min(os.cpu_count() or 1, 4)
        outcome = grading.grade(
            Course(course), submissions, assignment or [], students, Limits(timeout, memory), jobs, force
        )
    for line in [*outcome.notes, *(f"Not graded: {line}" for line in outcome.left_out)]:
        # Students choose their file names, and a terminal obeys control characters.
        typer.echo("".join(character if character.isprintable() else "?" for character in line))
    typer.echo(f"Notebooks graded: {outcome.graded}.")
    publish(course)


@app.command()
def publish(course: CourseFolder) -> None:
    """Rewrite gradebook.csv and the feedback after marking in Formgrader. No code is run."""
    with _course_tools():
        from svddlib.tools.course import publishing
        from svddlib.tools.course.folder import Course

        table = publishing.publish(Course(course))
    typer.echo(f"Marks: {course / 'gradebook.csv'}. Feedback: {course / 'feedback'}.")
    if waiting := table["to_mark"].sum():
        typer.echo(f"Answers to mark in Formgrader: {waiting}. Afterwards run: svdd course publish {course}")
