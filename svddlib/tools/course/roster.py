"""Who is in the class, and whose a file is.

A file's owner is read from its path, which the instructor or their learning platform chose. The id typed
inside a notebook is the student's own claim, and never decides it.
"""

import json
import re
import unicodedata
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from itertools import combinations
from pathlib import Path, PurePosixPath

from svddlib.exercises.homework_data import plain_id

FORMAT = 1

# Headings as learning platforms write them, without case or punctuation. The first that is there counts.
_IDS = (
    *("studentid", "studentnumber", "studentno", "idnumber", "sisuserid", "matriculationnumber"),
    *("orgdefinedid", "id", "userid", "username", "sisloginid", "login", "loginid", "netid"),
)
_EMAILS = ("email", "emailaddress", "mail")
_FIRST_NAMES = ("firstname", "givenname", "forename", "first")
_LAST_NAMES = ("lastname", "surname", "familyname", "last")
_FULL_NAMES = ("name", "fullname", "studentname", "student")
_NO_FOLDER_NAME = re.compile(r'[\\/:*?"<>|\x00-\x1f]|^\.|^.{101,}')


@dataclass(frozen=True)
class Student:
    """One row of a roster. `aliases` are the other ids under which a platform may file their work."""

    id: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    aliases: list[str] = field(default_factory=list)


def words(text: str) -> list[str]:
    """Split a name into lower-case words without accents.

    >>> words("Étudiant_01 (copy).ipynb")
    ['etudiant', '01', 'copy', 'ipynb']
    """
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", bare.casefold())


def _key(text: str) -> str:
    return "".join(words(text))


def read_roster(path: Path, id_column: str | None = None) -> tuple[list[Student], str]:
    """Return the students in a table or in a plain list of ids, and the name of the column of ids."""
    from svddlib.tools.tables import read_table

    table = read_table(path, text="all").fillna("")
    columns = {_key(name): name for name in table.columns if table[name].any()}
    rows = [{key: str(row[name]) for key, name in columns.items()} for row in table.to_dict("records")]
    known = [_key(id_column)] if id_column else [*_IDS, *_EMAILS]
    key = next((key for key in known if key in columns), None)
    if key is None and len(columns) == 1 and not id_column:
        (key,) = columns
        # In a plain list the first id has been taken for a heading, unless it is unlike all the others.
        unlike = not re.search(r"[\d@]", columns[key]) and all(re.search(r"[\d@]", row[key]) for row in rows)
        if not (unlike or re.fullmatch(r"column1|(student|id|name|user)s?", key)):
            rows.insert(0, {key: columns[key]})
    if key is None:
        raise ValueError(
            f"{path.name} has no column called {id_column or 'id, student id, username or email'}. Its "
            f"columns are: {', '.join(table.columns)}. If these are not headings, add a row of headings. "
            "Otherwise name the column of ids with --id-column."
        )

    def first(row: dict[str, str], keys: tuple[str, ...]) -> str:
        return next((row[key] for key in keys if row.get(key)), "")

    students: dict[str, Student] = {}
    for row in rows:
        student = Student(
            id=row[key].removeprefix("#"),  # as Brightspace writes ids
            first_name=first(row, _FIRST_NAMES),
            last_name=first(row, _LAST_NAMES) or first(row, _FULL_NAMES),
            email=first(row, _EMAILS),
            aliases=[row[other] for other in _IDS if other != key and row.get(other)],
        )
        name = f"{student.first_name} {student.last_name}".strip() or student.email
        # Canvas adds these two rows to every export.
        if not student.id and _key(name) in ("", "pointspossible", "studenttest"):
            continue
        if not student.id:
            raise ValueError(
                f"{path.name} gives no {columns[key]} for {name!r}. Fill it in, or use --id-column."
            )
        if _NO_FOLDER_NAME.search(student.id):
            raise ValueError(f"The id {student.id!r} in {path.name} cannot be a folder's name. Change it.")
        earlier = students.setdefault(plain_id(student.id), student)
        if earlier != student:
            raise ValueError(f"{path.name} gives the id {student.id!r} to two different rows. Correct one.")
    return list(students.values()), columns[key]


def dumps(students: list[Student]) -> str:
    return json.dumps({"format": FORMAT, "students": [asdict(student) for student in students]}, indent=1)


def load(path: Path) -> list[Student]:
    """Return the roster that a course folder remembers, which is empty if it was never given one."""
    if not path.is_file():
        return []
    stored = json.loads(path.read_text(encoding="utf-8"))
    if stored["format"] > FORMAT:
        raise ValueError(f"{path} was written by a newer svddlib. Upgrade svddlib.")
    return [Student(**student) for student in stored["students"]]


class Register:
    """Finds the students of a roster in the names of files and folders."""

    def __init__(self, students: list[Student]) -> None:
        self._ids = {plain_id(student.id): student.id for student in students}
        self._owners: dict[str, set[str]] = defaultdict(set)
        for student in students:
            names = [student.first_name, *student.last_name.split(",")]
            mail = student.email or student.id
            for alias in (student.id, *student.aliases, mail, mail.partition("@")[0]):
                self._owners[_key(alias)].add(student.id)
            for order in (names, names[::-1]):
                self._owners[_key(" ".join(order))].add(student.id)

    def owners(self, path: PurePosixPath) -> list[str]:
        """Return the students named by the first part of the path that names any. One is the aim."""
        for part in (*path.parts[:-1], path.stem):
            if plain_id(part) in self._ids:
                return [self._ids[plain_id(part)]]
            pieces = words(part)
            # An id as short as 1 must be the whole name, or "Assignment 1" would be that student's.
            found = {
                (start, end): self._owners[alias]
                for start, end in combinations(range(len(pieces) + 1), 2)
                if (alias := "".join(pieces[start:end])) in self._owners
                and (len(alias) > 2 or end - start == len(pieces))
            }
            longest = [
                owners
                for (start, end), owners in found.items()
                if not any(a <= start and end <= b and b - a > end - start for a, b in found)
            ]
            if longest:
                return sorted(set.intersection(*longest) or set.union(*longest))
        return []


def names_in(path: PurePosixPath, assignments: list[str]) -> list[str]:
    """Return the parts of a path that could name a student, for a class without a roster.

    >>> names_in(PurePosixPath("student01/a1_dual/a1_dual (2).ipynb"), ["a1_dual"])
    ['student01']
    >>> names_in(PurePosixPath("student01 - A1_dual.ipynb"), ["a1_dual"])
    ['student01']
    """
    titles = "|".join(map(re.escape, [*assignments, *(name.partition("_")[0] for name in assignments)]))
    noise = rf"(?<![^\W_])(?:{titles})(?![^\W_])| ?\(\d+\)|\.zip$|_\d+_assignsubmission_\w*"
    cleaned = (re.sub(noise, "", part, flags=re.I).strip(" _-.") for part in (*path.parts[:-1], path.stem))
    return [_NO_FOLDER_NAME.sub("_", part[:100]) for part in cleaned if part]
