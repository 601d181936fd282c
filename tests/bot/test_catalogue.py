"""The bot takes its ids, prices, supply and times from the running game."""

import pickle

import pytest

from carl_sc2.bot.catalogue import Catalogue
from carl_sc2.gamedata.units import Race
from carl_sc2.layers.goals import Want
from carl_sc2.layers.kinds import KINDS
from tests.bot.staging import MAP, Stage, first_frame, read_once
from tests.layers.test_economy import wanting

MORPH = "MorphToBaneling", "Baneling"


def catalogue_of(data):
    return Catalogue([unit for unit in data.units if unit.available], data.upgrades, data.abilities)


def restate(data, name, **figures):
    unit = next(unit for unit in data.units if unit.name == name)
    for figure, more in figures.items():
        setattr(unit, figure, getattr(unit, figure) + more)


@pytest.mark.parametrize("map_name", ["PylonAIE", "AcropolisLE", "GresvanAIE"])
def test_the_baneling_morph_has_the_id_that_the_game_gives_it(shared, map_name):
    data = read_once(shared / "maps" / f"{map_name}.xz").data
    stated = next(one.ability_id for one in data.abilities if (one.link_name, one.button_name) == MORPH)
    prices = catalogue_of(data).prices
    assert prices.kinds["Zergling"].abilities[prices["Baneling"][0].ability] == stated
    assert prices.by_ability_id[stated].product == "Baneling"


def test_an_ability_that_an_older_patch_lacks_is_not_taken_for_the_one_with_its_id(shared):
    older = catalogue_of(read_once(shared / "maps" / "AcropolisLE.xz").data).prices.kinds["Nexus"]
    assert KINDS["Nexus"].abilities.keys() - older.abilities.keys() == {"ENERGYRECHARGE_ENERGYRECHARGE"}


def test_supply_and_times_follow_the_running_game():
    data = Stage().tape.tables.data
    restate(data, "Roach", food_required=1, build_time=100)
    restate(data, "Ravager", food_required=1)
    restate(data, "Hatchery", food_provided=-2)
    before, after = catalogue_of(first_frame(MAP)[0]).prices, catalogue_of(data).prices
    assert (after["Roach"][0].supply, after["Ravager"][0].supply) == (3, 1)
    assert after["Roach"][0].loops == before["Roach"][0].loops + 100
    assert pickle.loads(pickle.dumps(after)).kinds["Hatchery"].type.supply_provided == 4


@pytest.mark.parametrize(("price", "minerals", "morphs"), [(0, 0, 2), (25, 0, 0), (25, 30, 1), (25, 50, 2)])
def test_a_warp_gate_is_paid_for(price, minerals, morphs):
    stage = wanting(Want("Probe", 1), race=Race.PROTOSS, minerals=minerals)
    restate(stage.tape.tables.data, "WarpGate", mineral_cost=price, vespene_cost=price)
    stage.research("WarpGateResearch")
    stage.add("Gateway", stage.ahead(10), 2)
    assert len(stage.step().get("MORPH_WARPGATE", ())) == morphs


def test_gateways_stay_gateways_where_the_game_does_not_open_them():
    stage = wanting(Want("Zealot", 1), race=Race.PROTOSS)
    next(one for one in stage.tape.tables.data.abilities if one.link_name == "UpgradeToWarpGate").allow_autocast = False
    stage.research("WarpGateResearch")
    stage.add("Gateway", stage.ahead(10))
    assert {"GATEWAYTRAIN_ZEALOT", "MORPH_WARPGATE"} & stage.step().keys() == {"GATEWAYTRAIN_ZEALOT"}
