"""The table that ends an experiment: what the paper says, what we measure, and whether the claim holds."""

from html import escape
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

HEADINGS = ("The paper says", "We measure", "Holds?")


def spread(values: ArrayLike, style: str = ".1%") -> str:
    """The mean and, in brackets, the standard deviation of one value for each seed or repeat.

    >>> spread([0.10, 0.12, 0.14]), spread([2.5], ".2f")
    ('12.0% (2.0%)', '2.50')
    """
    numbers = np.ravel(np.asarray(values, dtype=float))
    mean = format(numbers.mean(), style)
    return f"{mean} ({numbers.std(ddof=1):{style.replace('+', '')}})" if len(numbers) > 1 else mean


def by_count(outcomes: ArrayLike) -> str:
    """The verdict on a claim that was tried several times: yes from 80% of the trials, no up to 20%.

    >>> by_count([True] * 9 + [False]), by_count([True, False]), by_count([False] * 3)
    ('yes: 9 of 10', 'partly: 1 of 2', 'no: 0 of 3')
    """
    held, tried = np.count_nonzero(outcomes), np.size(outcomes)
    word = "yes" if 5 * held >= 4 * tried else "no" if 5 * held <= tried else "partly"
    return f"{word}: {held} of {tried}" if tried else "not tested"


def by_interval(low: float, high: float, *, above: float = -np.inf, below: float = np.inf) -> str:
    """The verdict on a claim that a quantity lies `above` and `below` limits, from its confidence interval.

    >>> by_interval(-3, -1, below=0), by_interval(-3, 1, below=0), by_interval(1, 3, below=0)
    ('yes', 'not shown', 'no')
    """
    if above < low and high < below:
        return "yes"
    return "no" if high <= above or low >= below else "not shown"


class Claim(NamedTuple):
    """One line of the table. Compute `verdict` from the measurements, with `by_count` or `by_interval`."""

    paper: str
    measured: str
    verdict: str


class Claims(list[Claim]):
    """A list of claims, which a notebook shows as a table.

    >>> Claims([Claim("Under 15% are rejected.", spread([0.1, 0.12]), by_count([True, True]))])
    The paper says | We measure | Holds?
    Under 15% are rejected. | 11.0% (1.4%) | yes: 2 of 2
    """

    def __repr__(self) -> str:
        return "\n".join(" | ".join(line) for line in [HEADINGS, *self])

    def _repr_html_(self) -> str:
        def row(tag: str, texts: tuple[str, ...]) -> str:
            cells = (f'<{tag} style="text-align: left">{escape(text)}</{tag}>' for text in texts)
            return f"<tr>{''.join(cells)}</tr>"

        body = "".join(row("td", claim) for claim in self)
        return f"<table><thead>{row('th', HEADINGS)}</thead><tbody>{body}</tbody></table>"
