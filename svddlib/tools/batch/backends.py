"""Where jobs run: on this machine or on a Dask cluster, through joblib either way."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

import joblib

from svddlib.tools.batch.kernels import LAUNCHER
from svddlib.tools.batch.worker import get_ready


def _parallel(backend: Any, jobs: int) -> joblib.Parallel:
    # One job a task, and each outcome at once: a finished run must not wait in memory for a slower one.
    # pre_dispatch holds the number running to `jobs`. Told of one worker, joblib would ignore the back end.
    return joblib.Parallel(
        max(2, jobs), backend, batch_size=1, pre_dispatch=jobs, return_as="generator_unordered"
    )


@contextmanager
def local(jobs: int) -> Iterator[joblib.Parallel]:
    """Threads are enough, since each only waits for a kernel, which is a process of its own."""
    try:
        yield _parallel("threading", jobs)
    finally:
        LAUNCHER.close()


@contextmanager
def cluster(address: str, jobs: int | None, library: str) -> Iterator[joblib.Parallel]:
    """Connect to a scheduler whose workers have the svddlib with the fingerprint `library`."""
    try:
        import dask
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise ValueError("--scheduler needs Dask. Install svddlib with its 'cluster' extra.") from error
    from joblib._dask import DaskDistributedBackend

    class Backend(DaskDistributedBackend):
        def effective_n_jobs(self, n_jobs: int) -> int:
            return n_jobs  # not the cluster's threads, of which there may be only one

        def submit(self, func: Callable, callback: Callable) -> Any:
            # joblib's back end does not call back for a task that Dask gives up on, and would wait for ever.
            future = super().submit(func, callback)
            future.add_done_callback(lambda done: done.exception() and callback(done.exception()))
            return future

    try:
        client = Client(address, timeout=30)
    except (OSError, ValueError) as error:
        raise ValueError(f"No Dask scheduler answers at {address}: {error}") from error
    # Input files travel inside the tasks, on purpose.
    with client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
        try:
            client.wait_for_workers(1, timeout=60)
            client.run_on_scheduler(get_ready)
            found = client.run(get_ready)
        except TimeoutError as error:
            raise ValueError(f"The scheduler has no workers. Start one: dask worker {address}") from error
        except ImportError as error:
            raise ValueError(
                f"Install this svddlib on the scheduler {address} and its workers: {error}."
            ) from error
        if others := [worker for worker, theirs in found.items() if theirs != library]:
            raise ValueError(f"These workers have another version of svddlib: {', '.join(others)}.")
        try:
            yield _parallel(Backend(client=client), jobs or 2 * sum(client.nthreads().values()))
        except (CancelledError, KilledWorker) as error:
            message = "The cluster was lost. The finished runs are kept; the same command does the rest."
            raise ValueError(f"{message}\n{error}") from error
