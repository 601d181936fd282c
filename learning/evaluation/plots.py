"""Calibration and scores by minute, as figures and as the tables behind them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, fields
from itertools import groupby
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from ...common.outputs import Output
from ...common.spreadsheet import csv_bytes
from ...gamedata.clock import LOOPS_PER_SECOND
from ..training.figures import png_of
from .comparison import ModelComparison, of_key
from .measures import Measure, calibration_bins
from .rows import TITLES
from .scores import joined_measures

FILES = ("calibration.png", "calibration.csv", "by_minute.png", "by_minute.csv")
PANEL_INCHES, DPI = (4.8, 4.0), 150
LEAST_GAMES = 10
"""A point of fewer is noise, and is only in the table. In a small split, a quarter of the games will do."""
LABELS = {"accuracy": "accuracy", "top1": "top-1 accuracy", "log_loss": "log loss"}
CALIBRATION_LABELS = {
    "won": {"xlabel": "predicted chance of winning", "ylabel": "share won"},
    "top1": {"xlabel": "probability of the first choice", "ylabel": "share right"},
}


@dataclass(frozen=True)
class PlotPoint:
    """The mean of a score over some rows of one model, with its 95% interval over games."""

    target: str
    score: str
    model: str
    x: float
    mean: float
    low: float
    high: float
    games: int
    rows: int


def plot_outputs(folder: Path) -> list[Output]:
    return [Output(folder / name, "evaluate") for name in FILES]


def write_plots(comparison: ModelComparison, outputs: Sequence[Output]) -> None:
    calibration, by_minute = plot_points(comparison)
    contents = (
        *(png_of(_figure(calibration, is_calibration=True), DPI), _table(calibration, "predicted")),
        *(png_of(_figure(by_minute, is_calibration=False), DPI), _table(by_minute, "minute")),
    )
    for output, data in zip(outputs, contents, strict=True):
        output.write(data)


def plot_points(comparison: ModelComparison) -> tuple[list[PlotPoint], list[PlotPoint]]:
    """Those of calibration, and those by minute."""
    calibration: list[PlotPoint] = []
    by_minute: list[PlotPoint] = []
    for key in TITLES:
        models = {name: own for name, answers in comparison.answers.items() if (own := of_key(answers, key))}
        for name, own in models.items():
            if len(own) < max(map(len, models.values())):
                name += f" ({' and '.join(target.race.name.title() for target in own if target.race)} only)"
            answers = list(own.values())
            measures = joined_measures(answers)
            if key == "build":
                score, outcome = "top1", measures["top1"]
                chances = np.concatenate([each.probabilities.max(axis=1) for each in answers]).astype(float)
            else:
                score, outcome = "won", Measure(answers[0].truth.astype(float), answers[0].games, (0, 1))
                chances = answers[0].probabilities
            calibration += _points((key, score, name), outcome, calibration_bins(chances), chances)
            minutes = np.concatenate([comparison.rows[target].loops for target in own]) // (60 * LOOPS_PER_SECOND)
            for score in (score for score in LABELS if score in measures):
                by_minute += _points((key, score, name), measures[score], minutes, minutes)
    return calibration, by_minute


def _points(curve: tuple[str, str, str], measure: Measure, bins: NDArray, xs: NDArray) -> Iterator[PlotPoint]:
    """The intervals are Student's, since resampling for each point would take longer than all else."""
    most = np.inf if curve[1] == "log_loss" else 1
    for number in np.unique(bins):
        rows = bins == number
        part = Measure(measure.values[rows], measure.games[rows])
        low, high = np.clip(part.interval(), 0, most).tolist()
        yield PlotPoint(*curve, float(xs[rows].mean()), part.mean, low, high, len(set(part.games)), int(rows.sum()))


def _table(points: Sequence[PlotPoint], x_name: str) -> bytes:
    return csv_bytes([x_name if each.name == "x" else each.name for each in fields(PlotPoint)], map(astuple, points))


def _figure(points: Sequence[PlotPoint], *, is_calibration: bool) -> Figure:
    """A column of panels for each target, with a panel for each of its scores. A model has one colour in all."""
    colours = {model: f"C{at}" for at, model in enumerate(dict.fromkeys(point.model for point in points))}
    keys = list(dict.fromkeys(point.target for point in points))
    height = 1 if is_calibration else 2
    figure = Figure(figsize=(PANEL_INCHES[0] * len(keys), PANEL_INCHES[1] * height), layout="constrained")
    for key, column in zip(keys, figure.subplots(height, len(keys), squeeze=False).T, strict=True):
        own = [point for point in points if point.target == key]
        for score, axes in zip(dict.fromkeys(point.score for point in own), column, strict=True):
            panel = [point for point in own if point.score == score]
            least = min(LEAST_GAMES, max(point.games for point in panel) / 4)
            if is_calibration:
                axes.plot((0, 1), (0, 1), color="grey", linewidth=0.8)
                axes.set(xlim=(0, 1), ylim=(0, 1), **CALIBRATION_LABELS[score])
            else:
                axes.xaxis.set_major_locator(MaxNLocator(integer=True))
                axes.set(xlabel="minute of the game", ylabel=LABELS[score])
            _draw(axes, [point for point in panel if point.games >= least], colours)
        column[0].set_title(TITLES[key])
    return figure


def _draw(axes: Axes, points: Sequence[PlotPoint], colours: Mapping[str, str]) -> None:
    lines = {}
    for model, curve in groupby(points, lambda point: point.model):
        xs, means, lows, highs = np.array([(point.x, point.mean, point.low, point.high) for point in curve]).T
        (lines[model],) = axes.plot(xs, means, "o-", color=colours[model], markersize=3)
        axes.fill_between(xs, lows, highs, color=colours[model], alpha=0.15, linewidth=0)
    for text in axes.legend(lines.values(), lines.keys(), fontsize="small").get_texts():
        text.set_parse_math(False)  # A file's name may have dollar signs.
