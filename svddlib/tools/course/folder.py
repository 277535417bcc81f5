"""A course folder: nbgrader's usual layout, with one notebook an assignment."""

from dataclasses import dataclass
from pathlib import Path

from nbgrader.api import Gradebook

from svddlib.tools.files import atomic


@dataclass(frozen=True)
class Course:
    """The paths of a course folder."""

    root: Path

    @property
    def database(self) -> Path:
        return self.root / "gradebook.db"

    @property
    def roster(self) -> Path:
        return self.root / "roster.json"

    def source(self, assignment: str) -> Path:
        return self.root / "source" / assignment / f"{assignment}.ipynb"

    def released(self, assignment: str) -> Path:
        return self.root / "release" / assignment / f"{assignment}.ipynb"

    def graded(self, student: str, assignment: str) -> Path:
        return self.root / "autograded" / student / assignment / f"{assignment}.ipynb"

    def feedback(self, student: str, assignment: str) -> Path:
        return self.root / "feedback" / student / assignment / f"{assignment}.html"

    def assignments(self) -> list[str]:
        """Return the names of the released assignments."""
        names = sorted(
            path.name for path in self.root.glob("release/*") if self.released(path.name).is_file()
        )
        if not (names and self.database.is_file()):
            raise ValueError(
                f"{self.root} is not a course folder with a released assignment. "
                f"Make it one with: svdd course release {self.root}"
            )
        return names

    def gradebook(self) -> Gradebook:
        return Gradebook(f"sqlite:///{self.database.resolve()}")


def choose(wanted: list[str], names: list[str]) -> list[str]:
    """Return the assignments meant by full names, beginnings or numbers; all of them if none is wanted.

    >>> choose(["2", "A1"], ["a1_dual", "a2_kernels", "a3_sampling"])
    ['a1_dual', 'a2_kernels']
    """
    chosen = set()
    for word in wanted:
        start = f"a{word}_" if word.isdigit() else word.casefold().removesuffix(".ipynb")
        matches = [word] if word in names else [name for name in names if name.casefold().startswith(start)]
        if len(matches) != 1:
            raise ValueError(f"{word!r} does not name one assignment. Choose from: {', '.join(names)}.")
        chosen.add(matches[0])
    return sorted(chosen) or names


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="replace", newline="")
