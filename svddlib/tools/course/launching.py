"""Starting the processes in which students' code runs. It imports nothing heavy, so it can start early."""

import multiprocessing
import sys
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

# Forking after NumPy is loaded is safe on Linux alone. Elsewhere each student gets a new interpreter.
_FORK = sys.platform == "linux"
_CONTEXT: Any = multiprocessing.get_context("forkserver" if _FORK else "spawn")


def warm_up() -> None:
    """Start loading the libraries in the background, once for all students."""
    if _FORK:
        from multiprocessing import forkserver

        _CONTEXT.set_forkserver_preload(["svddlib.tools.cli", __name__, "svddlib.tools.course.session"])
        forkserver.ensure_running()


def _serve(pipe: Connection, folder: str) -> None:
    from svddlib.tools.course.session import serve

    serve(pipe, folder)


def launch(folder: Path) -> tuple[BaseProcess, Connection]:
    """Start a session that works in `folder`, and return it with the pipe that leads to it."""
    ours, theirs = _CONTEXT.Pipe()
    child = _CONTEXT.Process(target=_serve, args=(theirs, str(folder)), daemon=True)
    child.start()
    theirs.close()
    return child, ours
