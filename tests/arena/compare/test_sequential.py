import numpy as np
import pytest

from benchmarks.compare_errors import EQUAL, UNEQUAL, t_test_rejects
from carl_sc2.arena.compare.sequential import ALPHA, SequentialTest

RUNS, PAIRS = 300, 150


@pytest.mark.parametrize("name", EQUAL)
def test_equal_bots_are_called_different_at_most_5_percent_of_the_time_however_often_one_looks(name):
    (draw, bound), random = EQUAL[name], np.random.default_rng(0)
    samples = [draw(random, PAIRS) for _ in range(RUNS)]
    wrong = sum(SequentialTest(each, bound).p_values().min() <= ALPHA for each in samples)
    assert wrong <= ALPHA * RUNS < sum(t_test_rejects(each).any() for each in samples)


@pytest.mark.parametrize("name", ["wins, 80% and 50%", "value, normal, 1 sd apart"])
def test_a_real_difference_is_found_and_the_interval_at_that_moment_holds_it(name):
    (draw, bound, truth), random = UNEQUAL[name], np.random.default_rng(0)
    hits = 0
    for _ in range(40):
        differences = draw(random, PAIRS)
        stop = (SequentialTest(differences, bound).p_values() <= ALPHA).argmax()
        low, high = SequentialTest(differences[: stop + 1], bound).interval()
        hits += 0 < low <= truth <= high
    assert hits >= 36


@pytest.mark.parametrize("bound", [0, 1])
def test_the_interval_holds_the_mean_and_leaves_out_zero_just_when_the_p_value_is_small(bound):
    random = np.random.default_rng(0)
    for pairs in range(1, 60):
        test = SequentialTest(random.choice([-1, 0, 0.01, 1], pairs, p=[0.1, 0.2, 0.2, 0.5]), bound)
        low, high = test.interval()
        assert low <= test.differences.mean() <= high
        assert (low > 0 or high < 0) == (test.p_values()[-1] <= ALPHA)


def test_neither_the_unit_nor_the_order_of_the_bots_changes_the_answer():
    differences = np.random.default_rng(0).normal(0.5, size=50)
    plain, other = SequentialTest(differences), SequentialTest(-1000 * differences)
    assert other.p_values() == pytest.approx(plain.p_values())
    assert other.interval() == pytest.approx([-1000 * end for end in reversed(plain.interval())])


def test_equal_results_narrow_the_interval_but_never_to_nothing():
    few, many = (SequentialTest([0] * pairs, 1) for pairs in (10, 200))
    assert few.p_values()[-1] == many.p_values()[-1] == 1
    assert 0 < many.interval()[1] < 0.05 < few.interval()[1]
    assert many.is_within(0.05)[-1] and not few.is_within(0.05)[-1]
