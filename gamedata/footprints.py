"""The cells that a neutral unit blocks, which the API leaves out."""

import math
from collections.abc import Callable
from functools import cache

from .units import UNITS

Shape = Callable[[float, float], bool]
"""Whether a unit covers the cell whose centre lies at this offset from its own."""

LONGEST_REACH = 7

SHAPES: dict[tuple[str, ...], Shape] = {
    ("MineralField",): lambda x, y: abs(x) < 1 and abs(y) < 0.6,
    ("6x6",): lambda x, y: max(abs(x), abs(y)) < 3 and abs(x) + abs(y) < 5,
    ("BLUR",): lambda x, y: max(abs(x), abs(y)) < 5 and abs(x - y) <= 3 and abs(x + y) <= 8,
    ("ULBR",): lambda x, y: max(abs(x), abs(y)) < 5 and abs(x + y) <= 3 and abs(x - y) <= 8,
    ("Blocker8NW", "Blocker8SE"): lambda x, y: abs(x - y) <= 2 and abs(x + y) <= 7,
    ("Blocker8NE", "Blocker8SW"): lambda x, y: abs(x + y) <= 2 and abs(x - y) <= 7,
    ("HorizontalHuge",): lambda x, y: abs(x) < 6 and abs(y) < 2,
    ("VerticalHuge",): lambda x, y: abs(x) < 2 and abs(y) < 6,
    ("Collapsible",): lambda x, y: max(abs(x), abs(y)) < 2.5,
}
"""By a part of the type's name, as measured on the pathing grids of real maps. Other types are square."""


def blocked_cells(name: str, x: float, y: float) -> tuple[tuple[int, int], ...]:
    """The column and row of each, for a unit of the named type that stands there."""
    left, bottom = math.floor(x), math.floor(y)
    return tuple((left + dx, bottom + dy) for dx, dy in _footprint(name, x - left, y - bottom))


@cache
def _footprint(name: str, x_in_cell: float, y_in_cell: float) -> tuple[tuple[int, int], ...]:
    if "walkable" in UNITS[name].traits:
        return ()
    half = UNITS[name].footprint / 2
    covers = next(
        (shape for parts, shape in SHAPES.items() if any(part in name for part in parts)),
        lambda x, y: max(abs(x), abs(y)) < half,
    )
    reach = range(-LONGEST_REACH, LONGEST_REACH + 1)
    return tuple((x, y) for y in reach for x in reach if covers(x + 0.5 - x_in_cell, y + 0.5 - y_in_cell))
