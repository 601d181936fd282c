import asyncio
from dataclasses import replace

import pytest

from carl_sc2.arena.engines.choice import EngineChoice, choose_engine
from carl_sc2.arena.engines.connection import running_engine
from carl_sc2.arena.scenarios.debug_tools import DebugTools
from carl_sc2.arena.scenarios.judge import SHORTEST_SECONDS
from carl_sc2.arena.scenarios.simulator_link import SimulatorLink
from carl_sc2.arena.transfer.batch import Batch, play_batch
from carl_sc2.arena.transfer.curve import LEVELS, TERRITORY, Curve, CurveProgress, TransferTask
from carl_sc2.arena.transfer.learners import BASELINES, Learner
from carl_sc2.gamedata.clock import LOOPS_PER_SECOND
from carl_sc2.learning.cases.learner import CaseLearner, Parameters
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP


def play(scenario, learner, trials=1):
    task = TransferTask(choose_engine("sim", DEFAULT_MAP, 0), scenario)
    return play_batch(Batch(Curve(task, learner, trials, 0, 0), CurveProgress()))


class ByRule(Parameters):
    """Find the enemy, destroy it, and only then spend troops on garrisons."""

    def learner(self, library, seed):
        class Ruled(CaseLearner):
            def decide(self, state, reward):
                _, _, killed, _, enemy_territories = state
                tactic = "Conquer" if killed >= 0.75 else "Attack" if enemy_territories else "Explore"
                return super().decide(state, reward, allowed=[tactic])

        return Ruled(library)


@pytest.mark.parametrize("scenario", [TERRITORY, LEVELS[3]], ids=lambda scenario: scenario.name)
def test_no_fixed_tactic_solves_the_scenario(scenario):
    def score(learner):
        progress = play(scenario, learner, 3)
        assert not progress.errors and min(trial.seconds for trial in progress.trials) > SHORTEST_SECONDS
        return sum(trial.performance for trial in progress.trials) / 3

    fixed = [score(learner) for name, learner in BASELINES.items() if name.startswith("always")]
    assert score(Learner(ByRule())) > max(fixed) + 0.5


def test_a_trial_has_the_score_of_its_scenario_which_for_the_shipped_ones_is_the_papers():
    short = replace(TERRITORY, seconds=40)
    (trial,) = play(short, BASELINES["always Conquer"]).trials
    assert trial.performance == pytest.approx(replace(trial, score=None).performance)
    (other,) = play(replace(short, score={"own_territories": 6, "time": 1}), BASELINES["always Conquer"]).trials
    assert other.performance == pytest.approx(6 * other.measures["own_territories"] + 1)


def test_on_starcraft_something_is_made_and_removed_before_a_stalemate_is_called(monkeypatch):
    def create(tools, side, name, count, at):
        made.append((name, len([unit for unit in tools.units(0) if unit.kind.is_worker])))
        real_create(tools, side, name, count, at)

    made, real_create = [], DebugTools.create
    monkeypatch.setattr(SimulatorLink, "engine", "sc2")
    monkeypatch.setattr("carl_sc2.arena.transfer.trials.STALEMATE_LOOPS", 800)
    monkeypatch.setattr(DebugTools, "create", create)
    progress = play(TERRITORY, BASELINES["always Retreat"])
    probes = int(progress.trials[0].seconds * LOOPS_PER_SECOND) // 800
    assert probes > 1 and [each for each in made if each[0] != "Stalker"] == [("Probe", 0)] * probes
    assert (progress.engine, progress.errors) == ("sc2", 0)


def test_a_batch_that_outlasts_its_time_frees_its_worker(monkeypatch):
    monkeypatch.setattr("carl_sc2.arena.transfer.batch.timeout_seconds", lambda batch: -1)
    with pytest.raises(TimeoutError, match="too long"):
        play(TERRITORY, BASELINES["always Attack"])


def test_a_starcraft_that_stops_answering_frees_its_worker(monkeypatch):
    """The sockets lead to the simulator, in StarCraft II's place."""
    monkeypatch.setattr("carl_sc2.arena.match.lobby.running_engine", lambda _, *rest: running_engine(None, *rest))
    monkeypatch.setattr("carl_sc2.arena.scenarios.link.ask", lambda socket, request: asyncio.Event().wait())
    monkeypatch.setattr("carl_sc2.arena.transfer.batch.timeout_seconds", lambda batch: 1)
    task = TransferTask(EngineChoice(object(), DEFAULT_MAP, DEFAULT_MAP, ""), TERRITORY)
    with pytest.raises(TimeoutError):
        play_batch(Batch(Curve(task, BASELINES["always Attack"], 1, 0, 0), CurveProgress()))
