"""The files of a report, and the rule that none is replaced unasked."""

from collections.abc import Iterable
from pathlib import Path

FILES = ("report.html", "scores.csv", "summary.json", "model.npz")
NOTEBOOK = "report.ipynb"


def check_folder(folder: Path, overwrite: bool, names: Iterable[str] = (*FILES, NOTEBOOK)) -> None:
    """Refuse a folder that cannot be made, or that holds earlier results."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise ValueError(f"{nearest} is a file. The results need a folder.")
    if not overwrite and (earlier := [name for name in names if (folder / name).exists()]):
        raise ValueError(
            f"{folder} already holds {', '.join(earlier)}. Choose another folder, or replace them with "
            "--overwrite (in the notebook, overwrite = True)."
        )
