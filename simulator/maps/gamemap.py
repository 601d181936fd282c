"""A map as the simulator needs it, wherever it came from."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...common.immutable import Immutable

CLIFF = 16
"""The step between two levels, in the bytes of the API's terrain_height."""
TOWNHALL_SIDE = 5
RESOURCE_MARGIN = 3
"""No town hall may cover a cell this near a mineral field or geyser."""
MINING_REACH = 10
"""From a town hall to the furthest of its resources."""


@dataclass(frozen=True)
class Neutral:
    """A mineral field, geyser, rock, tower or other thing that belongs to no player."""

    type_id: int
    x: float
    y: float
    radius: float
    contents: int = 0
    """Minerals or gas."""
    blocks: tuple[tuple[int, int], ...] = ()
    """The (x, y) cells that cannot be walked while it stands."""


@dataclass(frozen=True, eq=False)
class GameMap(Immutable):
    """Terrain and what stands on it at loop 0. Grids are indexed [y, x]."""

    name: str
    height: NDArray[np.uint8]
    """As the API's terrain_height."""
    walkable: NDArray[np.bool_]
    """Bare terrain: cells under neutrals and town halls count as walkable."""
    buildable: NDArray[np.bool_]
    """As the API's placement_grid."""
    playable: tuple[int, int, int, int]
    """x0, y0, x1, y1."""
    starts: tuple[tuple[float, float], ...]
    neutrals: tuple[Neutral, ...]
