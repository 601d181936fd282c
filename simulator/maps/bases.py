"""The resources of a base, laid out as on ladder maps."""

import math
from collections.abc import Sequence

Point = tuple[float, float]
Layout = tuple[tuple[str, float, float], ...]
"""Types, and their offsets from the town hall."""

NEAR, FAR, GEYSER = "MineralField", "MineralField750", "VespeneGeyser"
RICH = {NEAR: "RichMineralField", FAR: "RichMineralField750", GEYSER: GEYSER}

NORTH_EAST: Layout = (
    *((NEAR, x, y) for x, y in ((6.5, 0), (6.5, 2), (2.5, 6), (-0.5, 6))),
    *((FAR, x, y) for x, y in ((7.5, 1), (6.5, 4), (5.5, 5), (0.5, 7))),
    (GEYSER, 7, -3),
    (GEYSER, -4, 7),
)
EAST: Layout = (
    *((NEAR, x, y) for x, y in ((6.5, -4), (6.5, -2), (6.5, 0), (6.5, 2))),
    *((FAR, x, y) for x, y in ((7.5, -3), (7.5, 1), (6.5, 4), (5.5, 5))),
    (GEYSER, 2, -7),
    (GEYSER, 2, 7),
)


def flipped(layout: Layout, east: int, north: int) -> Layout:
    return tuple((name, east * x, north * y) for name, x, y in layout)


FACINGS: dict[Point, Layout] = {
    **{(east, north): flipped(NORTH_EAST, east, north) for east in (1, -1) for north in (1, -1)},
    **{(east, 0): flipped(EAST, east, 1) for east in (1, -1)},
}


def layout_away_from(exits: Sequence[Point], *, rich: bool) -> Layout:
    """The layout that lies furthest from the ways out of a base, given as offsets. A rich base has six fields."""

    def crowding(facing: Point) -> float:
        return max((facing[0] * x + facing[1] * y) / math.hypot(x, y) / math.hypot(*facing) for x, y in exits)

    layout = FACINGS[min(FACINGS, key=lambda facing: round(crowding(facing), 6))]
    return tuple((RICH[name], x, y) for name, x, y in layout[:6] + layout[8:]) if rich else layout
