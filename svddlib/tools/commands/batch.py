"""`svdd batch`."""

from pathlib import Path
from typing import Annotated

import typer

from svddlib.tools.commands.errors import plain_errors


def batch(
    grid: Annotated[Path, typer.Argument(help="A YAML file that names a notebook and the values to try.")],
    out: Annotated[Path, typer.Option(help="The folder for the results. Give the same one to resume.")],
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Runs at a time. The default is one for each core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Run finished runs again, and replace them.")
    ] = False,
) -> None:
    """Run a lesson or the analysis template over a grid of parameters."""
    from svddlib.tools.batch.runner import run_batch

    try:
        with plain_errors():
            records = run_batch(grid, out, jobs=jobs, scheduler=scheduler, force=force, say=typer.echo)
    except KeyboardInterrupt:
        typer.echo("Interrupted. The finished runs are kept; the same command does the rest.", err=True)
        raise typer.Exit(130) from None
    succeeded = sum(record["status"] == "ok" for record in records)
    typer.echo(f"{succeeded} of {len(records)} runs succeeded. See {out / 'index.html'} and results.csv.")
    if succeeded < len(records):
        raise typer.Exit(1)
