"""A whole batch: check the grid, run what is not finished, and keep the table up to date."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import joblib

from svddlib.tools.batch import backends
from svddlib.tools.batch.grid import Plan, Run, read_grid
from svddlib.tools.batch.store import Store
from svddlib.tools.batch.worker import Job, Outcome, execute


def run_batch(
    grid: Path,
    out: Path,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    say: Callable[[str], None] = print,
) -> list[dict[str, Any]]:
    """Run the grid into the folder `out`, and return the record of each run, in the order of the grid."""
    plan = read_grid(grid)
    store = Store(out, plan)
    waiting = [run for run in store.runs if force or store.records[run.key]["status"] != "ok"]
    if scheduler and waiting:
        backend, threads = backends.cluster(scheduler, jobs, plan.library), 1
    else:
        jobs = max(1, min(jobs or joblib.cpu_count(), len(waiting)))
        backend, threads = backends.local(jobs), max(1, joblib.cpu_count() // jobs)
    with backend as parallel:
        if kept := store.set_aside_summaries():
            say(f"The earlier table is kept as {kept}.")
        say(f"{plan.name}: {len(waiting)} to run, {len(plan.runs) - len(waiting)} finished earlier.")
        store.write_summaries()
        try:
            for count, outcome in enumerate(parallel(_tasks(plan, waiting, threads)), start=1):
                record = store.save(outcome)
                settings = " ".join(f"{name}={value!r}" for name, value in record["parameters"].items())
                say(f"[{count}/{len(waiting)}] {outcome.status}: {settings}  {outcome.error}".rstrip())
                # Rewriting a long table after every run would cost time in runs².
                if count % (1 + len(waiting) // 100) == 0:
                    store.write_summaries()
        finally:
            store.write_summaries()
    return list(store.records.values())


def _tasks(plan: Plan, runs: list[Run], threads: int) -> Iterator[Any]:
    """Input files are read only as a run's turn comes, so that a long grid does not hold them all."""
    for run in runs:
        try:
            files = {file.place: file.read() for file in run.inputs if file.place}
        except (OSError, ValueError) as error:
            yield joblib.delayed(Outcome)(run.key, "failed", str(error))
        else:
            yield joblib.delayed(execute)(
                Job(run.key, plan.notebook, run.injected, files, plan.timeout, threads)
            )
