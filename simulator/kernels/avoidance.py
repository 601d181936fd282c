"""A walker's step among other units: round those that will not give way, and not into those that march beside it."""

import math

from ..state.codes import COLLISION_LOOPS, LOOK_AHEAD, NOBODY
from ..state.unit import SimUnit
from ..state.world import World
from .basics import length
from .compiler import inline, kernel
from .terrain import slide

OVERLAP = 1 / 16
"""Units that overlap by this much are at rest, as real ones are."""
SQUEEZE, HARD_SQUEEZE = 0.8, 0.73
"""Of the sum of their radii: marching friends slide along each other at the first, and stop at the second."""
SAME_WAY_COSINE, IN_FRONT_COSINE, ONCOMING_COSINE = 0.99, 0.7, -0.5
MARCH_LOOPS = 16
"""A unit counts as marching for this long after its last step. One that has stood for longer is pushed aside."""
JAM_LOOPS, WEDGED_LOOPS, JAM_DISTANCE = 8, 40, 3.0
"""Once held up so long, the head of a jam pushes past its friends, and so do those that meet far from their goals."""
SIDE_MEMORY_LOOPS, SIDE_BIAS = 30, 0.65
"""A walker keeps to the side that it took. An attacker changes if that saves this share of a right angle."""
WALL_MEMORY_LOOPS = 24
FULL_TURN, SHUT = 4.0, 100.0


@inline
def _blocks(unit: SimUnit, other: SimUnit) -> bool:
    return other.alive & (not other.hidden) & (other.anchored | (other.owner != unit.owner))


@inline
def _list_blockers(world: World, unit: SimUnit, reach: float) -> int:
    """Fill `World.blockers` with the directions that lead into a unit within `reach`. Returns how many it has."""
    count = 0
    for index in range(unit.contact_count):
        other, blocker = world.units[unit.contacts[index]], world.blockers[count]
        x, y, radius = other.x - unit.x, other.y - unit.y, unit.stats.radius + other.stats.radius - OVERLAP
        squared = x * x + y * y
        tangent = max(squared - radius * radius, 0.0)
        step = min(math.sqrt(tangent), reach)
        along = (tangent + step * step) / (2 * step + 1e-12)
        inverse = 1 / math.sqrt(squared + 1e-12)
        blocker.x, blocker.y, blocker.cosine = x * inverse, y * inverse, along * inverse
        count += (blocker.cosine < 1) & (other.slot != unit.engaged) & _blocks(unit, other)
    return count


@inline
def _blocker_ahead(world: World, count: int, x: float, y: float) -> int:
    found = NOBODY
    for index in range(count):
        blocker = world.blockers[index]
        found = index if blocker.x * x + blocker.y * y > blocker.cosine else found
    return found


@inline
def _turn_clear(world: World, count: int, x: float, y: float, side: int) -> tuple[float, float, float]:
    """The first free direction to one side of (x, y), and the turn to it in right angles, which is SHUT for none."""
    way_x, way_y = x, y
    for _ in range(count + 1):
        index = _blocker_ahead(world, count, way_x, way_y)
        if index == NOBODY:
            along, across = x * way_x + y * way_y, side * (x * way_y - y * way_x)
            return way_x, way_y, 2 - math.copysign(1 + along / (abs(along) + abs(across)), across)
        blocker = world.blockers[index]
        cosine = blocker.cosine - 1e-3
        sine = side * math.sqrt(1 - cosine * cosine)
        way_x, way_y = blocker.x * cosine - blocker.y * sine, blocker.x * sine + blocker.y * cosine
    return 0.0, 0.0, SHUT


@kernel
def find_way_round(world: World, unit: SimUnit, x: float, y: float, left: float) -> tuple[float, float]:
    """The free direction nearest to (x, y), or (0, 0) for a unit that is shut in. It has `left` to go."""
    route = unit.route
    if (
        route.blocked_loop == world.loop - 1 and world.loop % COLLISION_LOOPS
    ):  # Its contacts are those of the last loop.
        route.blocked_loop = world.loop
        return route.way_x, route.way_y
    count = _list_blockers(world, unit, min(LOOK_AHEAD, left))
    if _blocker_ahead(world, count, x, y) == NOBODY:
        return x, y
    bias = FULL_TURN if world.loop < route.walled_loop or unit.engaged == NOBODY else SIDE_BIAS
    bias *= world.loop <= route.blocked_loop + SIDE_MEMORY_LOOPS
    route.side, route.blocked_loop = route.side or 1, world.loop
    route.way_x, route.way_y, turn = _turn_clear(world, count, x, y, route.side)
    if turn > bias:
        way_x, way_y, other_turn = _turn_clear(world, count, x, y, -route.side)
        if other_turn < turn - bias:
            route.way_x, route.way_y, route.side = way_x, way_y, -route.side
    return route.way_x, route.way_y


@inline
def _keep_from(unit: SimUnit, other: SimUnit, dx: float, dy: float, radius: float) -> tuple[float, float, bool]:
    """The step, bent so that it ends no nearer to the other than `radius` or than it began, and whether it was bent."""
    x, y = unit.x - other.x, unit.y - other.y
    least, squared = min(radius * radius, x * x + y * y), (x + dx) * (x + dx) + (y + dy) * (y + dy)
    if squared >= least - 1e-6:
        return dx, dy, False
    scale = math.sqrt(least / max(squared, 1e-12))
    return (x + dx) * scale - x, (y + dy) * scale - y, True


@inline
def _marches_beside(world: World, unit: SimUnit, other: SimUnit) -> bool:
    route = unit.route
    jammed = route.held_loops > 2 * JAM_LOOPS and length(route.goal_x - unit.x, route.goal_y - unit.y) > JAM_DISTANCE
    if jammed and unit.heading_x * other.heading_x + unit.heading_y * other.heading_y < ONCOMING_COSINE:
        return False
    return other.alive & (not (other.hidden | other.phasing)) & (world.loop <= other.moved_loop + MARCH_LOOPS)


@kernel
def _heads_jam(world: World, unit: SimUnit) -> bool:
    """Whether no friend is nearer to where it is going. If it is long wedged at a wall, whether none is in front."""
    route = unit.route
    wedged = route.held_loops > WEDGED_LOOPS and not world.roomy[int(unit.y), int(unit.x)]
    left = length(route.corner_x - unit.x, route.corner_y - unit.y)
    for index in range(unit.neighbour_count):
        other = world.units[unit.neighbours[index]]
        x, y = other.x - unit.x, other.y - unit.y
        in_front = unit.heading_x * x + unit.heading_y * y > IN_FRONT_COSINE * length(x, y)
        nearer = length(route.corner_x - other.x, route.corner_y - other.y) < left
        if nearer and (in_front or not wedged) and _marches_beside(world, unit, other):
            return False
    return length(route.goal_x - unit.x, route.goal_y - unit.y) > 1


@kernel
def step_among_units(world: World, unit: SimUnit, dx: float, dy: float) -> None:
    """Take as much of the step as the units that it touches and the ground allow."""
    radius, wanted, any_bent = unit.stats.radius, length(dx, dy), False
    marching = world.loop <= unit.moved_loop + MARCH_LOOPS and unit.engaged == NOBODY  # Attackers jostle instead.
    friends = unit.neighbour_count * marching
    if friends and unit.route.held_loops > JAM_LOOPS and _heads_jam(world, unit):
        friends = 0
    for index in range(friends):
        other = world.units[unit.neighbours[index]]
        leads = (other.moved_loop == world.loop - 1) & (other.route.stalled_loops == 0)  # It has yet to take its step.
        leads &= unit.heading_x * other.heading_x + unit.heading_y * other.heading_y > SAME_WAY_COSINE
        squeeze = HARD_SQUEEZE if leads else SQUEEZE
        way_x, way_y, bent = _keep_from(unit, other, dx, dy, squeeze * (radius + other.stats.radius))
        if bent and _marches_beside(world, unit, other):
            dx, dy, any_bent = way_x, way_y, True
    for index in range(unit.contact_count):
        other = world.units[unit.contacts[index]]
        way_x, way_y, bent = _keep_from(unit, other, dx, dy, radius + other.stats.radius - OVERLAP)
        if bent and _blocks(unit, other):
            dx, dy, any_bent = way_x, way_y, True
    if not world.roomy[int(unit.y), int(unit.x)]:
        x, y = unit.x, unit.y
        slide(world, unit, dx, dy)
        dx, dy, unit.x, unit.y, any_bent = unit.x - x, unit.y - y, x, y, True
    for index in range(friends * any_bent):
        other = world.units[unit.neighbours[index]]
        bent = _keep_from(unit, other, dx, dy, HARD_SQUEEZE * (radius + other.stats.radius))[2]
        if bent and _marches_beside(world, unit, other):
            dx = dy = 0.0
    for index in range(unit.contact_count * any_bent):
        other = world.units[unit.contacts[index]]
        if _keep_from(unit, other, dx, dy, radius + other.stats.radius - 2 * OVERLAP)[2] and _blocks(unit, other):
            dx = dy = 0.0
    unit.x += dx
    unit.y += dy
    route, held = unit.route, length(dx, dy) < 0.3 * wanted
    route.held_loops = min(max(route.held_loops + (1 if held else -1), 0), 2 * WEDGED_LOOPS) * route.wanted
    shut = held and route.blocked_loop == world.loop
    if shut and not world.roomy[int(unit.y), int(unit.x)] and world.loop >= route.walled_loop - WALL_MEMORY_LOOPS // 2:
        route.side, route.walled_loop = -route.side, world.loop + WALL_MEMORY_LOOPS  # Try the side with no wall.
