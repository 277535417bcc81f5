"""Deciding which file is which student's work on which assignment."""

from collections import defaultdict
from dataclasses import dataclass, field

from svddlib.exercises.homework_data import plain_id
from svddlib.tools.course.merging import Assignment, typed_ids
from svddlib.tools.course.roster import Register, Student, names_in, words
from svddlib.tools.course.submissions import File


@dataclass
class Submission:
    """The one file that is graded for a student and an assignment."""

    student: str
    assignment: str
    file: File
    notes: list[str] = field(default_factory=list)


def sort(
    files: list[File], assignments: dict[str, Assignment], roster: list[Student], wanted: list[str]
) -> tuple[list[Submission], list[str]]:
    """Return the submissions to the wanted assignments, and a line on each file that could not be placed."""
    left_out = []
    by_student: dict[str, list[File]] = defaultdict(list)
    for file, owners in zip(files, _owners(files, list(assignments), roster), strict=True):
        if len(owners) == 1:
            by_student[owners[0]].append(file)
        elif owners:
            left_out.append(f"{file.path} could belong to {' or '.join(owners)}; rename it")
        else:
            left_out.append(f"{file.path} names no student{' on the roster' if roster else ''}; rename it")

    subjects = {file.path: _subject(file, assignments) for file in files}
    collected = [name for name in wanted if name in subjects.values()] or (wanted if len(wanted) == 1 else [])
    submissions = []
    for student, theirs in sorted(by_student.items()):
        unknown = [file for file in theirs if subjects[file.path] is None]
        placed = False
        for name in wanted:
            candidates = [file for file in theirs if subjects[file.path] == name]
            # A file that shows nothing of its purpose stands for work that is otherwise missing.
            if not candidates and name in collected and (len(collected) == 1 or len(unknown) == len(theirs)):
                candidates, placed = unknown, True
            if candidates:
                submissions.append(_best(student, name, assignments[name], candidates))
        if not placed:
            left_out += [
                f"{file.path}, from {student}, {file.problem or 'is none of the assignments'}"
                for file in unknown
            ]
    return submissions, left_out


def _owners(files: list[File], assignments: list[str], roster: list[Student]) -> list[list[str]]:
    if roster:
        register = Register(roster)
        return [register.owners(file.path) for file in files]
    names = [names_in(file.path, assignments) for file in files]
    typed = {id for file in files for id in typed_ids(cell.text for cell in file.cells)}
    # A folder that wraps everything is not a student, unless there is only one student.
    while (
        len(top := {parts[0] for parts in names if parts}) == 1
        and plain_id(top.pop()) not in typed
        and len({tuple(parts[1:]) for parts in names if len(parts) > 1}) > 1
    ):
        names = [parts[1:] for parts in names]
    spelling: dict[str, str] = {}
    return [[spelling.setdefault(plain_id(parts[0]), parts[0])] if parts else [] for parts in names]


def _subject(file: File, assignments: dict[str, Assignment]) -> str | None:
    """Tell the assignment from a notebook's cells, or else from the path."""
    shares = {name: assignment.overlap(file.cells) for name, assignment in assignments.items()}
    best = max(shares, key=shares.__getitem__)
    if shares[best] > 0:
        return best
    for part in reversed(file.path.parts):
        named = [name for name in assignments if words(name)[0] in words(part)]
        if len(named) == 1:
            return named[0]
    return None


def _best(student: str, name: str, assignment: Assignment, candidates: list[File]) -> Submission:
    """Of several files take the assignment with work in it, then the newest, then the longest name."""

    def merit(file: File) -> tuple[object, ...]:
        is_it = assignment.overlap(file.cells) > 0
        started = assignment.work(file.cells) > 0
        # Files unpacked together differ by moments, and a second download is called "name (1)".
        return is_it and started, started, is_it, file.modified // 120, len(file.path.name), file.path.name

    file, *others = sorted(candidates, key=merit, reverse=True)
    notes = []
    if file.problem:
        notes.append(f"{file.path} {file.problem}")
    elif not assignment.overlap(file.cells):
        notes.append(f"{file.path} has none of this assignment's cells")
    elif name not in file.path.name and plain_id(file.path) != plain_id(f"{student}.ipynb"):
        notes.append(f"the file was renamed to {file.path.name}")
    if rivals := [str(other.path) for other in others if other.path.suffix == ".ipynb" or other.cells]:
        notes.append(f"{file.path} was graded, and not {', '.join(rivals)}")
    return Submission(student, name, file, notes)
