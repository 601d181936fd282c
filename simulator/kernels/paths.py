"""Routes on the ground: the way that a search has found, straightened by line of sight."""

from ..state.codes import MAP_SIDE
from ..state.unit import Route
from ..state.world import FIELDS, LOOK_AHEAD_CELLS, PathField, World
from .basics import length
from .compiler import inline, kernel
from .search import NEIGHBOURS, field_for, search, step_cost
from .terrain import is_line_open, is_open


@inline
def _downhill(world: World, field: PathField, cell: int, destination: int) -> int:
    best, least = cell, 1 << 40
    for direction in range(8):
        step = step_cost(world, field.mobility, cell & 255, cell >> 8, direction, destination)
        neighbour = cell + NEIGHBOURS[direction]
        if step and 0 < field.costs[neighbour] < field.costs[cell] and field.costs[neighbour] + step < least:
            best, least = neighbour, field.costs[neighbour] + step
    return best


@inline
def _is_in_sight(world: World, mobility: int, x: float, y: float, cell: int, destination: int) -> bool:
    return is_line_open(world, mobility, x, y, (cell & 255) + 0.5, (cell >> 8) + 0.5, destination)


@kernel
def plan(world: World, route: Route, mobility: int, x: float, y: float, for_query: bool) -> None:
    """Choose the next corner on the way from (x, y) to the route's goal."""
    goal_x, goal_y = route.goal_x, route.goal_y
    destination = world.obstacle[int(goal_y), int(goal_x)]
    route.planned_x, route.planned_y, route.version = goal_x, goal_y, world.obstacle_version
    route.corner_x, route.corner_y = goal_x, goal_y
    route.dead_end = False
    route.direct = is_line_open(world, mobility, x, y, goal_x, goal_y, destination)
    if route.direct:
        return
    cell = int(y) * MAP_SIDE + int(x)
    goal = int(goal_y) * MAP_SIDE + int(goal_x)
    field = world.fields[field_for(world, mobility, goal, cell, 0 if for_query else 1, 1 if for_query else FIELDS)]
    search(world, field, cell, destination)
    way = world.way
    way[0] = cell
    last, seen, unseen, ended = 0, 0, LOOK_AHEAD_CELLS, False
    while seen + 1 < unseen:  # Look twice as far along the way until a cell is out of sight, and then bisect.
        ahead = min(2 * seen + 1, (seen + unseen) // 2)
        while last < ahead and not ended:
            cell = _downhill(world, field, way[last], destination)
            ended = cell == way[last] or not is_open(world, mobility, cell & 255, cell >> 8, destination)
            if not ended:
                last += 1
                way[last] = cell
        if ahead > last:
            unseen = last + 1
        elif ahead == 1 or _is_in_sight(world, mobility, x, y, way[ahead], destination):
            seen = ahead
        else:
            unseen = ahead
    route.corner_x, route.corner_y = (way[seen] & 255) + 0.5, (way[seen] >> 8) + 0.5
    route.dead_end = ended and seen == last and way[last] != goal


@kernel
def path_length(world: World, mobility: int, x: float, y: float, goal_x: float, goal_y: float) -> float:
    """How far a unit would walk from one free place to another, or 0 if it cannot."""
    route = world.query_route
    route.goal_x, route.goal_y = goal_x, goal_y
    total = 0.0
    while True:
        plan(world, route, mobility, x, y, True)
        stretch = length(route.corner_x - x, route.corner_y - y)
        total += stretch
        if route.direct:
            return total
        if route.dead_end or stretch == 0:
            return 0.0
        x, y = route.corner_x, route.corner_y
