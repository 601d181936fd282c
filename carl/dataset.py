"""`carl dataset`: replays and recordings to a training set."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from carl.output import JsonOption, console, print_json
from gamedata.names import choose

app = typer.Typer(no_args_is_help=True, help="Build and inspect training sets of replays.")


@app.command()
def build(
    paths: Annotated[list[Path], typer.Argument(help="Replays, recordings, folders of them, or zip packs.")],
    out: Annotated[Path, typer.Option(help="The dataset's folder. Building into it again adds only new files.")],
    route: Annotated[str, typer.Option(help="tracker, which needs no game, or game, with true fog.")] = "tracker",
    strict_msc: Annotated[bool, typer.Option("--strict-msc", help="Skip games that state no MMR.")] = False,
    workers: Annotated[int | None, typer.Option(help="Processes to use. Default: one for each core.")] = None,
    scheduler: Annotated[str | None, typer.Option(help="The address of a Dask scheduler to run on.")] = None,
    zip_password: Annotated[str, typer.Option(help="For packs that have one, as Blizzard's do.")] = "",
    as_json: JsonOption = False,
) -> None:
    """Filter, parse and split games into a dataset."""
    from rich.progress import MofNCompleteColumn, Progress

    from dataset import build as pipeline

    settings = pipeline.Settings(choose("route", route, {each.value: each for each in pipeline.Route}), strict_msc)
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console(stderr=True), transient=True) as bar:
        task = bar.add_task("Parsing", total=None)
        report = pipeline.build(
            paths,
            out.expanduser(),
            settings,
            workers=workers,
            scheduler=scheduler,
            zip_password=zip_password,
            progress=lambda done, total: bar.update(task, completed=done, total=total),
        )
    if as_json:
        print_json(asdict(report))
        return
    print(f"{report.files:,} files ({report.new_files:,} new): {report.kept:,} kept")
    for reason, count in report.skipped.items():
        print(f"{count:>7,} skipped: {reason}")
    print(f"{out} holds {report.games:,} games")
