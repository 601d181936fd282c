"""`carl evaluate`: scores networks on a dataset."""

from pathlib import Path
from typing import Annotated, Any

import typer

from carl.output import JsonOption, print_json
from carl.train import DatasetArgument, DeviceOption
from dataset.split import SPLITS
from gamedata.names import InputError, choose

ModelsOption = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A folder that carl train wrote. Default: the shipped networks.")
]


def evaluate(
    dataset: DatasetArgument,
    models: ModelsOption = None,
    split: Annotated[str, typer.Option(help="test, validation, train or all.")] = "test",
    device: DeviceOption = "auto",
    as_json: JsonOption = False,
) -> None:
    """Score the win-probability and build-order networks, with 95% intervals over games."""
    from dataset.reader import Dataset

    splits: dict[str, str | None] = {**{name: name for name in SPLITS}, "all": None}
    part, games = choose("split", split, splits), Dataset(dataset)

    from learning.evaluation.ours import evaluate_ours
    from learning.training.devices import choose_device
    from learning.weights import SHIPPED

    folder = models.expanduser() if models else SHIPPED
    if not any(folder.glob("*.pt")):
        raise InputError(f"{folder} holds no networks; give --models a folder that carl train wrote")
    scores = evaluate_ours(games, folder, part, choose_device(device))
    if not scores:
        raise InputError(f"{dataset} has no games for these networks with --split {split}; try --split all")
    if as_json:
        print_json({"split": part or "all", **scores})
    else:
        _print_ours(scores)


def _print_ours(scores: dict[str, Any]) -> None:
    for key, title in (("win", "Win, one player's view"), ("win_both", "Win, both players' state")):
        if win := scores.get(key):
            quarters = ", ".join("none" if each is None else f"{each:.1%}" for each in win["quarters"])
            print(f"{title} ({win['games']:,} games)")
            print(f"  accuracy           {_figure(win, 'accuracy', '.1%')}; by quarter {quarters}")
            print(f"  log loss           {_figure(win, 'log_loss', '.3f')}")
            print(f"  calibration error  {win['ece']:.3f}")
    if build := scores.get("build"):
        print(f"Next thing started ({build['games']:,} games)")
        for race, each in {"all": build, **build["races"]}.items():
            print(f"  {race:<8} top-1 {_figure(each, 'top1', '.1%')}   top-3 {_figure(each, 'top3', '.1%')}")


def _figure(scores: dict[str, Any], name: str, form: str) -> str:
    low, high = scores["intervals"][name]
    return f"{scores[name]:{form}} ({low:{form}} to {high:{form}})"
