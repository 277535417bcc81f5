"""Upload buttons for the analysis notebook."""

import html
import io
from typing import Any

import ipywidgets as w

from svddlib.tools.analysis.findings import count
from svddlib.tools.tables import read_table
from svddlib.widgets.controls import upload, value_of


class TableUpload:
    """Buttons for a table and for its new rows. End a cell with it to show them."""

    def __init__(self) -> None:
        kinds = ".csv,.tsv,.txt,.xlsx"
        self.buttons = {"data": upload("Upload a table", kinds), "new": upload("Upload new rows", kinds)}
        self.status = w.HTML().add_class("tex2jax_ignore").add_class("mathjax_ignore")
        for button in self.buttons.values():
            button.observe(lambda _: self._describe(), "value")
        self.widget = w.VBox([w.HBox(list(self.buttons.values())), self.status])

    def file(self, which: str) -> io.BytesIO | None:
        """The file uploaded as "data" or as "new", if there is one."""
        chosen = value_of(self.buttons[which])
        if chosen is None:
            return None
        file = io.BytesIO(chosen.content)
        file.name = chosen.name
        return file

    def _describe(self) -> None:
        lines = []
        for file in filter(None, map(self.file, self.buttons)):
            try:
                table = read_table(file)
                lines.append(
                    f"{file.name}: {count(len(table), 'row')} and {count(table.shape[1], 'column')}."
                )
            except ValueError as error:
                lines.append(str(error))
        lines.append("Now choose Run ▸ Run All Cells.")
        self.status.value = "<br>".join(map(html.escape, lines))

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        still = "<i>Upload buttons appear here when the notebook runs in JupyterLab.</i>"
        return self.widget._repr_mimebundle_() | {"text/html": still, "text/plain": "<TableUpload>"}
