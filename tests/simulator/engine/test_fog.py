import math

import pytest
from s2clientprotocol import query_pb2

from carl_sc2.gamedata.abilities import ABILITIES, UNIT_ABILITIES
from carl_sc2.simulator.api.answers import answer
from carl_sc2.simulator.engine import debug, queries
from carl_sc2.simulator.engine.commands import Result
from carl_sc2.simulator.engine.dispatch import TAKES_UNIT
from carl_sc2.simulator.maps.neutrals import neutral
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


def asked_distance(game, player, start, end):
    request = query_pb2.RequestQuery()
    path = request.pathing.add()
    (path.start_pos.x, path.start_pos.y), (path.end_pos.x, path.end_pos.y) = start, end
    return answer(game, player, request).pathing[0].distance


def test_a_pathing_query_goes_round_what_was_seen_and_through_what_was_not():
    game, _, barracks, _ = barracks_that_left()
    game.do(barracks, "LAND", FLOWN_TO, loops=100)
    truth = game.world.obstacle_version, game.ground.walking.tobytes(), game.ground.obstacle.tobytes()
    old, new = ((37.5, 10.5), (43.5, 10.5)), ((37.5, 50.5), (43.5, 50.5))
    for _ in range(2):
        assert asked_distance(game, 1, *old) == pytest.approx(asked_distance(game, 2, *new), rel=0.01)
        assert asked_distance(game, 1, *old) > 7
        assert asked_distance(game, 1, *new) == asked_distance(game, 2, *old) == pytest.approx(6)
    assert truth == (game.world.obstacle_version, game.ground.walking.tobytes(), game.ground.obstacle.tobytes())
    game.put("Overlord", *FLOWN_TO)
    game.step(16)
    assert asked_distance(game, 1, *new) > 7


def test_a_pathing_query_does_not_tell_of_a_field_mined_out_or_a_refinery_built_in_the_fog():
    game = Stage(flat(neutrals=(neutral("MineralField", 40, 10.5), neutral("VespeneGeyser", *FLOWN_TO))))
    game.step(16)
    across = ((40, 8.5), (40, 12.5)), ((37.5, 50.5), (43.5, 50.5))
    before = [asked_distance(game, 1, *ends) for ends in across]
    debug.kill_unit(game, game.roster.slots[0].tag)
    game.put("Refinery", *FLOWN_TO, owner=2)
    game.step(16)
    assert [asked_distance(game, 1, *ends) for ends in across] == before
    assert queries.pathing(game, *across[0]) == pytest.approx(4) != before[0]


def test_a_walker_does_not_go_round_a_wall_that_its_player_has_not_seen():
    tracks = []
    for walled in (False, True):
        game = Stage()
        marine = game.put("Marine", 5.5, 30.5)
        for y in range(20, 42, 2) if walled else ():
            game.put("SupplyDepot", 40, y, owner=2)
        game.do(marine, "MOVE", (55.5, 30.5), loops=140)
        tracks.append(marine.position)
        game.until(lambda marine=marine: not marine.order_count)
        assert marine.position == pytest.approx((55.5, 30.5), abs=0.5)
    assert tracks[0] == tracks[1]


COMMANDED = "SCV", "Marine", "Ghost", "OrbitalCommand", "Battlecruiser", "Barracks", "Overseer", "Corruptor", "Viper"


def verdicts_on_snapshots(change):
    """For every aimed ability of several units, on an enemy structure, a field, a geyser and a rock in the fog."""
    names = "MineralField", "VespeneGeyser", "DestructibleRockEx16x6"
    game = Stage(flat(neutrals=tuple(neutral(name, 50.5, 25.5 + 12 * row) for row, name in enumerate(names))))
    game.me.ignores_tech = True
    units = [game.put(name, 5.5, 5.5 + 6 * row) for row, name in enumerate(COMMANDED)]
    barracks = game.put("Barracks", *SEEN_AT, owner=2)
    glimpse(game, barracks)
    targets = [barracks, *game.slots[: len(names)]]
    change(game, targets)
    game.step(64)
    verdicts = {}
    for unit in units:
        unit.energy = unit.stats.energy
        for ability in UNIT_ABILITIES[unit.type.name]:
            for index, target in enumerate(targets) if ability.target in TAKES_UNIT else ():
                verdicts[unit.type.name, ability.name, index] = game.ask(unit, ability.name, target.snapshots[1].tag)
    return verdicts


@pytest.mark.parametrize(
    "change",
    [
        lambda game, targets: [debug.kill_unit(game, target.tag) for target in targets],
        lambda game, targets: (game.do(targets[0], "LIFT"), game.put("Refinery", *targets[2].position, owner=2)),
    ],
    ids=["destroyed", "lifted and built on"],
)
def test_the_verdict_on_a_snapshot_does_not_tell_what_has_happened_in_the_fog(change):
    unchanged = verdicts_on_snapshots(lambda game, targets: None)
    assert len(unchanged) > 150 and len(set(unchanged.values())) > 4
    assert verdicts_on_snapshots(change) == unchanged


def test_a_path_never_ends_inside_a_structure_seen_or_not():
    game = Stage()
    game.put("Hatchery", *SEEN_AT, owner=2)
    game.step(16)
    assert asked_distance(game, 1, (5.5, 10.5), SEEN_AT) == 0
    assert asked_distance(game, 1, (5.5, 10.5), (35.5, 10.5)) == pytest.approx(30)
