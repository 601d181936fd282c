"""The resources of a base, laid out as on ladder maps."""

from simulator.maps.gamemap import Neutral
from simulator.maps.neutrals import neutral

Layout = tuple[tuple[str, float, float], ...]
"""Types, and their offsets from the town hall."""

CORNER: Layout = (
    ("MineralField", 7.5, -1),
    ("MineralField750", 7.5, 2),
    ("MineralField", 6.5, 1),
    ("MineralField750", 6.5, 4),
    ("MineralField", 5.5, 5),
    ("MineralField750", 3.5, 7),
    ("MineralField", 2.5, 6),
    ("MineralField750", -0.5, 7),
    ("VespeneGeyser", 7, -4),
    ("VespeneGeyser", -4, 7),
)
"""Faces north-east."""


def base_resources(x: float, y: float, east: int, north: int) -> list[Neutral]:
    """The fields and geysers of a town hall at (x, y), on the side that the signs `east` and `north` give."""
    return [neutral(name, x + east * dx, y + north * dy) for name, dx, dy in CORNER]
