import math
from dataclasses import replace

import numpy as np
import pytest

from carl_sc2.learning.cases.adaptive import AdaptiveParameters
from carl_sc2.learning.cases.library import CaseLibrary
from carl_sc2.learning.cases.metric import learned_stretch
from carl_sc2.learning.cases.task import Task

TASK = Task("test", "TvT", ("x",), ("left", "right"))
PLAIN = AdaptiveParameters(curiosity=0, gamma=0.9, alpha=0.01)


def test_a_utility_is_the_mean_of_its_outcomes():
    learner = PLAIN.learner(library := CaseLibrary(TASK))
    for reward in (4, 1, 1):
        learner.decide([0.0], allowed=["left"])
        learner.finish(reward)
    assert (library.utilities[0, 0], *library.evidence[0]) == pytest.approx((2, 3, 0))


@pytest.mark.parametrize("outcome", [-5.0, 5.0])
def test_an_untried_action_looks_no_better_in_a_lost_game_and_no_worse_in_a_won_one(outcome):
    library = CaseLibrary(TASK, [[0.0]], [[outcome, 0.0]], [[10, 0]])
    decision = PLAIN.learner(library).decide([0.0])
    assert decision.utilities == pytest.approx({"left": outcome, "right": outcome})


def test_it_learns_the_known_values_of_a_corridor():
    learner = replace(PLAIN, curiosity=1, alpha=0.1, doubt=0.001).learner(library := CaseLibrary(TASK), seed=1)
    for _ in range(100):
        cell = 0
        while 0 <= cell < 4:
            cell += 1 if learner.decide([cell]).action == "right" else -1
        learner.finish(float(cell == 4))
    assert library.utilities[:, 1] == pytest.approx([0.9**3, 0.9**2, 0.9, 1.0], abs=0.01)


def trials_to_change_its_mind(*, inherited, contradiction=PLAIN.contradiction):
    library = CaseLibrary(TASK, [[0.0]], [[3.0, 0.0]], [[50, 50]])
    library.inherited[:] = inherited
    learner = replace(PLAIN, contradiction=contradiction).learner(library)
    while learner.decide([0.0]).action == "left":
        learner.finish(-3.0)
    return library.trials


def test_only_an_inherited_case_is_given_up_at_once_when_it_is_contradicted():
    assert trials_to_change_its_mind(inherited=True) <= 2
    assert trials_to_change_its_mind(inherited=False) > 40
    assert trials_to_change_its_mind(inherited=True, contradiction=math.inf) > 40


def test_an_inherited_case_that_is_borne_out_keeps_its_evidence():
    library = CaseLibrary(TASK, [[0.0]], [[3.0, 0.0]], [[50, 50]])
    library.inherited[:] = True
    learner = PLAIN.learner(library)
    learner.decide([0.0])
    learner.finish(3.0)
    assert library.evidence[0, 0] == pytest.approx(51)


def test_the_metric_stretches_what_matters_and_the_index_follows_it():
    states = np.random.default_rng(0).random((500, 3))
    library = CaseLibrary(
        replace(TASK, features=("x", "y", "noise")), states, (states[:, :1] - states[:, 1:2]) * [1, -1]
    )
    stretch = learned_stretch(library, 0.9)
    across, along, noise = (
        np.linalg.norm(np.array(step) @ stretch) for step in ((1, -1, 0), (1, 1, 0), (0, 0, 2**0.5))
    )
    assert across > 4 * along and along == pytest.approx(noise, rel=0.05)
    library.measure_by(stretch)
    library.add(np.full(3, 0.51), np.zeros(2))
    rows, _ = library.nearest(np.full(3, 0.5), 5, 1.0)
    assert rows.tolist() == np.linalg.norm((library.states - 0.5) @ stretch, axis=1).argsort()[:5].tolist()
