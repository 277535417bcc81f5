"""Running a notebook's cells so that no cell can take the others down with it."""

import json
import os
import signal
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
import psutil
from nbformat import NotebookNode

from svddlib.tools.course import cells
from svddlib.tools.course.launching import launch

PATIENCE = 4  # a cell that only waits is stopped after so many times its limit, by the clock
GRACE = 1.0  # seconds that an interrupted cell has to stop before its process is killed
START_SECONDS = 600.0
MAX_STOPS = 5  # after so many stopped cells, no more of the cells that the student added are run


@dataclass(frozen=True)
class Limits:
    """What one cell may use."""

    seconds: float = 60.0
    gigabytes: float = 2.0


class _Lost(Exception):
    """The process is gone, and its variables with it. The message says why."""


def _stopped(reason: str) -> dict[str, Any]:
    return {"output_type": "error", "ename": "Stopped", "evalue": f"Stopped: {reason}.", "traceback": []}


class _Session:
    """A process that runs cells, seen from outside."""

    def __init__(self, folder: Path, limits: Limits) -> None:
        self.limits = limits
        self.child, self.pipe = launch(folder)
        self.process = psutil.Process(self.child.pid)
        if not self.pipe.poll(START_SECONDS):
            self.close()
            raise OSError(f"A process for students' code did not start in {START_SECONDS:g} s.")
        self.pipe.recv_bytes()
        self.baseline = self.process.memory_info().rss

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            return [self.process, *self.process.children(recursive=True)]
        return []

    def _used(self) -> tuple[float, int]:
        """Return the processor seconds and the bytes that the process and its children have taken."""
        seconds, size = 0.0, 0
        for process in self._family():
            with suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:4])
                size += process.memory_info().rss
        return seconds, size

    def _answers_within(self, seconds: float) -> bool:
        # Processor time is counted, so that a busy grading machine fails no right answer.
        start, deadline = sum(self.process.cpu_times()[:4]), time.monotonic() + PATIENCE * seconds
        while not self.pipe.poll(0.1):
            spent, size = self._used()
            if size - self.baseline > self.limits.gigabytes * 1e9:
                raise _Lost(f"it used more than {self.limits.gigabytes:g} GB of memory")
            if spent - start > seconds or time.monotonic() > deadline:
                return False
        return True

    def run(self, source: str) -> list[dict[str, Any]]:
        too_long = f"it ran for more than {self.limits.seconds:g} s, perhaps in an endless loop"
        try:
            self.pipe.send(source)
            if self._answers_within(self.limits.seconds):
                return json.loads(self.pipe.recv_bytes())
            # An interruption keeps whatever the cell has defined so far.
            os.kill(self.process.pid, signal.SIGINT)
            with suppress(EOFError, OSError):
                if self._answers_within(GRACE):
                    outputs = json.loads(self.pipe.recv_bytes())
                    return [output for output in outputs if output["output_type"] != "error"] + [
                        _stopped(too_long)
                    ]
            raise _Lost(too_long)
        except (EOFError, OSError, psutil.Error):
            raise _Lost("it crashed the kernel") from None

    def close(self) -> None:
        for process in self._family():
            with suppress(psutil.Error):
                process.kill()
        self.child.join()
        self.pipe.close()


def run(notebook: NotebookNode, student: str, assignment: str, limits: Limits) -> None:
    """Fill in the outputs of every code cell, working in an empty folder that is named as nbgrader's is.

    When a cell kills its process, a new one repeats the earlier cells and goes on without that cell.
    """
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    skipped: set[int] = set()
    stops = 0
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch, student, assignment)
        for _ in range(len(code) + 1):
            folder.mkdir(parents=True, exist_ok=True)
            session = _Session(folder, limits)
            try:
                for position, cell in enumerate(code):
                    if position in skipped:
                        continue
                    if stops >= MAX_STOPS and cell.execution_count is None and cells.is_added(cell):
                        _store(cell, position, [_stopped(f"it was not run, after {stops} stopped cells")])
                        skipped.add(position)
                        continue
                    _store(cell, position, session.run(cell.source))
                    stops += any(output.get("ename") == "Stopped" for output in cell.outputs)
                    if cells.is_test(cell):
                        skipped.add(position)
                return
            except _Lost as reason:
                _store(cell, position, [_stopped(str(reason))])
                skipped.add(position)
                stops += 1
            finally:
                session.close()


def refuse(notebook: NotebookNode, reason: str) -> None:
    """Fail every test without running anything."""
    for position, cell in enumerate(filter(cells.is_test, notebook.cells)):
        _store(cell, position, [_stopped(reason)])


def _store(cell: NotebookNode, position: int, outputs: list[dict[str, Any]]) -> None:
    cell.execution_count = position + 1
    cell.outputs = [nbformat.from_dict(output) for output in outputs]
    for output in cell.outputs:
        if output.output_type == "error":
            output.traceback = [cells.hint(output)]
