"""Writes an experiment's curves as plots, its trials as CSV and its summary as JSON."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ...common.outputs import Output
from ...common.spreadsheet import IF_OPEN, csv_bytes, csv_output, has_keys
from ...layers.tactical.tactics import TACTICS
from . import figures
from .curve import Curve, CurveProgress
from .experiment import Experiment
from .journal import FOLDER, file_name
from .trial import WEIGHTS

COLUMNS = ("source", "target", "curve", "run", "trial", "engine", "P", *WEIGHTS, "seconds", *TACTICS, "cases_file")
COMPARISON_COLUMNS = (*COLUMNS, "learner")
SUMMARY_KEYS = (
    *("engine", "jump_start", "asymptotic_gain", "overall_gain", "p_value", "p_value_over_trials", "p_values"),
    *("intervals", "trials", "runs", "seed", "errors", "time_shares", "pairs", "learner", "trials_per_second"),
    "failed_games",
)


class ReportFiles(NamedTuple):
    trials: Output
    png: Output
    pdf: Output
    svg: Output
    summary: Output


def report_files(out: Path) -> ReportFiles:
    """Without a receipt, a plot is known by the summary beside it."""
    summary = Output(
        out / "summary.json", "transfer", has_keys(*SUMMARY_KEYS, optional=("learners", "comparisons", "patch"))
    )
    tables = [csv_output(out / "trials.csv", "transfer", columns, FOLDER) for columns in (COLUMNS, COMPARISON_COLUMNS)]
    return ReportFiles(
        Output(out / "trials.csv", "transfer", lambda path: any(table.recognises(path) for table in tables)),
        Output(out / "curves.png", "transfer", lambda path: summary.recognises(summary.path) and figures.is_png(path)),
        Output(out / "curves.pdf", "transfer", lambda path: summary.recognises(summary.path) and figures.is_pdf(path)),
        Output(out / "curves.svg", "transfer"),
        summary,
    )


def write_report(
    experiments: Mapping[str, Experiment], progress: Mapping[Curve, CurveProgress], results: dict[str, Any], out: Path
) -> None:
    """`experiments` has one for each learner, by its name."""
    files, columns = report_files(out), COMPARISON_COLUMNS if len(experiments) > 1 else COLUMNS
    rows = ([*row, name][: len(columns)] for name, each in experiments.items() for row in _rows(each, progress))
    files.trials.write(csv_bytes(columns, rows), IF_OPEN)
    png, pdf, svg = figures.rendered(experiments, progress, results["engine"])
    files.png.write(png)
    files.pdf.write(pdf, IF_OPEN)
    files.svg.write_sealed(svg)
    files.summary.write(json.dumps(results, indent=2).encode())


def _rows(experiment: Experiment, progress: Mapping[Curve, CurveProgress]) -> Iterator[list[object]]:
    for pair in experiment.pairs:
        for name, runs in experiment.curves(pair).items():
            for curve in runs:
                for number, trial in enumerate(progress[curve].trials, 1):
                    which = [pair.source.name, pair.target.name, name, curve.run + 1, number, progress[curve].engine]
                    numbers = (trial.performance, *(trial.measures[key] for key in WEIGHTS), trial.seconds)
                    tactics = (trial.tactics.get(tactic, 0) for tactic in TACTICS)
                    yield [*which, *(round(value, 4) for value in numbers), *tactics, file_name(curve)]
