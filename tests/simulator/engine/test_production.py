from carl_sc2.gamedata.abilities import ABILITIES, UNIT_ABILITIES
from carl_sc2.gamedata.production import RECIPES, Method
from carl_sc2.gamedata.units import UNITS, Race
from carl_sc2.gamedata.upgrades import UPGRADES
from carl_sc2.simulator.engine import debug, queries
from carl_sc2.simulator.engine.actions.training import grant
from carl_sc2.simulator.engine.commands import Command, Result
from tests.simulator.engine.stage import Stage, order_names


def test_a_queue_holds_five_and_drops_what_no_longer_fits_without_charging():
    game = Stage()
    barracks = game.put("Barracks", 10.5, 10.5)
    assert {game.ask(barracks, "BARRACKSTRAIN_MARINE") for _ in range(10)} == {Result.Success}
    game.step()
    assert (barracks.order_count, game.bank[0], game.me.account.supply_used) == (5, 9750, 1)
    assert game.ask(barracks, "BARRACKSTRAIN_MARINE") is Result.QueueIsFull
    game.do(barracks, "CANCEL_LAST")
    assert (barracks.order_count, game.bank[0]) == (4, 9800)
    assert game.until(lambda: game.all("Marine")) == 398


def test_training_waits_for_supply():
    game = Stage(supply=False)
    game.do(game.put("Barracks", 10.5, 10.5), "BARRACKSTRAIN_MARINE", loops=500)
    assert not game.all("Marine")
    game.put("SupplyDepot", 20, 20)
    assert game.until(lambda: game.all("Marine")) == 400


def test_one_command_to_several_structures_trains_one_unit_which_goes_to_the_rally():
    game = Stage()
    both = game.put("Barracks", 10.5, 10.5, count=2)
    game.do(both, "SMART", (30, 30))
    game.do(both, "BARRACKSTRAIN_MARINE", loops=800)
    (marine,) = game.all("Marine")
    assert abs(marine.x - 30) + abs(marine.y - 30) < 0.1


def test_a_larva_that_is_killed_is_replaced():
    game = Stage(races=(Race.ZERG, Race.ZERG))
    game.put("Hatchery", 10.5, 10.5)
    debug.kill_unit(game, game.all("Larva")[0].tag)
    assert game.until(lambda: len(game.all("Larva")) == 3) == 240


def test_larvae_come_every_240_loops_up_to_three_and_eggs_need_supply():
    game = Stage(races=(Race.ZERG, Race.ZERG), supply=False)
    game.put("Hatchery", 10.5, 10.5)
    game.put("SpawningPool", 16.5, 10.5)
    larva = game.all("Larva")[0]
    game.ask(larva, "LARVATRAIN_ZERGLING")
    game.do(larva, "LARVATRAIN_DRONE")
    assert len(game.all("Egg")) == 2 and game.me.account.supply_used == 2
    assert game.until(lambda: len(game.all("Larva")) == 2) == 239
    game.step(1000)
    assert [len(game.all(name)) for name in ("Larva", "Zergling", "Drone")] == [3, 2, 1]
    game.put("Roach", 20, 20, count=2)
    assert game.ask(game.all("Larva")[0], "LARVATRAIN_DRONE") is Result.NotEnoughFood


def test_a_cancelled_morph_gives_back_the_unit_and_three_quarters():
    game = Stage()
    game.put("RoachWarren", 10.5, 10.5)
    roach = game.put("Roach", 20, 20)
    game.do(roach, "MORPHTORAVAGER_RAVAGER")
    assert (roach.type.name, game.me.account.supply_used) == ("RavagerCocoon", 3)
    game.do(roach, "CANCEL")
    assert (roach.type.name, game.me.account.supply_used, game.bank) == ("Roach", 2, (9994, 9982))


def test_a_busy_command_center_cannot_morph_and_an_orbital_starts_with_energy():
    game = Stage()
    hall = game.put("CommandCenter", 10.5, 10.5)
    game.put("Barracks", 20.5, 10.5)
    game.do(hall, "COMMANDCENTERTRAIN_SCV")
    assert game.ask(hall, "UPGRADETOORBITAL_ORBITALCOMMAND") is Result.NotSupported
    game.do(hall, "CANCEL_LAST")
    game.do(hall, "UPGRADETOORBITAL_ORBITALCOMMAND", loops=560)
    assert (hall.type.name, hall.energy, game.me.supply_cap) == ("OrbitalCommand", 50, 15)


def test_an_unpowered_gateway_stands_still():
    game = Stage()
    pylon, gateway = game.put("Pylon", 10, 10), game.put("Gateway", 14.5, 10.5)
    game.do(gateway, "GATEWAYTRAIN_ZEALOT", loops=100)
    game.roster.kill(pylon)
    game.step(1000)
    assert gateway.orders[0].progress == 100 and game.ask(gateway, "GATEWAYTRAIN_ZEALOT") is Result.NotSupported


def test_gateways_become_warp_gates_which_warp_in_under_power_and_then_wait():
    game = Stage()
    game.put("Pylon", 10, 10)
    gate = game.put("Gateway", 14.5, 10.5)
    grant(game, game.me, UPGRADES["WarpGateResearch"])
    game.step(160)
    assert game.ask(gate, "WARPGATETRAIN_ZEALOT", (10, 18)) is Result.CantTrainTooFarFromTrainPowerSource
    game.do(gate, "WARPGATETRAIN_ZEALOT", (10, 14))
    assert order_names(gate) == [] and game.until(lambda: game.all("Zealot")[0].is_ready) == 80
    assert game.until(lambda: ABILITIES["WARPGATETRAIN_ZEALOT"].id in queries.abilities(game, gate)) == 448 - 81


def test_a_warp_in_that_loses_its_pylon_is_called_off_and_refunded():
    game = Stage()
    game.put("Pylon", 10, 10)
    gate, far = game.put("WarpGate", 14.5, 10.5), game.put("Pylon", 40, 40)
    game.do(gate, "WARPGATETRAIN_ZEALOT", (40, 44), loops=200)
    assert not game.all("Zealot")[0].is_ready
    game.roster.kill(far)
    game.step(2)
    assert not game.all("Zealot") and game.bank == (10000, 10000)


def test_two_templar_merge_and_one_alone_cannot():
    game = Stage()
    pair = [game.put("HighTemplar", 10, 10), game.put("DarkTemplar", 16, 10)]
    assert game.ask(pair[0], "MORPH_ARCHON") is Result.CantFindEnoughTargets
    game.do(pair, "MORPH_ARCHON", loops=240)
    (archon,) = game.me.units.values()
    assert archon.type.name == "Archon" and archon.is_ready and game.me.account.supply_used == 4


def test_research_is_done_once_level_by_level_and_changes_units():
    game = Stage()
    first, second = game.put("EngineeringBay", 10.5, 10.5, count=2)
    marine = game.put("Marine", 20, 20)
    game.do(first, "RESEARCH_TERRANINFANTRYWEAPONS")
    assert game.ask(first, "RESEARCH_TERRANINFANTRYWEAPONS") is Result.NotSupported
    bank = game.bank
    game.do(second, "RESEARCH_TERRANINFANTRYWEAPONS")
    assert (second.order_count, game.bank) == (0, bank)
    game.roster.kill(first)
    game.step()
    game.do(second, "RESEARCH_TERRANINFANTRYWEAPONS", loops=2560)
    assert (marine.stats.attack_level, marine.stats.weapons[0].damage) == (1, 7)
    assert game.ask(second, "RESEARCH_TERRANINFANTRYWEAPONS") is Result.NotSupported
    grant(game, game.me, UPGRADES["ShieldWall"])
    assert marine.health == 55


def test_every_unit_and_change_of_form_in_the_table_can_be_made():
    game = Stage(bank=1e6)
    for cheat in debug.Cheat.TECH_TREE, debug.Cheat.FAST_BUILD:
        debug.cheat(game, 1, cheat)
    game.put("Pylon", 28, 20)
    game.put("Hatchery", 32.5, 38.5)
    kept = set(game.me.units)
    for recipe in RECIPES:
        if recipe.method in (Method.TRAIN, Method.LARVA, Method.MORPH, Method.MODE, Method.ADDON):
            zerg = UNITS[recipe.product].race is Race.ZERG
            maker = game.roster.spawn(UNITS[recipe.makers[0]], 1, (32.5, 30.5 if zerg else 20.5))
            rooting = recipe.ability.startswith(("SPINECRAWLERROOT", "SPORECRAWLERROOT"))
            landing = ABILITIES[recipe.ability].target == 2
            game.do(maker, recipe.ability, ((37, 38) if rooting else (32.5, 20.5)) if landing else None)
            game.until(lambda: game.all(recipe.product), 400)  # noqa: B023
            for tag in set(game.me.units) - kept:
                debug.kill_unit(game, tag)


def test_an_ability_that_is_not_modelled_is_refused_and_counted():
    game = Stage()
    scv = game.put("SCV", 10, 10)
    game.spells.handles = lambda ability: False
    assert game.ask(scv, "EFFECT_SPRAY", (10, 10)) is Result.NotSupported
    assert game.command(1, Command(987654, (scv.tag,))) == Result.NotSupported
    assert game.me.unmodelled == {"EFFECT_SPRAY_TERRAN": 1, "987654": 1}
    offered = set(queries.abilities(game, scv))
    assert ABILITIES["EFFECT_SPRAY_TERRAN"].id not in offered and offered < {row.id for row in UNIT_ABILITIES["SCV"]}


def test_a_unit_in_stasis_cannot_morph():
    game = Stage()
    game.put("BanelingNest", 30.5, 30.5)
    free, held = game.put("Zergling", 10, 10, count=2)
    game.spells.context.buffs.add(held, "OracleStasisTrapTarget")
    assert game.ask(free, "MORPHTOBANELING_BANELING") is Result.Success
    assert game.ask(held, "MORPHTOBANELING_BANELING") is Result.NotSupported
