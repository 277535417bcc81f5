"""Finding and reading what was handed in. Files are only ever opened for reading."""

import hashlib
import io
import json
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from svddlib.tools.course.cells import is_base64

MAX_BYTES = 50_000_000  # of one file
MAX_CELLS = 1_000
MAX_FILES = 20_000

_CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "timestamp.txt"}


@dataclass(frozen=True)
class Cell:
    """All that is taken from a submitted cell."""

    kind: str
    text: str
    name: str | None = None
    id: str | None = None
    pictures: dict[str, dict[str, str]] = field(default_factory=dict)


@dataclass(frozen=True)
class File:
    """A file that was handed in: its cells, or else why it has none."""

    path: PurePosixPath
    modified: float
    cells: list[Cell] = field(default_factory=list)
    problem: str | None = None

    @property
    def digest(self) -> str:
        """What tells this work from another version of it, whatever the file's name, date and outputs."""
        texts = [(cell.text, cell.pictures) for cell in self.cells]
        return hashlib.sha256(json.dumps(texts).encode()).hexdigest()


def find(place: Path) -> list[File]:
    """Read every file in a folder or a zip archive, and in the archives that those hold."""
    if place.is_dir():
        files = _in_folder(place)
    elif zipfile.is_zipfile(place):
        files = _in_archive(place, PurePosixPath(), nested=True)
    elif place.exists():
        raise ValueError(f"{place} is neither a folder nor a zip archive. Give the folder that holds it.")
    else:
        raise ValueError(f"{place} does not exist. Give the folder or zip archive of the submissions.")
    found = []
    for file in files:
        found.append(file)
        if len(found) > MAX_FILES:
            raise ValueError(f"{place} holds more than {MAX_FILES:,} files. Give only the submissions.")
    if not found:
        raise ValueError(f"{place} is empty.")
    return found


def _is_clutter(path: PurePosixPath) -> bool:
    return any(part.startswith(".") or part in _CLUTTER for part in path.parts)


def _in_folder(folder: Path) -> Iterator[File]:
    for file in sorted(folder.rglob("*")):
        path = PurePosixPath(file.relative_to(folder).as_posix())
        if _is_clutter(path):
            continue
        status = file.lstat()
        if file.is_symlink():
            # It could point at the solved source.
            yield File(path, status.st_mtime, problem="is a link, which is not followed")
        elif file.is_file():
            yield from _open(path, status.st_mtime, status.st_size, file.read_bytes, nested=True)


def _in_archive(archive: Path | io.BytesIO, prefix: PurePosixPath, nested: bool) -> Iterator[File]:
    with zipfile.ZipFile(archive) as opened:
        for entry in opened.infolist():
            path = PurePosixPath(entry.filename.replace("\\", "/").lstrip("/"))
            if not (entry.is_dir() or _is_clutter(path)):
                modified = time.mktime((*entry.date_time, 0, 0, -1))
                yield from _open(
                    prefix / path, modified, entry.file_size, partial(opened.read, entry), nested
                )


def _open(
    path: PurePosixPath, modified: float, size: int, read: Callable[[], bytes], nested: bool
) -> list[File]:
    if size > MAX_BYTES:
        return [File(path, modified, problem=f"is larger than {MAX_BYTES // 10**6} MB")]
    try:
        if nested and path.suffix.lower() == ".zip":
            return list(_in_archive(io.BytesIO(read()), path, nested=False))
        cells = parse(read())
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error):
        return [File(path, modified, problem="cannot be opened")]
    except ValueError:
        return [File(path, modified, problem="is not a notebook")]
    if len(cells) > MAX_CELLS:
        return [File(path, modified, problem=f"has more than {MAX_CELLS:,} cells")]
    return [File(path, modified, cells)]


def parse(content: bytes) -> list[Cell]:
    """Return the cells of a notebook, even of one that breaks the format's finer rules."""
    listed = _get(json.loads(content), "cells")
    if not isinstance(listed, list) or not listed:
        raise ValueError("not a notebook")
    return [
        Cell(
            kind=_text(_get(cell, "cell_type")),
            text=_text(_get(cell, "source")).replace("\r\n", "\n"),
            name=_text(_get(cell, "metadata", "nbgrader", "grade_id")) or None,
            id=_text(_get(cell, "id")) or None,
            pictures=_pictures(_get(cell, "attachments")),
        )
        for cell in listed
    ]


def _get(node: Any, *keys: str) -> Any:
    for key in keys:
        node = node.get(key) if isinstance(node, dict) else None
    return node


def _text(value: Any) -> str:
    text = "".join(map(str, value)) if isinstance(value, list) else str(value or "")
    return text.encode(errors="replace").decode()


def _pictures(attachments: Any) -> dict[str, dict[str, str]]:
    """Keep the photographs that a student pasted into a cell, such as a derivation on paper."""
    return {
        name: {kind: data}
        for name in (attachments if isinstance(attachments, dict) else {})
        for kind in ("image/png", "image/jpeg")
        if is_base64(data := _text(_get(attachments, name, kind)))
    }
