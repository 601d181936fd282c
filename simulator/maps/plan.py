"""The plan of a generated map: its areas, their levels, and the passages between them. No cells yet."""

import itertools
import math
import random
from dataclasses import dataclass
from enum import Enum, auto

Cell = tuple[int, int]

MARGIN = 8
"""Cells between the playable area and the map's edge."""
LOW, MIDDLE, HIGH = 0, 1, 2
BASE_SPACING = 27
"""Between town halls: room for two mineral lines and a cliff."""
FIELD_SPACING = 23
LONGEST_PASSAGE = 42
BASES_PER_SIDE = range(6, 9)
DARTS = 300


class AreaKind(Enum):
    MAIN = auto()
    NATURAL = auto()
    BASE = auto()
    FIELD = auto()
    """Open ground with no resources."""


@dataclass(frozen=True)
class Area:
    cell: Cell
    role: AreaKind
    level: int

    @property
    def weight(self) -> int:
        """How many cells further than others it reaches towards its neighbours."""
        return {AreaKind.MAIN: 7, AreaKind.FIELD: -2}.get(self.role, 0)


@dataclass(frozen=True)
class Passage:
    """A choke between areas of one level, or a ramp between two levels."""

    upper: Area
    lower: Area
    half_width: int
    has_rocks: bool = False


@dataclass(frozen=True)
class Symmetry:
    """How one player's half becomes the other's: always flipped east to west, and on most maps north to south too."""

    columns: int
    rows: int
    turned: bool

    def cell(self, cell: Cell) -> Cell:
        return self.columns - 1 - cell[0], self.rows - 1 - cell[1] if self.turned else cell[1]

    def area(self, area: Area) -> Area:
        return Area(self.cell(area.cell), area.role, area.level)


@dataclass(frozen=True)
class Plan:
    """One player's areas and passages. The other's are their images."""

    symmetry: Symmetry
    areas: tuple[Area, ...]
    passages: tuple[Passage, ...]


class DrawError(Exception):
    """These random draws do not make a sound map."""


class Draws:
    """Draws built on `random()` alone, the one sequence that Python promises to keep between versions."""

    def __init__(self, seed: int) -> None:
        self.fraction = random.Random(seed).random

    def between(self, low: int, high: int) -> int:
        return low + int(self.fraction() * (high - low + 1))

    def chance(self, probability: float) -> bool:
        return self.fraction() < probability


def draw_symmetry(draws: Draws) -> Symmetry:
    turned = draws.chance(0.75)
    # Mirrored starts share an edge, so the map is wider to keep them as far apart.
    columns = 8 * draws.between(18, 20) if turned else 8 * draws.between(20, 21)
    return Symmetry(columns, 8 * draws.between(17, 19), turned)


def draw_plan(draws: Draws, symmetry: Symmetry) -> Plan:
    main, natural, front = _home(draws, symmetry)
    areas = [main, natural, front]
    _scatter(draws, symmetry, areas, AreaKind.BASE, along_edge=True)
    _scatter(draws, symmetry, areas, AreaKind.BASE, along_edge=False)
    _scatter(draws, symmetry, areas, AreaKind.FIELD, along_edge=False)
    if sum(area.role is not AreaKind.FIELD for area in areas) not in BASES_PER_SIDE:
        raise DrawError("too few bases")
    home = [Passage(main, natural, 1), Passage(natural, front, 6 if front.level == LOW else 4)]
    return Plan(symmetry, tuple(areas), (*home, *_connect(draws, symmetry, areas[2:], areas)))


def _home(draws: Draws, symmetry: Symmetry) -> tuple[Area, Area, Area]:
    """The main in a corner, its natural along one edge, and the field in front of the natural."""
    x, y = MARGIN + draws.between(15, 18), MARGIN + draws.between(15, 18)
    along, inward = draws.between(33, 35), draws.between(-3, 1)
    offsets = [(0, 0), (along, inward), (along + draws.between(2, 12), inward + draws.between(24, 26))]
    if not symmetry.turned or draws.chance(0.5):
        offsets = [(dy, dx) for dx, dy in offsets]
    north = draws.chance(0.5)
    main, natural, front = ((x + dx, symmetry.rows - 1 - y - dy if north else y + dy) for dx, dy in offsets)
    return (
        Area(main, AreaKind.MAIN, HIGH),
        Area(natural, AreaKind.NATURAL, MIDDLE),
        Area(front, AreaKind.FIELD, draws.between(LOW, MIDDLE)),
    )


def _scatter(draws: Draws, symmetry: Symmetry, areas: list[Area], role: AreaKind, *, along_edge: bool) -> None:
    """Adds areas wherever there is room, nearest to the natural first along the edges."""
    inset = MARGIN + 12
    right, top = symmetry.columns - 1 - inset, symmetry.rows - 1 - inset
    cells = [(draws.between(inset, right), draws.between(inset, top)) for _ in range(DARTS)]
    if along_edge:
        cells = [((inset, y), (right, y), (x, inset), (x, top))[draws.between(0, 3)] for x, y in cells]
        cells.sort(key=lambda cell: _squared(cell, areas[1].cell))
    elif role is AreaKind.FIELD and not symmetry.turned:
        cells.sort(key=lambda cell: abs(2 * cell[0] - symmetry.columns) < FIELD_SPACING + 6, reverse=True)
    taken = [_reach(each, role) for area in areas for each in (area, symmetry.area(area))]
    for x, y in cells:
        level = draws.between(LOW, MIDDLE)
        if any((x - other_x) ** 2 + (y - other_y) ** 2 < reach**2 for (other_x, other_y), reach in taken):
            continue
        area = Area((x, y), role, level)
        image, reach = _reach(symmetry.area(area), role)
        if _squared(area.cell, image) >= reach**2:
            areas.append(area)
            taken += [(area.cell, reach), (image, reach)]
            if role is AreaKind.BASE and not along_edge:
                return


def _reach(area: Area, newcomer: AreaKind) -> tuple[Cell, int]:
    """Its cell, and how far from that a new area must stay."""
    spacing = FIELD_SPACING if AreaKind.FIELD in (newcomer, area.role) else BASE_SPACING
    return area.cell, spacing + max(area.weight, 0)


def _connect(draws: Draws, symmetry: Symmetry, open_areas: list[Area], areas: list[Area]) -> list[Passage]:
    """Joins neighbours: enough to reach every area, and most of the rest, some behind rocks."""
    everywhere = [*areas, *map(symmetry.area, areas)]
    pairs = list(itertools.combinations(open_areas, 2))
    pairs += [(a, symmetry.area(b)) for a, b in itertools.combinations_with_replacement(open_areas, 2)]
    pairs = [(a, b) for a, b in pairs if _are_neighbours(a, b, everywhere)]
    groups = {area: {area} for area in everywhere}
    passages = []
    for a, b in sorted(pairs, key=lambda pair: _squared(pair[0].cell, pair[1].cell)):
        needed = b not in groups[a]
        fields = (a.role, b.role).count(AreaKind.FIELD)
        if not needed and not draws.chance(0.95 if fields else 0.6):
            continue
        for one, other in ((a, b), (symmetry.area(a), symmetry.area(b))):
            joined = groups[one] | groups[other]
            groups.update(dict.fromkeys(joined, joined))
        upper, lower = (a, b) if a.level >= b.level else (b, a)
        has_rocks = not needed and a.level != b.level and draws.chance(0.35)
        half_width = draws.between(3, 6) + 2 * fields if a.level == b.level else 6 if has_rocks else draws.between(6, 9)
        passages.append(Passage(upper, lower, half_width, has_rocks))
    if len(groups[open_areas[0]]) < 2 * len(open_areas):
        raise DrawError("an area cannot be reached")
    return passages


def _are_neighbours(a: Area, b: Area, everywhere: list[Area]) -> bool:
    """Whether they are close, with no third area near the line between them."""
    span = _squared(a.cell, b.cell)
    others = (other.cell for other in everywhere if other not in (a, b))
    return math.sqrt(span) <= LONGEST_PASSAGE and all(
        _squared(a.cell, cell) + _squared(b.cell, cell) > 1.15 * span for cell in others
    )


def _squared(a: Cell, b: Cell) -> int:
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2
