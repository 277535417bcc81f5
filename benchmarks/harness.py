"""What the benchmarks share: a timer, and a table that prints as it fills."""

import time
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


def best_time(work: Callable[[], Result], budget: float = 0.5, most: int = 200) -> tuple[float, Result]:
    """Run `work` until `budget` seconds are spent, at least once; return its least time and its result."""
    times: list[float] = []
    while not times or (sum(times) < budget and len(times) < most):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def duration(seconds: float) -> str:
    """A time to three digits, with its unit."""
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def ratio(peer: float, ours: float) -> str:
    """How many times faster we are."""
    times = peer / ours
    return f"{times:.2g}×" if times < 1 else f"{times:.1f}×" if times < 10 else f"{times:,.0f}×"


class Table:
    """A Markdown table on standard output."""

    def __init__(self, *columns: str) -> None:
        print()
        self.row(*columns)
        print("|" + "---|" * len(columns))

    def row(self, *cells: object) -> None:
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
