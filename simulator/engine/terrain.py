"""Writes a map's bare terrain into a new world: cliff levels, and a walking grid for each kind of unit."""

import functools

import numpy as np
from numpy.typing import NDArray

from ..maps.gamemap import CLIFF, GameMap
from ..state.codes import MAP_SIDE, NOBODY, OWNERS, Cell, Mobility
from ..state.world import LEVELS, MAX_SIGHT, SIGHT_STEPS, World

WIDEST_CLIFF = 4
"""In cells. Reapers and colossi cross no more."""

Cells = tuple[NDArray[np.intp], NDArray[np.intp]]
"""Rows, then columns."""


def lay_out(game_map: GameMap, world: World, memory: np.void) -> None:
    world.x0, world.y0, world.x1, world.y1 = game_map.playable
    world.obstacle_version = 1
    memory["obstacle"].fill(NOBODY)
    for name, grid in bare_grids(game_map).items():
        memory[name][...] = grid


def pack(cells: NDArray[np.bool_] | NDArray[np.uint8]) -> NDArray[np.int64]:
    """A whole grid at a bit a cell, as the vision kernel keeps it."""
    return np.packbits(cells, bitorder="little").view(np.int64)


def for_wide_units(narrow: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The walking grid without the cells that belong to no free block of two by two."""
    free = narrow == Cell.FREE.value
    blocks = np.zeros((free.shape[0] + 1, free.shape[1] + 1), np.bool_)
    blocks[1:-1, 1:-1] = free[1:, 1:] & free[1:, :-1] & free[:-1, 1:] & free[:-1, :-1]
    in_a_block = blocks[1:, 1:] | blocks[1:, :-1] | blocks[:-1, 1:] | blocks[:-1, :-1]
    return narrow - (free & ~in_a_block)


def block(walking: NDArray[np.uint8], game_map: GameMap, cells: Cells, blocked: NDArray[np.bool_] | bool) -> None:
    """Block or open the cells for all but wide units. `walking` has a grid for each `Mobility`."""
    bare = bare_grids(game_map)["walking"]
    for mobility in (Mobility.NARROW, Mobility.CLIMBING):
        walking[mobility][cells] = np.where(blocked, Cell.OBSTACLE.value, bare[mobility][cells])


def widen(walking: NDArray[np.uint8], cells: Cells) -> tuple[int, int, int, int]:
    """Work the wide units' grid out again round the cells. Returns the bottom, left, top and right of that."""
    ys, xs = cells[0].tolist(), cells[1].tolist()
    bottom, left, top, right = max(min(ys) - 2, 0), max(min(xs) - 2, 0), max(ys) + 3, max(xs) + 3
    window = walking[:, bottom:top, left:right]
    window[Mobility.WIDE, 1:-1, 1:-1] = for_wide_units(window[Mobility.NARROW])[1:-1, 1:-1]
    walking[Mobility.WIDE][cells] = np.minimum(walking[Mobility.WIDE][cells], walking[Mobility.NARROW][cells])
    return bottom, left, top, right


def roomy(wide: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """For all but the outermost cells: whether the cell and its eight neighbours are free."""
    free = wide == Cell.FREE.value
    rows = free[:-2] & free[1:-1] & free[2:]
    return rows[:, :-2] & rows[:, 1:-1] & rows[:, 2:]


@functools.lru_cache(maxsize=4)
def bare_grids(game_map: GameMap) -> dict[str, np.ndarray]:
    """By the name of the world's field. Games share them, so never change them."""
    x0, y0, x1, y1 = game_map.playable
    rows, columns = game_map.walkable.shape
    height = np.zeros((MAP_SIDE, MAP_SIDE), np.int16)
    height[:rows, :columns] = game_map.height
    walkable = np.zeros((MAP_SIDE, MAP_SIDE), np.bool_)
    walkable[y0:y1, x0:x1] = game_map.walkable[y0:y1, x0:x1]

    walking = np.zeros((len(Mobility), MAP_SIDE, MAP_SIDE), np.uint8)
    walking[Mobility.NARROW] = walkable * Cell.FREE
    walking[Mobility.WIDE] = for_wide_units(walking[Mobility.NARROW])
    walking[Mobility.CLIMBING] = (walkable | _cliffs(walkable, height) | _cliffs(walkable.T, height.T).T) * Cell.FREE
    level = _levels(height, walkable)
    radii, offsets = np.ogrid[: MAX_SIGHT * SIGHT_STEPS + 1, : MAX_SIGHT + 1]
    return {
        "height": height,
        "level": level,
        "walking": np.tile(walking, (OWNERS, 1, 1)),
        "roomy": np.pad(roomy(walking[Mobility.WIDE]), 1),
        "level_bits": np.array([pack(level <= top) for top in range(LEVELS)]),
        "disc_widths": np.sqrt(np.maximum((radii / SIGHT_STEPS) ** 2 - offsets**2, 0)),
    }


def _levels(height: NDArray[np.int16], walkable: NDArray[np.bool_]) -> NDArray[np.int16]:
    """Counted from the lowest ground of any size. A ramp changes level half way up."""
    counts = np.bincount(height[walkable], minlength=1)
    lowest = np.flatnonzero(counts >= 0.05 * counts.max())[0]
    return np.clip((height - lowest + CLIFF // 2) // CLIFF, 0, LEVELS - 2)


def _cliffs(walkable: NDArray[np.bool_], height: NDArray[np.int16]) -> NDArray[np.bool_]:
    """The short runs of wall along a row that have ground one level apart at their two ends."""
    cliffs = np.zeros_like(walkable)
    for width in range(1, WIDEST_CLIFF + 1):
        count = MAP_SIDE - width - 1
        climb = np.abs(height[:, :count] - height[:, -count:])
        runs = walkable[:, :count] & walkable[:, -count:] & (np.abs(climb - CLIFF) <= CLIFF // 4)
        for offset in range(1, width + 1):
            runs &= ~walkable[:, offset : offset + count]
        for offset in range(1, width + 1):
            cliffs[:, offset : offset + count] |= runs
    return cliffs
