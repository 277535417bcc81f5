"""`svdd score`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from svddlib.tools.commands.errors import plain_errors
from svddlib.tools.commands.report import DateOrder, Decimal, Overwrite, Sheet


def score(
    model: Annotated[
        Path, Argument(help="A file from `svdd report` or `save_model`.", exists=True, dir_okay=False)
    ],
    data: Annotated[Path, Argument(help="A CSV, TSV or xlsx table.", exists=True, dir_okay=False)],
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write the CSV here instead of printing it.")
    ] = None,
    decimal: Decimal = None,
    date_order: DateOrder = None,
    sheet: Sheet = None,
    overwrite: Overwrite = False,
) -> None:
    """Apply a saved model, its preprocessing included, and print a CSV line for each row."""
    with plain_errors():
        if out and out.exists() and (out.samefile(data) or out.samefile(model)):
            raise ValueError(f"{out} is an input. Choose another file for the scores.")
        if out and out.exists() and not overwrite:
            raise ValueError(f"{out} exists. Choose another file, or replace it with --overwrite.")

        from svddlib.tools.analysis.scores import remarks, score_file
        from svddlib.tools.model_files import load_model
        from svddlib.tools.spreadsheets import csv_text, write_csv

        scores = score_file(load_model(model), data, decimal=decimal, date_order=date_order, sheet=sheet)
        if out:
            out.parent.mkdir(parents=True, exist_ok=True)
            write_csv(scores, out)
    if not out:
        typer.echo(csv_text(scores).encode(), nl=False)
    typer.echo(remarks(scores), err=True)
