"""Where, and how far, one can walk on a map at the start of a game."""

import functools

import numpy as np
import scipy
from numpy.typing import NDArray

from .gamemap import GameMap


def open_ground(game_map: GameMap) -> NDArray[np.bool_]:
    """The cells that can be walked at the start of a game."""
    ground = game_map.walkable.copy()
    for each in game_map.neutrals:
        for x, y in each.blocks:
            ground[y, x] = False
    return ground


@functools.lru_cache(maxsize=32)
def walking_distances(game_map: GameMap, start: tuple[float, float]) -> NDArray[np.float64]:
    """From the point to every cell, around cliffs and rocks. Infinite where there is no way."""
    ground = np.pad(open_ground(game_map), 1)
    width = ground.shape[1]
    flat, cells = ground.ravel(), np.flatnonzero(ground)
    edges = []
    for dx, dy in ((1, 0), (0, 1), (1, 1), (-1, 1)):
        tails = cells[flat[cells + dx] & flat[cells + dy * width] & flat[cells + dx + dy * width]]
        edges.append((np.full(len(tails), np.hypot(dx, dy)), tails, tails + dx + dy * width))
    lengths, tails, heads = map(np.concatenate, zip(*edges, strict=True))
    graph = scipy.sparse.coo_array(
        (lengths, (tails.astype(np.int32), heads.astype(np.int32))), shape=(flat.size, flat.size)
    )
    source = (int(start[1]) + 1) * width + int(start[0]) + 1
    distances = scipy.sparse.csgraph.dijkstra(graph, directed=False, indices=source).reshape(ground.shape)
    distances.flags.writeable = False
    return distances[1:-1, 1:-1]
