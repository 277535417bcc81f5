"""The output folder of a batch: a folder for each run, and the table and the overview of them all."""

import itertools
import json
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from svddlib.tools.batch.grid import Plan, Run
from svddlib.tools.batch.inputs import fingerprint
from svddlib.tools.batch.table import write_overview, write_table
from svddlib.tools.batch.watching import stamp
from svddlib.tools.batch.worker import Outcome, write_files
from svddlib.tools.files import atomic

FORMAT = "svdd-batch"
VERSION = 1
SUMMARIES = ("results.json", "results.csv", "index.html")


def _read(path: Path) -> dict[str, Any] | None:
    """A file of ours, or None if it is missing or damaged."""
    try:
        content = json.loads(path.read_text(encoding="utf-8"))
    except (FileNotFoundError, ValueError):
        return None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        return None
    if content["version"] > VERSION:
        raise ValueError(f"{path} is from a newer svddlib (format {content['version']}). Upgrade to use it.")
    return content


def _write(content: dict[str, Any], path: Path) -> None:
    with atomic(path) as scratch:
        scratch.write_text(json.dumps({"format": FORMAT, "version": VERSION} | content, indent=1), "utf-8")


class Store:
    """Knows which runs of a plan are finished. Opening it writes nothing."""

    def __init__(self, out: Path, plan: Plan) -> None:
        if out.exists() and not out.is_dir():
            raise ValueError(f"{out} is a file. Give a folder to --out.")
        self.out, self.plan = out, plan
        self._earlier = _read(out / "results.json")
        in_the_way = [name for name in (*SUMMARIES, "runs") if (out / name).exists()]
        if in_the_way and not self._earlier and not any(map(_read, out.glob("runs/*/run.json"))):
            raise ValueError(f"{out / in_the_way[0]} was not made by a batch. Choose another --out.")
        self.runs = [self._current(run) for run in plan.runs]
        self.records = {run.key: self._record(run) for run in self.runs}

    def _current(self, run: Run) -> Run:
        """The run under its first key that holds no result from data that has since changed."""
        while record := _read(self.out / "runs" / run.key / "run.json"):
            if all(stamp(path) == found for path, found in record.get("reads", {}).items()):
                break
            run = replace(run, key=fingerprint(run.key))
        return run

    def _record(self, run: Run) -> dict[str, Any]:
        folder = self.out / "runs" / run.key
        record = _read(folder / "run.json")
        if record and all((folder / name).is_file() for name in record["files"]):
            return record | {"parameters": run.parameters}
        return {"run": run.key, "status": "pending", "parameters": run.parameters, "results": {}, "files": []}

    def set_aside_summaries(self) -> Path | None:
        """Keep a table that holds what the new one will not: other runs, or changes made by hand."""
        table = self.out / "results.csv"
        if not table.exists():
            return None
        if self._earlier and all(record["run"] in self.records for record in self._earlier["runs"]):
            with tempfile.TemporaryDirectory() as folder:
                write_table(self._earlier["runs"], as_written := Path(folder, table.name))
                if as_written.read_bytes() == table.read_bytes():
                    return None
        number = next(n for n in itertools.count(1) if not any(self.out.glob(f"earlier-{n}-*")))
        for name in SUMMARIES:
            if (self.out / name).exists():
                with atomic(self.out / f"earlier-{number}-{name}") as scratch:
                    shutil.copyfile(self.out / name, scratch)
        return self.out / f"earlier-{number}-results.csv"

    def save(self, outcome: Outcome) -> dict[str, Any]:
        """Write a run's folder under another name, then move it into place whole."""
        folder = self.out / "runs" / outcome.key
        partial = folder.with_name(f".{outcome.key}")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        files = {f"{self.plan.name}.ipynb": outcome.notebook.encode()} if outcome.notebook else {}
        files |= {f"files/{place}": content for place, content in outcome.files.items()}
        write_files(files, partial)
        record = {
            "run": outcome.key,
            "status": outcome.status,
            "parameters": self.records[outcome.key]["parameters"],
            "results": outcome.results,
            "seconds": outcome.seconds,
            "error": outcome.error,
            "files": list(files),
            "reads": outcome.reads,
        }
        _write(record, partial / "run.json")
        shutil.rmtree(folder, ignore_errors=True)
        partial.rename(folder)
        self.records[outcome.key] = record
        return record

    def write_summaries(self) -> None:
        """Bring the table and the overview up to date, in the order of the grid."""
        self.out.mkdir(parents=True, exist_ok=True)
        records = list(self.records.values())
        _write({"notebook": self.plan.name, "runs": records}, self.out / "results.json")
        write_table(records, self.out / "results.csv")
        write_overview(self.plan.name, records, self.out / "index.html")
