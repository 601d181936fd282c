import numpy as np
import pytest
from scipy.stats import binomtest

from carl_sc2.learning.evaluation.measures import Measure, build_measures, calibration_error, win_measures

GAMES = np.array(list("aabb"))


def test_win_measures_on_a_worked_example():
    measures = win_measures([0.75, 0.75, 0.5, 0.25], [1, 0, 1, 0], GAMES)
    assert measures["accuracy"].values.tolist() == [1, 0, 0.5, 1]
    assert np.allclose(measures["log_loss"].values, -np.log([0.75, 0.25, 0.5, 0.75]))


def test_a_tie_or_a_nan_earns_a_build_network_nothing():
    tenths = np.array([[4, 3, 2, 1], [4, 3, 2, 1], [2.5] * 4, [np.nan] * 4], np.float32)
    with np.errstate(invalid="ignore"):
        measures = build_measures(tenths / 10, np.array([0, 2, 0, 0]), GAMES)
    assert (measures["top1"].values.tolist(), measures["top3"].values.tolist()) == ([1, 0, 0, 0], [1, 1, 0, 0])
    assert measures["log_loss"].values[2] == pytest.approx(np.log(4))


def test_calibration_errors_in_different_bins_do_not_cancel():
    assert calibration_error([0.75] * 4, [1, 1, 1, 0]) == 0
    assert calibration_error([0.9, 0.9, 0.1, 0.1], [1, 0, 1, 0]) == pytest.approx(0.4)


def test_more_rows_of_the_same_games_do_not_narrow_an_interval():
    values, games = np.arange(100) % 2.0, np.arange(100).astype(str)
    few, many = Measure(values, games), Measure(values.repeat(50), games.repeat(50))
    assert many.interval() == few.interval() == pytest.approx((0.4, 0.6), abs=0.02)
    assert (Measure(values + 0.01, games) - few).interval() == pytest.approx((0.005, 0.015), abs=1e-4)
    with pytest.raises(ValueError, match="same rows"):
        few - many


@pytest.mark.parametrize(("right", "games"), [(1, 1), (2, 2), (0, 5), (7, 10), (60, 100)])
def test_games_that_are_called_wholly_right_or_wrong_get_the_exact_binomial_interval(right, games):
    accuracy = win_measures(np.ones(games), np.arange(games) < right, np.arange(games).astype(str))["accuracy"]
    assert accuracy.interval() == pytest.approx(tuple(binomtest(right, games).proportion_ci()), abs=0.03)


def test_two_games_that_happen_to_agree_prove_little():
    won = np.tile(np.arange(10) < 8, 2)
    measures = win_measures(np.full(20, 0.75), won, np.repeat(["a", "b"], 10))
    assert measures["accuracy"].interval() == pytest.approx((0.8 * 0.025**0.5, 1 - 0.2 * 0.025**0.5), abs=0.02)
    low, high = measures["log_loss"].interval()
    assert low < 0.15 and high > 2
    assert np.ptp((measures["accuracy"] - measures["accuracy"]).interval()) > 2


@pytest.mark.parametrize("count", [1, 2, 5, 20])
def test_intervals_cover_the_truth_for_few_games(count, monkeypatch):
    monkeypatch.setattr("carl_sc2.learning.evaluation.measures.DRAWS", 200)
    dice, games, covered = np.random.default_rng(1), np.arange(count).astype(str), []
    for _ in range(200):
        first, second = (Measure(dice.beta(3, 1, count), games, (0, 1)) for _ in range(2))
        intervals = (first.interval(), 0.75), ((first - second).interval(), 0)
        covered.append([low <= truth <= high for (low, high), truth in intervals])
    assert np.mean(covered, axis=0).min() >= 0.93
