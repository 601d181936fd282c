"""What each patch shows of an enemy that fires from where its victim cannot see, and of changes of form."""

import pytest
from s2clientprotocol import raw_pb2 as raw

from carl_sc2.formats.capture import read_grid
from carl_sc2.gamedata.abilities import ABILITIES
from carl_sc2.gamedata.buffs import EFFECTS
from carl_sc2.gamedata.units import UNITS
from carl_sc2.simulator.engine.commands import Result
from tests.simulator.api.watched import Watched
from tests.simulator.engine.stage import plateau


def enemies(game):
    return [unit for unit in game.shown().units if unit.alliance == raw.Enemy]


def under_a_tank(patch):
    game = Watched(plateau(), patch)
    return game, game.put("Thor", 27, 30), game.put("SiegeTankSieged", 35, 30, owner=2)


@pytest.mark.parametrize(("patch", "display"), [("5.0.14", raw.Visible), ("5.0.16", raw.Snapshot)])
def test_an_attacker_on_high_ground_is_listed_for_a_while_but_cannot_be_targeted(patch, display):
    game, thor, tank = under_a_tank(patch)
    assert not enemies(game)
    game.until(lambda: thor.health < thor.stats.health)
    (listed,) = enemies(game)
    assert (listed.display_type, listed.unit_type, listed.pos.x) == (display, UNITS["SiegeTankSieged"].id, 35)
    assert (listed.tag == tank.tag) == (listed.health > 0) == (display == raw.Visible)
    assert read_grid(game.shown().map_state.visibility)[30, 35] != 2
    assert game.ask(thor, "ATTACK", listed.tag) is Result.NotSupported
    game.roster.teleport(thor, (5, 30))
    game.step(64)
    assert not enemies(game)
    assert tank.health == tank.stats.health


def test_each_reveal_on_retail_has_a_tag_of_its_own():
    game, thor, tank = under_a_tank("5.0.16")
    tags = {tank.tag}
    for _ in range(3):
        game.roster.teleport(thor, (27, 30))
        game.until(lambda: enemies(game))
        tags.add(enemies(game)[0].tag)
        game.roster.teleport(thor, (5, 30))
        game.until(lambda: not enemies(game))
    assert len(tags) == 4


def test_a_lurker_that_fires_shows_only_its_spines_and_a_widow_mine_is_listed():
    game = Watched()
    thor = game.put("Thor", 30, 30)
    game.put("LurkerMPBurrowed", 36, 30, owner=2)
    game.put("WidowMineBurrowed", 30, 39, owner=2)
    game.until(lambda: thor.health < thor.stats.health)
    assert [(unit.unit_type, unit.display_type) for unit in enemies(game)] == [
        (UNITS["WidowMineBurrowed"].id, raw.Hidden)
    ]
    (spines,) = game.shown().effects
    assert (spines.effect_id, spines.alliance, spines.pos[0].x) == (EFFECTS["LurkerMP"].id, raw.Enemy, 35)


@pytest.mark.parametrize("patch", ["5.0.14", "5.0.16"])
def test_an_enemy_beside_a_unit_that_dies_stays_listed_for_three_seconds(patch):
    game = Watched(patch=patch)
    marine, overlord = game.put("Marine", 30, 30), game.put("Overlord", 31, 30, owner=2)
    game.step(8)
    game.roster.kill(marine)
    game.step(32)
    assert [(unit.tag, unit.display_type) for unit in enemies(game)] == [(overlord.tag, raw.Visible)]
    assert game.until(lambda: not enemies(game)) == 32


def test_an_orbital_reads_unfinished_in_the_one_loop_in_which_its_morph_ends():
    game = Watched()
    hall = game.put("CommandCenter", 20.5, 20.5)
    game.put("Barracks", 30.5, 30.5)
    game.do(hall, "UPGRADETOORBITAL_ORBITALCOMMAND")
    game.until(lambda: hall.type.name == "OrbitalCommand")
    assert game.listed(hall).build_progress == pytest.approx(0.998)
    game.step()
    assert game.listed(hall).build_progress == 1


def test_a_tank_has_its_new_type_from_the_start_and_keeps_the_order_that_dug_it_in():
    game = Watched()
    tank, depot = game.put("SiegeTank", 20, 20), game.put("SupplyDepot", 28, 20, owner=2)

    def state():
        listed = game.listed(tank)
        return listed.unit_type, [order.ability_id for order in listed.orders]

    siege, attack, unsiege = (ABILITIES[n].id for n in ("SIEGEMODE_SIEGEMODE", "ATTACK_ATTACK", "UNSIEGE_UNSIEGE"))
    game.do(tank, "SIEGEMODE_SIEGEMODE")
    assert state() == (UNITS["SiegeTankSieged"].id, [siege])
    game.step(100)
    game.do(tank, "ATTACK", depot)
    assert state() == (UNITS["SiegeTankSieged"].id, [siege, attack])
    game.do(tank, "UNSIEGE_UNSIEGE")
    assert state() == (UNITS["SiegeTank"].id, [unsiege])


def test_the_order_for_an_addon_is_aimed_at_its_host():
    game = Watched()
    barracks = game.put("Barracks", 20.5, 20.5)
    game.do(barracks, "BUILD_REACTOR", loops=8)
    (order,) = game.listed(barracks).orders
    assert (order.target_world_space_pos.x, order.target_world_space_pos.y, order.progress) == (20.5, 20.5, 0)


def test_a_structure_that_has_begun_to_lift_has_no_addon():
    game = Watched()
    barracks = game.put("Barracks", 20.5, 20.5)
    game.do(barracks, "BUILD_REACTOR", loops=8)
    game.until(lambda: game.listed(barracks).add_on_tag)
    game.do(barracks, "LIFT")
    assert (game.listed(barracks).unit_type, game.listed(barracks).add_on_tag) == (UNITS["BarracksFlying"].id, 0)
