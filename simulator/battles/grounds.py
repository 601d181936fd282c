"""The terrain of SMAC's maps. Each is 32 cells a side, and its outer two cells cannot be entered."""

import numpy as np
from numpy.typing import NDArray

from ..maps.gamemap import CLIFF, GameMap

SIDE, BORDER = 32, 2
LOW_GROUND = 191

Cells = NDArray[np.bool_]
Y, X = np.indices((SIDE, SIDE))


def _room(x0: int, y0: int, x1: int, y1: int, cuts: tuple[int, int, int, int] = (0, 0, 0, 0)) -> Cells:
    """A rectangle whose corners are cut off by so many cells: south-west, south-east, north-west, north-east."""
    west, south, east, north = X - x0, Y - y0, x1 - 1 - X, y1 - 1 - Y
    corners = south + west, south + east, north + west, north + east
    inside = np.min([west, south, east, north], axis=0) >= 0
    return inside & np.all([corner >= cut for corner, cut in zip(corners, cuts, strict=True)], axis=0)


def _ground(name: str, walkable: Cells, rise: NDArray[np.int64] | int = 0) -> GameMap:
    playable = BORDER, BORDER, SIDE - BORDER, SIDE - BORDER
    walkable = walkable & _room(*playable)
    height = np.full((SIDE, SIDE), LOW_GROUND + rise).astype(np.uint8)
    return GameMap(name, height, walkable, walkable, playable, (), ())


def _corridor() -> GameMap:
    north_east = _room(11, 17, 31, 31, (0, 0, 8, 0)) | _room(12, 13, 31, 17, (0, 4, 0, 0))
    south_west = _room(1, 1, 13, 13) | _room(13, 1, 15, 4, (0, 0, 0, 1))
    choke = _room(10, 13, 12, 15, (0, 0, 1, 0)) | _room(13, 10, 16, 13, (0, 2, 0, 0))
    return _ground("Corridor", north_east | south_west | choke)


def _plateau() -> GameMap:
    """High ground with a ramp at each end, and a cliff on its south side that only a colossus can cross."""
    cliffs = _room(4, 12, 28, 13) | _room(4, 19, 7, 21) | _room(25, 19, 28, 21)
    rise = np.clip(np.minimum(X - 3, 28 - X), 0, 4) * (CLIFF // 4) * (Y > 12)
    return _ground("Plateau", _room(0, 5, 32, 21, (3, 3, 3, 3)) & ~cliffs, rise)


LANE = _ground("Lane", _room(0, 7, 32, 25))
FIELD = _ground("Field", _room(0, 0, 32, 32))
OCTAGON = _ground("Octagon", _room(5, 5, 27, 27, (4, 4, 4, 4)))
PIT = _ground("Pit", _room(7, 7, 23, 21, (2, 2, 2, 2)))
ALCOVE = _ground("Alcove", _room(7, 7, 21, 25, (0, 0, 4, 4)))
CORRIDOR = _corridor()
PLATEAU = _plateau()
