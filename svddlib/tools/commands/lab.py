"""`svdd lab`: open the workbook."""

from pathlib import Path
from typing import Annotated

import typer

from svddlib.tools.commands.errors import plain_errors

_FOLDER = "Where your copy of the workbook is, or is to be. By default the clone, or else ./svdd-workbook."


def lab(
    folder: Annotated[Path | None, typer.Argument(metavar="[DIR]", help=_FOLDER, show_default=False)] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="The port to try first.")] = None,
    allow_root: Annotated[bool, typer.Option("--allow-root", help="Run as root, as in a container.")] = False,
) -> None:
    """Open the workbook in JupyterLab. Lessons that DIR lacks are copied to it; no file is replaced."""
    from svddlib import paths
    from svddlib.tools.lab import copy_workbook, serve

    folder = (folder or (paths.WORKBOOK if paths.IN_CLONE else Path("svdd-workbook"))).expanduser()
    with plain_errors():
        if copied := copy_workbook(folder):
            typer.echo(f"Copied {len(copied)} files of the workbook to {folder}")
    options = {"--no-browser": no_browser, f"--port={port}": port is not None, "--allow-root": allow_root}
    serve(folder, [option for option, given in options.items() if given])
