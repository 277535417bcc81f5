"""A sheet of a workbook as CSV text, so that one reader serves both."""

import csv
import io
import warnings
import zipfile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from svddlib.tools.tables.limits import check_bytes, check_shape
from svddlib.tools.tables.names import find_column

_ENOUGH = 10


def _main_sheet(book: CalamineWorkbook) -> CalamineSheet:
    """The first visible sheet with ten rows of numbers near its top, or else the one with the most."""
    found = []
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            sheet = book.get_sheet_by_name(about.name)
            rows = sum(any(type(cell) in (int, float) for cell in row) for row in sheet.to_python(nrows=50))
            if rows >= _ENOUGH:
                return sheet
            found.append(((rows, sheet.height), sheet))
    if not found:
        raise ValueError("It has no visible sheet.")
    return max(found, key=lambda pair: pair[0])[1]


def sheet_as_text(data: bytes, wanted: str | None) -> tuple[str, list[str]]:
    """The sheet's cells with commas between them, and a note if there were other sheets."""
    try:
        if data.startswith(b"PK"):
            check_bytes(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        name = find_column(book.sheet_names, wanted) if wanted else None
        if wanted and name is None and len(book.sheet_names) > 1:
            raise ValueError(f"It has no sheet {wanted!r}. Its sheets are: {', '.join(book.sheet_names)}.")
        with warnings.catch_warnings():
            # Merged ranges are not used, and the option that says so is missing from conda-forge's release.
            warnings.filterwarnings("ignore", "The default load_merged_cells", DeprecationWarning)
            sheet = book.get_sheet_by_name(name) if name else _main_sheet(book)
    except (zipfile.BadZipFile, CalamineError) as error:
        raise ValueError(
            f"It is a damaged or protected workbook, or none ({error}). "
            "Save it as CSV or xlsx, without a password."
        ) from error
    check_shape(sheet.height, sheet.width)
    text = io.StringIO()
    # A workbook stores every number as a float, and the label or identifier 7 must not turn into 7.0.
    csv.writer(text, lineterminator="\n").writerows(
        [
            int(cell) if type(cell) is float and cell.is_integer() and abs(cell) < 1e15 else cell
            for cell in row
        ]
        for row in sheet.to_python()
    )
    others = [other for other in book.sheet_names if other != sheet.name]
    note = f"The sheet {sheet.name!r} was read, and not {', '.join(map(repr, others))} (see --sheet)."
    return text.getvalue(), [note] if others else []
