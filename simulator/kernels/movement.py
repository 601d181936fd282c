"""One loop's movement of one unit: the step that its task asked for, and the pushes that it got."""

import math

from ..state.codes import EDGE, MOBILITIES, NOBODY
from ..state.unit import SimUnit
from ..state.world import World
from .avoidance import find_way_round, step_among_units
from .basics import length, turn
from .compiler import inline
from .paths import plan
from .terrain import slide

REPLAN_LOOPS = 128
CORNER_REACHED = 0.45
GOAL_DRIFT = 1.5
"""How far a goal may move before the route is planned again."""
STALL_LOOPS = 24
"""A unit that has come no nearer for this long, close to where its way ends, gives up."""
STALL_DISTANCE = 3.0
MAX_PUSH = 0.2
"""A loop. The rest of a push waits for the next."""
MAX_STEP = 0.95
FAR = 1000.0


@inline
def _steer(world: World, unit: SimUnit) -> float:
    """Bring the route's corner up to date and return how far it is. Notices when the unit is getting nowhere."""
    route = unit.route
    if route.direct:
        route.corner_x, route.corner_y = route.goal_x, route.goal_y
    distance = length(route.corner_x - unit.x, route.corner_y - unit.y)
    drift = abs(route.goal_x - route.planned_x) + abs(route.goal_y - route.planned_y)
    turning = distance < CORNER_REACHED and not (route.direct or route.dead_end)
    expired = (world.loop >= route.expires_loop) | (route.version != world.obstacle_version)
    if expired | turning | (drift > GOAL_DRIFT) | (route.stalled_loops & 31 == 7):
        before_x, before_y = route.corner_x, route.corner_y
        plan(world, route, unit.owner * MOBILITIES + unit.stats.mobility, unit.x, unit.y, False)
        distance = length(route.corner_x - unit.x, route.corner_y - unit.y)
        if route.expires_loop == 0 or drift > GOAL_DRIFT or route.corner_x != before_x or route.corner_y != before_y:
            route.nearest = distance + 1
        route.expires_loop = world.loop + REPLAN_LOOPS
    route.stalled_loops = (route.stalled_loops + 1) * (distance >= route.nearest - 0.01)
    route.nearest = min(route.nearest, distance)
    stalled = (route.stalled_loops > STALL_LOOPS) & (distance - route.stop_distance < STALL_DISTANCE)
    route.stuck = (route.dead_end & (distance < 0.1)) | (stalled & (route.direct | route.dead_end))
    return distance


@inline
def move(world: World, unit: SimUnit) -> None:
    route, stats = unit.route, unit.stats
    dx, dy = min(max(unit.push_x, -MAX_PUSH), MAX_PUSH), min(max(unit.push_y, -MAX_PUSH), MAX_PUSH)
    unit.push_x -= dx
    unit.push_y -= dy
    cell_x, cell_y = int(unit.x), int(unit.y)
    if route.wanted:
        speed = stats.speed
        if stats.flying:
            route.corner_x, route.corner_y, route.direct = route.goal_x, route.goal_y, True
            distance = length(route.goal_x - unit.x, route.goal_y - unit.y)
        else:
            distance = _steer(world, unit)
            speed *= stats.creep_speed_factor if world.creep[cell_y, cell_x] else 1.0
        x, y = route.corner_x - unit.x, route.corner_y - unit.y
        left = max(distance - route.stop_distance, 0.0) if route.direct else FAR
        unit.pace = min(speed, unit.pace + stats.acceleration, MAX_STEP - MAX_PUSH)
        if route.brakes:
            unit.pace = min(unit.pace, math.sqrt(2 * stats.acceleration * left) + stats.acceleration)
        if distance > 1e-9:
            inverse, step = 1 / distance, min(unit.pace, distance, left)
            x, y = x * inverse, y * inverse
            if unit.contact_count and step > 0 and not (unit.phasing or stats.flying):
                x, y = find_way_round(world, unit, x, y, left)
            if (x != 0 or y != 0) and not turn(unit, x, y) and stats.turns_first:
                step = 0.0
            dx, dy = dx + x * step, dy + y * step
        unit.moved_loop = world.loop
    unit.touching = NOBODY
    if stats.flying:
        unit.x = min(max(unit.x + dx, world.x0 + EDGE), world.x1 - EDGE)
        unit.y = min(max(unit.y + dy, world.y0 + EDGE), world.y1 - EDGE)
    elif (unit.contact_count or unit.neighbour_count) and not unit.phasing:
        step_among_units(world, unit, dx, dy)
    elif world.roomy[cell_y, cell_x]:
        unit.x += dx
        unit.y += dy
    else:
        slide(world, unit, dx, dy)
