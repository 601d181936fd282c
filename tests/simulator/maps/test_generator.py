import hashlib
import json

import numpy as np
import pytest
from s2clientprotocol import common_pb2, raw_pb2, sc2api_pb2
from sc2.bot_ai import BotAI
from sc2.game_data import GameData
from sc2.game_info import GameInfo
from sc2.game_state import GameState
from scipy import ndimage

from carl_sc2.gamedata.units import UNITS, UNITS_BY_ID
from carl_sc2.simulator.maps.builtin import LADDER_STYLE, built_in
from carl_sc2.simulator.maps.expansions import find_expansions
from carl_sc2.simulator.maps.mapfile import map_to_json
from carl_sc2.simulator.maps.walking import open_ground, walking_distances
from carl_sc2.simulator.rules.data import response_data

DIGESTS = {
    "AmberRidge": "1893e8dc3a3f",
    "BasaltSteps": "f437d3776ed6",
    "CopperBasin": "ca4c68138462",
    "DuneCrossing": "85154201c4c9",
    "EchoMesa": "47a1e0ccbafc",
    "FlintValley": "6956a898e9e6",
    "GraniteGate": "49d2b8de9c0e",
    "HollowPeak": "ccb402191757",
    "Generated100": "423b1e46f1f3",
    "Generated101": "20202b314ae2",
}


@pytest.fixture(scope="module", params=[*LADDER_STYLE, "Generated100", "Generated101"])
def game_map(request):
    return built_in(request.param)()


def image(grid):
    is_mask = grid.dtype == np.bool_
    size = common_pb2.Size2DI(x=grid.shape[1], y=grid.shape[0])
    data = (np.packbits(grid) if is_mask else grid).tobytes()
    return common_pb2.ImageData(bits_per_pixel=1 if is_mask else 8, size=size, data=data)


def python_sc2_at(game_map, start):
    """A bot that has analysed the map as it does at the start of a game."""
    info = sc2api_pb2.Response()
    raw = info.game_info.start_raw
    raw.map_size.y, raw.map_size.x = game_map.height.shape
    raw.terrain_height.CopyFrom(image(game_map.height))
    raw.pathing_grid.CopyFrom(image(open_ground(game_map)))
    raw.placement_grid.CopyFrom(image(game_map.buildable))
    area = raw.playable_area
    area.p0.x, area.p0.y, area.p1.x, area.p1.y = game_map.playable
    info.game_info.player_info.add(player_id=1, type=sc2api_pb2.Participant, race_requested=common_pb2.Terran)
    seen = sc2api_pb2.ResponseObservation()
    units = [(UNITS["CommandCenter"].id, *start, raw_pb2.Self)]
    units += [(each.type_id, each.x, each.y, raw_pb2.Neutral) for each in game_map.neutrals]
    for tag, (type_id, x, y, alliance) in enumerate(units, 1):
        position = common_pb2.Point(x=x, y=y)
        seen.observation.raw_data.units.add(tag=tag, unit_type=type_id, pos=position, alliance=alliance)
    bot = BotAI()
    bot._initialize_variables()
    bot._prepare_start(None, 1, GameInfo(info.game_info), GameData(response_data()))
    bot._prepare_step(GameState(seen), info)
    bot._prepare_first_step()
    return bot


def cells(centre, side):
    x, y = (round(coordinate - side / 2) for coordinate in centre)
    return slice(y, y + side), slice(x, x + side)


@pytest.mark.parametrize("side", [0, 1])
def test_python_sc2_finds_every_base_and_a_wall_that_seals_the_main(game_map, side):
    start, enemy = game_map.starts[side], game_map.starts[1 - side]
    bot = python_sc2_at(game_map, start)
    assert set(bot.expansion_locations_list) == {base.point for base in find_expansions(game_map)}
    assert len(bot.expansion_locations_list) >= 12

    ramp = bot.main_base_ramp
    ground = open_ground(game_map)
    wall = [cells(ramp.barracks_correct_placement, 3), *(cells(depot, 2) for depot in ramp.corner_depots)]
    protoss = [cells(ramp.protoss_wall_pylon, 2), *(cells(each, 3) for each in ramp.protoss_wall_buildings)]
    add_on = cells(ramp.barracks_correct_placement.offset((2.5, -0.5)), 2)
    assert len(wall) == len(protoss) == 3
    assert all(game_map.buildable[place].all() for place in (*wall, *protoss, add_on))
    for place in wall if ramp.barracks_can_fit_addon else (*wall, add_on):
        ground[place] = False
    regions, _ = ndimage.label(ground)
    assert regions[int(start[1]), int(start[0])] != regions[int(enemy[1]), int(enemy[0])]


def test_both_sides_have_the_same_walk_to_the_same_resources(game_map):
    def prospects(start):
        walk = walking_distances(game_map, start)
        return sorted(
            (round(walk[int(base.point[1]), int(base.point[0])], 3), sum(each.contents for each in base.resources))
            for base in find_expansions(game_map)
        )

    first, second = map(prospects, game_map.starts)
    assert first == second
    assert 30 < first[1][0] < 55
    assert first[-1][0] < 300


def test_a_start_has_a_ladder_base(game_map):
    resources = find_expansions(game_map)[0].resources
    assert sorted(each.contents for each in resources) == [900] * 4 + [1800] * 4 + [2250] * 2
    assert sum("geyser" in UNITS_BY_ID[each.type_id].traits for each in resources) == 2


def test_a_name_always_gives_the_same_map(game_map):
    stored = json.dumps(map_to_json(game_map) | {"version": None})
    assert hashlib.sha256(stored.encode()).hexdigest()[:12] == DIGESTS[game_map.name]
