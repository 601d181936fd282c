import numpy as np
import pytest

from learning.evaluation.measures import Measure, build_measures, calibration_error, win_measures

GAMES = np.array(list("aabb"))


def test_win_measures_on_a_worked_example():
    measures = win_measures([np.log(3), np.log(3), 0, -np.log(3)], [1, 0, 1, 0], GAMES)
    assert measures["accuracy"].values.tolist() == [1, 0, 0.5, 1]
    assert np.allclose(measures["log_loss"].values, -np.log([0.75, 0.25, 0.5, 0.75]))


def test_a_tie_or_a_nan_earns_a_build_network_nothing():
    logits = np.array([[3, 2, 1, 0], [3, 2, 1, 0], [0, 0, 0, 0], [np.nan] * 4], np.float32)
    with np.errstate(invalid="ignore"):
        measures = build_measures(logits, np.array([0, 2, 0, 0]), GAMES)
    assert (measures["top1"].values.tolist(), measures["top3"].values.tolist()) == ([1, 0, 0, 0], [1, 1, 0, 0])
    assert measures["log_loss"].values[2] == pytest.approx(np.log(4))


def test_calibration_errors_in_different_bins_do_not_cancel():
    assert calibration_error([0.75] * 4, [1, 1, 1, 0]) == 0
    assert calibration_error([0.9, 0.9, 0.1, 0.1], [1, 0, 1, 0]) == pytest.approx(0.4)


def test_more_rows_of_the_same_games_do_not_narrow_an_interval():
    values, games = np.arange(100) % 2.0, np.arange(100).astype(str)
    few, many = Measure(values, games), Measure(values.repeat(50), games.repeat(50))
    assert many.interval() == few.interval() == pytest.approx((0.4, 0.6), abs=0.02)
    assert (Measure(values + 0.01, games) - few).interval() == pytest.approx((0.01, 0.01))
    with pytest.raises(ValueError, match="same rows"):
        few - many
