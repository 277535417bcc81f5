"""Notes the files and folders that a run reads outside its own, so that a later change to one is noticed.

Each kernel loads this as an IPython extension. It sees the paths that code assembles, which reading the
notebook cannot find.
"""

import contextlib
import json
import os
import sys
import sysconfig
from pathlib import Path
from typing import Any

import svddlib
from svddlib.paths import DATA

LOG_VARIABLE = "SVDD_BATCH_READS"

_SYSTEM = ("/dev", "/etc", "/proc", "/sys", "/usr/lib", "/usr/share")
_CACHES = {"__pycache__", ".cache", ".config", ".ipython", ".matplotlib", "site-packages", "dist-packages"}


def stamp(path: str) -> list[int] | None:
    """What changes when a file is written or a folder gains or loses an entry; None if there is none."""
    with contextlib.suppress(OSError):
        status = Path(path).stat()
        return [status.st_size, status.st_mtime_ns]
    return None


def stamps_in(log: Path) -> dict[str, list[int]]:
    """The stamp of each path as the run found it, but for temporary files that are gone."""
    lines = log.read_text(encoding="utf-8").splitlines()
    return {path: found for path, found in map(json.loads, lines) if found and stamp(path)}


def load_ipython_extension(shell: Any) -> None:
    log = Path(os.environ[LOG_VARIABLE])
    descriptor = os.open(log, os.O_WRONLY | os.O_APPEND)
    python = [sysconfig.get_path(part) for part in ("stdlib", "scripts")]
    # The run's key covers its own folder and the library. The rest is not data.
    ignored = {*map(Path, [str(log.parent.resolve()), str(DATA), *svddlib.__path__, *python, *_SYSTEM])}
    seen = set()

    def note(event: str, arguments: tuple) -> None:
        if event not in ("open", "os.listdir", "os.scandir") or isinstance(arguments[0], int | None):
            return
        path = Path(os.fsdecode(arguments[0])).absolute()
        if path in seen:
            return
        seen.add(path)
        is_input = not arguments[2] & os.O_WRONLY if event == "open" else str(path) not in sys.path
        if is_input and ignored.isdisjoint([path, *path.parents]) and _CACHES.isdisjoint(path.parts):
            os.write(descriptor, json.dumps([str(path), stamp(str(path))]).encode() + b"\n")

    sys.addaudithook(note)
