from collections import Counter

import pytest
from s2clientprotocol import raw_pb2

from carl_sc2.bot.carl_bot import CarlBot
from carl_sc2.bot.catalogue import Catalogue
from carl_sc2.gamedata.abilities import ABILITIES
from carl_sc2.gamedata.buffs import EFFECTS
from carl_sc2.gamedata.production import RECIPES_BY_PRODUCT
from carl_sc2.gamedata.units import UNITS, Race
from carl_sc2.layers.goals import ARMY, Goal, Stance, Want
from carl_sc2.layers.parts import Parts
from carl_sc2.layers.reactive.bank import Budget
from carl_sc2.layers.roles import Role
from carl_sc2.layers.strategic.planner import Strategy
from tests.bot.staging import Stage, point, read_once, tags


def wanting(*wants, race=Race.TERRAN, minerals=1000, mix=None, enemy_race=Race.ZERG, **goal):
    """A stage whose strategy wants just this."""

    class Fixed(Strategy):
        def plan(self, view, situation):
            return Goal("fixed", Stance.GROW, wants, mix or {}, self.rally(view), **goal)

    bot = CarlBot()
    bot.parts = Parts(strategy=Fixed)
    stage = Stage(race, bot, enemy_race=enemy_race)
    stage.common.minerals, stage.common.vespene, stage.common.food_cap = minerals, 500, 100
    stage.townhall.ideal_harvesters = 16
    return stage


def next_round(stage):
    """Production waits two steps after it has given an order."""
    commands = {}
    for _ in range(2):
        stage.wait(1)
        commands |= stage.step()
    return commands


def test_a_reservation_keeps_back_only_what_income_will_not_bring():
    budget = Budget(100, per_loop=1)
    budget.reserve(150, in_loops=120)
    assert (budget.free, budget.loops_until(70), budget.loops_until(100)) == (70, 0, 150)


def test_prices_follow_the_running_game(shared):
    old = read_once(shared / "maps" / "AcropolisLE.xz").data
    prices = Catalogue(old.units, old.upgrades).prices
    assert [RECIPES_BY_PRODUCT[name][0].minerals for name in ("Queen", "Hatchery", "Lair")] == [175, 275, 150]
    assert [prices[name][0].minerals for name in ("Queen", "Hatchery", "Lair")] == [150, 300, 150]


@pytest.mark.parametrize("worker_first", [True, False])
def test_money_is_kept_for_the_more_urgent_want(worker_first):
    wants = [Want("CommandCenter", 2), Want("SCV", 20)]
    stage = wanting(*(reversed(wants) if worker_first else wants), minerals=100)
    assert ("COMMANDCENTERTRAIN_SCV" in stage.step()) == worker_first


def test_no_more_is_ordered_than_the_bank_holds():
    stage = wanting(Want(ARMY, 50), minerals=120, mix={"Marine": 1})
    stage.add("Barracks", stage.ahead(10), 4)
    assert len(stage.step()["BARRACKSTRAIN_MARINE"]) == 2


def test_a_reactor_makes_two_and_only_a_tech_lab_makes_marauders():
    stage = wanting(Want("Marauder", 5), Want("Marine", 5))
    with_reactor = stage.add("Barracks", stage.ahead(10), add_on_tag=stage.add("BarracksReactor", stage.ahead(12)).tag)
    with_lab = stage.add("Barracks", stage.ahead(15), add_on_tag=stage.add("BarracksTechLab", stage.ahead(17)).tag)
    commands = stage.step()
    assert [list(order.unit_tags) for order in commands["BARRACKSTRAIN_MARINE"]] == [[with_reactor.tag]] * 2
    assert [list(order.unit_tags) for order in commands["BARRACKSTRAIN_MARAUDER"]] == [[with_lab.tag]]


def test_units_in_eggs_and_morphed_townhalls_are_counted():
    stage = wanting(Want("Zergling", 6), Want("Hatchery"), race=Race.ZERG)
    stage.townhall.unit_type = UNITS["Lair"].id
    stage.add("SpawningPool", stage.ahead(8))
    stage.add("Egg", stage.home - 3j, 2, order="LARVATRAIN_ZERGLING")
    stage.add("Larva", stage.home - 3j, 3)
    commands = stage.step()
    assert (len(commands["LARVATRAIN_ZERGLING"]), set(commands)) == (1, {"LARVATRAIN_ZERGLING", "HARVEST_GATHER_DRONE"})


def test_a_missing_requirement_is_built_first_and_only_once():
    # Against Zerg, the first pylon is a walk away at the wall.
    stage = wanting(Want("Gateway", 3), race=Race.PROTOSS, enemy_race=Race.TERRAN)
    commands = stage.step()
    assert (len(commands["PROTOSSBUILD_PYLON"]), set(commands)) == (1, {"PROTOSSBUILD_PYLON", "HARVEST_GATHER_PROBE"})
    (order,) = commands["PROTOSSBUILD_PYLON"]
    (probe,) = [unit for unit in stage.own() if unit.tag in order.unit_tags]
    probe.orders.add(
        ability_id=order.ability_id, target_world_space_pos={"x": point(order).real, "y": point(order).imag}
    )
    assert "PROTOSSBUILD_PYLON" not in next_round(stage)


def test_a_site_that_cannot_be_reached_is_given_up_for_another():
    stage = wanting(Want("SupplyDepot"))
    (first,) = stage.step()["MOVE_MOVE"]
    stage.wait(60)
    (second,) = [move for move in next_round(stage)["MOVE_MOVE"] if point(move) != stage.enemy_start]
    assert (point(first), point(second)) == stage.bot.view.terrain.wall.depots


def test_an_abandoned_structure_gets_a_new_builder():
    stage = wanting()
    barracks = stage.add("Barracks", stage.ahead(10), build_progress=0.5)
    assert [command.target_unit_tag for command in stage.step()["SMART"]] == [barracks.tag]


def test_workers_go_three_to_a_geyser_and_at_most_two_to_a_field():
    stage = wanting()
    stage.add("SCV", stage.ahead(4), 7)
    stage.common.food_workers, stage.common.vespene = 19, 0
    refinery = stage.add("Refinery", stage.ahead(7), vespene_contents=2000)
    loads = Counter(command.target_unit_tag for command in stage.step()["HARVEST_GATHER_SCV"])
    assert (loads.pop(refinery.tag), list(loads.values())) == (3, [2] * 8)


def test_a_warp_gate_waits_out_its_cooldown():
    stage = wanting(Want("Zealot", 5), race=Race.PROTOSS)
    pylon = stage.ahead(9)
    stage.add("Pylon", pylon)
    stage.add("WarpGate", stage.ahead(13))
    stage.observation.raw_data.player.power_sources.add(pos={"x": pylon.real, "y": pylon.imag}, radius=6.5)
    (warp_in,) = stage.step()["WARPGATETRAIN_ZEALOT"]
    assert abs(point(warp_in) - pylon) < 6.5
    assert "WARPGATETRAIN_ZEALOT" not in next_round(stage)
    stage.wait(18)
    assert "WARPGATETRAIN_ZEALOT" in next_round(stage)


@pytest.mark.parametrize(("enemy", "goes_up"), [("Zergling", True), ("Probe", False)])
def test_the_wall_goes_up_for_attackers_and_not_for_a_scout(enemy, goes_up):
    stage = wanting()
    stage.step()
    place = stage.bot.view.terrain.wall.depots[0]
    depot = stage.add("SupplyDepotLowered", place)
    stage.add(enemy, place + 5j, enemy=True)
    assert tags(next_round(stage).get("MORPH_SUPPLYDEPOT_RAISE", [])) == ({depot.tag} if goes_up else set())


def test_a_queen_injects_and_a_nexus_boosts():
    zerg = wanting(race=Race.ZERG)
    zerg.add("Queen", zerg.ahead(4), energy=25)
    assert zerg.step()["EFFECT_INJECTLARVA"][0].target_unit_tag == zerg.townhall.tag

    protoss = wanting(race=Race.PROTOSS)
    protoss.townhall.energy = 50
    protoss.add("Pylon", protoss.ahead(8))
    forge = protoss.add("Forge", protoss.ahead(11), order="FORGERESEARCH_PROTOSSGROUNDWEAPONSLEVEL1")
    assert protoss.step()["EFFECT_CHRONOBOOSTENERGYCOST"][0].target_unit_tag == forge.tag


@pytest.mark.parametrize(
    ("intruder", "energy", "ability"),
    [
        ("Overlord", 25, "EFFECT_INJECTLARVA"),
        ("Probe", 25, "EFFECT_INJECTLARVA"),
        ("Overlord", 5, "ATTACK_ATTACK"),
        ("Oracle", 25, "ATTACK_ATTACK"),
    ],
)
def test_a_queen_misses_no_inject_for_a_scout(intruder, energy, ability):
    stage = wanting(race=Race.ZERG)
    queen = stage.add("Queen", stage.ahead(4), energy=energy)
    stage.add(intruder, stage.ahead(11), enemy=True)
    assert [name for name, given in stage.step().items() if queen.tag in tags(given)] == [ability]


@pytest.mark.parametrize(("marines", "cooldown", "ability"), [(4, 0, "ATTACK_ATTACK"), (30, 15, "MOVE_MOVE")])
def test_a_queen_fights_a_raid_and_leaves_an_army_between_shots(marines, cooldown, ability):
    stage = wanting(race=Race.ZERG, enemy_race=Race.TERRAN)
    queen = stage.add("Queen", stage.ahead(-3), weapon_cooldown=cooldown)
    stage.add("Marine", stage.ahead(-8), marines, enemy=True)
    assert [name for name, given in stage.step().items() if queen.tag in tags(given)] == [ability]


def test_no_room_at_one_place_does_not_stop_the_same_structure_elsewhere():
    off_the_ground = 10 + 10j
    stage = wanting(Want("Barracks", 1, off_the_ground), Want("Barracks"))
    stage.add("SupplyDepot", stage.ahead(8))
    stage.step()
    assert [stage.bot.roles.of(tag) for tag in stage.bot.roles.busy] == [Role.BUILDER]


def test_a_barracks_whose_add_on_is_silently_dropped_goes_back_to_training():
    stage = wanting(Want("BarracksReactor"), Want("Marine", 5))
    stage.add("Barracks", stage.ahead(10))
    assert {"BUILD_REACTOR_BARRACKS", "BARRACKSTRAIN_MARINE"} & stage.step().keys() == {"BUILD_REACTOR_BARRACKS"}
    assert "BARRACKSTRAIN_MARINE" in next_round(stage)


def test_a_worker_that_is_let_go_in_the_middle_of_a_fight_goes_back_to_mining():
    stage = wanting()
    worker = stage.own("SCV")[0]
    worker.orders.add(ability_id=ABILITIES["ATTACK_ATTACK"].id, target_unit_tag=99)
    worker.orders.add(ability_id=ABILITIES["ATTACK_ATTACK"].id, target_world_space_pos={"x": 9, "y": 9})
    assert worker.tag in tags(stage.step()["HARVEST_GATHER_SCV"])


@pytest.mark.parametrize(("health", "helpers"), [(45, 0), (35, 1)])
def test_a_miner_comes_to_a_builder_that_a_worker_bites(health, helpers):
    stage = wanting()
    stage.add("Barracks", stage.ahead(17), build_progress=0.5)
    stage.add("SCV", stage.ahead(17), health=health)
    stage.step()
    probe = stage.add("Probe", stage.ahead(18), enemy=True)
    attacks = next_round(stage).get("ATTACK_ATTACK", [])
    assert [(attack.target_unit_tag, len(attack.unit_tags)) for attack in attacks] == [(probe.tag, 1)] * helpers


@pytest.mark.parametrize("name", ["Bunker", "PlanetaryFortress"])
def test_repairs_under_fire_go_on_while_the_bank_is_empty_for_a_moment(name):
    stage = wanting()
    stage.add("SCV", stage.ahead(4), 4)
    stage.common.food_workers = 16
    stage.add(name, stage.ahead(17), health=300)
    stage.add("Roach", stage.ahead(22), enemy=True)
    crew = tags(stage.step()["EFFECT_REPAIR_SCV"])
    stage.common.minerals = 0
    assert len(crew) == 4 and tags(next_round(stage)["EFFECT_REPAIR_SCV"]) == crew


def test_no_worker_is_sent_to_a_field_in_a_liberators_zone():
    stage = wanting()
    stage.step()
    fields = stage.bot.view.memory.mineral_fields[stage.bot.view.terrain.home]
    middle = max((field.pos for field in fields), key=lambda place: place.imag)
    zone = EFFECTS["LiberatorTargetMorphPersistent"].id
    effects = stage.observation.raw_data.effects
    effects.add(effect_id=zone, alliance=raw_pb2.Enemy, pos=[{"x": middle.real, "y": middle.imag}])
    gathers = next_round(stage)["HARVEST_GATHER_SCV"]
    covered = {field.tag for field in fields if abs(field.pos - middle) < 6}
    assert len(covered) > 2 and len(gathers) == 12 and covered.isdisjoint(one.target_unit_tag for one in gathers)
