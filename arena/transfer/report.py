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

from ...common.outputs import Output
from ...common.spreadsheet import IF_OPEN, csv_bytes, csv_output, has_keys
from ...layers.tactical.tactics import TACTICS
from ...learning.training.figures import is_figure, png_of
from ..engines.choice import ENGINE_NAMES
from .curve import Curve, CurveProgress
from .experiment import SHUFFLED, SOURCE, TARGET, TRANSFER, Experiment
from .gains import Scores, interval, scores
from .journal import FOLDER, file_name
from .learners import BASELINES
from .trial import WEIGHTS

COLUMNS = ("source", "target", "curve", "run", "trial", "engine", "P", *WEIGHTS, "seconds", *TACTICS, "cases_file")
LINES = {
    SOURCE: ("S: the source task", "#777777"),
    TARGET: ("T: the target alone", "#0072b2"),
    TRANSFER: ("T/S: the target after the source", "#d55e00"),
    SHUFFLED: ("T/S with shuffled utilities", "#009e73"),
}
MOST_PLOTS = 36
SUMMARY_KEYS = (
    *("engine", "jump_start", "asymptotic_gain", "overall_gain", "p_value", "p_value_over_trials", "p_values"),
    *("intervals", "trials", "runs", "seed", "errors", "time_shares", "pairs", "learner", "trials_per_second"),
    "failed_games",
)
DPI = 110


def report_files(out: Path) -> tuple[Output, Output, Output]:
    """Without a receipt, a plot is known by the summary beside it."""
    summary = Output(out / "summary.json", "transfer", has_keys(*SUMMARY_KEYS))

    def is_plot(path: Path) -> bool:
        sizes = (_layout(pairs)[2] for pairs in range(1, MOST_PLOTS + 1))
        return summary.recognises(summary.path) and any(is_figure(path, inches, DPI) for inches in sizes)

    table = csv_output(out / "trials.csv", "transfer", COLUMNS, FOLDER)
    return table, Output(out / "curves.png", "transfer", is_plot), summary


def write_report(
    experiment: Experiment, progress: Mapping[Curve, CurveProgress], results: dict[str, Any], out: Path
) -> None:
    trials, plot, summary = report_files(out)
    trials.write(csv_bytes(COLUMNS, _rows(experiment, progress)), IF_OPEN)
    plot.write(png_of(draw(experiment, progress, results["engine"]), DPI))
    summary.write(json.dumps(results, indent=2).encode())


def draw(experiment: Experiment, progress: Mapping[Curve, CurveProgress], engine: str) -> Figure:
    pairs = experiment.pairs[:MOST_PLOTS]
    rows, columns, inches = _layout(len(pairs))
    figure = Figure(figsize=inches, layout="constrained")
    for number, pair in enumerate(pairs, 1):
        axes = figure.add_subplot(rows, columns, number)
        axes.set_title(pair.name, fontsize=10, parse_math=False)
        _plot(axes, scores(experiment, pair, progress))
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False)
    shown = f" The first {len(pairs)} of {len(experiment.pairs)} pairs." if len(pairs) < len(experiment.pairs) else ""
    means = f"Each trial's mean of {experiment.runs} runs, with its 95% interval."
    figure.suptitle(f"Played in {ENGINE_NAMES[engine]}.{shown}\n{means if experiment.runs > 1 else 'One run.'}")
    return figure


def _layout(pairs: int) -> tuple[int, int, tuple[float, float]]:
    """Rows, columns, and the size in inches."""
    columns = math.ceil(math.sqrt(pairs))
    rows = math.ceil(pairs / columns)
    return rows, columns, (3 + 4.5 * columns, 1.5 + 3.5 * rows)


def _rows(experiment: Experiment, progress: Mapping[Curve, CurveProgress]) -> Iterator[list[object]]:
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
            style = ".:" if name == SOURCE else ".-"
            axes.plot(trials, curves[name].mean(axis=0), style, color=colour, label=label, linewidth=1, markersize=3)
            if len(curves[name]) > 1:
                low, high = np.transpose([interval(runs) for runs in curves[name].T])
                axes.fill_between(trials, low, high, color=colour, alpha=0.12, linewidth=0)
    levels = sorted((curves[name].mean(), name) for name in BASELINES if name in curves)
    label_at = -math.inf
    for level, name in levels:
        label_at = max(level, label_at + 0.4)
        axes.axhline(level, color="black", linewidth=0.5, alpha=0.5)
        axes.text(1.01, label_at, name, fontsize=8, va="center", transform=axes.get_yaxis_transform())
    axes.set(xlabel="Trial", ylabel="Performance P", ylim=(0, 11))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
