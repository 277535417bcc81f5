"""One run, wherever it happens: all it needs arrives in a `Job`, and all it makes leaves in an `Outcome`."""

import contextlib
import json
import logging
import math
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from papermill.clientwrap import PapermillNotebookClient
from papermill.engines import NotebookExecutionManager
from papermill.exceptions import PapermillExecutionError
from papermill.execute import raise_for_execution_errors, remove_error_markers
from papermill.iorw import load_notebook_node
from papermill.parameterize import parameterize_notebook

from svddlib.tools.batch.inputs import library_fingerprint
from svddlib.tools.batch.kernels import new_kernel
from svddlib.tools.batch.watching import LOG_VARIABLE, stamps_in
from svddlib.tools.notebooks import clean
from svddlib.tools.parameters import RESULTS_VARIABLE

MAX_OUTPUT_BYTES = 10**9

# nbclient logs timeouts and dead kernels, which the outcome reports with the name of the run.
_SILENT = logging.Logger("batch", logging.CRITICAL)


@dataclass(frozen=True)
class Job:
    key: str
    notebook: nbformat.NotebookNode
    parameters: dict[str, Any]
    files: dict[str, bytes]
    timeout: float
    threads: int


@dataclass
class Outcome:
    key: str
    status: str = "ok"
    error: str = ""
    seconds: float = 0.0
    results: dict[str, Any] = field(default_factory=dict)
    reads: dict[str, list[int]] = field(default_factory=dict)
    notebook: str = ""
    files: dict[str, bytes] = field(default_factory=dict)


def get_ready() -> str:
    """This machine's `library_fingerprint`. To call it is to import all that a job needs.

    A Dask scheduler that imports while input files arrive stops reading, and may lose the connection.
    """
    return library_fingerprint()


def execute(job: Job) -> Outcome:
    """Run the notebook in a new kernel and an empty folder. A failure is returned, never raised."""
    outcome = Outcome(job.key)
    with (
        _recording_failure(outcome, job),
        tempfile.TemporaryDirectory(prefix="svdd-", ignore_cleanup_errors=True) as name,
    ):
        scratch = Path(name)
        work, results, reads = scratch / "work", scratch / "results.jsonl", scratch / "reads.jsonl"
        work.mkdir()
        results.touch()
        reads.touch()
        write_files(job.files, work)
        notebook = remove_error_markers(load_notebook_node(job.notebook))
        notebook = parameterize_notebook(notebook, job.parameters, kernel_name="python3", language="python")
        with (
            _recording_failure(outcome, job),
            new_kernel(
                scratch, work, {RESULTS_VARIABLE: str(results), LOG_VARIABLE: str(reads)}, job.threads
            ) as kernel,
        ):
            start = time.monotonic()
            try:
                _run_cells(notebook, kernel, start + job.timeout)
            finally:
                outcome.seconds = round(time.monotonic() - start, 2)
        papermill = notebook.metadata.papermill  # the run's parameters and times, which cleaning drops
        clean(notebook).metadata.papermill = papermill
        outcome.notebook = nbformat.writes(notebook)
        if outcome.status == "ok":
            outcome.reads = stamps_in(reads)
            for line in results.read_text(encoding="utf-8").splitlines():
                outcome.results |= json.loads(line)
        outcome.files = _new_files(work, job.files)
    return outcome


@contextlib.contextmanager
def _recording_failure(outcome: Outcome, job: Job) -> Iterator[None]:
    try:
        yield
    except CellTimeoutError:
        outcome.status, outcome.error = "timeout", f"Stopped at the timeout of {job.timeout:g} s."
    except DeadKernelError:
        outcome.status, outcome.error = "failed", "The kernel died. It may have run out of memory."
    except PapermillExecutionError as error:
        outcome.status, outcome.error = "failed", f"{error.ename}: {error.evalue}"[:1000]
    except Exception as error:  # a full disk on one worker must not end the other runs
        outcome.status, outcome.error = "failed", f"{type(error).__name__}: {error}"[:1000]


def _run_cells(notebook: nbformat.NotebookNode, kernel: Any, deadline: float) -> None:
    """What papermill's engine does, but on our kernel and with one time limit for all the cells."""

    def time_left(cell: nbformat.NotebookNode) -> int:
        if (left := deadline - time.monotonic()) <= 0:
            raise CellTimeoutError
        return math.ceil(left)

    manager = NotebookExecutionManager(notebook, progress_bar=False, autosave_cell_every=0)
    client = PapermillNotebookClient(
        manager, km=kernel, timeout_func=time_left, iopub_timeout=60, store_widget_state=False, log=_SILENT
    )
    manager.notebook_start()
    try:
        client.execute()
        # The kernel is about to be killed: dropping its variables flushes any file that was left open.
        client.wait_for_reply(client.kc.execute("%reset -f", silent=True))
    finally:
        manager.notebook_complete()
        if client.kc:
            client.kc.stop_channels()
    raise_for_execution_errors(notebook, None)


def write_files(files: dict[str, bytes], folder: Path) -> None:
    """Write each content at its relative path under `folder`."""
    for place, content in files.items():
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        (folder / place).write_bytes(content)


def _new_files(work: Path, inputs: dict[str, bytes]) -> dict[str, bytes]:
    paths = {path.relative_to(work).as_posix(): path for path in sorted(work.rglob("*")) if path.is_file()}
    if sum(path.stat().st_size for place, path in paths.items() if place not in inputs) > MAX_OUTPUT_BYTES:
        raise ValueError(f"The run wrote more than the {MAX_OUTPUT_BYTES:,} bytes that a batch keeps.")
    return {place: data for place, path in paths.items() if (data := path.read_bytes()) != inputs.get(place)}
