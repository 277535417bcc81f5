"""Instant checks for the lessons' exercises. Each lesson's checks are in a module beside this one."""

from svddlib.exercises.checking import Hint, Verdict, close, exercise, expect, expect_close

__all__ = ["Hint", "Verdict", "close", "exercise", "expect", "expect_close"]
