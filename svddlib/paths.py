"""Where the lessons, the data and the example grids are: inside an installed wheel, or in a clone."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

IN_CLONE = not (_PACKAGE / "workbook").is_dir()
WORKBOOK = _PACKAGE.parent if IN_CLONE else _PACKAGE / "workbook"
NOTEBOOKS = WORKBOOK / "notebooks"
DATA = WORKBOOK / "data"
EXAMPLES = WORKBOOK / "examples"
