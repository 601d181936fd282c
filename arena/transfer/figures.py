"""Draws an experiment's curves: large for the screen, and a column wide for a paper."""

import io
import itertools
import math
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ...learning.training.figures import is_figure, png_of
from ..engines.choice import ENGINE_NAMES
from .curve import Curve, CurveProgress
from .experiment import SHUFFLED, SOURCE, TARGET, TRANSFER, Experiment
from .gains import Scores, interval, scores
from .learners import BASELINES

LINES: dict[str, dict[str, Any]] = {
    SOURCE: {"label": "S: the source task", "color": "#777777", "linestyle": ":", "marker": "x"},
    TARGET: {"label": "T: the target alone", "color": "#0072b2", "linestyle": "--", "marker": "o", "mfc": "white"},
    TRANSFER: {"label": "T/S: the target after the source", "color": "#d55e00", "linestyle": "-", "marker": "o"},
    SHUFFLED: {"label": "T/S with shuffled utilities", "color": "#009e73", "linestyle": "-.", "marker": "^"},
}
"""Each has its own dashes and marker, so that it can be told in grey."""
LEARNER_LOOKS = (("#003f72", "o"), ("#d57500", "s"), ("#009e73", "^"), ("#cc79a7", "D"), ("#000000", "v"))
MOST_PLOTS = 36
P_RANGE = (0, 11)
DPI = 110
COLUMN_INCHES, PAGE_INCHES = 3.25, 6.75
"""Of a two-column paper, as ICML sets it. AAAI's, IJCAI's and IEEE's are a little wider."""
MOST_PAPER_POINTS = 20
CREATOR = "carl transfer"
TEXT_STYLE: Any = {"text.parse_math": False, "text.usetex": False}
PAPER_STYLE: Any = {"font.size": 7, "pdf.fonttype": 42, "svg.fonttype": "path", "svg.hashsalt": CREATOR}
"""Publishers refuse Matplotlib's usual Type 3 fonts. With a salt, the same figure is the same file."""

Progress = Mapping[Curve, CurveProgress]


def rendered(experiments: Mapping[str, Experiment], progress: Progress, engine: str) -> tuple[bytes, bytes, bytes]:
    """As PNG, PDF and SVG."""
    with matplotlib.rc_context(TEXT_STYLE):
        png = png_of(draw(experiments, progress, engine), DPI)
        with matplotlib.rc_context(PAPER_STYLE):
            figure, pdf, svg = draw(experiments, progress, engine, for_paper=True), io.BytesIO(), io.BytesIO()
            about = {"Creator": CREATOR, "Title": f"Transfer in {ENGINE_NAMES[engine]}"}
            figure.savefig(pdf, format="pdf", metadata=about | {"CreationDate": None})
            figure.savefig(svg, format="svg", metadata=about | {"Date": None})
    return png, pdf.getvalue(), svg.getvalue()


def is_png(path: Path) -> bool:
    return any(is_figure(path, _screen_layout(pairs)[2], DPI) for pairs in range(1, MOST_PLOTS + 1))


def is_pdf(path: Path) -> bool:
    """Whether it is ours, straight from Matplotlib. An editor that appends to a PDF adds a second end."""
    data = path.read_bytes()
    return f"/Creator ({CREATOR})".encode() in data and b"/Producer (Matplotlib" in data and data.count(b"%%EOF") == 1


def draw(experiments: Mapping[str, Experiment], progress: Progress, engine: str, *, for_paper: bool = False) -> Figure:
    """A panel for each pair. A column has no room for every trial, so there a point is the mean of several."""
    first = next(iter(experiments.values()))
    pairs = first.pairs[:MOST_PLOTS]
    rows, columns, inches = (_paper_layout if for_paper else _screen_layout)(len(pairs))
    block = math.ceil(first.trials / MOST_PAPER_POINTS) if for_paper else 1
    figure = Figure(figsize=inches, layout="constrained")
    letters = int(inches[0] / columns * (14 if for_paper else 11))
    for number, pair in enumerate(pairs, 1):
        axes = figure.add_subplot(rows, columns, number)
        axes.set_title(textwrap.fill(pair.name, letters), fontsize="medium")
        by_learner = {name: scores(experiment, pair, progress) for name, experiment in experiments.items()}
        for values, look in _lines(by_learner):
            _plot(axes, values, block, look)
        is_p = pair.source.is_scored_by_p and pair.target.is_scored_by_p
        axes.set(xlabel="Trial", ylabel="Performance P" if is_p else "Score")
        if is_p:
            axes.set_ylim(tuple(np.clip(axes.get_ylim(), *P_RANGE)) if for_paper else P_RANGE)
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        _mark_baselines(axes, next(iter(by_learner.values())))
    labels = [str(line.get_label()) for line in axes.lines if line.get_marker() != "None"]
    is_narrow = inches[0] == COLUMN_INCHES and max(map(len, labels)) > 28
    handles = axes.lines[: len(labels)]
    figure.legend(handles, labels, loc="outside lower center", ncols=1 if is_narrow else 2, frameon=False)
    shown = f" The first {len(pairs)} of {len(first.pairs)} pairs." if len(pairs) < len(first.pairs) else ""
    heading = f"Played in {ENGINE_NAMES[engine]}.{shown}\n{_what_a_point_is(first.runs, block)}"
    figure.suptitle(heading, fontsize="medium" if for_paper else "large")
    return figure


def _what_a_point_is(runs: int, block: int) -> str:
    if block > 1:
        return f"Means of {block} trials" + (f" and {runs} runs, with 95% intervals." if runs > 1 else ", in one run.")
    return f"Each trial's mean of {runs} runs, with its 95% interval." if runs > 1 else "One run."


def _screen_layout(pairs: int) -> tuple[int, int, tuple[float, float]]:
    """Rows, columns, and the size in inches."""
    columns = math.ceil(math.sqrt(pairs))
    rows = math.ceil(pairs / columns)
    return rows, columns, (3 + 4.5 * columns, 1.5 + 3.5 * rows)


def _paper_layout(pairs: int) -> tuple[int, int, tuple[float, float]]:
    columns = min(3, math.ceil(math.sqrt(pairs)))
    rows = math.ceil(pairs / columns)
    return rows, columns, (COLUMN_INCHES if pairs == 1 else PAGE_INCHES, 1.1 + 1.9 * rows)


def _lines(by_learner: Mapping[str, Mapping[str, Scores]]) -> list[tuple[Scores, dict[str, Any]]]:
    """One learner has all its curves. Of several, each has its colour and marker, and only its curves on the target."""
    if len(by_learner) == 1:
        (curves,) = by_learner.values()
        return [(curves[name], look) for name, look in LINES.items() if name in curves]
    short = [name.rpartition(":")[2] for name in by_learner]
    labels = short if len(set(short)) == len(short) else list(by_learner)
    return [
        (curves[name], LINES[name] | {"label": f"{label}, {name}", "color": colour, "marker": marker})
        for label, curves, (colour, marker) in zip(labels, by_learner.values(), itertools.cycle(LEARNER_LOOKS))
        for name in (TRANSFER, TARGET)
    ]


def _plot(axes: Axes, values: Scores, block: int, look: dict[str, Any]) -> None:
    starts = np.arange(0, values.shape[1], block)
    sizes = np.diff(starts, append=values.shape[1])
    means, trials = np.add.reduceat(values, starts, axis=1) / sizes, starts + (sizes + 1) / 2
    axes.plot(trials, means.mean(axis=0), linewidth=1, markersize=3, markeredgewidth=0.7, **look)
    if len(means) > 1:
        low, high = np.transpose([interval(runs) for runs in means.T])
        axes.fill_between(trials, low, high, color=look["color"], alpha=0.12, linewidth=0)


def _mark_baselines(axes: Axes, curves: Mapping[str, Scores]) -> None:
    levels = sorted((curves[name].mean(), name) for name in BASELINES if name in curves)
    for level, _ in levels:
        axes.axhline(level, color="black", linewidth=0.5, alpha=0.5)
    low, high = axes.get_ylim()
    label_at = -math.inf
    for level, name in levels:
        label_at = max(level, label_at + 0.06 * (high - low))
        axes.text(1.01, label_at, name, fontsize="small", va="center", transform=axes.get_yaxis_transform())
