"""`svdd book`: the lessons' committed outputs, and the static book."""

from pathlib import Path
from typing import Annotated

import typer

from svddlib.tools.commands.errors import plain_errors

app = typer.Typer(help="Refresh the lessons' outputs, or export them as a book.", no_args_is_help=True)


@app.command()
def refresh(
    notebooks: Annotated[
        list[Path] | None,
        typer.Argument(help="By default, every lesson and the analysis template.", show_default=False),
    ] = None,
) -> None:
    """Run notebooks, and store their outputs in them. One that fails is left as it was."""
    from svddlib import paths
    from svddlib.tools import lessons

    with plain_errors():
        if not notebooks and not paths.IN_CLONE:
            raise ValueError("Outside a clone, name the notebooks to refresh.")
        for path in notebooks or lessons.workbook_paths():
            lessons.refresh(path)
            typer.echo(f"Refreshed {path.name} ({path.stat().st_size / 1e6:.2f} MB)")


@app.command()
def export(
    out: Annotated[Path, typer.Option(help="The folder to write the site into.")],
    force: Annotated[bool, typer.Option("--force", help="Replace an earlier export.")] = False,
) -> None:
    """Export the lessons as a static site that works offline."""
    from svddlib.tools import book

    with plain_errors():
        book.export(out, force=force)
    typer.echo(f"Open {out / 'index.html'}")
