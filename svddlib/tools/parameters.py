"""A notebook's parameters, checked against its parameters cell, and the results that it hands to a batch.

The cell tagged ``parameters`` is the one source of names, types, defaults and limits::

    data: InputFile = None  # a table of your own
    nu: float = 0.1  # share of the rows left outside, in (0, 1]
    method: str = "dsvdd"  # how s is chosen, in {uniform, dsvdd}
    seeds: list[int] = [0, 1]

A comment that ends in ``in`` and an interval or a set limits the value, or each item of a list. A default
of None allows None: papermill does not see a line that is annotated ``float | None``.
"""

import ast
import difflib
import json
import math
import numbers
import os
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

#: Marks a file that the notebook reads. A batch watches it for changes and sends it to the workers.
InputFile = str

RESULTS_VARIABLE = "SVDD_BATCH_RESULTS"

_KINDS = {
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "str": "text",
    "InputFile": "the path of a file",
}
_LIMIT = re.compile(r"\bin ([\[(] *-?(?:[\d.e+-]+|inf), *(?:[\d.e+-]+|inf) *[\])]|\{.+\})$")
_COMPUTED: Any = object()


class ParameterError(ValueError):
    """A parameter has an unknown name or a value that the notebook cannot take."""


class TextLoader(yaml.SafeLoader):
    """Leaves every scalar but null as text: the declared type says what `no`, `010` and `1e-3` are."""

    yaml_implicit_resolvers = {
        start: [(tag, pattern) for tag, pattern in resolvers if tag.endswith(":null")]
        for start, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


@dataclass(frozen=True)
class Parameter:
    """One line of a parameters cell. A `kind` that is not a key of `_KINDS` takes any value."""

    name: str
    kind: str
    is_list: bool
    optional: bool
    default: Any
    limit: str

    def convert(self, value: Any) -> Any:
        """Return `value` as the declared type. Text is parsed, since a command line has nothing else."""
        if self.optional and (value is None or (isinstance(value, str) and value in ("None", "null"))):
            return None
        try:
            return [self._item(item) for item in _items(value)] if self.is_list else self._item(value)
        except (TypeError, ValueError, OverflowError, yaml.YAMLError):
            raise ParameterError(f"{self.name} must be {self.expected}, not {value!r}.") from None

    @property
    def is_typed(self) -> bool:
        """Whether the values are checked at all."""
        return self.kind in _KINDS

    @property
    def expected(self) -> str:
        """The values allowed, in words."""
        item = _KINDS.get(self.kind, "any value") + (f" in {self.limit}" if self.limit else "")
        return (f"a list, each item {item}" if self.is_list else item) + ", or None" * self.optional

    def files(self, value: Any) -> list[str]:
        """The input files that a converted value names."""
        if self.kind != "InputFile" or not value:
            return []
        return [name for name in (value if self.is_list else [value]) if name]

    def _item(self, value: Any) -> Any:
        value = _scalar(self.kind, value)
        if self.limit.startswith("{"):
            options = [_scalar(self.kind, word.strip(" \"'")) for word in self.limit[1:-1].split(",")]
            if (value := respelt(value, options)) not in options:
                raise ValueError
        elif self.limit:
            low, high = map(float, self.limit[1:-1].split(","))
            above = low <= value if self.limit[0] == "[" else low < value
            below = value <= high if self.limit[-1] == "]" else value < high
            if not (above and below):
                raise ValueError
        return value


def respelt(word: Any, known: Collection[Any]) -> Any:
    """The known word that differs from `word` only in letter case, hyphens or spaces; or else `word`.

    >>> respelt("False-alarm rate", ["false_alarm_rate"])
    'false_alarm_rate'
    """

    def plain(text: Any) -> Any:
        return re.sub("[- ]", "_", text.lower()) if isinstance(text, str) else text

    return word if word in known else next((other for other in known if plain(other) == plain(word)), word)


def _items(value: Any) -> Iterable[Any]:
    if isinstance(value, str) and value.lstrip().startswith("["):
        return yaml.load(value, TextLoader)
    return value if isinstance(value, Iterable) and not isinstance(value, str | Mapping) else [value]


def _scalar(kind: str, value: Any) -> Any:
    if kind not in _KINDS:
        return value
    if not isinstance(value, str | numbers.Real | os.PathLike):
        raise TypeError
    text = str(value)
    if kind == "bool":
        if text.lower() not in ("true", "false", "yes", "no"):
            raise ValueError
        return text.lower() in ("true", "yes")
    if kind not in ("int", "float"):
        return text
    number = float(text)
    if math.isnan(number) or (kind == "int" and not number.is_integer()):
        raise ValueError
    if kind == "float":
        return number
    return int(text) if text.isdigit() else int(number)  # a float would round a long seed


def _assignments(source: str) -> list[tuple[str, ast.expr | None, Any, str]]:
    """The name, annotation, literal value and trailing comment of each assignment in a cell."""
    try:
        statements = ast.parse(source).body
    except SyntaxError:
        return []
    lines, found = source.encode().splitlines(), []  # ast counts columns in bytes
    for node in statements:
        if not isinstance(node, ast.Assign | ast.AnnAssign) or node.value is None:
            continue
        target = node.target if isinstance(node, ast.AnnAssign) else node.targets[0]
        if isinstance(target, ast.Name):
            try:
                value = ast.literal_eval(node.value)
            except ValueError:
                value = _COMPUTED
            comment = lines[(node.end_lineno or 1) - 1][node.end_col_offset :].decode().strip()
            found.append((target.id, getattr(node, "annotation", None), value, comment))
    return found


def _type_of(default: Any) -> str:
    if isinstance(default, list | tuple):
        return f"list[{_type_of(default[0]) if default else ''}]"
    return type(default).__name__


def declared(source: str) -> dict[str, Parameter]:
    """Read a parameters cell without running it. A line with no annotation has the type of its default.

    >>> declared("nu: float = 0.1  # share outside, in (0, 1]")["nu"].convert("1e-3")
    0.001
    """
    parameters = {}
    for name, annotation, default, comment in _assignments(source):
        written = ast.unparse(annotation).strip("'") if annotation else _type_of(default)
        kind = re.sub(r"^Optional\[(.*)\]$", r"\1", written).removesuffix(" | None")
        listed = re.fullmatch(r"list(?:\[(.*)\])?", kind)
        limit = _LIMIT.search(comment)
        parameters[name] = Parameter(
            name=name,
            kind=(listed[1] or "") if listed else kind,
            is_list=bool(listed),
            optional=default is None or kind != written,
            default=None if default is _COMPUTED else default,
            limit=limit[1] if limit else "",
        )
    return parameters


def refuse_unknown(names: Iterable[str], known: Collection[str], what: str = "parameter") -> None:
    """Raise for the first of `names` that is not known, and suggest the nearest one that is."""
    for name in names:
        if name not in known:
            by_lower = {option.lower(): option for option in known}
            near = difflib.get_close_matches(str(name).lower(), by_lower, n=1, cutoff=0.5)
            hint = f" Did you mean {by_lower[near[0]]!r}?" if near else ""
            raise ParameterError(f"Unknown {what} {name!r}.{hint} Choose from: {', '.join(known) or 'none'}.")


def check_parameters() -> None:
    """Refuse unknown names and bad values, and turn text such as ``"[1, 2]"`` into the declared type.

    Call it in the cell after the parameters cell. A kernel is not told the tags of its cells, so the
    parameters cell is found in its history: the latest cell that has an annotated assignment.
    """
    from IPython import get_ipython

    shell = get_ipython()
    history = shell.user_ns["_ih"][:-1] if shell else []
    for position in reversed(range(len(history))):
        lines = _assignments(history[position])
        if any(annotation for _, annotation, _, _ in lines):
            break
    else:
        return  # nbval keeps no history, and injects nothing
    parameters = declared(history[position])
    for source in history[position + 1 : position + 2]:
        if source.startswith("# Parameters\n"):  # the cell that papermill injects
            lines += _assignments(source)
    # Values come from the source where they can: by hand, a later cell may have reused a name.
    given = {name: shell.user_ns.get(name) if value is _COMPUTED else value for name, _, value, _ in lines}
    refuse_unknown(given, parameters)
    for name, value in given.items():
        converted = parameters[name].convert(value)
        for file in parameters[name].files(converted):
            if not Path(file).is_file():
                raise ParameterError(f"{name}: there is no file {file!r}, looking from {Path.cwd()}.")
        if repr(converted) != repr(value):
            shell.user_ns[name] = converted


def record_results(**results: float | str | None) -> None:
    """Hand headline numbers or words to `svdd batch`, a column each. Outside a batch, write nothing."""
    plain = {}
    for name, value in results.items():
        item = value.item() if getattr(value, "ndim", None) == 0 else value  # type: ignore[union-attr]
        if not isinstance(item, int | float | str | None):
            raise TypeError(f"The result {name!r} must be one number or text, not {type(value).__name__}.")
        plain[name] = None if isinstance(item, float) and math.isnan(item) else item
    if path := os.environ.get(RESULTS_VARIABLE):
        with Path(path).open("a", encoding="utf-8") as file:
            file.write(json.dumps(plain) + "\n")
