"""The paper's Tables 2, 3 and 4 and Figures 3 and 5, on a dataset of ours."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from ...common.outputs import Output
from ...dataset.columns import ALL, Columns
from ...dataset.features import figures
from ...dataset.game import ParsedGame
from ...dataset.reader import Dataset
from ...dataset.sample import win_loops
from ..evaluation.cells import CellScores
from ..evaluation.scores import accuracy_by_part, figure_text
from ..training.figures import is_figure, png_of
from .protocol import SIDES

PRINTED = {
    ("global", "win"): (61.1, 59.1, 59.8, 51.4, 59.7, 59.9),
    ("global", "build"): (74.1, 74.8, 73.5, 76.3, 75.1, 76.1),
    ("spatial", "win"): (50.9, 57.0, 56.1, 57.8, 56.9, 54.7),
    ("spatial", "build"): (73.1, 69.6, 74.8, 74.2, 74.2, 74.9),
}
"""The paper's accuracies on its own data, in percent."""
PRINTED_SIDES = ("TvT", "TvP", "TvZ", "PvP", "PvZ", "ZvZ")
TITLES = {
    ("global", "win"): "Table 2: global state evaluation, global features",
    ("global", "build"): "Table 3: build order prediction, global features",
    ("spatial", "win"): "Table 4: global state evaluation, global and spatial features",
    ("spatial", "build"): "Table 4: build order prediction, global and spatial features",
}
MARKS = {"global": "s--", "spatial": "^:", "compact": "o-"}
PARTS = 10
BINS = 25
SIZE_INCHES, DPI = (7, 4.5), 130


def report_outputs(folder: Path, command: str) -> list[Output]:
    """The tables, and Figures 3 and 5. Those that have no receipt are known by their form, and come together."""
    markdown = Output(folder / "tables.md", command, _is_tables)

    def is_own(path: Path) -> bool:
        return markdown.path.exists() and is_figure(path, SIZE_INCHES, DPI)

    return [markdown, *(Output(folder / name, command, is_own) for name in ("figure3.png", "figure5.png"))]


def write_report(results: Sequence[CellScores], dataset: Dataset, outputs: Sequence[Output]) -> None:
    """Figure 3 needs both players' records, which MSC's imported files and recordings lack."""
    markdown, *pictures = outputs
    games = [] if dataset.is_imported else [game for game in dataset.games() if len(game.views) == 2]
    wins = [result for result in results if result.cell.task == "win"]
    drawn = (_figure_3(games) if games else None, _figure_5(wins) if wins else None)
    markdown.write(tables(results).encode())
    for picture, figure in zip(pictures, drawn, strict=True):
        if figure:
            picture.write(png_of(figure, DPI))
        else:  # An earlier report's would pass for this one's.
            picture.check()
            picture.path.unlink(missing_ok=True)


def _is_tables(path: Path) -> bool:
    titles, lines = {f"## {title}".encode() for title in TITLES.values()}, path.read_bytes().splitlines()
    return lines[0] in titles and all(not line or line in titles or line.startswith(b"| ") for line in lines)


def tables(results: Sequence[CellScores]) -> str:
    """As Markdown. A table with none of the paper's networks appears only if ours would otherwise be left out."""
    present = {(result.cell.model, result.cell.task) for result in results}
    wanted = [key for key in TITLES if key in present or (key[0] == "global" and ("compact", key[1]) in present)]
    return "\n".join(_table(results, model, task) for model, task in wanted)


def _table(results: Sequence[CellScores], model: str, task: str) -> str:
    theirs, ours = (
        {each.cell.side: each.scores for each in results if (each.cell.model, each.cell.task) == (kind, task)}
        for kind in (model, "compact")
    )
    sides = [side for side in SIDES if side in theirs or side in ours]
    score = "accuracy" if task == "win" else "top1"
    leads = {side: scores["lead_over"][model] for side, scores in ours.items() if side in theirs}

    def row(title: str, values: dict, text: Callable[..., str]) -> list[list[str]]:
        return [[title, *(text(values[side]) if side in values else "" for side in sides)]] if values else []

    rows = [
        ["", *sides],
        ["---"] * (len(sides) + 1),
        *row("As printed, on its own data", dict(zip(PRINTED_SIDES, PRINTED[model, task], strict=True)), "{}%".format),
        *row("The paper's network", theirs, lambda scores: figure_text(scores, score, ".1%")),
        *row("Its log loss", theirs, "{0[log_loss]:.3f}".format),
        *row("Its epochs", theirs, "{0[epochs]}".format),
        *row("Ours", ours, lambda scores: figure_text(scores, score, ".1%")),
        *row("Our log loss", ours, "{0[log_loss]:.3f}".format),
        *row("Our lead", leads, lambda lead: figure_text(lead, score, "+.1%")),
        *row("Our log loss less its", leads, lambda lead: figure_text(lead, "log_loss", "+.3f")),
        *row('Always "do nothing"', theirs | ours if task == "build" else {}, "{0[do_nothing]:.1%}".format),
        *row("Games", theirs | ours, "{0[games]}".format),
    ]
    return f"## {TITLES[model, task]}\n\n" + "".join(f"| {' | '.join(cells)} |\n" for cells in rows)


def observed_shares(games: Iterable[ParsedGame]) -> tuple[np.ndarray, np.ndarray]:
    """At each row of each view: the progress of the game, and the share of the enemy's units that the player knows."""
    seen = Columns(name for name in ALL.names if name.startswith("seen_"))
    owned = Columns(name.replace("seen_", "own_") for name in seen.names)
    progress, shares = [], []
    for game in games:
        for view, enemy in (game.views, game.views[::-1]):
            loops = win_loops(view.record)
            known, true = figures(view.record, loops, seen), figures(enemy.record, loops, owned)
            progress.append(loops / view.record.loops)
            shares.append(np.minimum(known, true).sum(axis=1) / np.maximum(true.sum(axis=1), 1))
    return np.concatenate(progress), np.concatenate(shares)


def _figure_3(games: Sequence[ParsedGame]) -> Figure:
    figure = Figure(figsize=SIZE_INCHES, layout="constrained")
    axes = figure.subplots()
    *_, mesh = axes.hist2d(*observed_shares(games), bins=BINS, range=[(0, 1), (0, 1)], density=True, norm="log")
    figure.colorbar(mesh, label="density")
    known = "seen" if games[0].views[0].record.observed else "met in a fight"
    axes.set(title="Figure 3: the enemy's units that a player knows of", xlabel="progress of the game")
    axes.set(ylabel=f"share {known}")
    return figure


def _figure_5(results: Sequence[CellScores]) -> Figure:
    figure = Figure(figsize=SIZE_INCHES, layout="constrained")
    axes = figure.subplots()
    sides = list(dict.fromkeys(result.cell.side for result in results))
    for result in results:
        accuracies = np.array(accuracy_by_part([result.answers], PARTS), float)
        cell = result.cell
        label, colour = f"{cell.model}, {cell.side} ({result.scores['games']} games)", f"C{sides.index(cell.side)}"
        axes.plot((np.arange(PARTS) + 0.5) / PARTS, accuracies, MARKS[cell.model], color=colour, label=label)
    axes.axhline(0.5, color="grey", linewidth=0.8)
    axes.set(title="Figure 5: global state evaluation", xlabel="progress of the game", ylabel="accuracy", xlim=(0, 1))
    axes.legend(fontsize="small", ncols=1 + len(results) // 10)
    return figure
