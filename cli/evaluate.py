"""`carl evaluate`: scores networks on a dataset."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..common.errors import InputError
from ..common.names import choose, expanded
from ..dataset.split import SPLITS
from .output import JsonOption, print_json
from .threads import limit_threads
from .train import DatasetArgument, DeviceOption

ModelsOption = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A folder that carl train wrote. Default: the shipped networks.")
]


def evaluate(
    dataset: DatasetArgument,
    models: ModelsOption = None,
    split: Annotated[str, typer.Option(help="test, validation, train or all.")] = "test",
    out: Annotated[Path | None, typer.Option(help="A folder for the MSC paper's tables and figures.")] = None,
    device: DeviceOption = "auto",
    as_json: JsonOption = False,
) -> None:
    """Score the win-probability and build-order networks."""
    limit_threads()
    from ..dataset.reader import Dataset

    splits: dict[str, str | None] = {**{name: name for name in SPLITS}, "all": None}
    part, games = choose("split", split, splits), Dataset(dataset)

    from ..learning.evaluation.cells import cells_in, evaluate_cells, headline
    from ..learning.evaluation.ours import evaluate_ours
    from ..learning.training.devices import choose_device, threads_for
    from ..learning.weights import SHIPPED, ours_in

    folder, chosen = expanded(models) if models else SHIPPED, choose_device(device)
    if not (ours_in(folder) or cells_in(folder)):
        raise InputError(f"{folder} holds no networks; give --models a folder that carl train wrote")
    if out and not cells_in(folder):
        raise InputError("--out is for networks under the paper's protocol; make them with carl train --model paper")
    if cells_in(folder):
        from ..learning.paper.report import report_outputs, tables, write_report
    report = report_outputs(expanded(out), "evaluate") if out else []
    for output in report:
        output.check()
    with threads_for():
        ours, cells = evaluate_ours(games, folder, part, chosen), evaluate_cells(games, folder, part, chosen)
    if not (ours or cells) or (report and not cells):
        raise InputError(f"{dataset} has no games for these networks with --split {split}; try --split all")
    if report:
        write_report(cells, games, report)
    if as_json:
        paper = {result.cell.name: result.scores for result in cells}
        print_json({"split": part or "all", **headline(cells), **ours, "paper": paper})
        return
    _print_ours(ours)
    if cells:
        print(tables(cells), end="")


def _print_ours(scores: dict[str, Any]) -> None:
    from ..learning.evaluation.scores import figure_text

    for key, title in (("win", "Win, one player's view"), ("win_both", "Win, both players' state")):
        if win := scores.get(key):
            quarters = ", ".join("none" if each is None else f"{each:.1%}" for each in win["quarters"])
            print(f"{title} ({win['games']:,} games)")
            print(f"  accuracy           {figure_text(win, 'accuracy', '.1%')}; by quarter {quarters}")
            print(f"  log loss           {figure_text(win, 'log_loss', '.3f')}")
            print(f"  calibration error  {win['ece']:.3f}")
    if build := scores.get("build"):
        print(f"Next thing started ({build['games']:,} games)")
        for race, each in {"all": build, **build["races"]}.items():
            print(f"  {race:<8} top-1 {figure_text(each, 'top1', '.1%')}   top-3 {figure_text(each, 'top3', '.1%')}")
