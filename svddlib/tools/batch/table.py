"""The records of a batch as a CSV table and as a page."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from svddlib.tools.files import atomic
from svddlib.tools.spreadsheets import write_csv

_OWN_COLUMNS = ("run", "status", "seconds", "error", "notebook")


def _names(records: list[dict[str, Any]], part: str) -> list[str]:
    return list(dict.fromkeys(name for record in records for name in record[part]))


def _cell(value: Any) -> Any:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


def write_table(records: list[dict[str, Any]], path: Path) -> None:
    """One row a run. A parameter or a result whose name is taken gets the prefix parameter_ or result_."""
    columns = {name: [record[name] for record in records] for name in ("run", "status")}
    for part in ("parameters", "results"):
        for name in _names(records, part):
            heading = name
            while heading in columns or heading in _OWN_COLUMNS:
                heading = f"{part[:-1]}_{heading}"
            columns[heading] = [_cell(record[part].get(name)) for record in records]
    columns |= {name: [record.get(name) for record in records] for name in ("seconds", "error")}
    columns["notebook"] = [f"runs/{r['run']}/{r['files'][0]}" if r["files"] else None for r in records]
    # pd.array has whole numbers with gaps, where a plain column would turn 3 into 3.0.
    write_csv(pd.DataFrame({name: pd.array(cells) for name, cells in columns.items()}), path)


def write_overview(title: str, records: list[dict[str, Any]], path: Path) -> None:
    """A page that needs no other file: what varied, what came out, what failed, and links to every run."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True
    )
    environment.filters["plain"] = _cell
    first = records[0]["parameters"]
    varied = [name for name in first if any(r["parameters"][name] != first[name] for r in records)]
    page = environment.get_template("overview.html.j2").render(
        title=title,
        records=records,
        counts=Counter(record["status"] for record in records),
        varied=varied,
        fixed={name: value for name, value in first.items() if name not in varied},
        results=_names(records, "results"),
    )
    with atomic(path) as scratch:
        scratch.write_text(page, encoding="utf-8")
