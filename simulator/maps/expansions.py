"""Where on a map town halls belong."""

import functools
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import NDArray

from ...gamedata.units import UNITS_BY_ID
from .gamemap import MINING_REACH, RESOURCE_MARGIN, TOWNHALL_SIDE, GameMap, Neutral

FEWEST_RESOURCES = 5
WALL_FIELD = 100
"""Fields that hold less are walls to mine through."""


@dataclass(frozen=True)
class Expansion:
    point: tuple[float, float]
    resources: tuple[Neutral, ...]


@functools.lru_cache(maxsize=16)
def find_expansions(game_map: GameMap) -> tuple[Expansion, ...]:
    """Every base, the start locations first."""
    left = [each for each in game_map.neutrals if each.contents >= WALL_FIELD]
    rows, columns = np.nonzero(_townhall_cells(game_map))
    sites = np.vstack([np.reshape(game_map.starts, (-1, 2)), np.column_stack([columns, rows]) + 0.5])
    places = np.array([(each.x, each.y) for each in left]).reshape(-1, 2)
    distances = np.hypot(sites[:, :1] - places[:, 0], sites[:, 1:] - places[:, 1])
    heights = game_map.height.astype(int)
    level = heights[sites[:, 1].astype(int), sites[:, 0].astype(int)][:, None]
    near = (distances <= MINING_REACH) & (abs(level - heights[places[:, 1].astype(int), places[:, 0].astype(int)]) < 8)
    geysers = np.array(["geyser" in UNITS_BY_ID[each.type_id].traits for each in left], np.bool_)
    worth = near * (2 * MINING_REACH**2 - distances**2)
    scores = worth.sum(axis=1)
    found: list[Expansion] = []
    while len(sites) and (len(found) < len(game_map.starts) or scores.max() > 1):
        site = len(found) if len(found) < len(game_map.starts) else int(scores.argmax())
        taken = near[site].copy()
        scores -= worth[:, taken].sum(axis=1)
        near[:, taken] = False
        is_base = taken.sum() >= FEWEST_RESOURCES and geysers[taken].any()
        if site < len(game_map.starts) or is_base:
            point = (float(sites[site, 0]), float(sites[site, 1]))
            found.append(Expansion(point, tuple(left[index] for index in np.flatnonzero(taken))))
    return tuple(found)


def _townhall_cells(game_map: GameMap) -> NDArray[np.bool_]:
    """The cells near resources on which a town hall can be centred."""
    resources = np.zeros_like(game_map.buildable)
    for each in game_map.neutrals:
        for x, y in each.blocks if each.contents >= WALL_FIELD else ():
            resources[y, x] = True
    # The ground kept clear around a resource has its corners cut.
    kept = np.ones((2 * RESOURCE_MARGIN + 1,) * 2, np.bool_)
    kept[:: 2 * RESOURCE_MARGIN, :: 2 * RESOURCE_MARGIN] = False
    hall = np.ones((TOWNHALL_SIDE,) * 2, np.bool_)
    fits = scipy.ndimage.binary_erosion(game_map.buildable & ~scipy.ndimage.binary_dilation(resources, kept), hall)
    return fits & scipy.ndimage.maximum_filter(resources, 15)
