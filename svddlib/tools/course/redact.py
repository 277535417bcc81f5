"""Keeps the secrets out of the feedback that nbgrader itself generates. A course's settings name it."""

from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import ClearHiddenTests

from svddlib.tools.course.cells import hint, is_guide


class Redact(ClearHiddenTests):
    """Remove hidden tests, marking guides, and the tracebacks that quote the tests."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        nb.cells = [cell for cell in nb.cells if not is_guide(cell)]
        for cell in nb.cells:
            for output in cell.get("outputs", []):
                if output.output_type == "error":
                    output.traceback = [hint(output)]
        return super().preprocess(nb, resources)
