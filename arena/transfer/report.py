"""Writes an experiment's curves as a plot, its trials as CSV and its summary as JSON."""

import json
import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy.ndimage import uniform_filter1d

from arena.spreadsheet import write_csv
from arena.transfer.curve import Curve, Progress
from arena.transfer.experiment import SHUFFLED, SOURCE, TARGET, TRANSFER, Experiment
from arena.transfer.gains import Scores, interval, scores
from arena.transfer.journal import file_name
from arena.transfer.learners import BASELINES
from arena.transfer.trial import WEIGHTS
from arena.venue import ENGINE_NAMES
from gamedata.files import whole_file
from layers.tactical.tactics import TACTICS

COLUMNS = ("source", "target", "curve", "run", "trial", "engine", "P", *WEIGHTS, "seconds", *TACTICS, "cases_file")
LINES = {
    SOURCE: ("S: the source task", "#777777"),
    TARGET: ("T: the target alone", "#0072b2"),
    TRANSFER: ("T/S: the target after the source", "#d55e00"),
    SHUFFLED: ("T/S with shuffled utilities", "#009e73"),
}
TREND_TRIALS = 9
MOST_PLOTS = 36


def write_report(experiment: Experiment, progress: Mapping[Curve, Progress], told: dict[str, Any], out: Path) -> None:
    write_csv(out / "trials.csv", COLUMNS, _rows(experiment, progress))
    with whole_file(out / "summary.json") as file:
        file.write(json.dumps(told, indent=2).encode())
    pairs = experiment.pairs[:MOST_PLOTS]
    columns = math.ceil(math.sqrt(len(pairs)))
    rows = math.ceil(len(pairs) / columns)
    figure = Figure(figsize=(3 + 4.5 * columns, 1.5 + 3.5 * rows), layout="constrained")
    for number, pair in enumerate(pairs, 1):
        axes = figure.add_subplot(rows, columns, number)
        axes.set_title(pair.name, fontsize=10, parse_math=False)
        _plot(axes, scores(experiment, pair, progress))
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False)
    figure.suptitle(
        f"Played in {ENGINE_NAMES[told['engine']]}. Runs: {experiment.runs}. Bands are 95% intervals over runs."
    )
    with whole_file(out / "curves.png") as file:
        figure.savefig(file, format="png", dpi=110)


def _rows(experiment: Experiment, progress: Mapping[Curve, Progress]) -> Iterator[list[object]]:
    for pair in experiment.pairs:
        for name, runs in experiment.curves(pair).items():
            for curve in runs:
                for number, trial in enumerate(progress[curve].trials, 1):
                    which = [pair.source.name, pair.target.name, name, curve.run + 1, number, progress[curve].engine]
                    numbers = (trial.performance, *(trial.measures[key] for key in WEIGHTS), trial.seconds)
                    tactics = (trial.tactics.get(tactic, 0) for tactic in TACTICS)
                    yield [*which, *(round(value, 4) for value in numbers), *tactics, file_name(curve)]


def _plot(axes: Axes, curves: Mapping[str, Scores]) -> None:
    trials = np.arange(1, curves[TARGET].shape[1] + 1)
    for name, (label, colour) in LINES.items():
        if name in curves:
            trends = uniform_filter1d(curves[name], TREND_TRIALS, axis=1, mode="reflect")
            axes.plot(trials, curves[name].mean(axis=0), ".", color=colour, markersize=3, alpha=0.4)
            axes.plot(trials, trends.mean(axis=0), ":" if name == SOURCE else "-", color=colour, label=label)
            if len(trends) > 1 and name != SOURCE:
                low, high = np.transpose([interval(trend) for trend in trends.T])
                axes.fill_between(trials, low, high, color=colour, alpha=0.12, linewidth=0)
    levels = sorted((curves[name].mean(), name) for name in BASELINES if name in curves)
    label_at = -math.inf
    for level, name in levels:
        label_at = max(level, label_at + 0.4)
        axes.axhline(level, color="black", linewidth=0.5, alpha=0.5)
        axes.text(1.01, label_at, name, fontsize=8, va="center", transform=axes.get_yaxis_transform())
    axes.set(xlabel="Trial", ylabel="Performance P", ylim=(0, 11))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
