"""`carl dataset`: replays and recordings to a training set."""

from collections.abc import Iterable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..common.engines import SIMULATOR
from ..common.errors import InputError
from ..common.names import choose, expanded
from ..dataset.skips import DatasetReport
from ..dataset.split import SPLIT_CHOICES
from .output import JsonOption, console, print_json
from .progress import progress_bar
from .threads import limit_threads

if TYPE_CHECKING:
    from ..dataset.examples import Task
    from ..dataset.planes import Grid

app = typer.Typer(no_args_is_help=True, help="Build and inspect training sets of replays.")


@app.callback()
def _before_each() -> None:
    limit_threads()


Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The dataset's folder.")]
Out = Annotated[Path, typer.Option(help="The dataset's folder. Using it again adds only what is new.")]
ForgetLost = Annotated[
    bool,
    typer.Option("--forget-lost", help="Go on without games and terrain that the dataset lost and cannot restore."),
]
LABELS_SHOWN = 12
FILES_SHOWN = 5
PATHS_SHOWN = 20


@app.command()
def build(
    paths: Annotated[list[Path], typer.Argument(help="Replays, recordings, folders of them, or zip packs.")],
    out: Out,
    route: Annotated[str, typer.Option(help="tracker, which needs no game, or game, with true fog.")] = "tracker",
    strict_msc: Annotated[bool, typer.Option("--strict-msc", help="Skip games that state no MMR.")] = False,
    maps: Annotated[Path | None, typer.Option(help="A folder of captured maps, for terrain. Default: yours.")] = None,
    workers: Annotated[int | None, typer.Option(help="Processes to use. Default: one for each core.")] = None,
    scheduler: Annotated[str | None, typer.Option(help="The address of a Dask scheduler to run on.")] = None,
    zip_password: Annotated[str, typer.Option(help="For packs that have one, as Blizzard's do.")] = "",
    forget_lost: ForgetLost = False,
    as_json: JsonOption = False,
) -> None:
    """Filter, parse and split games into a dataset."""
    from ..common.home import maps_folder
    from ..dataset import build as pipeline
    from ..simulator.maps.catalog import saved_maps

    settings = pipeline.Settings(choose("route", route, {each.value: each for each in pipeline.ParseRoute}), strict_msc)
    captures = saved_maps(expanded(maps) if maps else maps_folder())
    if maps and not captures:
        raise InputError(f"{maps} holds no captured maps; give --maps a folder of them, or leave it out")
    with progress_bar("Parsing") as bar:
        report = pipeline.build(
            paths,
            expanded(out),
            settings,
            workers=workers,
            scheduler=scheduler,
            zip_password=zip_password,
            captures={name: partial(_grids, capture) for name, capture in captures.items()},
            forget_lost=forget_lost,
            progress=bar.show,
        )
    _print_report(report, "files", out, as_json=as_json)


@app.command()
def import_msc(
    folder: Annotated[Path, typer.Argument(help="MSC's folder, with train_val_test and parsed_replays in it.")],
    out: Out,
    forget_lost: ForgetLost = False,
    as_json: JsonOption = False,
) -> None:
    """Make a dataset of MSC's published global features and splits."""
    from ..dataset import msc_import

    with progress_bar("Importing") as bar:
        report = msc_import.import_msc(expanded(folder), expanded(out), bar.show, forget_lost=forget_lost)
    _print_report(report, "games", out, as_json=as_json)


@app.command()
def info(
    folder: Folder,
    everything: Annotated[bool, typer.Option("--all", help="List every label and every skipped file.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Games by matchup and split, the share of each label, and why files were skipped."""
    from ..dataset.info import describe
    from ..dataset.reader import Dataset

    description = describe(Dataset(folder))
    if as_json:
        print_json(description)
    else:
        _print_games(description)
        _print_labels(description, None if everything else LABELS_SHOWN)
        _print_skipped(description, None if everything else FILES_SHOWN)
        _print_gaps(description["unknown_names"], description["outdated_games"])


@app.command()
def export(
    folder: Folder,
    out: Annotated[Path, typer.Option(help="A folder for the Parquet files: a new one, or an earlier export.")],
    task: Annotated[str, typer.Option(help="build, with actions, or win, without any input dated back.")] = "build",
    rows: Annotated[str, typer.Option(help="scored, those of carl evaluate, or paper, the MSC paper's.")] = "scored",
    split: Annotated[str, typer.Option(help="all, train, validation or test.")] = "all",
    as_json: JsonOption = False,
) -> None:
    """Write the rows that carl evaluate scores, with their features and labels, as Parquet tables."""
    from ..dataset.export import ExportedRows
    from ..dataset.export import export as write_tables
    from ..dataset.reader import Dataset

    tasks: dict[str, Task] = {"build": "build", "win": "win"}
    wanted = ExportedRows(choose("task", task, tasks), choose("kind of rows", rows, {"scored": False, "paper": True}))
    written = write_tables(Dataset(folder), expanded(out), wanted, choose("split", split, SPLIT_CHOICES))
    if as_json:
        print_json({"rows": written})
    else:
        print("\n".join(f"{count:>9,} rows in {out / name}" for name, count in written.items()) or "It has no games.")


def _grids(capture: Path) -> tuple["Grid", "Grid"]:
    from ..simulator.maps.catalog import load_map

    game_map = load_map(capture)
    return game_map.height, game_map.walkable


def _print_report(report: DatasetReport, noun: str, out: Path, *, as_json: bool) -> None:
    for name, path in list(report.paths.items())[:PATHS_SHOWN]:
        console(stderr=True).print(f"Skipped {name}, which is {path}", soft_wrap=True)
    if as_json:
        print_json({key: value for key, value in asdict(report).items() if key != "paths"})
        return
    print(f"{noun.title()}: {report.files:,} ({report.new_files:,} new), of which {report.kept:,} kept")
    for reason, count in report.skipped.items():
        print(f"{count:>7,} skipped: {reason}")
    if report.reparsed_games:
        print(f"Games parsed again, since an earlier CARL had read them: {report.reparsed_games:,}")
    _print_gaps(report.unknown_names, report.outdated_games)
    print(f"Games in the dataset: {report.games:,}. For more, run: carl dataset info {out}")


def _print_gaps(unknown_names: dict[str, int], outdated_games: int) -> None:
    if unknown_names:
        print_unknown(
            f"{name} ({games:,} {'game' if games == 1 else 'games'})" for name, games in unknown_names.items()
        )
    if outdated_games:
        print(
            f"Games that an earlier CARL read, which may be misdated or lack skinned ghosts: {outdated_games:,}. "
            "To parse them again, build their replays into this dataset."
        )


def print_unknown(names: Iterable[str]) -> None:
    console().print(f"Left out, as units or research unknown to this CARL: {', '.join(names)}", soft_wrap=True)


def _print_games(description: dict[str, Any]) -> None:
    splits = description["splits"]
    names = [*description["matchups"], "winners", "losers"]
    simulated = description["engines"].get(SIMULATOR)
    origin = f", of which {simulated:,} were played on the simulator" if simulated else ""
    print(f"Games: {description['games']:,}, by the {description['settings']['route']} route{origin}\n")
    totals = {name: sum(counts[name] for counts in splits.values()) for name in names}
    for title, cells in {"": dict(zip(names, names, strict=True)), "all": totals, **splits}.items():
        print(f"{title:<11}" + "".join(f"{cells[name]:>9}" for name in names))


def _print_labels(description: dict[str, Any], most: int | None) -> None:
    for race, shares in description["labels"].items():
        if shares:
            print(f"\n{race} labels, of {description['rows'][race]:,} rows")
            for name, share in list(shares.items())[:most]:
                print(f"{share:>8.2%}  {name}")
            _print_rest(len(shares), most)


def _print_skipped(description: dict[str, Any], most: int | None) -> None:
    for reason, count in description["skipped"].items():
        print(f"\nSkipped, {reason}: {count:,}")
        for entry in [entry for entry in description["skipped_files"] if entry["reason"] == reason][:most]:
            console().print(f"  {entry['source']}: {entry['detail']}", soft_wrap=True)
        _print_rest(count, most)


def _print_rest(count: int, most: int | None) -> None:
    if most and count > most:
        print(f"  and {count - most:,} more, which --all lists")
