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

from arena.spreadsheet import write_csv
from arena.transfer.curve import Curve, Progress
from arena.transfer.experiment import SHUFFLED, SOURCE, TARGET, TRANSFER, Experiment
from arena.transfer.gains import Scores, scores
from arena.transfer.journal import file_name
from arena.transfer.learners import BASELINES
from gamedata.files import whole_file
from layers.tactical.tactics import TACTICS
from layers.territory.features import WEIGHTS

COLUMNS = ("source", "target", "curve", "run", "trial", "engine", "P", *WEIGHTS, "seconds", *TACTICS, "cases_file")
COLOURS = {SOURCE: "#999999", TARGET: "#0072b2", TRANSFER: "#d55e00", SHUFFLED: "#009e73"}
ENGINE_NAMES = {"sim": "the simulator", "sc2": "StarCraft II"}
MOST_PLOTS = 36


def write_report(experiment: Experiment, progress: Mapping[Curve, Progress], told: dict[str, Any], out: Path) -> None:
    write_csv(out / "trials.csv", COLUMNS, _rows(experiment, progress))
    with whole_file(out / "summary.json") as file:
        file.write(json.dumps(told, indent=2).encode())
    pairs = experiment.pairs[:MOST_PLOTS]
    columns = math.ceil(math.sqrt(len(pairs)))
    rows = math.ceil(len(pairs) / columns)
    figure = Figure(figsize=(2.5 + 4.5 * columns, 1 + 3.5 * rows), layout="constrained")
    for number, pair in enumerate(pairs, 1):
        axes = figure.add_subplot(rows, columns, number)
        axes.set_title(pair.name, fontsize=10, parse_math=False)
        _plot(axes, scores(experiment, pair, progress))
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center")
    figure.suptitle(f"Mean of {experiment.runs} runs in {ENGINE_NAMES[told['engine']]}, with the trend of ten trials")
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
    dashes = iter(("-", "--", ":", "-.", (0, (8, 2))))
    for name, values in curves.items():
        mean = values.mean(axis=0)
        if name in BASELINES:
            axes.axhline(mean.mean(), color="black", linewidth=0.7, linestyle=next(dashes), label=name)
            continue
        trials = np.arange(1, len(mean) + 1)
        trend = [mean[max(0, trial - 5) : trial + 5].mean() for trial in range(len(mean))]
        axes.plot(trials, mean, ".", color=COLOURS[name], markersize=3, alpha=0.4)
        axes.plot(trials, trend, color=COLOURS[name], linewidth=2, label=name)
    axes.set(xlabel="Trial", ylabel="P", ylim=(0, 11))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
