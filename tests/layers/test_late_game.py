"""Recovering from losses, and going on when the first bases run dry."""

from collections import Counter

import pytest
from s2clientprotocol import raw_pb2

from carl_sc2.gamedata.units import UNITS, UNITS_BY_ID, Race
from carl_sc2.layers.goals import Want
from carl_sc2.layers.strategic import economy
from carl_sc2.layers.strategic.capacity import Capacity
from tests.bot.staging import Stage, point, tags
from tests.layers.test_economy import next_round, wanting


def fields_at(stage, place):
    fields = [unit for unit in stage.units if "minerals" in UNITS_BY_ID[unit.unit_type].traits]
    return [unit for unit in fields if abs(complex(unit.pos.x, unit.pos.y) - place) < 11]


def seen(stage):
    stage.step()
    return stage.bot.view


def is_built(commands, ability, place, radius):
    """Whether a builder is ordered to build there, or is on its way."""
    return any(
        abs(point(command) - place) <= radius for name in (ability, "MOVE_MOVE") for command in commands.get(name, ())
    )


def test_a_structure_that_has_lost_its_power_gets_a_pylon():
    stage = wanting(race=Race.PROTOSS)
    stage.add("Gateway", stage.ahead(12), is_powered=False)
    assert is_built(stage.step(), "PROTOSSBUILD_PYLON", stage.ahead(12), 6.4)


@pytest.mark.parametrize("race", [Race.TERRAN, Race.PROTOSS, Race.ZERG])
def test_a_lost_townhall_is_rebuilt_before_anything_else(race):
    stage = Stage(race)
    stage.step()
    stage.remove(stage.townhall)
    stage.common.minerals = 400
    stage.wait(400)
    orders = [order for name, given in next_round(stage).items() if "BUILD" in name for order in given]
    assert [point(order) for order in orders] == [stage.home]


def test_the_last_fifty_minerals_buy_a_worker():
    stage = Stage()
    stage.remove(*stage.own("SCV"))
    stage.add("Barracks", stage.ahead(10))
    stage.common.food_workers, stage.common.food_used = 0, 0
    stage.wait(400)
    assert [name for name in stage.step() if "TRAIN" in name] == ["COMMANDCENTERTRAIN_SCV"]


def test_the_last_townhall_is_replaced_before_it_falls():
    stage = Stage(Race.PROTOSS)
    stage.add("Roach", stage.ahead(5), 6, enemy=True)
    assert Want("Nexus", 1) in economy.survival_wants(seen(stage))
    stage.townhall.health, stage.townhall.shield = 300, 0
    assert Want("Nexus", 2) in economy.survival_wants(seen(stage))


def test_the_next_base_is_wanted_before_the_fields_run_dry():
    stage = Stage()
    assert economy.mining_base_want(seen(stage)).count == 0
    for field in fields_at(stage, stage.home):
        field.mineral_contents = 100
    stage.wait(3)
    assert economy.mining_base_want(seen(stage)).count == 2


def test_workers_of_a_mined_out_base_walk_to_the_nearest_fields():
    stage = wanting(race=Race.PROTOSS)
    natural = seen(stage).terrain.bases[1]
    stage.remove(*fields_at(stage, stage.home))
    stage.wait(2)
    targets = Counter(command.target_unit_tag for command in next_round(stage)["HARVEST_GATHER_PROBE"])
    assert targets.total() == 12 and targets.keys() <= {field.tag for field in fields_at(stage, natural.pos)}


def test_workers_leave_a_base_where_nothing_can_hit_the_raider():
    stage = wanting()
    natural = seen(stage).terrain.bases[1]
    stage.add("CommandCenter", natural.pos)
    stage.add("Battlecruiser", stage.bot.view.terrain.home.mineral_line, enemy=True)
    targets = {command.target_unit_tag for command in next_round(stage)["HARVEST_GATHER_SCV"]}
    assert targets <= {field.tag for field in fields_at(stage, natural.pos)}


@pytest.mark.parametrize(("attacker", "lifts"), [("Roach", True), ("Hydralisk", False)])
def test_a_failing_townhall_lifts_only_from_what_cannot_follow(attacker, lifts):
    stage = wanting()
    stage.townhall.health = 500
    stage.add(attacker, stage.ahead(6), 8, enemy=True)
    assert ("LIFT_COMMANDCENTER" in stage.step()) == lifts


@pytest.mark.parametrize("has_other_base", [True, False])
def test_a_mined_out_orbital_stays_for_its_gas_only_while_another_base_has_minerals(has_other_base):
    stage = wanting()
    view = seen(stage)
    stage.townhall.unit_type = UNITS["OrbitalCommand"].id
    stage.add("Refinery", view.memory.geysers[view.terrain.home][0].pos, vespene_contents=900, ideal_harvesters=3)
    if has_other_base:
        stage.add("CommandCenter", view.terrain.bases[1].pos)
    stage.remove(*fields_at(stage, stage.home))
    stage.wait(2)
    assert ("LIFT_ORBITALCOMMAND" in next_round(stage)) != has_other_base


def test_a_mined_out_orbital_flies_to_the_next_base():
    stage = wanting()
    natural = seen(stage).terrain.bases[1]
    stage.townhall.unit_type = UNITS["OrbitalCommand"].id
    stage.remove(*fields_at(stage, stage.home))
    stage.wait(2)
    assert tags(next_round(stage)["LIFT_ORBITALCOMMAND"]) == {stage.townhall.tag}
    stage.townhall.unit_type = UNITS["OrbitalCommandFlying"].id
    assert point(next_round(stage)["LAND_ORBITALCOMMAND"][0]) == natural.pos
    # It never comes down, as if something unseen were in the way.
    tried = [point(order) for _ in range(7) for order in next_round(stage).get("LAND_ORBITALCOMMAND", ())]
    assert tried[:4] == [natural.pos] * 4 and tried[4] != natural.pos


@pytest.mark.parametrize("cannon", [False, True])
def test_no_builder_is_sent_past_a_cannon(cannon):
    stage = wanting(Want("CommandCenter", 2))
    stage.common.minerals = 0
    ramp = seen(stage).terrain.ramp_top
    if cannon:
        stage.add("PhotonCannon", ramp, enemy=True, display_type=raw_pb2.Snapshot)
    stage.common.minerals = 1000
    assert ("MOVE_MOVE" in next_round(stage)) != cannon


def test_producers_follow_the_income_the_mix_and_the_bank():
    stage = Stage()
    for name in ("Barracks", "Factory", "Starport"):
        stage.add(name, stage.ahead(10))
    stage.common.food_workers, stage.townhall.ideal_harvesters = 60, 48

    def wanted(mix):
        return {want.name: want.count for want in Capacity(seen(stage), mix).producer_wants(0.8)}

    # 52 minerals a second, of which four fifths fill 15 marine queues, or five factories if there could be so many.
    assert wanted({"Marine": 1}) == {"Barracks": 8, "BarracksReactor": 1, "BarracksTechLab": 0}
    assert wanted({"SiegeTank": 1}) == {"Factory": 4, "FactoryReactor": 0, "FactoryTechLab": 4}
    stage.common.minerals = 3000
    assert wanted({"Marine": 1})["Barracks"] == 12


def test_gas_follows_the_mix():
    stage = Stage(Race.PROTOSS)
    for name in ("Gateway", "CyberneticsCore"):
        stage.add(name, stage.ahead(10))
    stage.common.food_workers = 60
    view = seen(stage)
    assert [Capacity(view, {name: 1}).gas_want(0.8).count for name in ("Zealot", "Stalker")] == [1, 6]
