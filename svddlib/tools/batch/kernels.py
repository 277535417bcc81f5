"""A new kernel for each run: forked from the launcher on Linux, started in the usual way elsewhere."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import psutil
from jupyter_client.connect import KernelConnectionInfo
from jupyter_client.manager import AsyncKernelManager
from jupyter_client.provisioning import LocalProvisioner
from jupyter_core.utils import run_sync

from svddlib.tools.batch import watching
from svddlib.tools.notebooks import OwnKernel

# Windows cannot fork, and macOS's system libraries are not safe in a forked child.
CAN_FORK = sys.platform == "linux"

_THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "LOKY_MAX_CPU_COUNT",
)
# A kernel sets these as it starts, which is too late for what the launcher has imported.
_KERNEL_VARIABLES = {
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "PYDEVD_DISABLE_FILE_VALIDATION": "1",
}


def _environment(threads: int) -> dict[str, str]:
    """Share the cores among the runs, unless the user has set a limit already."""
    return dict.fromkeys(_THREAD_VARIABLES, str(threads)) | dict(os.environ) | _KERNEL_VARIABLES


class Launcher:
    """The near end of `svddlib.tools.batch.launcher`, shared by the threads of a process."""

    def __init__(self) -> None:
        self._process: subprocess.Popen | None = None
        self._lock = threading.Lock()

    def fork(self, request: dict[str, Any], threads: int) -> int:
        """Return the process id of a new kernel."""
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", "svddlib.tools.batch.launcher"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=_environment(threads),
                    start_new_session=True,  # it must outlive a killed batch, to end the kernels
                )
            self._send(request)
            answer = self._process.stdout.readline()  # type: ignore[union-attr]
        if not answer:
            raise RuntimeError("The process that starts kernels has ended.")
        return int(answer)

    def forget(self, pid: int) -> None:
        """Say that a kernel has ended, since its id may now be given to another process."""
        with self._lock:
            self._send({"forget": pid})

    def close(self) -> None:
        """End the launcher and every kernel that it has started."""
        with self._lock:
            if self._process:
                self._process.communicate()
            self._process = None

    def _send(self, request: dict[str, Any]) -> None:
        if self._process and self._process.stdin:
            with contextlib.suppress(BrokenPipeError):
                os.write(self._process.stdin.fileno(), json.dumps(request).encode() + b"\n")


LAUNCHER = Launcher()


class _ForkedKernel(LocalProvisioner):
    """Asks the launcher for the process that jupyter_client would otherwise start."""

    request: dict[str, Any]
    threads: int
    kernel: psutil.Process | None = None

    @property
    def has_process(self) -> bool:
        return self.kernel is not None

    async def launch_kernel(self, cmd: list[str], **kwargs: Any) -> KernelConnectionInfo:
        arguments = cmd[cmd.index("-f") :]
        self.kernel = psutil.Process(LAUNCHER.fork(self.request | {"arguments": arguments}, self.threads))
        return self.connection_info

    async def poll(self) -> int | None:
        return None if self.kernel and self.kernel.is_running() else 0

    async def send_signal(self, signum: int) -> None:
        if self.kernel:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.kernel.pid, signum)

    async def kill(self, restart: bool = False) -> None:
        await self.send_signal(signal.SIGKILL)

    async def wait(self) -> int | None:
        if self.kernel:
            with contextlib.suppress(psutil.TimeoutExpired):
                self.kernel.wait(timeout=5)
            LAUNCHER.forget(self.kernel.pid)
        self.kernel = None
        return 0


@contextlib.contextmanager
def new_kernel(scratch: Path, cwd: Path, env: dict[str, str], threads: int) -> Iterator[AsyncKernelManager]:
    """Run a kernel of this very Python in `cwd`, and kill it and its children afterwards."""
    manager = AsyncKernelManager(
        kernel_spec_manager=OwnKernel(), connection_file=str(scratch / "kernel.json")
    )
    if CAN_FORK:
        manager.transport, manager.ip = "ipc", str(scratch / "socket")  # no port for two runs to race for
        forked = _ForkedKernel(kernel_spec=manager.kernel_spec, parent=manager)
        forked.request, forked.threads = {"scratch": str(scratch), "cwd": str(cwd), "env": env}, threads
        manager.provisioner = forked
    watch = [f"--ext={watching.__name__}"] if watching.LOG_VARIABLE in env else []
    try:
        run_sync(manager.start_kernel)(
            cwd=str(cwd),
            env=_environment(threads) | env,
            extra_arguments=["--HistoryManager.hist_file=:memory:", *watch],
        )
        yield manager
    finally:
        if manager.has_kernel:
            run_sync(manager.shutdown_kernel)(now=True)
