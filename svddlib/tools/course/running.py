"""Running a notebook's cells so that no cell can take the others down with it."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty
from typing import Any

import psutil
from jupyter_core.utils import run_sync
from nbformat import NotebookNode

from svddlib.tools.batch.kernels import new_kernel
from svddlib.tools.course import cells
from svddlib.tools.course.outputs import keep, stopped

PATIENCE = 2  # a cell may spend so many times its limit asleep
GRACE = 2.0  # seconds that an interrupted cell has to stop before its kernel is killed
TICK = 0.05  # seconds between looks at a kernel's processor time and memory
START_SECONDS = 300
MAX_STOPS = 5  # after so many stopped cells, no more of the cells that the student added are run

# A `%pip install` left in a notebook must not change the instructor's environment.
_ENVIRONMENT = {"PIP_DRY_RUN": "1", "PIP_NO_INDEX": "1"}
# `exit()` would end the kernel during a later cell, which would get the blame.
_PRELUDE = "get_ipython().ask_exit = lambda: None\n%xmode Minimal"


@dataclass(frozen=True)
class Limits:
    """What one cell may use."""

    seconds: float
    gigabytes: float


class _Lost(Exception):
    """The kernel is gone, and its variables with it. The message says why."""


class _Kernel:
    """A running kernel, watched from outside."""

    def __init__(self, manager: Any, client: Any, limits: Limits) -> None:
        self.manager, self.client, self.limits = manager, client, limits
        # Outputs are dropped until this channel has connected, which its first message shows.
        for _ in range(int(START_SECONDS / TICK)):
            client.kernel_info()
            if client.iopub_channel.socket.poll(1000 * TICK):
                break
        else:
            raise OSError(f"A kernel for students' code did not start in {START_SECONDS} s.")
        client.execute(_PRELUDE, silent=True)
        forked = getattr(manager.provisioner, "kernel", None)
        self.process = forked or psutil.Process(manager.provisioner.pid)
        self.baseline = self.process.memory_info().rss

    def _seconds_used(self) -> float:
        """Return the processor time of the kernel and its children, or stop them if they are too large."""
        if self.process.status() == psutil.STATUS_ZOMBIE:
            raise psutil.ZombieProcess(self.process.pid)
        seconds, size = 0.0, 0
        for process in [self.process, *self.process.children(recursive=True)]:
            with suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:4])
                size += process.memory_info().rss
        if size - self.baseline > self.limits.gigabytes * 1e9:
            raise _Lost(f"it used more than {self.limits.gigabytes:g} GB of memory")
        return seconds

    def _ends_within(self, seconds: float, request: str, outputs: list[NotebookNode]) -> bool:
        # Time spent queueing for a processor is not counted, so that a busy machine fails no right answer.
        start, looked, asleep = self._seconds_used(), time.monotonic(), 0.0
        while True:
            with suppress(Empty):
                message = self.client.get_iopub_msg(timeout=TICK)
                if message["parent_header"].get("msg_id") == request:
                    keep(outputs, message["msg_type"], message["content"])
                    if message["content"].get("execution_state") == "idle":
                        self._seconds_used()
                        return True
            if (elapsed := time.monotonic() - looked) > TICK:
                looked += elapsed
                # Windows calls a sleeping process running.
                if psutil.WINDOWS or self.process.status() != psutil.STATUS_RUNNING:
                    asleep += elapsed
                if self._seconds_used() - start > seconds or asleep > PATIENCE * seconds:
                    return False

    def run(self, source: str) -> list[NotebookNode]:
        too_long = f"it ran for more than {self.limits.seconds:g} s, perhaps in an endless loop"
        outputs: list[NotebookNode] = []
        request = self.client.execute(source, allow_stdin=False, stop_on_error=False, store_history=False)
        try:
            if self._ends_within(self.limits.seconds, request, outputs):
                return outputs
            # An interruption keeps whatever the cell has defined so far.
            run_sync(self.manager.interrupt_kernel)()
            if self._ends_within(GRACE, request, outputs):
                return [output for output in outputs if output.output_type != "error"] + [stopped(too_long)]
        except psutil.Error:
            raise _Lost("it crashed the kernel") from None
        raise _Lost(too_long)


@contextmanager
def _kernel(student: str, limits: Limits) -> Iterator[_Kernel]:
    """A new kernel that works in an empty folder, on the data of `student`."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        (folder := Path(scratch, "work")).mkdir()
        with new_kernel(Path(scratch), folder, _ENVIRONMENT | {"SVDD_STUDENT": student}, 1) as manager:
            client = manager.blocking_client()
            client.start_channels(stdin=False, hb=False, control=False)
            try:
                yield _Kernel(manager, client, limits)
            finally:
                client.stop_channels()


def run(notebook: NotebookNode, student: str, limits: Limits) -> None:
    """Fill in the outputs of every code cell.

    When a cell kills its kernel, a new one repeats the earlier cells and goes on without that cell.
    """
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    settled: set[int] = set()  # the cells that a new kernel leaves out
    stops = 0
    while True:
        with _kernel(student, limits) as kernel:
            for position, cell in enumerate(code):
                if position in settled:
                    continue
                is_new, cell.execution_count = cell.execution_count is None, position + 1
                if stops >= MAX_STOPS and is_new and cells.is_added(cell):
                    cell.outputs = [stopped(f"it was not run, after {stops} stopped cells")]
                    settled.add(position)
                    continue
                try:
                    cell.outputs = kernel.run(cell.source)
                except _Lost as reason:
                    cell.outputs = [stopped(str(reason))]
                    settled.add(position)
                    stops += 1
                    break
                stops += any(output.get("ename") == "Stopped" for output in cell.outputs)
                if cells.is_test(cell):
                    settled.add(position)
            else:
                return


def refuse(notebook: NotebookNode, reason: str) -> None:
    """Fail every test without running anything."""
    for cell in filter(cells.is_test, notebook.cells):
        cell.outputs = [stopped(reason)]
