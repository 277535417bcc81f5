"""Matching the names that users type with those in their files."""

import re
import unicodedata
from collections.abc import Iterable


def name_key(name: object) -> str:
    """A column name or a label without its letter case and spacing, for matching."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split())


def name_words(name: str) -> list[str]:
    """The words of a name such as `SerialNo` or `is_fault`."""
    return re.findall(r"[^\W_]+|#", name_key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))) or [""]


def find_column(names: Iterable[str], wanted: str) -> str | None:
    """The column called `wanted`, in the same or else in any letter case."""
    names = list(names)
    if wanted in names:
        return wanted
    return next((name for name in names if name_key(name) == name_key(wanted)), None)
