"""`svdd report`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from svddlib.tools.commands.errors import plain_errors

Decimal = Annotated[
    str | None, Option(metavar="point|comma", help="The decimal mark, if the file does not tell.")
]
DateOrder = Annotated[
    str | None, Option(metavar="dmy|mdy", help="The order in dates, if the file does not tell.")
]
Sheet = Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook to read.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace earlier results.")]
Columns = list[str] | None


def report(
    data: Annotated[Path, Argument(help="A CSV, TSV or xlsx table.", exists=True, dir_okay=False)],
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the report, scores and model.")],
    new: Annotated[
        Path | None, Option(metavar="FILE", help="Score this table's rows.", exists=True, dir_okay=False)
    ] = None,
    train_until: Annotated[
        str | None, Option(metavar="TIME", help="Train on the rows before this time, and score the rest.")
    ] = None,
    label: Annotated[str | None, Option(metavar="COLUMN", help="A column of known classes.")] = None,
    target: Annotated[str | None, Option(metavar="VALUE", help="The label of the normal rows.")] = None,
    ignore: Annotated[Columns, Option(metavar="COLUMN", help="Leave this column out. Repeatable.")] = None,
    keep: Annotated[
        Columns, Option(metavar="COLUMN", help="Use this column, though it looks like an id or a label.")
    ] = None,
    method: Annotated[
        str,
        Option(
            metavar="M", help="calibrated, uniform, osvdd, csvdd, dsvdd, consistency, modified_mean or fixed."
        ),
    ] = "calibrated",
    false_alarm_rate: Annotated[
        float | None,
        Option(
            metavar="R", help="The share of normal rows that may raise an alarm; 0.1 for new rows by default."
        ),
    ] = None,
    decimal: Decimal = None,
    date_order: DateOrder = None,
    sheet: Sheet = None,
    overwrite: Overwrite = False,
) -> None:
    """Find the unusual rows of a table, and write a report.

    With --new or --train-until, the new rows are scored. With neither, the table's own rows are ranked, and
    none is called an outlier unless a rate is given.
    """
    from svddlib.tools.analysis.template import run_template

    parameters = {
        "data": str(data),
        "new": new and str(new),
        "train_until": train_until,
        "label": label,
        # The notebook would read these two words as no value. Labels match in any letter case.
        "target": target.upper() if target in ("None", "null") else target,
        "ignore": ignore,
        "keep": keep,
        "method": method.lower().replace("-", "_"),
        "false_alarm_rate": false_alarm_rate,
        "decimal": decimal,
        "date_order": date_order,
        "sheet": sheet,
    }
    with plain_errors():
        summary = run_template({name: v for name, v in parameters.items() if v is not None}, out, overwrite)
    for finding in summary["findings"]:
        typer.echo(f"- {finding['headline']}")
    typer.echo(f"Report: {out / 'report.html'}")
