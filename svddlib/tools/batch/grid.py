"""From a grid file to a checked list of runs. Nothing is executed here."""

import itertools
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
import yaml

from svddlib.paths import NOTEBOOKS
from svddlib.tools import notebooks
from svddlib.tools.batch.inputs import Input, InputFinder, fingerprint, library_fingerprint
from svddlib.tools.parameters import Parameter, TextLoader, declared, refuse_unknown

MAX_RUNS = 10_000
MAX_GRID_BYTES = 2_000_000
TIMEOUT = Parameter("timeout", "float", is_list=False, optional=False, default=3600, limit="(0, 1e6]")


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


class _GridLoader(TextLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        """Refuse a repeated name, of which YAML would silently keep the last."""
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
        raise ValueError(f"{path} is not valid YAML: {error}") from error
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error


def _plan(settings: Any, folder: Path) -> Plan:
    if not isinstance(settings, dict):
        raise ValueError("A grid file needs a line such as 'notebook: 07_digits', and a 'grid:' section.")
    refuse_unknown(settings, ["notebook", "parameters", "grid", "timeout"], "section")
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
    fixed, varied = settings.get("parameters") or {}, settings.get("grid") or {}
    for section, content in (("parameters", fixed), ("grid", varied)):
        if not isinstance(content, dict):
            raise ValueError(f"The section {section!r} must hold lines of the form 'name: value'.")
        refuse_unknown(content, parameters)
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
        for path in (own, Path(f"{own}.ipynb"), shipped.get(name.removesuffix(".ipynb"))):
            if path and path.is_file():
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
