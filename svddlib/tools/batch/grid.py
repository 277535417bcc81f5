"""From a grid file to a checked list of runs. Nothing is executed here."""

import itertools
import math
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
import yaml

from svddlib.paths import NOTEBOOKS
from svddlib.tools import notebooks
from svddlib.tools.batch.inputs import Input, InputFinder, fingerprint, library_fingerprint, own_place
from svddlib.tools.parameters import Parameter, TextLoader, declared, refuse_unknown, respelt

MAX_RUNS = 10_000
MAX_GRID_BYTES = 2_000_000
TIMEOUT = Parameter("timeout, in seconds,", "float", False, optional=False, default=3600, limit="(0, 1e6]")
SECTIONS = ("notebook", "parameters", "grid", "timeout")

_LAYOUT = """A grid file looks like this, indented with spaces and with a space after each colon:
notebook: 02_kernels
grid:
  nu: [0.05, 0.1]"""


@dataclass(frozen=True)
class Run:
    """One choice of parameters. Its `key` changes with anything that could change its results."""

    key: str
    parameters: dict[str, Any]
    injected: dict[str, Any]  # the same, but with each input file at its place in the run's own folder
    inputs: list[Input]


@dataclass(frozen=True)
class Plan:
    """Everything that a grid file asks for."""

    name: str
    notebook: nbformat.NotebookNode
    timeout: float
    library: str
    runs: list[Run]


def _refuse_comma(node: yaml.Node) -> None:
    raise ValueError(
        f"A comma on line {node.start_mark.line + 1} could mean two things. Write a list as [1, 2], "
        "a number as 0.5 or 10000, and text that holds a comma in quotes."
    )


class _GridLoader(TextLoader):
    """Refuses what YAML would silently read otherwise than it was meant."""

    def construct_scalar(self, node: Any) -> Any:
        if node.style is None and "," in node.value:  # "a, b" without brackets is one value
            _refuse_comma(node)
        return super().construct_scalar(node)

    def construct_sequence(self, node: yaml.SequenceNode, deep: bool = False) -> list:
        """[1,2,3] is plain enough, but [2,5, 3,5], [0,05] and [10,000] hold commas within numbers."""
        pairs = list(itertools.pairwise(node.value))
        tight = [(a, b) for a, b in pairs if b.start_mark.index - a.end_mark.index == 1]
        for a, b in tight:
            is_number = f"{a.value}{b.value}".lstrip("-").isdigit()
            if is_number and (len(tight) < len(pairs) or b.value != str(int(b.value))):
                _refuse_comma(a)
        return super().construct_sequence(node, deep)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        """Of a repeated name, YAML would keep the last."""
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise ValueError(f"{key.value!r} is given again on line {key.start_mark.line + 1}.")
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_grid(path: Path) -> Plan:
    """Read and check a grid file. Raises ValueError, naming the cause, if any run could not start."""
    if not path.is_file():
        raise ValueError(f"There is no grid file {path}.")
    if path.stat().st_size > MAX_GRID_BYTES:
        raise ValueError(f"{path} is larger than a grid file may be ({MAX_GRID_BYTES:,} bytes).")
    try:
        with path.open("rb") as file:
            return _plan(yaml.load(file, _GridLoader), path.parent)
    except yaml.YAMLError as error:
        raise ValueError(
            f"{path} is not valid YAML: {error}\nWrite a path with / or in 'single quotes'. {_LAYOUT}"
        ) from error
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error


def _by_name(content: Any, known: Collection[str], what: str) -> dict[str, Any]:
    """The lines of the file or of a section, under the known spelling of each name."""
    if not isinstance(content, dict):
        raise ValueError(f"Each {what} needs a line of the form 'name: value'. {_LAYOUT}")
    named = {respelt(name, known): value for name, value in content.items()}
    if len(named) < len(content):
        raise ValueError(f"One {what} is given twice, in two spellings, among {', '.join(content)}.")
    try:
        refuse_unknown(named, known, what)
    except ValueError as error:
        raise ValueError(f"{error} {_LAYOUT}" if what == "section" else error) from None
    return named


def _plan(lines: Any, folder: Path) -> Plan:
    settings = _by_name(lines, SECTIONS, "section")
    timeout = TIMEOUT.convert(settings.get("timeout", TIMEOUT.default))
    source = _find_notebook(settings.get("notebook"), folder)
    notebook = _read_notebook(source)
    cells = [cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])]
    if not cells:
        raise ValueError(f"{source} has no cell with the tag 'parameters'.")
    parameters = declared(cells[0].source)
    axes = _axes(settings, parameters)

    finder, library = InputFinder(), library_fingerprint()
    named = finder.named_in(notebook, source.parent)
    content = fingerprint([(cell.source, cell.metadata.get("tags", [])) for cell in notebook.cells])
    runs = {}
    for values in itertools.product(*axes.values()):
        given = dict(zip(axes, values, strict=True))
        injected, inputs = finder.for_run(parameters, given, folder, source.parent, named)
        key = fingerprint([library, content, given, [(file.place, file.digest) for file in inputs]])
        runs[key] = Run(key, given, injected, inputs)
    return Plan(source.stem, notebook, timeout, library, list(runs.values()))


def _axes(settings: dict[str, Any], parameters: dict[str, Parameter]) -> dict[str, list[Any]]:
    """The values of each parameter that the file sets, converted. A fixed parameter has one."""
    fixed, varied = (
        _by_name(settings.get(part) or {}, parameters, "parameter") for part in ("parameters", "grid")
    )
    for name, value in fixed.items():
        if name in varied:
            raise ValueError(f"{name} is under both 'parameters' and 'grid'. Keep one.")
        if isinstance(value, list) and parameters[name].is_typed and not parameters[name].is_list:
            raise ValueError(f"{name} takes one value. To try each of {value}, move it under 'grid'.")
    axes = {name: values if isinstance(values, list) else [values] for name, values in varied.items()}
    for name, values in axes.items():
        if not values:
            raise ValueError(f"The list of values for {name} is empty, so there would be no run.")
    if (count := math.prod(map(len, axes.values()))) > MAX_RUNS:
        raise ValueError(f"The grid has {count:,} runs, and the limit is {MAX_RUNS:,}. Split it.")
    axes |= {name: [value] for name, value in fixed.items()}
    for value in axes.get("out", []):
        if isinstance(value, str) and not own_place(value):
            raise ValueError(
                f"out: every run would write to {value!r}. Give a plain name such as 'report', and each run "
                "keeps its own under --out."
            )
    return {name: [_convert(parameters[name], value) for value in values] for name, values in axes.items()}


def _convert(parameter: Parameter, value: Any) -> Any:
    return parameter.convert(value if parameter.is_typed else _guess_types(value))


def _guess_types(value: Any) -> Any:
    """Where the notebook declares no type, read numbers and booleans as what they look like."""
    if isinstance(value, dict):
        return {key: _guess_types(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_guess_types(item) for item in value]
    for kind in (int, float):
        try:
            return kind(value)
        except (TypeError, ValueError):
            continue
    return {"true": True, "false": False}.get(str(value).lower(), value)


def _find_notebook(name: Any, folder: Path) -> Path:
    shipped = {path.stem: path for path in sorted(NOTEBOOKS.glob("*.ipynb"))}
    if isinstance(name, str):
        own = folder / Path(name).expanduser()
        word = name.lower().removesuffix(".ipynb").zfill(2)
        lessons = [path for stem, path in shipped.items() if word in (stem, *stem.split("_", 1))]
        for path in (own, Path(f"{own}.ipynb"), *lessons):
            if path.is_file():
                return path
    raise ValueError(
        f"There is no notebook {name!r}. After 'notebook:', give a path from the grid file's folder "
        f"or one of these names: {', '.join(shipped)}."
    )


def _read_notebook(path: Path) -> nbformat.NotebookNode:
    """The notebook without its outputs, or the parameters that an earlier run injected."""
    notebook = notebooks.read(path)
    notebook.cells = [c for c in notebook.cells if "injected-parameters" not in c.metadata.get("tags", [])]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = []
    return notebook
