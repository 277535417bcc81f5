"""Running the analysis notebook through papermill, for `svdd report`."""

import gc
import json
from pathlib import Path
from typing import Any

import nbformat
import papermill
from jupyter_core.utils import run_sync
from nbclient.exceptions import DeadKernelError

from svddlib import paths
from svddlib.tools import notebooks
from svddlib.tools.analysis.outputs import FILES, NOTEBOOK, check_folder
from svddlib.tools.files import atomic
from svddlib.tools.parameters import declared

TEMPLATE = paths.NOTEBOOKS / "analysis.ipynb"


def run_template(parameters: dict[str, Any], out: Path, overwrite: bool) -> dict[str, Any]:
    """Write the report's files and the executed notebook into `out`, and return the summary."""
    check_folder(out, overwrite)
    inputs = {Path(parameters[name]).resolve() for name in ("data", "new") if name in parameters}
    if clash := [name for name in FILES if (out / name).resolve() in inputs]:
        raise ValueError(f"{out / clash[0]} is an input, and would be replaced. Choose another folder.")
    cells = notebooks.read(TEMPLATE).cells
    allowed = declared(next(cell.source for cell in cells if "parameters" in cell.metadata.get("tags", ())))
    parameters = {name: allowed[name].convert(value) for name, value in parameters.items()}
    manager = notebooks.kernel_manager()
    try:
        notebook = papermill.execute_notebook(
            str(TEMPLATE),
            None,
            parameters | {"out": str(out), "overwrite": overwrite},
            progress_bar=False,
            request_save_on_cell_execute=False,
            start_timeout=180,
            km=manager,
            # The kernel spends most of a small report on imports, and gains as the command itself does.
            extra_arguments=[
                f"--IPKernelApp.code_to_run=import gc; gc.set_threshold({gc.get_threshold()[0]})"
            ],
        )
    except papermill.PapermillExecutionError as error:
        plain = error.ename in ("ValueError", "ParameterError")
        raise ValueError(error.evalue if plain else f"{error.ename}: {error.evalue}") from error
    except DeadKernelError as error:
        raise ValueError("The analysis was stopped, probably for lack of memory. Try fewer rows.") from error
    finally:
        if manager.has_kernel:
            run_sync(manager.shutdown_kernel)(now=True)
    with atomic(out / NOTEBOOK) as scratch:
        nbformat.write(notebooks.clean(notebook), scratch)
    return json.loads((out / "summary.json").read_text(encoding="utf-8"))
