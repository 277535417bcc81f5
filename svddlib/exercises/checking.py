"""Turning a function that inspects an answer into a check that encourages, hints and never raises."""

import functools
import html
import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

_LOOKS = {
    "right": ("✓ Correct.", "#009E73"),
    "wrong": ("✗ Not yet.", "#D55E00"),
    "blank": ("Not answered yet.", "#7F7F7F"),
}


class Hint(Exception):
    """The answer is wrong, and the message says how to get nearer."""


class _Blank(Exception):
    """The reader's function returned its placeholder."""


@dataclass(frozen=True, repr=False)
class Verdict:
    """What a check found. A notebook shows it when it ends a cell."""

    state: Literal["right", "wrong", "blank"]
    remark: str

    def __bool__(self) -> bool:
        return self.state == "right"

    def __repr__(self) -> str:
        return f"{_LOOKS[self.state][0]} {self.remark}".strip()

    def _repr_html_(self) -> str:
        heading, color = _LOOKS[self.state]
        style = f"border-left: 4px solid {color}; padding: 4px 10px"
        return f'<div style="{style}"><b>{heading}</b> {html.escape(self.remark)}</div>'


def _is_blank(answer: Any) -> bool:
    if isinstance(answer, dict):
        answer = list(answer.values())
    if isinstance(answer, list | tuple):
        return any(part is ... or (isinstance(part, list | tuple) and _is_blank(part)) for part in answer)
    return answer is ...


def _watched(function: Callable[..., Any]) -> Callable[..., Any]:
    """The reader's function, made to report a placeholder or a forgotten `return`."""

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        result = function(*args, **kwargs)
        if _is_blank(result):
            raise _Blank
        expect(result is not None, f"{function.__name__} returned nothing. Does it end with `return`?")
        return result

    return call


def exercise(inspect_answer: Callable[..., str | None]) -> Callable[..., Verdict]:
    """Make a check from a function that raises `Hint` at a wrong answer and may return a closing remark.

    Positional arguments are the reader's answers: `...`, or a function that returns it, is unanswered.
    Keyword arguments carry whatever else the check needs from the notebook.

    >>> @exercise
    ... def least_cost(answer, *, N):
    ...     expect_close(answer, 1 / N, "The α must be able to sum to 1.")
    >>> least_cost(0.25, N=4)
    ✓ Correct.
    >>> least_cost(4, N=4)
    ✗ Not yet. The α must be able to sum to 1.
    """

    @functools.wraps(inspect_answer)
    def check(*answers: Any, **context: Any) -> Verdict:
        try:
            if _is_blank(answers) or any(map(_is_blank, answers)):
                raise _Blank
            watched = [_watched(answer) if inspect.isfunction(answer) else answer for answer in answers]
            return Verdict("right", inspect_answer(*watched, **context) or "")
        except _Blank:
            return Verdict("blank", "Replace each ... with your answer, and run the cell again.")
        except Hint as hint:
            return Verdict("wrong", str(hint))
        except Exception as error:
            return Verdict("wrong", f"Trying your answer raised {type(error).__name__}: {error}")

    return check


def expect(condition: object, hint: str) -> None:
    """Give the hint unless the condition holds."""
    if not condition:
        raise Hint(hint)


def close(answer: Any, wanted: ArrayLike, *, rtol: float = 1e-3, atol: float = 1e-9) -> bool:
    """Whether the answer has the wanted shape and values."""
    return np.shape(answer) == np.shape(wanted) and np.allclose(answer, wanted, rtol=rtol, atol=atol)


def expect_close(
    answer: Any,
    wanted: ArrayLike,
    hint: str,
    *,
    mistakes: Iterable[tuple[ArrayLike, str]] = (),
    rtol: float = 1e-3,
    atol: float = 1e-9,
) -> None:
    """Require the wanted number or array. `mistakes` pairs typical wrong answers with hints of their own."""
    numbers = np.asarray(answer)
    expect(numbers.dtype.kind in "biuf", f"The answer should be made of numbers, but is {answer!r:.60}.")
    if close(numbers, wanted, rtol=rtol, atol=atol):
        return
    for wrong, special in mistakes:
        expect(not close(numbers, wrong, rtol=rtol, atol=atol), special)
    if numbers.shape != np.shape(wanted):
        needed = f"shape {np.shape(wanted)}" if np.ndim(wanted) else "one number"
        given = f"shape {numbers.shape}" if numbers.ndim else "one number"
        raise Hint(f"Expected {needed}, but got {given}. {hint}")
    raise Hint(hint)
