"""Orders that the real game answers in a way of its own, as maxnus/NachOS measured them on the ladder's build."""

import pytest

from carl_sc2.gamedata.abilities import ABILITIES
from carl_sc2.simulator.engine import debug, queries
from carl_sc2.simulator.engine.commands import Result
from tests.simulator.engine.stage import Stage, order_names

HERE, THERE = (20.5, 20.5), (30.5, 30.5)
MARINE, SCV = "BARRACKSTRAIN_MARINE", "COMMANDCENTERTRAIN_SCV"


@pytest.mark.parametrize(
    ("name", "busy_with", "ability", "target", "verdict"),
    [
        ("Marine", None, "STOP", THERE, Result.Error),
        ("Marine", None, "MOVE", None, Result.Error),
        ("Barracks", None, "CANCEL_LAST", None, Result.Error),
        ("Barracks", MARINE, "LIFT", None, Result.NotSupported),
        ("Barracks", MARINE, "BUILD_TECHLAB", None, Result.NotSupported),
        ("Barracks", MARINE, "STOP", None, Result.Error),
        ("Barracks", MARINE, "MOVE", THERE, Result.Error),
        ("Barracks", MARINE, "HOLDPOSITION", None, Result.Error),
        ("Barracks", MARINE, "CANCEL", None, Result.Error),
        ("Barracks", MARINE, "CANCEL_SLOT", None, Result.Error),
        ("Barracks", MARINE, "CANCELSLOT_QUEUE5", None, Result.NotSupported),
        ("Barracks", "BUILD_REACTOR", "CANCEL_LAST", None, Result.Error),
        ("BarracksFlying", None, "BUILD_REACTOR", None, Result.Success),
        ("CommandCenter", SCV, "UPGRADETOORBITAL_ORBITALCOMMAND", None, Result.NotSupported),
        ("CommandCenter", "UPGRADETOORBITAL_ORBITALCOMMAND", "CANCEL_LAST", None, Result.Error),
        ("PlanetaryFortress", None, "ATTACK", THERE, Result.MustTargetUnit),
        ("Medivac", None, "UNLOADALLAT", THERE, Result.Error),
        ("Medivac", None, "ATTACK", THERE, Result.Success),
        ("Medivac", None, "ATTACK_ATTACK", THERE, Result.NotSupported),
        ("WidowMineBurrowed", None, "MOVE", THERE, Result.Error),
        ("ZerglingBurrowed", None, "ATTACK", THERE, Result.Error),
        ("ObserverSiegeMode", None, "PATROL", THERE, Result.Error),
        ("WarpPrismPhasing", None, "HOLDPOSITION", None, Result.Error),
        ("Hatchery", None, "LARVATRAIN_DRONE", None, Result.NotSupported),
    ],
)
def test_the_verdict_is_the_real_games(name, busy_with, ability, target, verdict):
    game = Stage()
    game.put("Barracks", 50.5, 50.5)
    unit = game.put(name, *HERE)
    if busy_with:
        game.do(unit, busy_with)
    assert game.ask(unit, ability, target) is verdict


def test_an_addon_with_no_room_is_accepted_and_nothing_happens():
    game = Stage()
    barracks, bank = game.put("Barracks", *HERE), game.bank
    game.put("SupplyDepot", 23, 20)
    game.do(barracks, "BUILD_REACTOR", loops=24)
    assert (order_names(barracks), game.bank, game.all("BarracksReactor")) == ([], bank, [])


def test_a_unit_that_holds_position_on_a_site_stops_its_builder():
    game = Stage()
    scv, marine = game.put("SCV", *HERE), game.put("Marine", 30, 30)
    game.do(marine, "HOLDPOSITION")
    game.do(scv, "TERRANBUILD_SUPPLYDEPOT", (30, 30), loops=150)
    assert [failure.result for failure in game.me.failures] == [Result.CantBuildLocationInvalid]


def test_a_probe_is_offered_a_gateway_with_no_pylon_and_power_is_asked_about_first():
    game, gateway = Stage(), ABILITIES["PROTOSSBUILD_GATEWAY"].id
    game.put("Nexus", *HERE)
    assert gateway in queries.abilities(game, game.put("Probe", *THERE))
    assert queries.placement(game, 1, gateway, HERE) == Result.CantBuildTooFarFromBuildPowerSource


def test_a_structure_that_researches_is_offered_no_research_but_queues_it():
    game = Stage()
    bay, armour = game.put("EngineeringBay", *HERE), ABILITIES["ENGINEERINGBAYRESEARCH_TERRANINFANTRYARMORLEVEL1"]
    assert armour.id in queries.abilities(game, bay)
    game.do(bay, "RESEARCH_TERRANINFANTRYWEAPONS")
    assert armour.id not in queries.abilities(game, bay)
    game.do(bay, armour.name)
    assert bay.order_count == 2


@pytest.mark.parametrize(("free", "health"), [(False, 35), (True, 45)])
def test_stim_takes_no_health_while_all_is_free(free, health):
    game = Stage()
    game.me.ignores_tech, game.me.account.free = True, free
    marine = game.put("Marine", *HERE)
    game.do(marine, "EFFECT_STIM")
    assert (marine.buff_count, marine.health) == (1, health)


def test_a_queued_storm_whose_energy_has_gone_is_dropped_with_no_error():
    game = Stage()
    game.me.ignores_tech = True
    templar = game.put("HighTemplar", *HERE)
    debug.set_value(game, templar.tag, "energy", 100)
    game.do(templar, "MOVE", (23.5, 20.5))
    game.do(templar, "PSISTORM_PSISTORM", (28, 20), queue=True)
    debug.set_value(game, templar.tag, "energy", 1)
    game.step(100)
    assert not templar.order_count and not game.me.failures


@pytest.mark.parametrize(
    ("name", "ability", "refund"),
    [("CommandCenter", "UPGRADETOORBITAL_ORBITALCOMMAND", (113, 0)), ("Barracks", "BUILD_TECHLAB", (38, 19))],
)
def test_three_quarters_come_back_rounded_up(name, ability, refund):
    game = Stage()
    game.put("Barracks", 50.5, 50.5)
    game.do(unit := game.put(name, *HERE), ability, loops=40)
    before = game.bank
    game.do(unit, "CANCEL")
    assert (game.bank[0] - before[0], game.bank[1] - before[1]) == refund


def test_a_repeat_of_the_first_order_drops_the_queue():
    game = Stage()
    marine = game.put("Marine", *HERE)
    game.do(marine, "MOVE", THERE)
    game.do(marine, "MOVE", HERE, queue=True)
    game.do(marine, "MOVE", THERE)
    assert order_names(marine) == ["MOVE_MOVE"]


def test_a_query_that_ignores_costs_offers_a_warp_gate_only_when_it_is_ready():
    game, warp = Stage(), ABILITIES["WARPGATETRAIN_ZEALOT"]
    game.put("Pylon", 10, 10)
    used, ready = game.put("WarpGate", 14.5, 10.5), game.put("WarpGate", 5.5, 10.5)
    game.do(used, warp.name, (10, 14))
    game.me.account.minerals = 0
    assert warp.id not in queries.abilities(game, ready)
    assert [warp.id in queries.abilities(game, gate, ignore_costs=True) for gate in (used, ready)] == [False, True]
