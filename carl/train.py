"""`carl train`: a dataset to networks."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from carl.output import JsonOption, print_json
from carl.progress import progress_bar
from gamedata.names import InputError, choose, expanded

if TYPE_CHECKING:
    from dataset.examples import Task
    from learning.training.loop import Point
    from learning.training.run import Run

DatasetArgument = Annotated[Path, typer.Argument(metavar="DATASET", help="A folder that carl dataset build made.")]
DeviceOption = Annotated[str, typer.Option(help="auto, cuda, mps or cpu. auto takes the first of these that is here.")]
TASKS: dict[str, tuple["Task", ...]] = {"all": ("win", "build"), "win": ("win",), "build": ("build",)}
MODELS: dict[str, tuple[str, ...]] = {"ours": (), **{name: (name,) for name in ("global", "spatial", "compact")}}
MODELS |= {"paper": ("global", "spatial", "compact")}
MODEL_HELP = (
    "ours, which the bot asks. Under the MSC paper's protocol: its global or spatial network, our compact one, "
    "or paper, which is all three and then the paper's tables and figures."
)
MATCHUP_HELP = "Under the paper's protocol, such as PvZ, the player's race first. Repeatable. Default: the paper's six."


def train(
    dataset: DatasetArgument,
    out: Annotated[Path, typer.Option(help="The folder for weights, checkpoints and curves.")],
    model: Annotated[str, typer.Option(help=MODEL_HELP)] = "ours",
    task: Annotated[str, typer.Option(help="win, build or all.")] = "all",
    matchup: Annotated[list[str] | None, typer.Option(help=MATCHUP_HELP)] = None,
    device: DeviceOption = "auto",
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the checkpoints in --out.")] = False,
    epochs: Annotated[int | None, typer.Option(min=1, help="Default: each network's own number.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32)] = 0,
    as_json: JsonOption = False,
) -> None:
    """Train the win-probability and build-order networks."""
    from dataset.reader import Dataset

    kinds, tasks, games = choose("model", model, MODELS), choose("task", task, TASKS), Dataset(dataset)
    if matchup and not kinds:
        raise InputError("our networks are shared across matchups; leave out --matchup, or add --model paper")

    from learning.paper.protocol import PAPER_SIDES, SIDES, Cell
    from learning.paper.train import train_cells
    from learning.training.devices import choose_device
    from learning.training.loop import Bench
    from learning.training.ours import train_ours
    from learning.training.run import Run

    sides = dict.fromkeys(choose("matchup", side, {name: name for name in SIDES}) for side in matchup or PAPER_SIDES)
    cells = [Cell(kind, each, side) for kind in kinds for each in tasks for side in sides]
    chosen = choose_device(device)
    with progress_bar("Reading") as bar:
        bench = Bench(
            chosen,
            seed,
            on_update=lambda name, done, total: bar.show(done, total, doing=name),
            on_point=lambda name, point: print(_point_text(name, point), file=sys.stderr),
        )
        run = Run(games, expanded(out), bench, resume, epochs)
        if cells:
            train_cells(run, cells)
        else:
            train_ours(run, tasks)
    if not run.curves:
        raise InputError(f"{dataset} has too few games to train on; add more with carl dataset build")
    report = _write_report(run) if kinds == MODELS["paper"] else None
    _print_run(run, report, as_json=as_json)


def _write_report(run: "Run") -> Path:
    from learning.evaluation.cells import evaluate_cells
    from learning.paper.report import write_report

    report = run.out / "report"
    write_report(evaluate_cells(run.dataset, run.out, "test", run.bench.device), run.dataset, report)
    return report


def _print_run(run: "Run", report: Path | None, *, as_json: bool) -> None:
    best = {name: [point for point in curve if point.kept][-1] for name, curve in run.curves.items()}
    if as_json:
        networks = {name: asdict(point) for name, point in best.items()}
        places = {"out": str(run.out), "report": report and str(report)}
        print_json({**places, "device": run.bench.device.type, "networks": networks, "skipped": run.skipped})
        return
    for name, point in best.items():
        print(f"{name}: kept epoch {point.epoch}, with validation loss {point.validation_loss:.4f}")
    if run.skipped:
        print(f"Too few games for: {', '.join(run.skipped)}")
    if report:
        print(f"The paper's tables and figures are in {report}")
    print(f"To score the networks, run: carl evaluate {run.dataset.folder} --models {run.out}")


def _point_text(name: str, point: "Point") -> str:
    return (
        f"{name}, epoch {point.epoch}: training loss {point.training_loss:.4f}, "
        f"validation loss {point.validation_loss:.4f}, {point.rows / point.seconds:,.0f} rows a second"
    )
