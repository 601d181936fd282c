"""Routes on the ground: A* from the goal outward, kept so that later units resume it, and straightened by sight."""

from ..state.codes import MAP_SIDE, Cell
from ..state.unit import Route
from ..state.world import FIELDS, LOOK_AHEAD_CELLS, MAX_FRONTIER, Field, World
from .basics import length
from .compiler import entry, inline, kernel
from .terrain import is_line_open, is_open

STRAIGHT_COST = 10
DIAGONAL_COST = 14
OBSTACLE_COST = 10_000
WALL_COST = 40_000
"""Dearer than any detour, but finite: a unit that cannot reach its goal walks up to whatever is in the way."""
NEIGHBOURS_X = (1, -1, 0, 0, 1, 1, -1, -1)
NEIGHBOURS_Y = (0, 0, 1, -1, 1, -1, 1, -1)


@kernel
def _reach(field: Field, cell: int, cost: int) -> None:
    """Put the cell on the frontier, a binary heap ordered by estimated total, then by what is left."""
    if field.frontier_size == MAX_FRONTIER:
        return
    field.costs[cell] = -cost
    field.first_cell, field.last_cell = min(field.first_cell, cell), max(field.last_cell, cell)
    across = abs((cell & 255) - (field.toward & 255))
    along = abs((cell >> 8) - (field.toward >> 8))
    left = STRAIGHT_COST * max(across, along) + (DIAGONAL_COST - STRAIGHT_COST) * min(across, along)
    key = (cost + left) << 32 | left << 16 | cell
    place = field.frontier_size
    field.frontier_size += 1
    while place and field.frontier[(place - 1) >> 1] > key:
        field.frontier[place] = field.frontier[(place - 1) >> 1]
        place = (place - 1) >> 1
    field.frontier[place] = key


@inline
def _cheapest(field: Field) -> int:
    heap = field.frontier
    cell = heap[0] & 0xFFFF
    field.frontier_size -= 1
    size = field.frontier_size
    key = heap[size]
    place = 0
    child = 1
    while child < size:
        child += heap[child + 1] < heap[child]
        if heap[child] >= key:
            break
        heap[place] = heap[child]
        place = child
        child = 2 * place + 1
    heap[place] = key
    return cell


@inline
def _step_cost(world: World, mobility: int, x: int, y: int, direction: int, destination: int) -> int:
    """0 where the step leaves the map or cuts a corner."""
    to_x, to_y = x + NEIGHBOURS_X[direction], y + NEIGHBOURS_Y[direction]
    if not (world.x0 <= to_x < world.x1 and world.y0 <= to_y < world.y1):
        return 0
    if direction < 4:
        return STRAIGHT_COST
    clear = is_open(world, mobility, to_x, y, destination) and is_open(world, mobility, x, to_y, destination)
    return DIAGONAL_COST if clear else 0


@kernel
def _search(world: World, field: Field, wanted: int, destination: int) -> None:
    """Go on until the cost of the wanted cell is final."""
    mobility = field.mobility
    while field.costs[wanted] <= 0 and field.frontier_size:
        cell = _cheapest(field)
        cost = -field.costs[cell]
        if cost < 0:
            continue
        field.costs[cell] = cost
        x, y = cell & 255, cell >> 8
        for direction in range(8):
            step = _step_cost(world, mobility, x, y, direction, destination)
            to_x, to_y = x + NEIGHBOURS_X[direction], y + NEIGHBOURS_Y[direction]
            if step == 0 or field.costs[to_y * MAP_SIDE + to_x] > 0:
                continue
            if not is_open(world, mobility, to_x, to_y, destination):
                step += WALL_COST if world.walking[mobility, to_y, to_x] == Cell.WALL else OBSTACLE_COST
            known = -field.costs[to_y * MAP_SIDE + to_x]
            if known == 0 or cost + step < known:
                _reach(field, to_y * MAP_SIDE + to_x, cost + step)


@kernel
def _field_for(world: World, mobility: int, goal: int, start: int, first: int, last: int) -> int:
    """The field for this goal among those from `first` up to `last`, or else the least recently used, begun anew."""
    world.field_clock += 1
    oldest = first
    for index in range(first, last):
        field = world.fields[index]
        if field.goal == goal and field.mobility == mobility and field.version == world.obstacle_version:
            field.used = world.field_clock
            return index
        if field.used < world.fields[oldest].used:
            oldest = index
    field = world.fields[oldest]
    field.goal, field.mobility, field.toward = goal, mobility, start
    field.version, field.used, field.frontier_size = world.obstacle_version, world.field_clock, 0
    for cell in range(max(field.first_cell, 0), field.last_cell + 1):
        field.costs[cell] = 0
    field.first_cell = field.last_cell = goal
    _reach(field, goal, 1)
    return oldest


@inline
def _downhill(world: World, field: Field, cell: int, destination: int) -> int:
    best, least = cell, 1 << 40
    for direction in range(8):
        step = _step_cost(world, field.mobility, cell & 255, cell >> 8, direction, destination)
        neighbour = cell + NEIGHBOURS_Y[direction] * MAP_SIDE + NEIGHBOURS_X[direction]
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
    field = world.fields[_field_for(world, mobility, goal, cell, 0 if for_query else 1, 1 if for_query else FIELDS)]
    _search(world, field, cell, destination)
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


@entry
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
