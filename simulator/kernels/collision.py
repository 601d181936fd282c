"""Units that overlap push each other apart, and each learns which of its neighbours will not give way."""

import math

from ..state.codes import LOOK_AHEAD, MAP_SIDE, MAX_CONTACTS, MAX_NEIGHBOURS, NOBODY, OWNERS
from ..state.unit import SimUnit
from ..state.world import World
from .avoidance import OVERLAP
from .basics import length, uniform
from .compiler import copy, inline, kernel
from .sectors import may_touch_other_side

NEIGHBOUR_MARGIN = 0.15
"""Friends this near are noted, so that they do not walk into each other before the next check."""
PUSH_SHARE = 0.8
"""Of an overlap, what is undone at once."""
OTHER_SIDE_SPAN = 3.0
MOVING_YIELD = 0.1
"""How readily a walking unit gives way to a friend, where one that stands idle has 1."""
BLAME = 3.0
"""Of two walkers, one that heads straight for the other gives way this much more."""
AHEAD_COSINE = 0.6
LARGEST_IN_AIR = 0.75
"""The search for neighbours is not widened for larger air units, which may as well overlap."""
AIR_DRIFT = 0.08
"""Air units pass through each other, and drift apart this fast when they stop."""

STRIP_HEIGHT = 2.4
"""No two bodies on the ground touch from farther apart, so each meets only those of its own strip and the next."""
COLUMNS_A_CELL = 2
COLUMNS = MAP_SIDE * COLUMNS_A_CELL
STRIP = 2 * COLUMNS
"""What a strip adds to `Body.place`. Twice the columns, so that a search never runs on into the next strip."""
END = 1 << 30
"""The place of the body after the last."""
INDEX = 0xFFFF
"""A masked index cannot be negative, which saves numba's test for that."""


@inline
def _note(unit: SimUnit, other: SimUnit, overlap: float) -> None:
    """Put the other on one of the unit's lists, without a branch to mispredict. The last place of each stays spare."""
    blocks = (unit.owner != other.owner) | other.anchored
    unit.contacts[unit.contact_count] = unit.neighbours[unit.neighbour_count] = other.slot
    unit.contact_count += blocks & (unit.contact_count < MAX_CONTACTS - 1)
    unit.neighbour_count += (not blocks) & (overlap > -NEIGHBOUR_MARGIN) & (unit.neighbour_count < MAX_NEIGHBOURS - 1)
    if (other.order_count == 0) & (not blocks) & (overlap > 0) & (unit.pace > 0):
        same_goal = abs(other.post_x - unit.route.goal_x) + abs(other.post_y - unit.route.goal_y) < 0.5
        unit.crowding += same_goal and abs(other.post_x - other.x) + abs(other.post_y - other.y) < 8


@inline
def _readiness(unit: SimUnit, other: SimUnit, x: float, y: float) -> float:
    """How readily the unit gives way to the other, which lies in the direction (x, y)."""
    hostile = unit.owner != other.owner
    ahead = max(unit.heading_x * x + unit.heading_y * y, 0.0) * (other.pace > 0)
    walking = max(1.0 * hostile, MOVING_YIELD) * (1 + BLAME * ahead)
    return walking if unit.pace > 0 else 1.0 - (hostile | unit.anchored)


@inline
def _push_aside(walker: SimUnit, other: SimUnit, x: float, y: float, push: float) -> None:
    """One that is not going the walker's way is pushed aside too, or it would be carried along."""
    ahead = (walker.pace > 0) & (walker.heading_x * x + walker.heading_y * y >= AHEAD_COSINE)
    against = (other.pace == 0) | (other.heading_x * x + other.heading_y * y < 0)
    side = math.copysign(push, walker.heading_x * y - walker.heading_y * x) * (ahead & against)
    other.push_x -= side * walker.heading_y
    other.push_y += side * walker.heading_x


@inline
def _collide(world: World, unit: SimUnit, other: SimUnit) -> None:
    if unit.stats.planes != other.stats.planes:  # A colossus steps over other units.
        return
    x, y = other.x - unit.x, other.y - unit.y
    distance = length(x, y)
    overlap = unit.stats.radius + other.stats.radius - distance
    if not unit.stats.flying:
        _note(unit, other, overlap)
        _note(other, unit, overlap)
    overlap -= OVERLAP
    if overlap < 1e-3:
        return
    if distance < 1e-6:
        x, y = uniform(world) - 0.5, uniform(world) + 0.01
        distance = length(x, y)
    x, y = x / distance, y / distance
    if unit.stats.flying:
        push = min(AIR_DRIFT, overlap) if unit.owner == other.owner else 0.0
        own, others = push * (unit.stats.speed > 0), push * (other.stats.speed > 0)
    else:
        own, others = _readiness(unit, other, x, y), _readiness(other, unit, -x, -y)
        if own + others == 0 and overlap > 0.25:
            own, others = 1.0 * (unit.stats.speed > 0), 1.0 * (other.stats.speed > 0)
        push = PUSH_SHARE * overlap / max(own + others, 1e-9)
        own, others = own * push, others * push
    unit.push_x -= x * own
    unit.push_y -= y * own
    other.push_x += x * others
    other.push_y += y * others
    _push_aside(unit, other, x, y, others)
    _push_aside(other, unit, -x, -y, own)


@inline
def _count_up(world: World, last: int) -> None:
    for index in range(last):
        world.counts[index + 1] += world.counts[index]


@kernel
def _sort_bodies(world: World, everyone: bool) -> float:
    """List the solid units by strip and then by column, in two counting sorts. Returns the largest radius."""
    counts, bodies, by_column = world.counts, world.bodies, world.unsorted_bodies
    columns, strips = (world.x1 - world.x0) * COLUMNS_A_CELL + 1, int((world.y1 - world.y0) / STRIP_HEIGHT) + 2
    for column in range(columns):
        counts[column] = 0
    count, largest = 0, 0.0
    for slot in range(world.first_active, world.slot_count):
        unit = world.units[slot]
        stats = unit.stats
        obstructed = unit.anchored or unit.contact_count > 0 or unit.route.blocked_loop > world.loop - 8
        if not (everyone or obstructed or may_touch_other_side(world, unit, OTHER_SIDE_SPAN)):
            continue
        unit.contact_count = unit.neighbour_count = 0
        unit.push_x = unit.push_y = 0.0
        if unit.alive and stats.solid and not (unit.hidden or unit.phasing or (stats.flying and unit.pace > 0)):
            body = bodies[count]
            count += 1
            body.x, body.y, body.radius, body.slot = unit.x, unit.y, stats.radius, slot
            body.margin = NEIGHBOUR_MARGIN if unit.engaged == NOBODY else -OVERLAP
            body.side = OWNERS if unit.anchored else unit.owner
            column = int((unit.x - world.x0) * COLUMNS_A_CELL)
            body.place = (int((unit.y - world.y0) * (1 / STRIP_HEIGHT)) + stats.flying * strips) * STRIP + column
            counts[column + 1] += 1
            largest = max(largest, min(stats.radius, LARGEST_IN_AIR) if stats.flying else stats.radius)
    _count_up(world, columns - 1)
    for index in range(count):
        column = bodies[index].place & (STRIP - 1)
        copy(by_column[counts[column]], bodies[index])
        counts[column] += 1
    for strip in range(2 * strips + 1):
        counts[strip] = 0
    for index in range(count):
        counts[by_column[index].place // STRIP + 1] += 1
    _count_up(world, 2 * strips)
    for index in range(count):
        strip = by_column[index].place // STRIP
        copy(bodies[counts[strip]], by_column[index])
        counts[strip] += 1
    world.body_count = count
    bodies[count].place = END
    return largest


@inline
def _find_touching(world: World, index: int, first: int, last_place: int, found: int) -> int:
    """Add the bodies from `first` on that touch this one to `World.found`, without a branch to mispredict."""
    body = world.bodies[index]
    x, y, radius, side, margin = body.x, body.y, body.radius, body.side, body.margin
    while world.bodies[first & INDEX].place <= last_place:
        other = world.bodies[first & INDEX]
        dx, dy = other.x - x, other.y - y
        reach = radius + other.radius + min(min(margin, other.margin) + (other.side != side), LOOK_AHEAD)
        world.found[found & INDEX] = other.slot
        found += dx * dx + dy * dy < reach * reach
        first += 1
    return found


@kernel
def separate(world: World, everyone: bool) -> None:
    """Units with no enemy or obstruction near are left out unless `everyone`: friends need parting less often."""
    largest = _sort_bodies(world, everyone)
    widest = int((2 * largest + LOOK_AHEAD) * COLUMNS_A_CELL) + 1
    above = 0
    for index in range(world.body_count):
        body = world.bodies[index]
        span = int((body.radius + largest + LOOK_AHEAD) * COLUMNS_A_CELL) + 1
        while world.bodies[above].place < body.place + STRIP - widest:
            above += 1
        found = _find_touching(world, index, index + 1, body.place + span, 0)
        found = _find_touching(world, index, above, body.place + STRIP + span, found)
        unit = world.units[body.slot]
        for place in range(found):
            _collide(world, unit, world.units[world.found[place]])
