import asyncio
import itertools

import pytest

from carl_sc2.arena.engines.choice import choose_engine
from carl_sc2.arena.errors import EngineError
from carl_sc2.arena.transfer.batch import Batch, play_batch
from carl_sc2.arena.transfer.curve import Curve, CurveProgress, TransferTask
from carl_sc2.arena.transfer.learners import BASELINES, Learner
from carl_sc2.arena.transfer.opponent import COUNTER_ATTACK_SECONDS, Script
from carl_sc2.arena.transfer.scenario import BASIC_SIZE, LARGER_SIZE, ScenarioVariant, lay_out
from carl_sc2.arena.transfer.trial import SHORTEST_SECONDS
from carl_sc2.arena.transfer.trials import TROOP, TrialPlayer
from carl_sc2.common.errors import InputError
from carl_sc2.gamedata.clock import LOOPS_PER_SECOND
from carl_sc2.gamedata.units import UNITS
from carl_sc2.learning.cases.learner import CaseLearner, Parameters
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP


@pytest.fixture
def terrain(new_game):
    return new_game.agents[1].view.terrain


def test_level_4_has_half_as_much_again_of_everything():
    for name in ("territories_each", "troops", "enemy_troops", "enemy_patrol", "enemy_reserve", "time_limit_seconds"):
        assert getattr(LARGER_SIZE, name) >= 1.5 * getattr(BASIC_SIZE, name)


def test_level_3_swaps_the_territories_and_splits_the_army_far_apart(terrain):
    basic, mirrored, larger = (lay_out(terrain, variant, "Map") for variant in ScenarioVariant)
    assert (len(basic.territories), len(larger.territories)) == (6, 9)
    assert set(larger.territories) <= {base.pos for base in terrain.bases[1:]}
    assert (mirrored.ours, mirrored.theirs, set(mirrored.territories)) == (
        basic.theirs,
        basic.ours,
        set(basic.territories),
    )
    assert (sorted(basic.our_troops().values()), list(mirrored.our_troops().values())) == ([2, 12], [7, 7])
    assert mirrored.walk(*mirrored.ours) > 2 * basic.walk(*basic.ours)


def test_a_map_with_too_few_bases_is_refused(terrain):
    small = type(terrain)(
        **{name: getattr(terrain, name) for name in terrain.__dataclass_fields__} | {"bases": terrain.bases[:8]}
    )
    with pytest.raises(InputError, match=r"Tiny has 7 bases .* needs 9"):
        lay_out(small, ScenarioVariant.LARGER, "Tiny")


def test_the_opponent_garrisons_patrols_answers_an_alarm_and_counter_attacks(terrain):
    scenario = lay_out(terrain, ScenarioVariant.BASIC, "Map")
    script, tags = Script(scenario, 1), itertools.count()
    own = {next(tags): place for place, count in script.troops() for _ in range(count)}
    post = script.troops()[-1][0]

    def orders(seconds, seen=()):
        return {len(tags): goal for tags, goal in script.orders(seconds * LOOPS_PER_SECOND, own, list(seen)) if tags}

    orders(0)  # The patrol starts at its first stop.
    assert list(orders(0)) == [BASIC_SIZE.enemy_patrol] and orders(0)[BASIC_SIZE.enemy_patrol] not in scenario.ours
    (other,) = set(scenario.theirs) - {post}
    assert orders(5, [other + 5])[BASIC_SIZE.enemy_reserve] == other
    own.update({tag: post for tag, place in own.items() if place not in scenario.theirs})
    script = Script(scenario, 1)
    orders(0)
    assert orders(COUNTER_ATTACK_SECONDS[1])[BASIC_SIZE.enemy_patrol + BASIC_SIZE.enemy_reserve] not in scenario.theirs


class ByRule(Parameters):
    """Find the enemy, destroy it, and only then spend troops on garrisons."""

    def learner(self, library, seed):
        class Ruled(CaseLearner):
            def decide(self, state, reward):
                _, _, killed, _, enemy_territories = state
                tactic = "Conquer" if killed >= 0.75 else "Attack" if enemy_territories else "Explore"
                return super().decide(state, reward, allowed=[tactic])

        return Ruled(library)


@pytest.mark.parametrize("variant", [ScenarioVariant.BASIC, ScenarioVariant.MIRRORED])
def test_no_fixed_tactic_solves_the_scenario(variant):
    task = TransferTask(choose_engine("sim", DEFAULT_MAP, 0), variant)

    def score(learner):
        progress = play_batch(Batch(Curve(task, learner, 3, 0, 0), CurveProgress()))
        assert not progress.errors and min(trial.seconds for trial in progress.trials) > SHORTEST_SECONDS
        return sum(trial.performance for trial in progress.trials) / 3

    fixed = [score(learner) for name, learner in BASELINES.items() if name.startswith("always")]
    assert score(Learner(ByRule())) > max(fixed) + 0.5


@pytest.fixture
def one_trial():
    task = TransferTask(choose_engine("sim", DEFAULT_MAP, 0), ScenarioVariant.BASIC)
    return Batch(Curve(task, BASELINES["always Retreat"], 1, 0, 0), CurveProgress())


def test_on_starcraft_something_is_made_and_removed_before_a_stalemate_is_called(one_trial, monkeypatch):
    async def debug(player, commands):
        made.extend(each.create_unit.unit_type for each in commands[:1] if each.HasField("create_unit"))
        await real_debug(player, commands)

    made, real_debug = [], TrialPlayer._debug
    monkeypatch.setattr("carl_sc2.arena.match.lobby.engine_of", lambda ping: "sc2")
    monkeypatch.setattr("carl_sc2.arena.transfer.trials.STALEMATE_LOOPS", 800)
    monkeypatch.setattr(TrialPlayer, "_debug", debug)
    progress = play_batch(one_trial)
    probes = int(progress.trials[0].seconds * LOOPS_PER_SECOND) // 800
    assert probes > 1 and made == [UNITS[TROOP].id] + [UNITS["Probe"].id] * probes
    assert (progress.engine, progress.errors) == ("sc2", 0)


@pytest.mark.parametrize(("lost", "whose"), [(0, "scenario's"), (-1, "opponent's")])
def test_a_trial_whose_troops_were_not_all_made_has_no_score(one_trial, monkeypatch, capfd, lost, whose):
    async def debug(player, commands):
        if commands[0].HasField("create_unit"):
            del commands[lost]
        await real_debug(player, commands)

    real_debug = TrialPlayer._debug
    monkeypatch.setattr(TrialPlayer, "_debug", debug)
    with pytest.raises(EngineError, match=f"did not create the {whose} troops"):
        play_batch(one_trial)
    assert not capfd.readouterr().err


def test_a_game_that_hangs_frees_its_worker(one_trial, monkeypatch):
    monkeypatch.setattr("carl_sc2.arena.transfer.batch.timeout_seconds", lambda batch: 0.5)
    monkeypatch.setattr("carl_sc2.arena.transfer.opponent.Opponent.play", lambda opponent, slot: asyncio.Event().wait())
    with pytest.raises(TimeoutError):
        play_batch(one_trial)
