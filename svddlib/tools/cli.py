"""The `svdd` command."""

import atexit
import gc
import sys

import typer

from svddlib.tools.commands import batch, book, course, lab, report, score

app = typer.Typer(
    help="The SVDD workbook: lessons, reports on your own tables, batches and course tools.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback()
def _start_quickly() -> None:
    """Cut the fixed cost of every command, which is mostly that of its imports."""
    # jsonschema, and so nbformat, loads this optional and slow checker of a format that no notebook uses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # Imports make many lasting objects, which the collector would search again and again, and at exit.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


app.command()(lab.lab)
app.command()(report.report)
app.command()(score.score)
app.command()(batch.batch)
app.add_typer(course.app, name="course")
app.add_typer(book.app, name="book")
