import math
from collections import Counter

import numpy as np
import pytest

from carl_sc2.learning.cases.learner import CaseLearner, Parameters
from carl_sc2.learning.cases.library import CaseLibrary
from carl_sc2.learning.cases.task import Task

TASK = Task("test", "TvT", ("x",), ("left", "right"))
GREEDY = Parameters(epsilon=0, retrieve_radius=1.0, retain_radius=0.5)


def two_cases():
    return CaseLibrary(TASK, np.array([[0.0], [1.0]]), np.array([[1.0, 0.0], [3.0, 0.5]]))


def test_the_rule_matches_a_worked_example():
    library = two_cases()
    learner = CaseLearner(library, GREEDY)
    near = math.exp(-(0.25**2)) / (math.exp(-(0.25**2)) + math.exp(-(0.75**2)))
    far = 1 - near

    first = learner.decide([0.25])
    assert (first.action, first.utilities["left"]) == ("left", pytest.approx(near + 3 * far))

    learner.decide([1.25], reward=2.0, allowed=["right"])
    error = 2.0 + 0.9 * 0.5 - (near + 3 * far)
    after_one = np.array([[1 + 0.6 * error * near, 0.0], [3 + 0.6 * error * far, 0.5]])
    assert library.utilities == pytest.approx(after_one)

    learner.finish(-1.0)
    eligibility = np.array([[near * 0.54, 0.0], [far * 0.54, 1.0]])
    assert library.utilities == pytest.approx(after_one + 0.6 * (-1.0 - 0.5) * eligibility)
    assert (library.trials, library.decisions) == (1, 2)


def test_eligibility_never_passes_one():
    library = CaseLibrary(TASK)
    learner = CaseLearner(library, GREEDY)
    for _ in range(3):
        learner.decide([0.0], default="left")
    learner.finish(1.0)
    assert library.utilities.tolist() == [[pytest.approx(0.6), 0.0]]


def test_a_new_case_starts_from_the_utilities_of_its_query():
    library = two_cases()
    CaseLearner(library, GREEDY).decide([1.75])
    CaseLearner(library, GREEDY).decide([1.8])
    CaseLearner(library, GREEDY).decide([9.0])
    assert library.states[2:].tolist() == [[1.75], [9.0]]
    assert library.utilities[2:].tolist() == [[3.0, 0.5], [0.0, 0.0]]


def test_it_learns_the_known_values_of_a_corridor():
    library = CaseLibrary(TASK)
    learner = CaseLearner(library, Parameters(alpha=0.3, trials_to_halve_epsilon=2), seed=1)
    for _ in range(600):
        cell = 0
        while 0 <= cell < 4:
            cell += 1 if learner.decide([cell]).action == "right" else -1
        learner.finish(float(cell == 4))
    assert library.utilities[:, 1] == pytest.approx([0.9**3, 0.9**2, 0.9, 1.0], abs=0.03)
    assert (library.utilities.argmax(axis=1) == 1).all()


def test_exploration_falls_with_experience():
    def explored(trials):
        library = two_cases()
        library.trials = trials
        learner = CaseLearner(library, Parameters(decisions_to_halve_epsilon=math.inf))
        return Counter(learner.decide([0.0]).explored for _ in range(1000))[True] / 1000

    assert explored(0) == pytest.approx(0.7, abs=0.05)
    assert explored(60) == pytest.approx(0.1, abs=0.03)


@pytest.mark.parametrize(("head_start", "tried"), [(0.4, 2), (0.6, 1)])
def test_exploration_keeps_within_its_margin_of_the_best_action(head_start, tried):
    library = two_cases()
    library.utilities[:] = 0
    always = Parameters(epsilon=1, alpha=0, decisions_to_halve_epsilon=math.inf, exploration_margin=0.5)
    learner, (first, second, *_) = CaseLearner(library, always), library.task.actions
    chosen = {learner.decide([0.0], allowed=(first, second), prior={first: head_start}).action for _ in range(50)}
    assert first in chosen and len(chosen) == tried


@pytest.mark.parametrize(("state", "reward"), [([math.nan], 0), ([0.0], math.inf), ([0.0, 1.0], 0)])
def test_a_bad_number_never_reaches_the_library(state, reward):
    library = two_cases()
    learner = CaseLearner(library, GREEDY)
    learner.decide([0.0])
    with pytest.raises(ValueError, match="finite"):
        learner.decide(state, reward)
    assert library.utilities.tolist() == two_cases().utilities.tolist()


@pytest.mark.parametrize(("head_start", "chosen"), [(0.9, "left"), (1.1, "right")])
def test_a_prior_decides_only_where_the_cases_differ_by_less_and_is_never_stored(head_start, chosen):
    library = two_cases()
    decision = CaseLearner(library, GREEDY).decide([-0.25], prior={"right": head_start})
    assert (decision.action, decision.utilities) == (chosen, {"left": 1.0, "right": 0.0})
    assert library.utilities.tolist() == two_cases().utilities.tolist()
