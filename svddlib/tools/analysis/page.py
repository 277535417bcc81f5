"""The report: shown a section at a time in a notebook, and saved as one HTML file with its companions."""

import json
import textwrap
from base64 import b64encode
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from svddlib.tools.analysis import findings
from svddlib.tools.analysis.outputs import FILES, check_folder
from svddlib.tools.analysis.pictures import Picture, pictures
from svddlib.tools.analysis.scores import most_unusual
from svddlib.tools.analysis.study import Analysis
from svddlib.tools.analysis.summary import summarise
from svddlib.tools.files import atomic
from svddlib.tools.model_files import save_model
from svddlib.tools.spreadsheets import csv_text


def _cell(value: Any) -> str:
    if pd.isna(value):
        return ""
    text = f"{value:.15g}" if isinstance(value, float) else str(value)
    return text if len(text) <= 80 else text[:79] + "…"


def _score(value: float) -> str:
    return (f"{value:,.0f}" if 100 <= abs(value) < 1e9 else f"{value:.3g}").replace("-", "−")


_IN_NOTEBOOK = (
    "<style>div.svdd-report :is(td, th):not(.number) {text-align: left} "
    ".svdd-report .time {white-space: nowrap}</style>"
)
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(
    percent=findings.percent,
    counted=findings.count,
    listing=findings.listing,
    cell=_cell,
    score=_score,
    base64=lambda png: b64encode(png).decode(),
)


@dataclass(frozen=True, repr=False)
class Section:
    """A part of the report, which a notebook shows as HTML and a terminal as text."""

    html: str
    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        # The classes keep a notebook from typesetting a user's dollar signs as formulas.
        return f'{_IN_NOTEBOOK}<div class="svdd-report tex2jax_ignore mathjax_ignore">{self.html}</div>'


class Report:
    """An analysis put into words and pictures. `summary` is what summary.json holds."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.summary = summarise(analysis)
        self._findings = findings.findings(self.summary)
        self.summary["findings"] = [finding._asdict() for finding in self._findings]
        self._top = analysis.scores.iloc[most_unusual(analysis.scores["score"].to_numpy())]

    @cached_property
    def pictures(self) -> list[Picture]:
        """The figures."""
        return pictures(self.analysis, self.summary)

    def _section(self, name: str, text: str, **values: Any) -> Section:
        macro = getattr(_TEMPLATES.get_template("sections.html.j2").module, name)
        return Section(macro(self.summary, **values), text)

    def findings(self) -> Section:
        """What was found, the most important first."""
        return self._section("findings", "\n".join(finding.headline for finding in self._findings))

    def unusual_rows(self) -> Section:
        """The episodes, if the rows have times, and the most unusual rows with their leading features."""
        names = list(self._top.columns)
        text = f"Most unusual rows: {', '.join(map(str, self._top['row'][:5]))}"
        rows = self._top.astype(object).to_dict("records")
        return self._section("unusual_rows", text, rows=rows, carried=names[1 : names.index("score")])

    def show_plots(self) -> None:
        """Display the figures in a notebook."""
        from IPython.display import Image, display

        for picture in self.pictures:
            display(Image(picture.png), self._section("caption", picture.title, picture=picture))

    def method(self) -> Section:
        """What was used, filled in and left out, and how the model was made."""
        left_out = defaultdict(list)
        for name, why in self.summary["left_out"].items():
            left_out[why].append(name)
        lines = [f"Trained on {self.summary['n_train']} rows and {len(self.summary['features'])} features."]
        lines += [f"Left out ({why}): {', '.join(names)}" for why, names in left_out.items()]
        return self._section("method", "\n".join(map(textwrap.fill, lines)), left_out=left_out)

    def html(self) -> str:
        """The whole report as a page that needs no other file."""
        return _TEMPLATES.get_template("page.html.j2").render(report=self, facts=self.summary)

    def save(self, folder: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write report.html, scores.csv, summary.json and model.npz: all of them, or none."""
        folder = Path(folder)
        check_folder(folder, overwrite, FILES)
        texts = {
            "report.html": self.html(),
            "scores.csv": csv_text(self.analysis.scores),
            "summary.json": json.dumps(self.summary, indent=2, allow_nan=False) + "\n",
        }
        folder.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            scratch = {name: stack.enter_context(atomic(folder / name)) for name in FILES}
            for name, text in texts.items():
                scratch[name].write_bytes(text.encode())
            save_model(self.analysis.detector, scratch["model.npz"])
