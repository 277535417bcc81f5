"""What the assignments' test cells are written with. It ships to students, so it holds no answer."""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

import numpy as np

FINISHED = ("svddlib", "sklearn.svm")


def check(test: Callable[[], None]) -> None:
    """Run a test at once. As a function it keeps its variables apart from the student's.

    >>> @check
    ... def the_sum_is_right():
    ...     assert 1 + 1 == 2
    Passed: the sum is right.
    """
    test()
    print(f"Passed: {test.__name__.replace('_', ' ')}.")


def own_work(function: Callable[..., Any], without: tuple[str, ...] = FINISHED) -> Callable[..., Any]:
    """Wrap a student's function so that it fails if it runs code from the modules `without`.

    Calls are watched as they happen, so an alias or a helper function makes no difference. Arrays are
    passed as copies, so that a function which changes them in place cannot upset the test.
    """
    prefixes = tuple(f"{module}." for module in without)

    def watched(*arguments: Any, **options: Any) -> Any:
        borrowed: list[str] = []

        def watch(frame: FrameType, event: str, _: Any) -> None:
            if event == "call" and not borrowed:
                module = f"{frame.f_globals.get('__name__')}."
                if module.startswith(prefixes) and not module.startswith(__name__):
                    borrowed.append(module)

        copies = [value.copy() if isinstance(value, np.ndarray) else value for value in arguments]
        earlier = sys.getprofile()
        sys.setprofile(watch)
        try:
            result = function(*copies, **options)
        finally:
            sys.setprofile(earlier)
        if borrowed:
            raise AssertionError(
                f"Your function calls finished code from {borrowed[0].partition('.')[0]}. "
                "This exercise asks you to write it yourself."
            )
        return result

    return watched


def numbers(value: Any, shape: tuple[int, ...], name: str) -> np.ndarray:
    """Return a student's result as a float array, or say why it is not finite numbers of that shape.

    >>> numbers([1, 2], (3,), "α")
    Traceback (most recent call last):
    AssertionError: α should have shape (3,), but has shape (2,).
    """
    if value is None:
        raise AssertionError(f"{name} is None. Is a `return` or an assignment missing?")
    try:
        array = np.array(value, dtype=float)
    except (TypeError, ValueError):
        raise AssertionError(f"{name} should be made of numbers, but is a {type(value).__name__}.") from None
    if array.squeeze().shape != tuple(length for length in shape if length != 1):
        wanted = f"have shape {shape}" if shape else "be one number"
        raise AssertionError(f"{name} should {wanted}, but has shape {array.shape}.")
    if not np.isfinite(array).all():
        raise AssertionError(
            f"{name} contains NaN or infinity. Look for an overflow, a division by zero, "
            "the logarithm of zero or the mean of nothing."
        )
    return array.reshape(shape)


def number(value: Any, name: str) -> float:
    """Return a student's result as a float, or say why it is not one finite number."""
    return float(numbers(value, (), name))


def compare(
    found: Any, right: Any, otherwise: str, slips: dict[str, Any] | None = None, tol: float = 1e-6
) -> None:
    """Accept a result within `tol` of the right one, relative to its largest entry, or name the slip.

    `slips` maps a hint to the result that its mistake gives; `otherwise` is the hint for any other.

    >>> compare(3.0, 9.0, "Wrong area.", {"That is the side, not the area.": 3.0})
    Traceback (most recent call last):
    AssertionError: That is the side, not the area.
    """
    result = numbers(found, np.shape(right), "Your result")

    def near(value: Any) -> bool:
        return bool(np.abs(result - value).max() <= tol * (np.abs(value).max() or 1.0))

    if not near(right):
        raise AssertionError(next((hint for hint, value in (slips or {}).items() if near(value)), otherwise))
