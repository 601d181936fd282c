"""What a user's part says is carried out or reported, and never passed over."""

from dataclasses import replace
from pathlib import Path

import pytest
from s2clientprotocol import common_pb2

from carl_sc2 import Role
from carl_sc2.bot.carl_bot import CarlBot
from carl_sc2.common.errors import InputError
from carl_sc2.gamedata.units import Race
from carl_sc2.layers.goals import Mission, Mode
from carl_sc2.layers.parts import Parts
from carl_sc2.layers.strategic.openings import openings_for, read_opening
from carl_sc2.layers.strategic.planner import Strategy
from carl_sc2.layers.tactical.learner import FULL_GAME
from carl_sc2.layers.tactical.planner import prior
from carl_sc2.layers.tactical.tactics import TACTICS, explore, retreat
from tests.bot.staging import Stage, point
from tests.layers.test_economy import next_round

OWN_OPENING = Path(__file__).parents[2] / "examples/own_opening.py"


def staged(tactic, head_starts):
    class Mine(CarlBot):
        parts = Parts(
            tactics=TACTICS | {"Drop": tactic},
            prior=lambda squad: prior(squad) | head_starts,
            parameters=replace(FULL_GAME, epsilon=0),
        )

    stage = Stage(bot=Mine())
    stage.add("Marine", stage.ahead(20), 10)
    return stage


def scouting(stage):
    return [mission for mission in stage.bot.agent.missions if mission.mode == Mode.SCOUT]


def test_a_prior_may_name_a_tactic_in_any_case():
    stage = staged(retreat, {"drop": 9})
    stage.step()
    assert stage.bot.report.tactic == "Drop"


@pytest.mark.parametrize(
    ("head_starts", "cause"), [({"Dorp": 9}, "'Dorp'; choose from"), ({"Drop": float("nan")}, "not a number")]
)
def test_a_prior_that_cannot_be_used_is_a_fault(caplog, head_starts, cause):
    staged(retreat, head_starts).step(faults=1)
    assert cause in caplog.text


@pytest.mark.parametrize("who", [lambda squad: (squad.view.workers[0].tag,), lambda squad: tuple(squad.units)])
def test_a_mission_that_no_unit_would_carry_out_is_a_fault(caplog, who):
    staged(lambda squad: [Mission(who(squad), Mode.FIGHT, squad.pos)], {"Drop": 9}).step(faults=1)
    assert "a mission" in caplog.text


def test_every_scout_of_a_tactic_goes_and_none_is_sent_after_another():
    def scout(squad):
        return [Mission((tag,), Mode.SCOUT, place) for tag, place in zip(squad.tags, places, strict=False)]

    stage = staged(scout, {"Drop": 9})
    places = [stage.enemy_start, stage.ahead(60)]
    for wanted in (2, 2, 3):
        places += [stage.ahead(90)] * (wanted - len(places))
        stage.step()
        stage.wait(1)
        assert [mission.target for mission in scouting(stage)] == places


def test_explore_sends_no_second_scout_soon_after_the_first_is_lost():
    stage = staged(explore, {"Drop": 9})
    stage.step()
    (first,) = scouting(stage)
    stage.remove(*(unit for unit in stage.own() if unit.tag in first.tags))
    for seconds, scouts in ((10, 0), (70, 1)):
        stage.wait(seconds)
        stage.step()
        assert len(scouting(stage)) == scouts


def test_a_push_builds_what_its_mix_needs(tmp_path):
    text = 'race = "terran"\nsteps = ["12 Barracks"]\npush = { workers = 12, army = 30, mix = { Hellion = 1 } }'
    (file := tmp_path / "hellions.toml").write_text(text)

    class Mine(CarlBot):
        parts = Parts(openings=[read_opening(file)])

    stage = Stage(bot=Mine())
    stage.add("SupplyDepot", stage.ahead(8))
    stage.add("Barracks", stage.ahead(14))
    stage.common.minerals, stage.common.vespene, stage.common.food_cap = 1000, 1000, 60
    stage.step()
    assert "Hellion" in [want.name for want in stage.bot.agent.goal.wants]
    for builder in stage.bot.roles.units(Role.BUILDER):  # They arrive.
        (order,) = [one for one in stage.tape.commands if builder.tag in one.unit_tags]
        (unit,) = [one for one in stage.own() if one.tag == builder.tag]
        unit.pos.x, unit.pos.y = point(order).real, point(order).imag
    assert "TERRANBUILD_FACTORY" in next_round(stage)


def test_a_strategy_gets_the_tech_for_its_own_mix():
    class Fleet(Strategy):
        def army_mix(self, view, situation):
            return {"Marine": 1, "Battlecruiser": 1}

    class Mine(CarlBot):
        parts = Parts(strategy=Fleet)

    stage = Stage(bot=Mine())
    stage.wait(600)
    stage.step()
    assert "Battlecruiser" in [want.name for want in stage.bot.agent.goal.wants]


def test_an_opening_of_the_wrong_race_is_refused_before_the_game(run_carl):
    ran = run_carl("play", "--time-limit", 1, "--bot", f"{OWN_OPENING}:TwoBarracks:zerg")
    assert ran.status == 2 and "two_barracks is for terran" in ran.err.splitlines()[-1]


@pytest.mark.parametrize(("requested", "faults"), [(common_pb2.Zerg, 1), (common_pb2.Random, 0)])
def test_in_a_game_that_has_begun_it_is_a_fault_unless_the_race_was_dealt(requested, faults):
    class Mine(CarlBot):
        parts = Parts(openings=openings_for(Race.TERRAN, ()))

    stage = Stage(Race.ZERG, bot=Mine())
    stage.bot.game_info._proto.player_info[0].race_requested = requested
    stage.step(faults=faults)
    assert stage.bot.report.opening.startswith("zerg")


def test_two_openings_may_not_share_a_name():
    first, second, *_ = openings_for(Race.TERRAN, ())
    with pytest.raises(InputError, match=f"two openings are named {first.name}"):
        Parts(openings=[first, replace(second, name=first.name)])
