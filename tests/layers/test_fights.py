"""Whole fights in the simulator."""

import pytest

from carl_sc2 import Agent, Mode
from carl_sc2.arena.fights.armies import MIXES, buy
from carl_sc2.arena.fights.sides import AttackMove, Carl, Computer
from carl_sc2.arena.fights.stage import Fight, Setting, Stage
from carl_sc2.dataset.catalog import RACES
from carl_sc2.layers.geometry import centre
from carl_sc2.layers.kinds import KINDS
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP
from carl_sc2.testing import stage


def result(ours, theirs, side, setting=Setting.MEETING):
    return Stage(Fight(ours, theirs, setting, DEFAULT_MAP, seed=1), side, Computer).play()


@pytest.mark.parametrize("mix", ["bio ghost", "disruptor", "templar", "hydralisk"])
def test_unit_control_does_far_better_than_an_attack_move(mix):
    armies = buy(MIXES[mix], 3500), buy(MIXES["roach"], 3500)
    assert result(*armies, Carl) > result(*armies, AttackMove) + 0.25


def test_medivacs_carry_off_what_would_be_caught():
    assert result({"Marine": 16, "Medivac": 2}, {"Zergling": 80}, Carl, Setting.RETREAT) > -0.2


@pytest.mark.parametrize("race", RACES)
@pytest.mark.parametrize("setting", [Setting.MEETING, Setting.DEFENCE, Setting.RETREAT])
def test_every_unit_of_a_race_fights_without_a_fault(race, setting):
    """A fault raises."""
    made = [kind for kind in KINDS.values() if kind.is_army and kind.type.race == race]
    army = {kind.name: 2 for kind in made if "retired" not in kind.type.traits}
    scenario = Fight(army, buy(MIXES["mech"], 9000), setting, DEFAULT_MAP, seed=1).scenario()
    mode = {Setting.MEETING: Mode.FIGHT, Setting.DEFENCE: Mode.HOLD, Setting.RETREAT: Mode.FLEE}[setting]

    def order():
        view = carl.view
        return mode, {Mode.FIGHT: view.memory.enemy_start.pos, Mode.HOLD: centre(view.army)}.get(
            mode, view.terrain.home.pos
        )

    fight = stage(carl := Carl(None, 1, order), scenario, seconds=18)
    assert fight.measures["enemy_life"] < 1
    assert carl.report.refusals.total() < 20


def test_the_whole_bot_beats_more_roaches_by_range_and_blink():
    assert sum(stage(Agent, "stalkers-vs-roaches", seed=seed).score for seed in range(3)) > 1
