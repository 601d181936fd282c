import csv
import re
from dataclasses import replace

import numpy as np
import pytest

from carl_sc2.arena.engines.choice import EngineChoice
from carl_sc2.arena.transfer.batch import inherited
from carl_sc2.arena.transfer.curve import TERRITORY, CurveProgress
from carl_sc2.arena.transfer.experiment import map_pairs
from carl_sc2.arena.transfer.figures import draw, rendered
from carl_sc2.arena.transfer.gains import gains, results_of, summary
from carl_sc2.arena.transfer.learners import LEARNERS
from carl_sc2.arena.transfer.report import write_report
from carl_sc2.arena.transfer.trial import Trial
from carl_sc2.learning.cases.contents import Case, Library
from tests.arena.transfer.stand_ins import TASK, trial


@pytest.mark.parametrize(
    ("measures", "time_units", "score"),
    [
        ((1, 1, 1, 1), 50, 11),
        ((1, 1, 1, 1), 20, 11),
        ((0.5, 0.25, 1, 0), 200, 1 + 0.75 + 2 + 0.25),
        ((0, 0, 0, 1), 100, 3.5),
    ],
)
def test_the_score_is_the_papers(measures, time_units, score):
    named = dict(zip(("health", "troops", "killed", "own_territories"), measures, strict=True))
    assert Trial(named, time_units * 16 / 22.4, {}).performance == pytest.approx(score)


def test_the_three_gains_are_of_the_first_ten_the_last_ten_and_all_trials():
    found = gains(np.array([[3.0] * 10 + [0.0] * 10 + [0.6] * 10]) + np.linspace(-0.5, 0.5, 10)[:, None])
    assert [found[name] for name in ("jump_start", "asymptotic_gain", "overall_gain")] == pytest.approx([3, 0.6, 1.2])
    assert found["p_value"] == pytest.approx(2 / 2**10)
    assert found["intervals"]["overall_gain"] == pytest.approx([1.2 - 0.2407, 1.2 + 0.2407], abs=1e-3)


def test_many_trials_of_few_runs_prove_nothing():
    found = gains(np.random.default_rng(0).normal(1, 0.1, (2, 100)))
    assert found["p_value"] == 0.5 and found["p_value_over_trials"] < 1e-10


def test_one_run_with_no_difference_has_no_interval_and_no_significance():
    found = gains(np.zeros((1, 3)))
    assert (found["p_value"], found["intervals"]["jump_start"]) == (1, None)


def test_exploration_starts_again_and_the_control_only_deals_the_utilities_anew(experiment):
    cases = tuple(Case((n / 10,), (float(n), n + 0.5), "sim", "A") for n in range(10))
    curves = replace(experiment, controls=True).curves(experiment.pairs[0])
    plain, shuffled = (
        inherited(Library("sim", TASK, 9, 99, cases), curves[name][0]) for name in ("T/S", "T/S shuffled")
    )
    assert plain == Library("sim", TASK, 0, 0, cases)
    assert [case.state for case in shuffled.cases] == [case.state for case in cases]
    dealt, first = ([value for case in each.cases for value in case.utilities] for each in (shuffled, plain))
    assert dealt != first and sorted(dealt) == first


def test_a_matrix_plays_each_map_alone_once_and_one_map_meets_new_opponents(experiment):
    choices = [EngineChoice(None, name, name, "") for name in "ABCD"]
    matrix = replace(experiment, pairs=map_pairs(choices, choices, TERRITORY))
    assert (len(matrix.pairs), len(matrix.all_curves())) == (12, 2 * (4 + 12))
    (same,) = map_pairs(choices[:1], choices[:1], TERRITORY)
    curves = experiment.curves(same)
    assert curves["S"][0].seed_for(0) != curves["T"][0].seed_for(0) == curves["T/S"][0].seed_for(0)


def test_the_report_holds_every_trial_and_a_maps_name_stays_text(experiment, tmp_path):
    experiment = replace(experiment, controls=True)
    progress = {
        curve: CurveProgress((trial(0.5 * bool(curve.source and not curve.shuffled)),) * curve.trials, engine="sim")
        for curve in experiment.all_curves()
    }
    results = summary(experiment, progress)
    (pair,) = results["pairs"]
    assert (
        results["overall_gain"],
        pair["shuffled"]["overall_gain"],
        pair["leads"]["always Attack"]["lead"],
    ) == pytest.approx((1, 0, 1))
    write_report({"paper": experiment}, progress, results, tmp_path)
    rows = list(csv.DictReader((tmp_path / "trials.csv").read_text("utf-8-sig").splitlines()))
    assert len(rows) == 2 * (4 * 30 + 5 * 10)
    assert {(row["source"], row["P"]) for row in rows if row["curve"] == "T/S"} == {("'=Map", "1.3571")}
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")


def test_the_plot_shows_each_trials_own_mean_inside_its_band(experiment):
    def killed(curve, number):
        return 0.4 * (number == 5) + 0.01 * curve.run

    progress = {
        curve: CurveProgress(tuple(trial(killed(curve, number)) for number in range(curve.trials)), engine="sim")
        for curve in experiment.all_curves()
    }
    (axes,) = draw({"paper": experiment}, progress, "sim").axes
    means = [trial(0.4 * (number == 5) + 0.005).performance for number in range(experiment.trials)]
    assert len(axes.lines) == len(axes.collections) == 3
    for line, band in zip(axes.lines, axes.collections, strict=True):
        assert line.get_ydata() == pytest.approx(means)
        assert band.get_paths()[0].contains_points(line.get_xydata()[1:-1]).all()


@pytest.fixture
def two_learners(experiment):
    """Runs differ greatly. `carl` scores 0.2 more than `paper` in T and 0.3 more in T/S, give or take a little."""
    experiments = {name: replace(experiment, learner=LEARNERS[name], runs=8) for name in ("carl", "paper")}

    def killed(name, curve):
        return curve.run + (name == "carl") * (0.1 + 0.05 * bool(curve.source)) * (1 + (curve.run - 3.5) / 100)

    return experiments, {
        curve: CurveProgress((trial(killed(name, curve)),) * curve.trials, engine="sim")
        for name, each in experiments.items()
        for curve in each.all_curves()
    }


def test_learners_are_compared_run_by_run(two_learners):
    (comparison,) = results_of(*two_learners)["comparisons"]
    differences = [each["difference"] for each in (comparison, comparison["target_alone"], comparison["overall_gain"])]
    assert (comparison["learner"], comparison["against"], differences) == (
        "carl",
        "paper",
        pytest.approx([0.3, 0.2, 0.1]),
    )
    assert comparison["p_value"] == pytest.approx(2 / 2**8)
    assert 0.29 < comparison["interval"][0] < comparison["interval"][1] < 0.31


def test_a_papers_figure_is_a_column_wide_and_its_curves_differ_without_colour(two_learners):
    (axes,) = draw(*two_learners, "sim", for_paper=True).axes
    assert len({(line.get_linestyle(), line.get_marker()) for line in axes.lines}) == 4
    assert list(axes.lines[0].get_xdata()[:2]) == [1.5, 3.5]
    _, pdf, svg = rendered(*two_learners, "sim")
    assert re.search(rb"/MediaBox \[ 0 0 234 ", pdf) and b"/FontFile2" in pdf and b"/Type3" not in pdf
    assert b"Played in the simulator" in svg and b"<text" not in svg
