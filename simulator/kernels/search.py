"""A* from the goal outward, kept in a `PathField` so that later units resume it.

Cells are expanded in the order of their estimated total, then of the estimate of what is left. A step on open ground
raises the total by little, so a running search keeps such cells in a ring of buckets, one for each total. That is
faster than the field's heap, which holds the other cells, and all of them between searches.
"""

import numpy as np

from ..state.codes import MAP_SIDE, Cell
from ..state.world import BUCKETS, MAX_FRONTIER, PathField, World
from .compiler import inline, kernel, trailing_zeros
from .terrain import is_open

STRAIGHT_COST = 10
DIAGONAL_COST = 14
OBSTACLE_COST = 10_000
WALL_COST = 40_000
"""Dearer than any detour, but finite: a unit that cannot reach its goal walks up to whatever is in the way."""
TOTAL_STEP = 2
"""Every cost above is a multiple of this, and so is the difference between two totals."""
NEIGHBOURS_X = np.array([1, -1, 0, 0, 1, 1, -1, -1])
NEIGHBOURS_Y = np.array([0, 0, 1, -1, 1, -1, 1, -1])
NEIGHBOURS = NEIGHBOURS_Y * MAP_SIDE + NEIGHBOURS_X
CELL, ENTRY = 0xFFFF, 0xFFFF_FFFF
"""A bucket's entry is `left << 16 | cell`, and the heap's is `total << 32 | entry`."""
NO_TOTAL = 1 << 40


@inline
def _push(field: PathField, key: int) -> None:
    heap, place = field.frontier, field.frontier_size
    if place == MAX_FRONTIER:
        return
    field.frontier_size += 1
    while place and heap[(place - 1) >> 1] > key:
        heap[place] = heap[(place - 1) >> 1]
        place = (place - 1) >> 1
    heap[place] = key


@inline
def _pop(field: PathField) -> int:
    heap = field.frontier
    least = heap[0]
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
    return least


@inline
def _bucket(total: int) -> int:
    return total // TOTAL_STEP % BUCKETS


@inline
def _reach(field: PathField, cell: int, cost: int) -> int:
    """Note the cost of a way to the cell, and return its key for the heap."""
    field.costs[cell & CELL] = -cost
    field.first_cell, field.last_cell = min(field.first_cell, cell), max(field.last_cell, cell)
    across = abs((cell & 255) - (field.toward & 255))
    along = abs((cell >> 8) - (field.toward >> 8))
    left = STRAIGHT_COST * max(across, along) + (DIAGONAL_COST - STRAIGHT_COST) * min(across, along)
    return (cost + left) << 32 | left << 16 | cell


@inline
def _enqueue(world: World, field: PathField, key: int, total: int) -> None:
    """The bucket of the present `total` is kept sorted, with its least entry last."""
    if key >> 32 >= total + BUCKETS * TOTAL_STEP:
        _push(field, key)
        return
    bucket, entry = _bucket(key >> 32), key & ENTRY
    place = world.bucket_sizes[bucket] & ENTRY
    world.bucket_sizes[bucket] += 1
    while key >> 32 == total and place and world.buckets[bucket, place - 1] < entry:
        world.buckets[bucket, place] = world.buckets[bucket, place - 1]
        place -= 1
    world.buckets[bucket, place] = entry


@inline
def _next_total(world: World, field: PathField, total: int) -> int:
    least = field.frontier[0] >> 32 if field.frontier_size else NO_TOTAL
    for later in range(total + TOTAL_STEP, total + BUCKETS * TOTAL_STEP, TOTAL_STEP):
        if world.bucket_sizes[_bucket(later)]:
            return min(least, later)
    return least


@inline
def _sort_bucket(world: World, field: PathField, total: int) -> None:
    """Add the heap's entries of this total, and drop the cells to which a cheaper way has since been found."""
    bucket, count = _bucket(total), 0
    while field.frontier_size and field.frontier[0] >> 32 == total:
        world.buckets[bucket, world.bucket_sizes[bucket]] = _pop(field) & ENTRY
        world.bucket_sizes[bucket] += 1
    for index in range(world.bucket_sizes[bucket]):
        entry = world.buckets[bucket, index]
        world.buckets[BUCKETS, count] = entry
        count += field.costs[entry & CELL] < 0
    world.bucket_sizes[bucket] = count
    for index in range(count):  # A bucket is small, so counting the greater entries beats a sort that branches.
        entry, place = world.buckets[BUCKETS, index], 0
        for other in range(count):
            place += world.buckets[BUCKETS, other] > entry
        world.buckets[bucket, place] = entry


@inline
def step_cost(world: World, mobility: int, x: int, y: int, direction: int, destination: int) -> int:
    """0 where the step leaves the map or cuts a corner."""
    to_x, to_y = x + NEIGHBOURS_X[direction & 7], y + NEIGHBOURS_Y[direction & 7]
    if not (world.x0 <= to_x < world.x1 and world.y0 <= to_y < world.y1):
        return 0
    corners = is_open(world, mobility, to_x, y, destination) & is_open(world, mobility, x, to_y, destination)
    return STRAIGHT_COST * (direction < 4) + DIAGONAL_COST * ((direction >= 4) & corners)


@inline
def _is_cheaper(field: PathField, cell: int, cost: int) -> bool:
    known = field.costs[cell & CELL]
    return (known == 0) | (known < -cost)


@inline
def _expand(world: World, field: PathField, cell: int, total: int, destination: int) -> None:
    cost, mobility = -field.costs[cell], field.mobility
    field.costs[cell] = cost
    directions = 0  # Few neighbours can gain. They are picked out first, without a branch to mispredict.
    for direction in range(8):
        step = STRAIGHT_COST if direction < 4 else DIAGONAL_COST
        directions |= _is_cheaper(field, cell + NEIGHBOURS[direction], cost + step) << direction
    while directions:
        direction = trailing_zeros(directions) & 7
        directions &= directions - 1
        step = step_cost(world, mobility, cell & 255, cell >> 8, direction, destination)
        if step == 0:
            continue
        neighbour = (cell + NEIGHBOURS[direction]) & CELL
        x, y = neighbour & 255, neighbour >> 8
        if not is_open(world, mobility, x, y, destination):
            step += WALL_COST if world.walking[mobility, y, x] == Cell.WALL else OBSTACLE_COST
            if not _is_cheaper(field, neighbour, cost + step):
                continue
        _enqueue(world, field, _reach(field, neighbour, cost + step), total)


@kernel
def search(world: World, field: PathField, wanted: int, destination: int) -> None:
    """Go on until the cost of the wanted cell is final."""
    total = 0
    while field.costs[wanted] <= 0:
        total = _next_total(world, field, total)
        if total == NO_TOTAL:
            return
        _sort_bucket(world, field, total)
        bucket = _bucket(total)
        while world.bucket_sizes[bucket] and field.costs[wanted] <= 0:
            world.bucket_sizes[bucket] -= 1
            _expand(world, field, world.buckets[bucket, world.bucket_sizes[bucket]] & CELL, total, destination)
    for later in range(total, total + BUCKETS * TOTAL_STEP, TOTAL_STEP):
        bucket = _bucket(later)
        for index in range(world.bucket_sizes[bucket]):
            entry = world.buckets[bucket, index]
            if field.costs[entry & CELL] < 0:
                _push(field, later << 32 | entry)
        world.bucket_sizes[bucket] = 0


@kernel
def field_for(world: World, mobility: int, goal: int, start: int, first: int, last: int) -> int:
    """The field for this goal among those from `first` up to `last`, or else one begun anew.

    That is the last used of those that the obstacles have outdated, whose memory is likeliest to be in the processor's
    cache. Failing one, it is the least recently used.
    """
    world.field_clock += 1
    chosen, best = first, -(1 << 62)
    for index in range(first, last):
        field = world.fields[index]
        current = field.version == world.obstacle_version
        if current and field.goal == goal and field.mobility == mobility:
            field.used = world.field_clock
            return index
        fitness = -field.used if current else field.used
        if fitness > best:
            chosen, best = index, fitness
    field = world.fields[chosen]
    field.goal, field.mobility, field.toward = goal, mobility, start
    field.version, field.used, field.frontier_size = world.obstacle_version, world.field_clock, 0
    for cell in range(field.first_cell & CELL, (field.last_cell & CELL) + 1):  # Masked, this compiles to a memset.
        field.costs[cell] = 0
    field.first_cell = field.last_cell = goal
    _push(field, _reach(field, goal, 1))
    return chosen
