"""The maps that need no file."""

import re
from collections.abc import Callable
from functools import cache, lru_cache, partial

import numpy as np

from ...common.names import fold
from .flat import with_starts
from .gamemap import GameMap
from .generator import generate
from .terrain import LOW_GROUND

LADDER_STYLE = {
    "AmberRidge": 6,
    "BasaltSteps": 3,
    "CopperBasin": 2,
    "DuneCrossing": 10,
    "EchoMesa": 4,
    "FlintValley": 9,
    "GraniteGate": 8,
    "HollowPeak": 5,
}
"""The seed of each named map."""
DEFAULT_MAP = "AmberRidge"

_generated = lru_cache(maxsize=len(LADDER_STYLE))(generate)
"""A map takes up to a second to make, and each game asks for it again."""


def empty_128() -> GameMap:
    """Flat, open ground with no start locations, for tests that spawn their own units."""
    ground = np.ones((128, 128), np.bool_)
    height = np.full(ground.shape, LOW_GROUND, np.uint8)
    return GameMap("Empty128", height, ground, ground.copy(), (0, 0, 128, 128), starts=(), neutrals=())


@cache
def flat_128() -> GameMap:
    return with_starts(empty_128(), "Flat128")


BUILT_IN: dict[str, Callable[[], GameMap]] = {
    **{name: partial(_generated, seed, name) for name, seed in LADDER_STYLE.items()},
    "Flat128": flat_128,
    "Empty128": empty_128,
}


def built_in(name: str) -> Callable[[], GameMap] | None:
    """What makes the built-in map of this name, if there is one. `Generated17` is the map of seed 17."""
    if numbered := re.fullmatch(r"generated([0-9]{1,18})", fold(name)):
        return partial(_generated, int(numbered[1]), f"Generated{int(numbered[1])}")
    return next((make for known, make in BUILT_IN.items() if fold(known) == fold(name)), None)
