"""The simulator beside the real game's observations: the same situation must show the same fields and values."""

import gzip
import struct

import numpy as np
import pytest
from s2clientprotocol import common_pb2 as common
from s2clientprotocol import debug_pb2
from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api

from carl_sc2.formats.capture import read_capture, read_grid
from carl_sc2.gamedata.units import UNITS_BY_ID
from tests.simulator.api.client import command, of_type

PRESENCE_VARIES = {"is_powered"}
"""The real game leaves it out of some units for no reason that shows. It is false in all of those."""
UNSET_AT_LOOP_0 = {"cargo_space_taken", "cargo_space_max"}
OF_THE_MOMENT = {"orders", "buff_ids", "engaged_target_tag", "rally_targets", "add_on_tag", "passengers"}
OF_THE_TYPE = (
    *("display_type", "owner", "radius", "cloak", "health_max", "shield_max", "energy_max", "is_flying", "is_burrowed"),
    *("is_hallucination", "is_blip", "is_powered", "detect_range", "radar_range", "cargo_space_max"),
)


def fields(message):
    return {field.name for field, _ in message.ListFields()} - PRESENCE_VARIES


def values(unit, names):
    return {name: round(getattr(unit, name), 2) for name in names}


def units(observation):
    return observation.observation.raw_data.units


def start_as_captured(client, path):
    """The capture, and the first observation of a simulated game from the same start location."""
    capture = read_capture(path)
    (base,) = of_type(capture.observation, "CommandCenter")
    starts = (client.start(path, seed=seed) for seed in range(20))
    return capture, next(each for each in starts if of_type(each, "CommandCenter")[0].pos.y == base.pos.y)


@pytest.fixture(params=["PylonAIE", "TorchesAIE", "PersephoneAIE"])
def first_frames(request, client, shared):
    return start_as_captured(client, shared / f"maps/{request.param}.xz")


def test_the_first_frame_lists_the_same_units_with_the_same_fields(first_frames):
    capture, ours = first_frames
    place = lambda unit: (unit.unit_type, unit.pos.x, unit.pos.y)  # noqa: E731
    real = {place(unit): unit for unit in units(capture.observation) if not UNITS_BY_ID[unit.unit_type].is_worker}
    simulated = {place(unit): unit for unit in units(ours) if not UNITS_BY_ID[unit.unit_type].is_worker}
    assert simulated.keys() == real.keys()
    pairs = [(simulated[key], real[key]) for key in real]
    pairs += zip(of_type(ours, "SCV"), of_type(capture.observation, "SCV"), strict=True)
    names = (*OF_THE_TYPE, "health", "mineral_contents", "vespene_contents", "build_progress", "is_active")
    names += ("alliance", "assigned_harvesters", "ideal_harvesters", "weapon_cooldown")
    names = set(names) - UNSET_AT_LOOP_0
    for unit, wanted in pairs:
        assert fields(unit) - UNSET_AT_LOOP_0 == fields(wanted), UNITS_BY_ID[unit.unit_type].name
        assert values(unit, names) == values(wanted, names), UNITS_BY_ID[unit.unit_type].name
        assert [(fields(order), order.ability_id) for order in unit.orders] == [
            (fields(order), order.ability_id) for order in wanted.orders
        ]
        assert [fields(rally) for rally in unit.rally_targets] == [fields(rally) for rally in wanted.rally_targets]
    assert np.median([abs(unit.pos.z - wanted.pos.z) for unit, wanted in pairs]) < 0.05


def test_the_first_frame_has_the_same_figures_and_grids(client, first_frames):
    capture, ours = first_frames
    real, info = capture.observation.observation, client.ask(game_info={})
    assert ours.observation.player_common == real.player_common
    assert ours.observation.score == real.score
    assert fields(ours.observation) == fields(real)
    assert fields(ours.observation.raw_data) == fields(real.raw_data)
    assert ours.observation.raw_data.map_state.creep == real.raw_data.map_state.creep
    sight, real_sight = (read_grid(each.raw_data.map_state.visibility) == 2 for each in (ours.observation, real))
    assert (sight & real_sight).sum() / (sight | real_sight).sum() > 0.9

    assert fields(info) == fields(capture.game_info)
    assert [fields(player) for player in info.player_info] == [fields(each) for each in capture.game_info.player_info]
    for name in ("map_size", "terrain_height", "placement_grid", "playable_area", "start_locations", "pathing_grid"):
        assert getattr(info.start_raw, name) == getattr(capture.game_info.start_raw, name), name


def test_57_unit_types_show_the_same_fields_to_their_owner_and_to_the_enemy(pair, shared):
    real = units(read_capture(shared / "observations/many-units-PylonAIE_v4.xz").observation)
    wanted = {(unit.unit_type, unit.alliance): unit for unit in real if unit.alliance != raw.Neutral}
    pair.start()
    pair.first.debug(game_state=debug_pb2.show_map)
    for index, (type_id, alliance) in enumerate(wanted):
        owner = 1 if alliance == raw.Self else 2
        at = (8 + index % 19 * 6, (10 if owner == 1 else 80) + index // 19 * 6)
        pair.first.spawn(UNITS_BY_ID[type_id].name, at, owner)
    ours = {(unit.unit_type, unit.alliance): unit for unit in units(pair.step(2)[0])}
    assert len({type_id for type_id, _ in wanted}) >= 57
    differences = {}
    for key, unit in wanted.items():
        simulated = ours.get(key, raw.Unit())
        names = (fields(simulated) ^ fields(unit)) - OF_THE_MOMENT
        names |= {name for name in OF_THE_TYPE if getattr(simulated, name) != getattr(unit, name)}
        if names:
            differences[UNITS_BY_ID[key[0]].name, key[1]] = names
    assert differences == {}


def ladder_observations(shared):
    data, at = gzip.decompress((shared / "observations/ladder-game/observations.pb.gz").read_bytes()), 0
    while at < len(data):
        (length,) = struct.unpack_from("<I", data, at)
        at += 4 + length
        yield api.ResponseObservation.FromString(data[at - length : at])


def vocabulary(observations):
    """Each field that was ever set, by its path, with units told apart by alliance and display type."""
    paths = set()

    def walk(message, path):
        for field, value in message.ListFields():
            paths.add(f"{path}.{field.name}")
            for item in (value if field.is_repeated else [value]) if field.message_type else ():
                kind = f"[{item.alliance} {item.display_type}]" if isinstance(item, raw.Unit) else ""
                walk(item, f"{path}.{field.name}{kind}")

    for observation in observations:
        walk(observation, "")
    return paths


def skirmish(pair):
    """A Terran game with each thing that the real one has: gas, add-ons, a MULE, a scan, a fight and an enemy base."""
    pair.start("AmberRidge", (common.Terran, common.Terran))
    me = pair.first
    mine, theirs = pair.step()
    home, away = (of_type(each, "CommandCenter")[0].pos for each in (mine, theirs))
    me.debug(game_state=debug_pb2.all_resources)
    for name in ("OrbitalCommand", "OrbitalCommand", "Starport", "Medivac", "Marine", "SupplyDepot"):
        me.spawn(name, (home.x, home.y))
    me.spawn("Barracks", ((home.x + away.x) / 2, (home.y + away.y) / 2))
    for name in ("MissileTurret", "Medivac"):
        me.spawn(name, (away.x, away.y), owner=2)
    seen = [mine, pair.step(2)[0]]
    mine = seen[-1]
    for client, observation in ((me, mine), (pair.second, theirs)):
        client.debug(game_state=debug_pb2.minerals)
        pair.step()
        geyser = next(unit for unit in units(observation) if unit.vespene_contents)
        client.act(command("TERRANBUILD_REFINERY", of_type(observation, "SCV")[:1], geyser))
    orbitals, scvs = of_type(mine, "OrbitalCommand"), of_type(mine, "SCV")
    me.act(
        command("CALLDOWNMULE_CALLDOWNMULE", orbitals[:1], next(unit for unit in units(mine) if unit.mineral_contents)),
        command("BUILD_REACTOR", of_type(mine, "Barracks")),
        command("STARPORTTRAIN_MEDIVAC", of_type(mine, "Starport")),
        command("MOVE", scvs[1:2], (home.x, home.y + 5), queue=True),
        command("TERRANBUILD_SUPPLYDEPOT", scvs[2:3], (away.x + 0.5, away.y + 0.5)),
    )
    seen += [pair.step(60)[0] for _ in range(30)]
    me.spawn("Marine", (away.x, away.y), count=6)
    me.act(command("SCANNERSWEEP_SCAN", orbitals[1:], (away.x, away.y)))
    seen += [pair.step(10)[0] for _ in range(10)]
    me.debug(kill_unit={"tag": [unit.tag for name in ("Marine", "SCV") for unit in of_type(seen[-1], name)]})
    return [*seen, pair.step(2)[0], pair.step(400)[0]]


def test_a_game_sets_every_field_that_a_real_ladder_game_does_and_tells_no_more_of_the_enemy(pair, shared):
    real, ours = vocabulary(ladder_observations(shared)), vocabulary(skirmish(pair))
    assert real - ours == set()
    assert {path for path in ours - real if f"[{raw.Enemy} " in path or f"[{raw.Neutral} " in path} == set()


def test_snapshots_come_first_and_the_rest_in_a_changing_order(client, shared):
    client.start()
    for observations in (list(ladder_observations(shared))[:20], [client.step(4) for _ in range(20)]):
        first_geysers = []
        for observation in observations:
            remembered = [unit.display_type == raw.Snapshot for unit in units(observation)]
            assert remembered == sorted(remembered, reverse=True)
            geysers = (unit for unit in units(observation) if unit.vespene_contents and unit.alliance == raw.Neutral)
            first_geysers.append(next(geysers).tag)
        assert max(map(first_geysers.count, first_geysers)) <= 15
