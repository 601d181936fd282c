"""`carl train`: a dataset to networks."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from carl.output import JsonOption, console, print_json
from gamedata.names import InputError, choose

if TYPE_CHECKING:
    from dataset.examples import Task
    from learning.training.loop import Point

DatasetArgument = Annotated[Path, typer.Argument(metavar="DATASET", help="A folder that carl dataset build made.")]
DeviceOption = Annotated[str, typer.Option(help="auto, cuda, mps or cpu. auto takes the first of these that is here.")]
TASKS: dict[str, tuple["Task", ...]] = {"all": ("win", "build"), "win": ("win",), "build": ("build",)}


def train(
    dataset: DatasetArgument,
    out: Annotated[Path, typer.Option(help="The folder for weights, checkpoints and curves.")],
    task: Annotated[str, typer.Option(help="win, build or all.")] = "all",
    device: DeviceOption = "auto",
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the checkpoints in --out.")] = False,
    epochs: Annotated[int | None, typer.Option(min=1, help="Default: each network's own number.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32)] = 0,
    as_json: JsonOption = False,
) -> None:
    """Train the win-probability and build-order networks."""
    from rich.progress import Progress

    from dataset.reader import Dataset

    tasks, games = choose("task", task, TASKS), Dataset(dataset)

    from learning.training.devices import choose_device
    from learning.training.loop import Bench
    from learning.training.ours import train_ours
    from learning.training.run import Run

    errors, chosen = console(stderr=True), choose_device(device)
    with Progress(console=errors, transient=True, disable=not errors.is_terminal) as bar:
        line = bar.add_task("Reading", total=None)
        bench = Bench(
            chosen,
            seed,
            on_update=lambda name, done, total: bar.update(line, description=name, completed=done, total=total),
            on_point=lambda name, point: errors.print(_point_text(name, point), soft_wrap=True),
        )
        run = Run(games, out.expanduser(), bench, resume, epochs)
        train_ours(run, tasks)
    if not run.curves:
        raise InputError(f"{dataset} has too few games to train on; add more with carl dataset build")
    best = {name: min(curve, key=lambda point: point.validation_loss) for name, curve in run.curves.items()}
    if as_json:
        networks = {name: asdict(point) for name, point in best.items()}
        print_json({"out": str(out), "device": chosen.type, "networks": networks, "skipped": run.skipped})
        return
    for name, point in best.items():
        print(f"{name}: kept epoch {point.epoch}, with validation loss {point.validation_loss:.4f}")
    if run.skipped:
        print(f"Too few games for: {', '.join(run.skipped)}")
    print(f"To score them, run: carl evaluate {dataset} --models {out}")


def _point_text(name: str, point: "Point") -> str:
    return (
        f"{name}, epoch {point.epoch}: training loss {point.training_loss:.4f}, "
        f"validation loss {point.validation_loss:.4f}, {point.rows / point.seconds:,.0f} rows a second"
    )
