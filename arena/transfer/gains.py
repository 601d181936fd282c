"""The paper's three measures of transfer. Runs are independent and trials are not, so every test is over runs."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from ..intervals import half_interval
from .curve import Curve, CurveProgress
from .experiment import END_TRIALS, SHUFFLED, TARGET, TRANSFER, Experiment, Pair, curves_of
from .learners import BASELINES

Scores = NDArray[np.float64]
"""P, with a row for each run and a column for each trial."""

SPANS = {"jump_start": slice(END_TRIALS), "asymptotic_gain": slice(-END_TRIALS, None), "overall_gain": slice(None)}


def scores(experiment: Experiment, pair: Pair, progress: Mapping[Curve, CurveProgress]) -> dict[str, Scores]:
    return {
        name: np.array([[trial.performance for trial in progress[curve].trials] for curve in runs])
        for name, runs in experiment.curves(pair).items()
    }


def signed_rank(differences: NDArray[np.float64]) -> float:
    """Wilcoxon's two-sided p."""
    return float(stats.wilcoxon(differences).pvalue) if differences.any() else 1.0


def interval(values: NDArray[np.float64]) -> list[float] | None:
    """Student's 95% interval of their mean. One run gives none."""
    if (reach := half_interval(values)) is None:
        return None
    return [float(values.mean() - reach), float(values.mean() + reach)]


def gains(differences: Scores) -> dict[str, Any]:
    """From T/S less T. `p_value_over_trials` is the paper's test, which takes the trials for independent."""
    by_run = {name: differences[:, span].mean(axis=1) for name, span in SPANS.items()}
    return {name: float(values.mean()) for name, values in by_run.items()} | {
        "p_value": signed_rank(by_run["overall_gain"]),
        "p_value_over_trials": signed_rank(differences.mean(axis=0)),
        "p_values": {name: signed_rank(values) for name, values in by_run.items()},
        "intervals": {name: interval(values) for name, values in by_run.items()},
    }


def summary(experiment: Experiment, progress: Mapping[Curve, CurveProgress]) -> dict[str, Any]:
    """The gains are the mean over all pairs, and `pairs` has each by itself."""
    by_pair = {pair: scores(experiment, pair, progress) for pair in experiment.pairs}
    played = [progress[curve] for curve in experiment.all_curves()]
    seconds: Counter[str] = Counter()
    for each in played:
        seconds.update(each.seconds)
    choice = experiment.pairs[0].target.engine_choice
    return {
        "engine": played[0].engine,
        "patch": None if choice.installation else choice.patch.name,
        **gains(np.mean([each[TRANSFER] - each[TARGET] for each in by_pair.values()], axis=0)),
        "trials": experiment.trials,
        "runs": experiment.runs,
        "seed": experiment.seed,
        "errors": sum(each.errors for each in played),
        "time_shares": {part: spent / seconds.total() for part, spent in seconds.items()},
        "pairs": [_pair_summary(pair, each) for pair, each in by_pair.items()],
    }


def results_of(experiments: Mapping[str, Experiment], progress: Mapping[Curve, CurveProgress]) -> dict[str, Any]:
    """The first learner's summary. With several, also each one's, and the first against each of the others."""
    summaries = [summary(experiment, progress) | {"learner": name} for name, experiment in experiments.items()]
    first, *others = experiments
    if not others:
        return summaries[0]
    means = {name: _run_means(experiment, progress) for name, experiment in experiments.items()}
    comparisons = []
    for other in others:
        target, transfer = (means[first][name] - means[other][name] for name in (TARGET, TRANSFER))
        parts = {"target_alone": _paired(target), "overall_gain": _paired(transfer - target)}
        comparisons.append({"learner": first, "against": other, **_paired(transfer), **parts})
    errors = sum(progress[curve].errors for curve in curves_of(experiments.values()))
    return summaries[0] | {"errors": errors, "learners": summaries, "comparisons": comparisons}


def _run_means(experiment: Experiment, progress: Mapping[Curve, CurveProgress]) -> dict[str, NDArray[np.float64]]:
    """Each run's mean score in T and in T/S, over all pairs and trials."""
    by_pair = [scores(experiment, pair, progress) for pair in experiment.pairs]
    return {name: np.mean([each[name] for each in by_pair], axis=(0, 2)) for name in (TARGET, TRANSFER)}


def _paired(differences: NDArray[np.float64]) -> dict[str, Any]:
    mean = float(differences.mean())
    return {"difference": mean, "interval": interval(differences), "p_value": signed_rank(differences)}


def _pair_summary(pair: Pair, curves: Mapping[str, Scores]) -> dict[str, Any]:
    final = {name: values[:, -END_TRIALS:].mean(axis=1) for name, values in curves.items()}
    results = {"source": pair.source.name, "target": pair.target.name, **gains(curves[TRANSFER] - curves[TARGET])}
    results["final_scores"] = {name: float(values.mean()) for name, values in final.items()}
    if SHUFFLED in curves:
        results["shuffled"] = gains(curves[SHUFFLED] - curves[TARGET])
    if leads := {name: final[TRANSFER] - final[name] for name in BASELINES if name in curves}:
        results["leads"] = {
            name: {"lead": float(lead.mean()), "interval": interval(lead), "p_value": signed_rank(lead)}
            for name, lead in leads.items()
        }
    return results
