"""The lessons as files: finding them, reading their exercises, and refreshing their outputs."""

import ast
import os
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from svddlib import paths
from svddlib.tools import notebooks
from svddlib.tools.files import atomic
from svddlib.widgets.explorer import CHECK_EXTREMES

# The environment of a kernel that checks a lesson. A progress bar would show only on a slow machine.
CHECKING = {CHECK_EXTREMES: "1", "TQDM_DISABLE": "1"}


def lesson_paths(folder: Path = paths.NOTEBOOKS) -> list[Path]:
    """The numbered lessons, in order."""
    return sorted(folder.glob("[0-9][0-9]_*.ipynb"))


def workbook_paths(folder: Path = paths.NOTEBOOKS) -> list[Path]:
    """The lessons and the analysis template."""
    return lesson_paths(folder) + list(folder.glob("analysis.ipynb"))


def tagged(cell: NotebookNode, tag: str) -> bool:
    """Whether a cell has a tag."""
    return tag in cell.metadata.get("tags", ())


@dataclass(frozen=True)
class Exercise:
    """The code of an exercise: the blank, the folded solution, and the call that checks either."""

    blank: str
    solution: str
    check: str

    def proof(self) -> str:
        """Code that raises unless the blank counts as unanswered and the solution as right."""
        return "\n".join(
            [
                self.blank,
                f"_verdict = {self.check}",
                "assert _verdict.state == 'blank', f'The blank should count as unanswered: {_verdict}'",
                self.solution,
                f"_verdict = {self.check}",
                "assert _verdict.state == 'right', f'The folded solution fails its check: {_verdict}'",
            ]
        )


def exercises(notebook: NotebookNode) -> list[Exercise]:
    """Each code cell tagged `exercise`, with the Markdown cell tagged `solution` that must follow it."""
    found: list[Exercise] = []
    for cell, after in zip(notebook.cells, [*notebook.cells[1:], None], strict=True):
        if not tagged(cell, "exercise"):
            continue
        name = f"Exercise {len(found) + 1}"
        folded = after.source if after and tagged(after, "solution") and "<details>" in after.source else ""
        blocks = re.findall(r"^ *```python\n(.*?)^ *```", folded, flags=re.DOTALL | re.MULTILINE)
        if not blocks:
            raise ValueError(f"{name} needs a next cell tagged 'solution', with Python code in <details>.")
        *blank, last = ast.parse(cell.source).body or [None]
        if not (isinstance(last, ast.Expr) and isinstance(last.value, ast.Call)):
            raise ValueError(f"{name} must end with the call of its check.")
        solution = "\n".join(map(textwrap.dedent, blocks))
        found.append(Exercise("\n".join(map(ast.unparse, blank)), solution, ast.unparse(last)))
    return found


def refresh(path: Path) -> None:
    """Run a notebook, with its explorers' extremes and its solutions, and save it only if all of it works."""
    before = path.read_bytes()
    notebook = notebooks.read(path)
    length = len(notebook.cells)
    try:
        notebook.cells += [nbformat.v4.new_code_cell(exercise.proof()) for exercise in exercises(notebook)]
        notebooks.execute(notebook, path.parent, os.environ | CHECKING)
    except ValueError as error:
        raise ValueError(f"{path} failed, and is left as it was.\n{error}") from error
    del notebook.cells[length:]
    if path.read_bytes() != before:
        raise ValueError(f"{path} was edited while it ran, and is left as edited. Refresh it again.")
    with atomic(path) as scratch:
        nbformat.write(notebooks.clean(notebook), scratch)
