"""The process in which one student's cells run: an IPython shell that takes cells from a pipe.

Importing this module loads what the assignments use. Where processes can be forked, that happens once for
a whole class, and it is most of the cost of grading a notebook in a kernel of its own.
"""

import io
import json
import os
import signal
from contextlib import redirect_stderr, redirect_stdout, suppress
from importlib import import_module
from multiprocessing.connection import Connection
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from threadpoolctl import threadpool_limits
from traitlets.config import Config

from svddlib.model import SVDD

MAX_TEXT = 5_000  # characters kept of each output
MAX_OUTPUTS = 20  # outputs kept of each cell

_displayed: list[dict[str, Any]] = []


def _display(data: dict[str, Any]) -> None:
    # Formgrader shows outputs inside the instructor's own Jupyter session, so no HTML or script is kept.
    kept = {"text/plain": str(data.get("text/plain", ""))[:MAX_TEXT]}
    if isinstance(data.get("image/png"), str):
        kept["image/png"] = data["image/png"]
    if len(_displayed) < MAX_OUTPUTS:
        _displayed.append({"output_type": "display_data", "data": kept, "metadata": {}})


class _Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *_: Any, **__: Any) -> None:
        _display(data)


class _LastValue(DisplayHook):
    """Shows a cell's last value as a display, since nbgrader reads a result as partial credit."""

    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        _display(format_dict)


class _Shell(InteractiveShell):
    def enable_gui(self, gui: str | None = None) -> None:
        pass

    def showtraceback(self, *_: Any, **__: Any) -> None:
        pass

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        pass


class _Stream(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, MAX_TEXT - self.tell())])
        return len(text)


def _run(shell: InteractiveShell, source: str) -> list[dict[str, Any]]:
    """Run one cell and return its outputs in the notebook format."""
    _displayed.clear()
    streams = {"stdout": _Stream(), "stderr": _Stream()}
    with redirect_stdout(streams["stdout"]), redirect_stderr(streams["stderr"]):
        result = shell.run_cell(source)
    outputs = [
        {"output_type": "stream", "name": name, "text": stream.getvalue()}
        for name, stream in streams.items()
        if stream.tell()
    ] + _displayed
    if not result.success:
        error = result.error_before_exec or result.error_in_exec
        ename, evalue = type(error).__name__, str(error)[:MAX_TEXT]
        outputs.append({"output_type": "error", "ename": ename, "evalue": evalue, "traceback": []})
    return outputs


def serve(pipe: Connection, folder: str) -> None:
    """Run each cell that arrives, in `folder`, and send back its outputs as JSON."""
    silence = os.open(os.devnull, os.O_WRONLY)
    os.dup2(silence, 1)
    os.dup2(silence, 2)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threadpool_limits(1)
    # A `%pip install` left in a notebook must not change the instructor's environment.
    os.environ.update(PIP_DRY_RUN="1", PIP_NO_INDEX="1")
    shell = _Shell.instance(
        config=Config({"HistoryManager": {"enabled": False}}),
        ipython_dir=folder,
        displayhook_class=_LastValue,
        display_pub_class=_Publisher,
    )
    shell.enable_matplotlib("inline")
    pipe.send_bytes(b"[]")
    with suppress(EOFError):
        while True:
            source = pipe.recv()
            # These two decide whose data the cell gets, so no earlier cell may change them.
            os.chdir(folder)
            os.environ["NBGRADER_EXECUTION"] = "autograde"
            pipe.send_bytes(json.dumps(_run(shell, source)).encode())


def _warm_up() -> None:
    """Load the compiled solver, the fonts and the modules that are otherwise loaded on first use."""
    for module in (
        "quadprog",
        "scipy.stats",
        "matplotlib_inline.backend_inline",
        "svddlib.exercises.homework_data",
    ):
        import_module(module)
    SVDD().fit(np.eye(3)).predict(np.eye(3))
    figure = plt.Figure()
    figure.subplots().set(xlabel="$x$", yscale="log")
    figure.savefig(io.BytesIO(), format="png")


_warm_up()
