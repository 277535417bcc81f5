"""The files that a run reads, and fingerprints that tell when anything has changed."""

import hashlib
import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

import svddlib
from svddlib.paths import DATA
from svddlib.tools.parameters import Parameter

MAX_INPUT_BYTES = 10**9

_QUOTED = re.compile(r"""(?=["']([^"'\n]+)["'])""")
_IMPORTED = re.compile(r"^\s*(?:from|import) +(\w+)", re.MULTILINE)


def fingerprint(value: Any) -> str:
    """A short hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def library_fingerprint() -> str:
    """A hash of svddlib's code and data sets, the same in a clone and in its wheel."""
    package = Path(svddlib.__file__).parent
    code = [path for path in package.rglob("*.py") if "workbook" not in path.relative_to(package).parts]
    data = [path for path in DATA.iterdir() if path.suffix in (".csv", ".npz", ".png")]
    return fingerprint(sorted(map(_digest, code + data)))


@dataclass(frozen=True)
class Input:
    """A file, and its `place` in the run's working directory. One with no place is only watched."""

    source: Path
    place: str | None
    digest: str

    def read(self) -> bytes:
        """The content, which must still be what the run's key was made from."""
        content = self.source.read_bytes()
        if hashlib.sha256(content).hexdigest() != self.digest:
            raise ValueError(f"{self.source} changed while the batch was running. Run the batch again.")
        return content


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113  Path.is_file raises for text too long to be a name


def own_place(name: str) -> str | None:
    """A relative path that stays inside the working directory needs no rewriting."""
    path = Path(name)
    return None if path.anchor or ".." in path.parts or name.startswith("~") else path.as_posix()


def _path(name: str, folder: Path) -> Path:
    return folder / os.path.expanduser(name)  # noqa: PTH111  Path.expanduser raises for "~text"


class InputFinder:
    """Finds the input files of runs, and hashes each file once."""

    def __init__(self) -> None:
        self._digests: dict[Path, str] = {}

    def named_in(self, notebook: NotebookNode, folder: Path) -> list[Input]:
        """The files that the code names, its parameters cell aside, and modules beside the notebook."""
        names = {
            name
            for cell in notebook.cells
            if cell.cell_type == "code" and "parameters" not in cell.metadata.get("tags", [])
            for name in [
                *_QUOTED.findall(cell.source),
                *(f"{word}.py" for word in _IMPORTED.findall(cell.source)),
            ]
        }
        paths = {name: _path(name, folder) for name in sorted(names)}
        return [self._input(path, own_place(name)) for name, path in paths.items() if _is_file(path)]

    def for_run(
        self,
        parameters: dict[str, Parameter],
        given: dict[str, Any],
        grid_folder: Path,
        notebook_folder: Path,
        named: list[Input],
    ) -> tuple[dict[str, Any], list[Input]]:
        """The values to inject and the files to copy. Any text that names a file counts, marked or not."""
        injected, inputs = dict(given), list(named)
        for name, parameter in parameters.items():
            value = given.get(name, parameter.default)
            folder = grid_folder if name in given else notebook_folder
            items = list(value) if isinstance(value, list | tuple) else [value]
            for position, item in enumerate(items):
                if isinstance(item, str) and _is_file(path := _path(item, folder)):
                    place = own_place(item)
                    if place is None or any(
                        place == other.place and path != other.source for other in inputs
                    ):
                        items[position] = place = f"inputs/{name}-{position}/{path.name}"
                        injected[name] = items if isinstance(value, list | tuple) else place
                    inputs.append(self._input(path, place))
                elif item and parameter.kind == "InputFile":
                    raise ValueError(f"{name}: there is no file {item!r}, looking from {folder.resolve()}.")
        return injected, inputs

    def _input(self, path: Path, place: str | None) -> Input:
        if path not in self._digests:
            if (size := path.stat().st_size) > MAX_INPUT_BYTES:
                raise ValueError(
                    f"{path} has {size:,} bytes; a batch takes files of up to {MAX_INPUT_BYTES:,}."
                )
            self._digests[path] = _digest(path)
        return Input(path, place, self._digests[path])
