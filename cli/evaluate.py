"""`carl evaluate`: scores networks and files of predictions on a dataset."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from ..common.errors import InputError
from ..common.names import choose, expanded
from ..common.outputs import Output
from ..dataset.split import SPLIT_CHOICES
from .output import JsonOption, print_json
from .threads import limit_threads
from .train import DatasetArgument, DeviceOption

ModelsOption = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A folder that carl train wrote. Default: the shipped networks.")
]
PredictionsOption = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="FILE",
        help="Your own model's, as CSV or Parquet: the row_id of carl dataset export, and win_probability or a column "
        "for each action. Repeatable.",
    ),
]


def evaluate(
    dataset: DatasetArgument,
    models: ModelsOption = None,
    predictions: PredictionsOption = None,
    split: Annotated[str, typer.Option(help="test, validation, train or all.")] = "test",
    out: Annotated[
        Path | None, typer.Option(help="A folder for calibration and by-minute plots, and the MSC paper's tables.")
    ] = None,
    save_predictions: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A folder for the networks' own predictions.")
    ] = None,
    device: DeviceOption = "auto",
    as_json: JsonOption = False,
) -> None:
    """Score the win-probability and build-order networks, and your own predictions beside them."""
    limit_threads()
    from ..dataset.reader import Dataset

    part, games, files = choose("split", split, SPLIT_CHOICES), Dataset(dataset), predictions or []

    from ..learning.evaluation.cells import cells_in, evaluate_cells, headline
    from ..learning.evaluation.comparison import FOLDER_NAME, SHIPPED_NAME, ModelComparison, of_key
    from ..learning.evaluation.ours import targets_in
    from ..learning.evaluation.predictions import predictions_bytes
    from ..learning.training.devices import choose_device, threads_for
    from ..learning.weights import SHIPPED

    folder, chosen = expanded(models) if models else SHIPPED, choose_device(device)
    keys, has_cells = dict.fromkeys(target.key for target in targets_in(folder)), bool(cells_in(folder))
    if not (keys or has_cells):
        raise InputError(f"{folder} holds no networks; give --models a folder that carl train wrote")
    if save_predictions and not keys:
        raise InputError(f"{folder} holds only networks under the paper's protocol; leave out --save-predictions")
    if has_cells:
        from ..learning.paper.report import report_outputs, tables, write_report
    if out:
        from ..learning.evaluation.plots import plot_outputs, write_plots
    report = report_outputs(expanded(out), "evaluate") if out and has_cells else []
    plots = plot_outputs(expanded(out)) if out and (keys or files) else []
    saved = {key: Output(expanded(save_predictions) / f"{key}.parquet", "evaluate") for key in keys if save_predictions}
    for output in (*report, *plots, *saved.values()):
        output.check()

    with threads_for():
        comparison = ModelComparison(games, part, folder if models else None, files, chosen)
        cells = evaluate_cells(games, folder, part, chosen)
    has_rows = any(comparison.answers.values())
    if not (has_rows or cells) or (report and not cells):
        raise InputError(f"{dataset} has no games for these networks with --split {split}; try --split all")
    networks = FOLDER_NAME if models else SHIPPED_NAME
    if report:
        write_report(cells, games, report)
    if plots and has_rows:
        write_plots(comparison, plots)
    for key, output in saved.items():
        if answers := of_key(comparison.answers[networks], key):
            output.write(predictions_bytes({at: each.probabilities for at, each in answers.items()}, comparison.rows))

    scores = comparison.scores()
    if as_json:
        ours, paper = scores.pop(networks), {result.cell.name: result.scores for result in cells}
        shipped = {SHIPPED_NAME: scores.pop(SHIPPED_NAME)} if models else {}
        print_json(
            {"split": part or "all", **headline(cells), **ours, "paper": paper, **shipped, "predictions": scores}
        )
        return
    _print_scores(scores)
    if cells:
        print(tables(cells), end="")
    if out:
        print(f"The plots are in {out}")


def _print_scores(scores: Mapping[str, Mapping[str, Any]]) -> None:
    from ..learning.evaluation.rows import TITLES

    for key, title in TITLES.items():
        for name, model in scores.items():
            if each := model.get(key):
                named = f": {name}" if len(scores) > 1 else ""
                print(f"{title}{named} ({each['games']:,} games, {each['rows']:,} rows)")
                (_print_build if key == "build" else _print_win)(each)
                _print_differences(each)


def _print_win(win: Mapping[str, Any]) -> None:
    from ..learning.evaluation.scores import figure_text

    quarters = ", ".join("none" if each is None else f"{each:.1%}" for each in win["quarters"])
    print(f"  accuracy           {figure_text(win, 'accuracy', '.1%')}; by quarter {quarters}")
    print(f"  log loss           {figure_text(win, 'log_loss', '.3f')}")
    print(f"  calibration error  {win['ece']:.3f}")


def _print_build(build: Mapping[str, Any]) -> None:
    for race, each in {"all": build, **build["races"]}.items():
        print(f"  {race:<8} {_figures(each, '')}")


def _print_differences(scores: Mapping[str, Any]) -> None:
    from ..learning.evaluation.measures import LEAST_PROBABILITY

    for other, difference in scores["differences"].items():
        print(f"  minus {other}: {_figures(difference, '+')}")
    if clipped := scores["clipped_rows"]:
        print(f"  rows that gave the truth no chance: {clipped:,}. The log loss counts it as {LEAST_PROBABILITY:g}.")


def _figures(scores: Mapping[str, Any], sign: str) -> str:
    from ..learning.evaluation.scores import figure_text

    titles = {"accuracy": "accuracy", "top1": "top-1", "top3": "top-3", "log_loss": "log loss"}
    return "   ".join(
        f"{title} {figure_text(scores, name, sign + ('.3f' if name == 'log_loss' else '.1%'))}"
        for name, title in titles.items()
        if name in scores
    )
