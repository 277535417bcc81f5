"""Running notebooks in this environment's kernel, and cleaning them for readers who have no kernel."""

from pathlib import Path

import nbformat
import zmq
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


class OwnKernel(KernelSpecManager):
    """Offers one kernel, `python3`: this interpreter, whatever else is registered under that name."""

    def _kernel_dirs_default(self) -> list[str]:
        return []


def kernel_manager() -> AsyncKernelManager:
    """A manager, for nbclient or papermill, that starts this interpreter as the kernel."""
    encryption = "auto" if zmq.has("curve") else "disabled"
    return AsyncKernelManager(
        kernel_name="python3", kernel_spec_manager=OwnKernel(), transport_encryption=encryption
    )


def read(path: Path) -> NotebookNode:
    """The notebook in a file."""
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a Jupyter notebook.") from error


def execute(notebook: NotebookNode, folder: Path, env: dict[str, str] | None = None) -> None:
    """Run every cell in a fresh kernel that works in `folder`, and store the outputs in `notebook`."""
    client = NotebookClient(notebook, km=kernel_manager(), store_widget_state=False, startup_timeout=180)
    try:
        client.execute(cwd=str(folder), cleanup_kc=True, **({"env": env} if env else {}))
    except (CellExecutionError, DeadKernelError) as error:
        raise ValueError(str(error)) from error


def _for_readers(outputs: list[NotebookNode]) -> list[NotebookNode]:
    kept: list[NotebookNode] = []
    for output in outputs:
        data = output.get("data", {})
        # Without its kernel a widget is dead. An explorer leaves its still; a progress bar leaves nothing.
        if data.pop(WIDGET_VIEW, None) and set(data) <= {"text/plain"}:
            continue
        # Where a stream is cut into pieces depends on timing.
        if kept and output.output_type == kept[-1].output_type == "stream" and output.name == kept[-1].name:
            kept[-1].text += output.text
        else:
            kept.append(output)
    return kept


def clean(notebook: NotebookNode) -> NotebookNode:
    """Remove, in place, widget state, timestamps and all else that belongs to one run on one machine."""
    for key in ("widgets", "papermill", "jupytext"):
        notebook.metadata.pop(key, None)
    notebook.metadata.kernelspec = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    for cell in notebook.cells:
        for key in ("execution", "papermill", "lines_to_next_cell"):
            cell.metadata.pop(key, None)
        if cell.cell_type == "code":
            cell.outputs = _for_readers(cell.outputs)
    return notebook
