"""Turns what the API shows at the start of a real game into a map.

The API does not show bare terrain. Its pathing grid has holes under whatever the player can see, and under rocks and
fields on ground that cannot be built on. Fields in fog show no contents. Both are restored here.
"""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from s2clientprotocol import raw_pb2, sc2api_pb2

from ...common.errors import InputError
from ...formats.capture import read_capture, read_grid
from ...gamedata.units import UNITS, UNITS_BY_ID
from .gamemap import MINING_REACH, GameMap, Neutral
from .neutrals import neutral
from .validity import check_map

STEEPEST_RAMP = 8
"""Units of terrain_height from one cell to the next. A cliff is 16."""
DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))


def load_capture(path: Path) -> GameMap:
    capture = read_capture(path)
    try:
        return map_from_api(capture.game_info, capture.observation, capture.data)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def map_from_api(
    game_info: sc2api_pb2.ResponseGameInfo,
    observation: sc2api_pb2.ResponseObservation,
    data: sc2api_pb2.ResponseData | None = None,
) -> GameMap:
    """The map of a game, from its first observation. `data` names the types, whose ids differ between builds."""
    try:
        return check_map(_build(game_info, observation, data))
    except (ValueError, OverflowError) as error:
        raise InputError(f"the map cannot be played ({error}); capture a melee map at the start of a game") from error


def _build(
    game_info: sc2api_pb2.ResponseGameInfo,
    observation: sc2api_pb2.ResponseObservation,
    data: sc2api_pb2.ResponseData | None,
) -> GameMap:
    start = game_info.start_raw
    units = observation.observation.raw_data.units
    names = {unit.id: unit.name for unit in UNITS_BY_ID.values()}
    names |= {unit.unit_id: unit.name for unit in data.units} if data else {}
    known = [(UNITS[names[unit.unit_type]], unit) for unit in units if names.get(unit.unit_type) in UNITS]
    homes = [(unit.pos.x, unit.pos.y) for kind, unit in known if kind.is_townhall and unit.alliance == raw_pb2.Self]
    if not homes:
        raise ValueError("the player has no town hall")
    # Some maps put a start a hair off the centre of its cell.
    places = (homes[0], *((point.x, point.y) for point in start.start_locations))
    starts = sorted({(math.floor(x) + 0.5, math.floor(y) + 0.5) for x, y in places})
    shown = [(kind, unit) for kind, unit in known if unit.alliance == raw_pb2.Neutral]
    neutrals = [neutral(kind.name, unit.pos.x, unit.pos.y) for kind, unit in shown]
    contents = [unit.mineral_contents + unit.vespene_contents for _, unit in shown]

    area = start.playable_area
    buildable = read_grid(start.placement_grid) != 0
    terrain = check_map(
        GameMap(
            name=game_info.map_name,
            height=read_grid(start.terrain_height).copy(),
            walkable=read_grid(start.pathing_grid) != 0,
            buildable=buildable,
            playable=(area.p0.x, area.p0.y, area.p1.x, area.p1.y),
            starts=tuple(starts),
            neutrals=(),
        )
    )
    neutrals = _with_seen_contents(neutrals, contents, homes[0], starts)
    return _with_neutrals(terrain, sorted(neutrals, key=lambda each: (each.y, each.x)))


def _with_seen_contents(
    neutrals: list[Neutral], seen: list[int], home: tuple[float, float], starts: list[tuple[float, float]]
) -> list[Neutral]:
    """A map may set its own amounts. Those seen at the player's start go to the matching fields of every start."""

    def fields_at(start: tuple[float, float]) -> list[int]:
        ranked = sorted((-each.contents, math.dist((each.x, each.y), start), i) for i, each in enumerate(neutrals))
        return [index for usual, distance, index in ranked if usual and distance <= MINING_REACH]

    amounts = list(seen)
    at_home = fields_at(home)
    for fields in map(fields_at, starts):
        if len(fields) == len(at_home):
            for field, model in zip(fields, at_home, strict=True):
                amounts[field] = seen[model]
    return [replace(each, contents=amount or each.contents) for each, amount in zip(neutrals, amounts, strict=True)]


def _with_neutrals(terrain: GameMap, neutrals: list[Neutral]) -> GameMap:
    """Opens the ground under the neutrals, and takes out of each footprint the cells that were seen to be open."""
    ground = terrain.walkable | terrain.buildable
    seen_open = terrain.walkable & ~terrain.buildable
    x0, y0, x1, y1 = terrain.playable
    covered = {
        (x, y)
        for each in neutrals
        for x, y in each.blocks
        if max(x0, 1) <= x < x1 - 1 and max(y0, 1) <= y < y1 - 1 and not seen_open[y, x]
    }
    hidden = {(x, y) for x, y in covered if not ground[y, x]}
    walkable = ground.copy()
    for x, y in hidden:
        walkable[y, x] = any(_bridges(x, y, dx, dy, hidden, ground, terrain.height) for dx, dy in DIRECTIONS)
    trimmed = (replace(each, blocks=tuple(cell for cell in each.blocks if cell in covered)) for each in neutrals)
    return replace(terrain, walkable=walkable, neutrals=tuple(trimmed))


def _bridges(
    x: int, y: int, dx: int, dy: int, hidden: set[tuple[int, int]], ground: NDArray[np.bool_], height: NDArray[np.uint8]
) -> bool:
    """Whether a straight line through the hidden cell reaches known ground at both ends without crossing a cliff."""
    for sign in (1, -1):
        at_x, at_y = x, y
        while (at_x, at_y) in hidden:
            before = int(height[at_y, at_x])
            at_x, at_y = at_x + sign * dx, at_y + sign * dy
            if abs(int(height[at_y, at_x]) - before) > STEEPEST_RAMP:
                return False
        if not ground[at_y, at_x]:
            return False
    return True
