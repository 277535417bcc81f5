"""How heavy loops run: compiled once, spread over the cores, and with a progress bar when they are long."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import numba
import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

Job = TypeVar("Job")
Result = TypeVar("Result")

# These flags let sums and maxima use vector instructions. Infinities keep their meaning.
compiled = numba.njit(
    cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz", "nnan"}
)
# For code whose order of operations matters.
compiled_as_written = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract"})

LEAST = 1 - 2**63  # Below every `to_ordered` value.


@compiled
def to_ordered(value: float) -> int:
    """An integer that sorts as `value` does. A loop for a maximum is vectorised only for integers."""
    bits = int(np.float64(value).view(np.int64))
    return bits if bits >= 0 else bits ^ -LEAST


@compiled
def from_ordered(key: int) -> float:
    """The inverse of `to_ordered`."""
    return np.int64(key if key >= 0 else key ^ -LEAST).view(np.float64)


_CORES = os.cpu_count() or 1
_cores_in_use = threading.Lock()


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def claim_cores() -> Iterator[int]:
    """Take over the threads that BLAS may use, and yield their number: 1 if they are taken already."""
    if not _cores_in_use.acquire(blocking=False):
        yield 1
        return
    libraries = _blas().lib_controllers
    allowed = [library.num_threads for library in libraries]
    try:
        for library in libraries:
            library.set_num_threads(1)
        yield min(allowed, default=_CORES)
    finally:
        for library, count in zip(libraries, allowed, strict=True):
            library.set_num_threads(count)
        _cores_in_use.release()


def in_parallel(
    work: Callable[[Job], Result], jobs: Sequence[Job], progress: str | None = None
) -> list[Result]:
    """Return ``[work(job) for job in jobs]``, using as many threads as NumPy's BLAS is allowed.

    So ``OMP_NUM_THREADS``, threadpoolctl and joblib's workers all limit it. The jobs do not depend on
    the number of threads, so neither does the result. `progress` names a bar for long runs.
    """
    with claim_cores() as threads:
        if len(jobs) == 1:
            return [work(jobs[0])]
        with progress_bar(progress, len(jobs)) as advance:
            results: list[Any] = [None] * len(jobs)
            waiting = list(reversed(range(len(jobs))))
            turn = threading.Lock()

            def take_jobs() -> None:
                try:
                    while True:
                        with turn:
                            if not waiting:
                                return
                            number = waiting.pop()
                        results[number] = work(jobs[number])
                        with turn:
                            advance(1)
                finally:  # After an error or an interrupt, the other threads stop too.
                    with turn:
                        waiting.clear()

            with ThreadPoolExecutor(threads) as pool:
                helpers = [pool.submit(take_jobs) for _ in range(min(threads, len(jobs)) - 1)]
                take_jobs()
                for helper in helpers:
                    helper.result()
            return results


@contextmanager
def progress_bar(name: str | None, total: float) -> Iterator[Callable[[float], Any]]:
    """Yield a function that advances a bar. The bar appears after two seconds; with no name, never."""
    wanted = name is not None and not os.environ.get("TQDM_DISABLE")  # tqdm's widget ignores the variable.
    due, bar, done = time.monotonic() + 2, None, 0.0

    def advance(amount: float) -> None:
        nonlocal bar, done
        done += amount
        if bar is not None:
            bar.update(amount)
        elif wanted and time.monotonic() > due:  # In a notebook it is a widget, and slow to make.
            from tqdm.auto import tqdm

            layout = "{desc}: {percentage:3.0f}%|{bar}|"
            bar = tqdm(desc=name, total=total, initial=done, leave=False, bar_format=layout)

    try:
        yield advance
    finally:
        if bar is not None:
            bar.update(total - bar.n)  # A widget that is not full would stay, and turn red.
            bar.close()
