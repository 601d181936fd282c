"""Where a ground unit can stand and step."""

import math

from ..state.codes import NOBODY, Cell
from ..state.unit import SimUnit
from ..state.world import World
from .basics import length
from .compiler import inline, kernel

CLEARANCE = 0.375
"""How far a unit's centre keeps from a wall. Width beyond that is a matter of `Mobility`."""
CORNER_BIAS = 0.15
"""So that a unit that meets a corner head on slides off it."""
SEARCH_RINGS = 160
RING_STEP = 0.4


@inline
def is_free(world: World, mobility: int, x: int, y: int) -> bool:
    inside = (x >= world.x0) & (x < world.x1) & (y >= world.y0) & (y < world.y1)
    return inside and world.walking[mobility, y, x] == Cell.FREE


@inline
def is_open(world: World, mobility: int, x: int, y: int, destination: int) -> bool:
    """Free, or part of the obstacle that the unit is walking to."""
    return world.walking[mobility, y, x] == Cell.FREE or (destination != NOBODY and world.obstacle[y, x] == destination)


@kernel
def is_line_open(world: World, mobility: int, x: float, y: float, to_x: float, to_y: float, destination: int) -> bool:
    """Visits every cell that the line touches."""
    cell_x, cell_y = int(x), int(y)
    step_x = 1 if to_x > x else -1
    step_y = 1 if to_y > y else -1
    per_x = 1 / max(abs(to_x - x), 1e-9)
    per_y = 1 / max(abs(to_y - y), 1e-9)
    next_x = (cell_x + 1 - x if step_x > 0 else x - cell_x) * per_x
    next_y = (cell_y + 1 - y if step_y > 0 else y - cell_y) * per_y
    last_x, last_y = int(to_x), int(to_y)
    while cell_x != last_x or cell_y != last_y:
        if cell_y == last_y or (next_x < next_y and cell_x != last_x):
            next_x += per_x
            cell_x += step_x
        else:
            next_y += per_y
            cell_y += step_y
        if not is_open(world, mobility, cell_x, cell_y, destination):
            return False
    return True


@inline
def _bump(world: World, unit: SimUnit, x: int, y: int) -> None:
    if world.x0 <= x < world.x1 and world.y0 <= y < world.y1 and world.obstacle[y, x] != NOBODY:
        unit.touching = world.obstacle[y, x]


@kernel
def slide(world: World, unit: SimUnit, dx: float, dy: float) -> None:
    """Move by less than a cell, one axis at a time so that no corner is cut, and keep clear of the walls."""
    mobility = unit.stats.mobility
    x, y = unit.x, unit.y
    cell_x, cell_y = int(x), int(y)
    if is_free(world, mobility, math.floor(x + dx), cell_y):
        x += dx
    else:
        _bump(world, unit, math.floor(x + dx), cell_y)
    cell_x = int(x)
    if is_free(world, mobility, cell_x, math.floor(y + dy)):
        y += dy
    else:
        _bump(world, unit, cell_x, math.floor(y + dy))
    cell_y = int(y)

    side_x = 1 if x - cell_x > 0.5 else -1
    side_y = 1 if y - cell_y > 0.5 else -1
    room_x = 0.5 - abs(x - cell_x - 0.5)
    room_y = 0.5 - abs(y - cell_y - 0.5)
    walled = False
    if room_x < CLEARANCE and not is_free(world, mobility, cell_x + side_x, cell_y):
        x -= side_x * (CLEARANCE - room_x)
        walled = True
        _bump(world, unit, cell_x + side_x, cell_y)
    if room_y < CLEARANCE and not is_free(world, mobility, cell_x, cell_y + side_y):
        y -= side_y * (CLEARANCE - room_y)
        walled = True
        _bump(world, unit, cell_x, cell_y + side_y)
    if not walled and not is_free(world, mobility, cell_x + side_x, cell_y + side_y):
        room = length(room_x, room_y)
        if room < CLEARANCE:
            away_x, away_y = room_x + CORNER_BIAS, room_y + CORNER_BIAS
            push = (CLEARANCE - room) / length(away_x, away_y)
            x -= side_x * away_x * push
            y -= side_y * away_y * push
            _bump(world, unit, cell_x + side_x, cell_y + side_y)
    unit.x, unit.y = x, y


@kernel
def find_units(world: World, x: float, y: float, radius: float) -> int:
    """Put the units whose edge is within `radius` into `World.found`, and return how many."""
    count = 0
    for slot in range(world.slot_count):
        unit = world.units[slot]
        if unit.alive and not unit.hidden and length(unit.x - x, unit.y - y) <= radius + unit.stats.radius:
            world.found[count] = slot
            count += 1
    return count


@inline
def _is_taken(world: World, x: float, y: float, radius: float, neighbours: int) -> bool:
    """Whoever is in the way moves to the front of the list, being likely to be in the way of the next place too."""
    for index in range(neighbours):
        other = world.units[world.found[index]]
        dx, dy, reach = other.x - x, other.y - y, radius + other.stats.radius - 0.01
        if dx * dx + dy * dy < reach * reach:
            world.found[0], world.found[index] = other.slot, world.found[0]
            return True
    return False


@kernel
def find_spot(world: World, mobility: int, x: float, y: float, radius: float) -> bool:
    """Put the nearest place where a unit can stand into `World.spot_x` and `spot_y`. With a radius, it shuns others."""
    neighbours = 0
    for slot in range(world.first_active, world.slot_count if radius > 0 else 0):
        other = world.units[slot]
        near = abs(other.x - x) < 16 and abs(other.y - y) < 16
        if near and other.alive and other.stats.solid and not (other.hidden or other.phasing or other.stats.flying):
            world.found[neighbours] = slot
            neighbours += 1
    for ring in range(SEARCH_RINGS):
        places = max(1, 6 * ring)
        cosine, sine = math.cos(math.tau / places), math.sin(math.tau / places)
        dx, dy = ring * RING_STEP, 0.0
        for _ in range(places):
            spot_x, spot_y = x + dx, y + dy
            dx, dy = dx * cosine - dy * sine, dx * sine + dy * cosine
            free = is_free(world, mobility, math.floor(spot_x), math.floor(spot_y))
            if free and not _is_taken(world, spot_x, spot_y, radius, neighbours):
                world.spot_x, world.spot_y = spot_x, spot_y
                return True
    return False
