import copy
import pickle

import pytest
from s2clientprotocol import sc2api_pb2 as api

from carl_sc2.gamedata.clock import LOOPS_PER_SECOND
from carl_sc2.gamedata.units import Race
from carl_sc2.gamedata.upgrades import UPGRADES
from carl_sc2.simulator.computer.computer import ComputerPlayer, run_until
from carl_sc2.simulator.engine.actions.training import grant
from carl_sc2.simulator.engine.commands import Result
from carl_sc2.simulator.maps.builtin import BUILT_IN
from tests.simulator.engine.stage import Stage

RACES = (Race.TERRAN, Race.PROTOSS, Race.ZERG)


def melee(race, patch):
    return Stage(BUILT_IN["GraniteGate"](), (race, Race.TERRAN), 1, melee=True, patch=patch)


def researched_gateway(patch):
    game = Stage(races=(Race.PROTOSS, Race.ZERG), patch=patch)
    game.put("Pylon", 20, 20)
    gateway = game.put("Gateway", 23.5, 20.5)
    grant(game, game.me, UPGRADES["WarpGateResearch"])
    game.step(200)
    return game, gateway


@pytest.mark.parametrize(("race", "caps"), list(zip(RACES, [(15, 13), (15, 13), (14, 12)], strict=True)))
def test_two_games_in_one_process_start_by_their_own_patches(race, caps):
    games = [melee(race, patch) for patch in ("5.0.14", "5.0.16")]
    assert [(game.me.account.supply_used, game.me.supply_cap) for game in games] == [(12, caps[0]), (8, caps[1])]
    amounts = [{unit.contents for unit in game.slots} - {0} for game in games]
    assert amounts == [{900, 1800, 2250}, {1100, 1600, 2000}]


def test_on_5_0_16_a_gateway_stays_trains_in_half_the_time_and_pays_to_morph():
    assert researched_gateway("5.0.14")[1].type.name == "WarpGate"
    game, gateway = researched_gateway("5.0.16")
    game.do(gateway, "GATEWAYTRAIN_ZEALOT")
    assert game.until(lambda: game.all("Zealot")) == pytest.approx(304, abs=2)
    game.me.account.minerals, game.me.account.vespene = 30, 24
    assert game.ask(gateway, "MORPH_WARPGATE") is Result.NotEnoughVespene
    game.me.account.vespene = 25
    game.do(gateway, "MORPH_WARPGATE")
    assert game.until(lambda: game.all("WarpGate")) == pytest.approx(90, abs=2)
    assert game.bank == (5, 0)


@pytest.mark.parametrize(("patch", "damage"), [("5.0.14", 80), ("5.0.16", 100), ("5.0.17", 110)])
def test_a_storm_goes_on_by_its_patch_in_a_copied_and_in_a_pickled_game(patch, damage):
    game = Stage(races=(Race.PROTOSS, Race.TERRAN), patch=patch)
    templar, victim = game.put("HighTemplar", 20, 20), game.put("Medivac", 26, 20, owner=2)
    templar.energy = 100
    grant(game, game.me, UPGRADES["PsiStormTech"])
    game.do(templar, "PSISTORM_PSISTORM", victim.position, loops=20)
    for each in (copy.deepcopy(game), pickle.loads(pickle.dumps(game)), game):
        each.step(200)
        assert each.find(victim.tag).health == 150 - damage


@pytest.mark.parametrize(("patch", "is_allowed"), [("5.0.14", True), ("5.0.15", False), ("5.0.16", True)])
def test_a_sieged_tank_is_abducted_only_on_some_patches(patch, is_allowed):
    game = Stage(races=(Race.ZERG, Race.TERRAN), patch=patch)
    viper, tank = game.put("Viper", 20, 20), game.put("SiegeTankSieged", 26, 20, owner=2)
    viper.energy = 100
    game.step(8)
    assert game.ask(viper, "EFFECT_ABDUCT", tank) is (Result.Success if is_allowed else Result.CantTargetThatUnit)


@pytest.mark.parametrize("race", RACES)
def test_the_computer_catches_up_from_eight_workers_without_a_long_supply_block(race):
    def played(patch, seconds):
        game, blocked = melee(race, patch), 0
        computer = ComputerPlayer(game, 1, api.VeryHard, api.Macro, seed=1)
        for second in range(seconds):
            run_until(game, [computer], round((second + 1) * LOOPS_PER_SECOND))
            blocked += game.me.account.supply_used >= game.me.supply_cap
        return game.me.account.supply_used, blocked

    (usual_supply, usual_blocked), (supply, blocked) = played("5.0.14", 360), played("5.0.16", 410)
    assert supply >= 0.9 * usual_supply
    assert blocked <= usual_blocked + 20
