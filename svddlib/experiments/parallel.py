"""Independent runs of an experiment, shared between workers by joblib."""

import numbers
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from joblib import Parallel, delayed, parallel_config

from svddlib.compute import claim_cores, progress_bar

Result = TypeVar("Result")


def run_all(
    work: Callable[..., Result],
    jobs: Iterable[tuple[Any, ...]],
    *,
    n_jobs: int | None = None,
    progress: str | None = None,
    threads: bool = False,
) -> list[Result]:
    """Return ``[work(*job) for job in jobs]``.

    Each job does its linear algebra on one thread, so the numbers do not depend on `n_jobs`.

    Parameters
    ----------
    work : callable
    jobs : tuples of its arguments
    n_jobs : int, optional
        The number of workers; -1 is one for each core. The default is as many as NumPy's BLAS may use.
    progress : str, optional
        The name of a progress bar, which appears after two seconds.
    threads : bool
        Whether the workers are threads. They start at once, where a process must first import the library,
        but they gain only if `work` spends its time in compiled code.

    Examples
    --------
    >>> run_all(pow, [(2, 3), (3, 2)], n_jobs=2, threads=True)
    [8, 9]
    """
    if n_jobs is not None and not (isinstance(n_jobs, numbers.Integral) and n_jobs != 0):
        raise ValueError(f"n_jobs must be a number of workers, or -1 for one on each core, not {n_jobs!r}.")
    calls = [delayed(work)(*job) for job in jobs]
    backend = parallel_config("threading") if threads else parallel_config("loky", inner_max_num_threads=1)
    results = []
    with backend, claim_cores() as cores, progress_bar(progress, len(calls)) as advance:
        for result in Parallel(n_jobs or cores, return_as="generator")(calls):
            results.append(result)
            advance(1)
    return results
