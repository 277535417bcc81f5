"""Each lesson and the analysis template from a cold kernel, through papermill."""

import sys
import tempfile
from pathlib import Path

from footprint import run
from harness import Table, duration

from svddlib.tools.lessons import workbook_paths

if __name__ == "__main__":
    table = Table("Notebook", "Time")
    for path in workbook_paths():
        with tempfile.TemporaryDirectory() as folder:
            options = "--cwd", folder, "--no-progress-bar", "--log-level", "ERROR"
            seconds, _ = run(sys.executable, "-m", "papermill", path, Path(folder) / path.name, *options)
        table.row(path.stem, duration(seconds))
