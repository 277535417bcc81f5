"""What is kept of the outputs of students' code."""

from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_output

from svddlib.tools.course import cells

MAX_TEXT = 5_000  # characters of each output
MAX_OUTPUTS = 20  # displays of each cell


def error(ename: str, evalue: str) -> NotebookNode:
    """An error output. A hint stands in for the traceback, which would quote the hidden tests."""
    output = new_output("error", ename=ename, evalue=evalue[:MAX_TEXT], traceback=[])
    output.traceback = [cells.hint(output)]
    return output


def stopped(reason: str) -> NotebookNode:
    return error("Stopped", f"Stopped: {reason}.")


def keep(outputs: list[NotebookNode], kind: str, content: dict[str, Any]) -> None:
    """Add a kernel's message to a cell's outputs, if it is an output and there is room."""
    if kind == "stream":
        stream = next((output for output in outputs if output.get("name") == content["name"]), None)
        if stream is None:
            outputs.append(stream := new_output("stream", name=content["name"]))
        stream.text = (stream.text + content["text"])[:MAX_TEXT]
    elif kind == "error":
        outputs.append(error(content["ename"], content["evalue"]))
    elif kind in ("display_data", "execute_result") and len(outputs) < MAX_OUTPUTS:
        # Formgrader shows outputs inside the instructor's own Jupyter session, so no HTML or script is kept.
        data = {"text/plain": str(content["data"].get("text/plain", ""))[:MAX_TEXT]}
        if cells.is_base64(picture := content["data"].get("image/png")):
            data["image/png"] = picture
        # A result becomes a display, since nbgrader would read it as partial credit.
        outputs.append(new_output("display_data", data))
