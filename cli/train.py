"""`carl train`: a dataset to networks."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..common.errors import InputError
from ..common.names import choose, expanded
from .output import JsonOption, print_json
from .progress import progress_bar
from .threads import limit_threads

if TYPE_CHECKING:
    from ..common.outputs import Output
    from ..dataset.examples import Task
    from ..learning.training.loop import CurvePoint
    from ..learning.training.run import Run

DatasetArgument = Annotated[Path, typer.Argument(metavar="DATASET", help="A folder that carl dataset build made.")]
DeviceOption = Annotated[str, typer.Option(help="auto, cuda, mps or cpu. auto takes the first of these that is here.")]
TASKS: dict[str, tuple["Task", ...]] = {"all": ("win", "build"), "win": ("win",), "build": ("build",)}
MODELS: dict[str, tuple[str, ...]] = {"ours": (), **{name: (name,) for name in ("global", "spatial", "compact")}}
MODELS |= {"paper": ("global", "spatial", "compact")}
REPORT = "report"
MODEL_HELP = (
    "ours, which the bot asks. Under the MSC paper's protocol: its global or spatial network, our compact one, "
    "or paper, which is all three and then the paper's tables and figures."
)
MATCHUP_HELP = "Under the paper's protocol, such as PvZ, the player's race first. Repeatable. Default: the paper's six."
PRACTICE_HELP = (
    "What carl practice games wrote. The win network then learns to read scouting, and to estimate the enemy."
)
WORKERS_HELP = "Small networks to train at once on the CPU. Default: as many as cores and memory allow."


def train(
    dataset: DatasetArgument,
    out: Annotated[Path, typer.Option(help="The folder for weights, checkpoints and curves.")],
    model: Annotated[str, typer.Option(help=MODEL_HELP)] = "ours",
    task: Annotated[str, typer.Option(help="win, build or all.")] = "all",
    matchup: Annotated[list[str] | None, typer.Option(help=MATCHUP_HELP)] = None,
    practice: Annotated[Path | None, typer.Option(metavar="DIR", help=PRACTICE_HELP)] = None,
    device: DeviceOption = "auto",
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the checkpoints in --out.")] = False,
    epochs: Annotated[int | None, typer.Option(min=1, help="Default: each network's own number.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32)] = 0,
    workers: Annotated[int | None, typer.Option(min=1, help=WORKERS_HELP)] = None,
    as_json: JsonOption = False,
) -> None:
    """Train the win-probability and build-order networks."""
    limit_threads()
    from ..dataset.reader import Dataset

    kinds, tasks, games = choose("model", model, MODELS), choose("task", task, TASKS), Dataset(dataset)
    if matchup and not kinds:
        raise InputError("our networks are shared across matchups; leave out --matchup, or add --model paper")
    if practice and (kinds or "win" not in tasks):
        raise InputError("only our win network learns from practice games; leave out --practice, or --model and --task")

    from ..learning.paper.protocol import PAPER_SIDES, SIDES, TableCell
    from ..learning.paper.train import cell_parts
    from ..learning.training.devices import choose_device
    from ..learning.training.loop import TrainingSetup
    from ..learning.training.ours import our_parts
    from ..learning.training.run import Run
    from ..learning.training.schedule import train_parts

    sides = dict.fromkeys(choose("matchup", side, {name: name for name in SIDES}) for side in matchup or PAPER_SIDES)
    cells = [TableCell(kind, each, side) for kind in kinds for each in tasks for side in sides]
    parts = cell_parts(cells) if cells else our_parts(tasks)
    run = Run(games, expanded(out), TrainingSetup(choose_device(device), seed, on_point=_print_point), resume, epochs)
    run.practice = Dataset(practice) if practice else None
    report = _report_outputs(run, is_asked=kinds == MODELS["paper"]) if cells else []
    run.claim([name for part in parts for name in part.names])
    with progress_bar("Reading") as bar:
        train_parts(run, parts, workers, lambda name, done, total: bar.show(done, total, doing=name))
    if not run.curves:
        raise InputError(f"{dataset} has too few games to train on; add more with carl dataset build")
    if report:
        _write_report(run, report)
    _print_run(run, run.out / REPORT if report else None, as_json=as_json)


def _report_outputs(run: "Run", *, is_asked: bool) -> list["Output"]:
    """An earlier run's report is made again too, or it would tell of networks that have changed."""
    from ..learning.paper.report import report_outputs

    outputs = report_outputs(run.out / REPORT, "train")
    try:
        for output in outputs:
            output.check()
    except InputError:
        if is_asked:
            raise
        return []
    return outputs if is_asked or outputs[0].path.exists() else []


def _write_report(run: "Run", outputs: list["Output"]) -> None:
    from ..learning.evaluation.cells import evaluate_cells
    from ..learning.paper.report import write_report
    from ..learning.training.devices import threads_for

    with threads_for():
        write_report(evaluate_cells(run.dataset, run.out, "test", run.setup.device), run.dataset, outputs)


def _print_run(run: "Run", report: Path | None, *, as_json: bool) -> None:
    best = {name: [point for point in curve if point.kept][-1] for name, curve in run.curves.items()}
    earlier = sorted(path.stem for path in run.out.glob("*.pt") if path.stem not in best)
    if as_json:
        networks = {name: asdict(point) for name, point in best.items()}
        places = {"out": str(run.out), "report": report and str(report)}
        names = {"networks": networks, "skipped": run.skipped, "earlier_networks": earlier}
        print_json({**places, "device": run.setup.device.type, **names})
        return
    for name, point in best.items():
        print(f"{name}: kept epoch {point.epoch}, with validation loss {point.validation_loss:.4f}")
    if run.skipped:
        print(f"Too few games for: {', '.join(run.skipped)}")
    if earlier:
        print(f"Also in the folder, from an earlier run: {', '.join(earlier)}")
    if report:
        print(f"The paper's tables and figures are in {report}")
    print(f"To score the networks, run: carl evaluate {run.dataset.folder} --models {run.out}")


def _print_point(name: str, point: "CurvePoint") -> None:
    sys.stderr.write(  # In one piece, since several processes may be printing.
        f"{name}, epoch {point.epoch}: training loss {point.training_loss:.4f}, "
        f"validation loss {point.validation_loss:.4f}, {point.rows / point.seconds:,.0f} rows a second\n"
    )
