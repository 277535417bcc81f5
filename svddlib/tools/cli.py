"""The `svdd` command."""

import typer

from svddlib.tools.commands import batch, book, course, lab, report, score

app = typer.Typer(
    help="The SVDD workbook: lessons, reports on your own tables, batches and course tools.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(lab.lab)
app.command()(report.report)
app.command()(score.score)
app.command()(batch.batch)
app.add_typer(course.app, name="course")
app.add_typer(book.app, name="book")
