"""A process that imports the scientific libraries once, then forks a new kernel for each run.

Imports are most of the cost of a small run. This process never executes a cell, so nothing that one run
does can reach another. It reads a JSON request a line and answers with the kernel's process id. When its
input closes, which happens however the batch ends, it kills the kernels that are left.
"""

import contextlib
import gc
import importlib
import json
import os
import shutil
import signal
import sys
from typing import Any, NoReturn

import numba
import numpy as np
import pandas as pd
from ipykernel.kernelapp import IPKernelApp

# Nothing that looks for a running kernel when it is imported, as ipywidgets and tqdm.auto do.
PRELOAD = (
    "ipykernel.debugger",
    "matplotlib.backends.backend_agg",
    "matplotlib.pyplot",
    "sklearn.decomposition",
    "sklearn.model_selection",
)


def become_kernel(request: dict[str, Any]) -> NoReturn:
    """Turn a forked child into what a newly started kernel would be."""
    try:
        os.setsid()
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        null = os.open(os.devnull, os.O_RDWR)
        for stream in range(3):
            os.dup2(null, stream)
        os.chdir(request["cwd"])
        sys.path.append("")  # a notebook may import from its folder, which the launcher must not
        os.environ.update(request["env"])
        np.random.seed()  # noqa: NPY002  or every run would draw the same "random" numbers
        pd.set_option("display.max_columns", 20)  # pandas' default in a kernel, which it chose on import
        IPKernelApp.launch_instance(request["arguments"], parent_handle=os.getppid())
    finally:
        os._exit(0)


def serve() -> None:
    for module in PRELOAD:
        importlib.import_module(module)
    numba.njit(lambda: 0)()  # numba builds its tables of types on first use
    gc.freeze()  # a collection in a child would otherwise copy every page that it inherits
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # the system reaps the kernels that end
    kernels: dict[int, str] = {}
    try:
        for line in sys.stdin:
            request = json.loads(line)
            if "forget" in request:
                kernels.pop(request["forget"], None)
                continue
            pid = os.fork() or become_kernel(request)
            kernels[pid] = request["scratch"]
            os.write(1, b"%d\n" % pid)
    finally:
        for pid, scratch in kernels.items():
            for kill in (os.kill, os.killpg):  # a kernel has no group of its own for its first instant
                with contextlib.suppress(ProcessLookupError):
                    kill(pid, signal.SIGKILL)
            shutil.rmtree(scratch, ignore_errors=True)
        os._exit(0)


if __name__ == "__main__":
    serve()
