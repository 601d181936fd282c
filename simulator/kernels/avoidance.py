"""A walker's step among other units: round those that will not give way, and not into those that march beside it."""

import math

from ..state.codes import LOOK_AHEAD
from ..state.unit import SimUnit
from ..state.world import World
from .basics import length
from .compiler import inline, kernel
from .terrain import slide

OVERLAP = 1 / 16
"""Units that overlap by this much are at rest, as real ones are."""
SQUEEZE, HARD_SQUEEZE = 0.8, 0.73
"""Of the sum of their radii: marching friends slide along each other at the first, and stop at the second."""
MARCH_LOOPS = 16
"""A unit counts as marching for this long after its last step. One that has stood for longer is pushed aside."""
JAM_LOOPS, JAM_DISTANCE = 16, 3.0
"""A unit that has been stalled so long, so far from its goal, passes through friends that come the other way."""
SIDE_MEMORY_LOOPS, SIDE_BIAS = 30, 1.0
"""A walker keeps to the side that it took, unless the other is nearer its way by this many radians."""
WALL_MEMORY_LOOPS = 24
SHUT = 100.0


@inline
def _blocks(unit: SimUnit, other: SimUnit) -> bool:
    return other.alive & (not other.hidden) & (other.anchored | (other.owner != unit.owner))


@kernel
def _clear_way(world: World, unit: SimUnit, x: float, y: float, reach: float, side: int) -> tuple[float, float, bool]:
    """Turn the direction to one side until nothing stands within `reach` along it. The flag says if it came clear."""
    for _ in range(unit.contact_count + 1):
        clear = True
        for index in range(unit.contact_count):
            other = world.units[unit.contacts[index]]
            to_x, to_y, radius = other.x - unit.x, other.y - unit.y, unit.stats.radius + other.stats.radius - OVERLAP
            ahead, squared = to_x * x + to_y * y, to_x * to_x + to_y * to_y
            along = min(ahead, reach)
            hits = (ahead > 0) & (squared + along * (along - 2 * ahead) < radius * radius)
            if hits and other.slot != unit.engaged and _blocks(unit, other):
                distance, tangent = math.sqrt(squared), math.sqrt(max(squared - radius * radius, 0.0))
                along = tangent if tangent <= reach else (tangent * tangent + reach * reach) / (2 * reach)
                cosine = along / distance - 1e-3
                sine = side * math.sqrt(max(1 - cosine * cosine, 0.0))
                x, y = (to_x * cosine - to_y * sine) / distance, (to_x * sine + to_y * cosine) / distance
                clear = False
        if clear:
            return x, y, True
    return x, y, False


@kernel
def find_way_round(world: World, unit: SimUnit, x: float, y: float, left: float) -> tuple[float, float]:
    """The free direction nearest to (x, y), or (0, 0) for a unit that is shut in. It has `left` to go."""
    route, reach = unit.route, min(LOOK_AHEAD, left)
    walled = world.loop < route.walled_loop
    bias = (math.tau if walled else SIDE_BIAS) * (world.loop <= route.blocked_loop + SIDE_MEMORY_LOOPS)
    best_x, best_y, best_side, least = 0.0, 0.0, route.side, SHUT
    for side in (1, -1):
        way_x, way_y, clear = _clear_way(world, unit, x, y, reach, side)
        if way_x == x and way_y == y:
            return x, y
        angle = math.atan2(side * (x * way_y - y * way_x), x * way_x + y * way_y) % math.tau
        angle -= bias * (side == route.side)
        if clear and angle < least:
            best_x, best_y, best_side, least = way_x, way_y, side, angle
    route.side, route.blocked_loop = best_side, world.loop
    return best_x, best_y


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
    jammed = route.stalled_loops > JAM_LOOPS and length(route.goal_x - unit.x, route.goal_y - unit.y) > JAM_DISTANCE
    if jammed and unit.heading_x * other.heading_x + unit.heading_y * other.heading_y < 0:
        return False
    return other.alive & (not (other.hidden | other.phasing)) & (world.loop <= other.moved_loop + MARCH_LOOPS)


@kernel
def step_among_units(world: World, unit: SimUnit, dx: float, dy: float) -> None:
    """Take as much of the step as the units that it touches and the ground allow."""
    radius, wanted, any_bent = unit.stats.radius, length(dx, dy), False
    friends = unit.neighbour_count if world.loop <= unit.moved_loop + MARCH_LOOPS else 0
    for index in range(friends):
        other = world.units[unit.neighbours[index]]
        way_x, way_y, bent = _keep_from(unit, other, dx, dy, SQUEEZE * (radius + other.stats.radius))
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
            return
    for index in range(unit.contact_count * any_bent):
        other = world.units[unit.contacts[index]]
        if _keep_from(unit, other, dx, dy, radius + other.stats.radius - 2 * OVERLAP)[2] and _blocks(unit, other):
            dx = dy = 0.0
    unit.x += dx
    unit.y += dy
    route = unit.route
    shut = route.blocked_loop == world.loop and length(dx, dy) < 0.3 * wanted
    if shut and not world.roomy[int(unit.y), int(unit.x)] and world.loop >= route.walled_loop - WALL_MEMORY_LOOPS // 2:
        route.side, route.walled_loop = -route.side, world.loop + WALL_MEMORY_LOOPS  # Try the side with no wall.
