"""Open, level ground with two starts, on which scenarios are played by default."""

from dataclasses import replace

from .bases import FACINGS
from .gamemap import GameMap
from .neutrals import neutral

STARTS = {(16.5, 64.5): (-1, 0), (110.5, 64.5): (1, 0)}
"""Each with the side on which its resources lie."""


def with_starts(empty: GameMap, name: str) -> GameMap:
    resources = (neutral(kind, x + dx, y + dy) for (x, y), side in STARTS.items() for kind, dx, dy in FACINGS[side])
    return replace(empty, name=name, starts=tuple(STARTS), neutrals=tuple(resources))
