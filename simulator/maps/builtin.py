"""The maps that need no file."""

from collections.abc import Callable

import numpy as np

from gamedata.names import fold
from simulator.maps.bases import base_resources
from simulator.maps.gamemap import GameMap

FLAT_HEIGHT = 191


def empty_128() -> GameMap:
    """Flat, open ground with a base in two corners, for tests that spawn their own units."""
    ground = np.ones((128, 128), np.bool_)
    resources = (*base_resources(16.5, 16.5, -1, -1), *base_resources(111.5, 111.5, 1, 1))
    height = np.full(ground.shape, FLAT_HEIGHT, np.uint8)
    return GameMap(
        "Empty128", height, ground, ground.copy(), (0, 0, 128, 128), ((16.5, 16.5), (111.5, 111.5)), resources
    )


BUILT_IN: dict[str, Callable[[], GameMap]] = {"Empty128": empty_128}


def built_in(name: str) -> Callable[[], GameMap] | None:
    """What makes the built-in map of this name, if there is one."""
    return next((make for known, make in BUILT_IN.items() if fold(known) == fold(name)), None)
