import math

import pytest

from gamedata.abilities import ABILITIES
from simulator.engine import debug, queries
from simulator.engine.commands import Result
from simulator.maps.neutrals import neutral
from tests.simulator.engine.stage import Stage, flat

SEEN_AT, FLOWN_TO = (40.5, 10.5), (40.5, 50.5)
DEPOT = ABILITIES["TERRANBUILD_SUPPLYDEPOT"].id


def glimpse(game, structure):
    """Returns the tag of its snapshot."""
    scout = game.put("Overlord", *structure.position)
    game.step(16)
    debug.kill_unit(game, scout.tag)
    game.step(64)
    assert not structure.seen[1]
    return structure.snapshots[1].tag


def barracks_that_left():
    game = Stage()
    zealot, barracks = game.put("Zealot", 5, 10.5), game.put("Barracks", *SEEN_AT, owner=2)
    tag = glimpse(game, barracks)
    game.do(barracks, "LIFT", loops=60)
    game.do(barracks, "MOVE", FLOWN_TO, loops=800)
    assert barracks.position == pytest.approx(FLOWN_TO, abs=0.5)
    return game, zealot, barracks, tag


@pytest.mark.parametrize("ability", ["ATTACK", "MOVE", "SMART", "PATROL"])
def test_a_command_on_a_snapshot_leads_to_where_the_structure_was_seen(ability):
    game, zealot, _, tag = barracks_that_left()
    game.do(zealot, ability, tag, loops=100)
    assert zealot.x > 15 and math.isclose(zealot.y, SEEN_AT[1], abs_tol=0.5)


def test_a_rally_on_a_snapshot_is_where_the_structure_was_seen():
    game, _, _, tag = barracks_that_left()
    own = game.put("Barracks", 5.5, 20.5)
    game.do(own, "RALLY_UNITS", tag)
    game.do(own, "BARRACKSTRAIN_MARINE")
    game.until(lambda: game.all("Marine"))
    order = game.all("Marine")[0].orders[0]
    assert (order.x, order.y) == SEEN_AT


def test_a_site_is_taken_where_a_structure_was_seen_and_free_where_it_landed_unseen():
    game, _, barracks, _ = barracks_that_left()
    game.do(barracks, "LAND", FLOWN_TO, loops=100)
    assert not barracks.stats.flying
    assert queries.placement(game, 1, DEPOT, (42, 10)) == Result.CantBuildLocationInvalid
    assert queries.placement(game, 1, DEPOT, (43, 10)) == Result.Success
    assert queries.placement(game, 1, DEPOT, (40, 50)) == Result.Success
    game.put("Overlord", *SEEN_AT)
    game.step(16)
    assert queries.placement(game, 1, DEPOT, (42, 10)) == Result.Success


def test_a_geyser_stays_taken_when_its_refinery_dies_unseen():
    game = Stage(flat(neutrals=(neutral("VespeneGeyser", *SEEN_AT),)))
    refinery = game.put("Refinery", *SEEN_AT, owner=2)
    glimpse(game, refinery)
    debug.kill_unit(game, refinery.tag)
    game.step(16)
    assert queries.placement(game, 1, ABILITIES["TERRANBUILD_REFINERY"].id, SEEN_AT) == Result.CantBuildLocationInvalid
