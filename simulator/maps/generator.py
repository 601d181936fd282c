"""Generates ladder-style maps. A seed always gives the same map."""

import contextlib

import numpy as np
import scipy

from ...gamedata.units import UNITS_BY_ID
from .bases import layout_away_from
from .gamemap import CLIFF, GameMap, Neutral
from .neutrals import neutral
from .plan import MARGIN, Area, AreaKind, DrawError, Draws, Plan, Symmetry, draw_plan, draw_symmetry
from .terrain import RAMP_ROWS, Ramp, TerrainCanvas, ramp_of
from .walking import open_ground, walking_distances

SMALLEST_MAIN = 850
"""Cells. Ladder mains have about 900 to 1,200."""
LONGEST_RUSH = 180
"""Cells on foot between the starts: the median of ladder maps."""
MINING_GROUND = 6
"""Cells around a town hall that must be level ground."""
OTHER_DIAGONAL = {"DestructibleRockEx1DiagonalHugeULBR": "DestructibleRockEx1DiagonalHugeBLUR"}
OTHER_DIAGONAL |= {rising: falling for falling, rising in OTHER_DIAGONAL.items()}


def generate(seed: int, name: str) -> GameMap:
    """Draws maps from the seed until one is sound."""
    draws = Draws(seed)
    while True:
        with contextlib.suppress(DrawError):
            return _draw(draws, draw_symmetry(draws), name)


def _draw(draws: Draws, symmetry: Symmetry, name: str) -> GameMap:
    plan = draw_plan(draws, symmetry)
    terrain = TerrainCanvas(plan, draws)
    bases = [area for area in plan.areas if area.role is not AreaKind.FIELD]
    rich = bases[-1] if draws.chance(0.5) else None
    resources = [each for base in bases for each in _resources(base, plan, rich=base is rich)]
    rocks = [_rocks(ramp) for ramp in terrain.ramps if ramp.passage.has_rocks]
    half = [*resources, *rocks, _plates(terrain.ramps[0])]
    last = plan.areas[-1]
    if last.role is AreaKind.FIELD and draws.chance(0.6):
        half.append(neutral("XelNagaTower", *last.cell))
    main = plan.areas[0].cell
    game_map = GameMap(
        name=name,
        height=terrain.height,
        walkable=terrain.walkable,
        buildable=terrain.buildable,
        playable=(MARGIN, MARGIN, symmetry.columns - MARGIN, symmetry.rows - MARGIN),
        starts=tuple((x + 0.5, y + 0.5) for x, y in (main, symmetry.cell(main))),
        neutrals=(*half, *(_image(each, symmetry) for each in half)),
    )
    _check_ground(terrain, bases, resources)
    _check_routes(game_map, terrain, bases)
    return game_map


def _resources(base: Area, plan: Plan, *, rich: bool) -> list[Neutral]:
    x, y = base.cell
    exits = []
    for passage in plan.passages:
        ends = (passage.upper.cell, passage.lower.cell)
        middle = ramp_of(passage).cell_at(RAMP_ROWS // 2)
        if passage.upper.level == passage.lower.level:
            middle = ((ends[0][0] + ends[1][0]) // 2, (ends[0][1] + ends[1][1]) // 2)
        if base.cell in ends:
            exits.append(middle)
        if plan.symmetry.cell(base.cell) in ends:
            exits.append(plan.symmetry.cell(middle))
    layout = layout_away_from([(exit_x - x, exit_y - y) for exit_x, exit_y in exits], rich=rich)
    return [neutral(name, x + 0.5 + dx, y + 0.5 + dy) for name, dx, dy in layout]


def _corner_below(ramp: Ramp, row: int) -> tuple[int, int]:
    x, y = ramp.cell_at(row)
    return x + (ramp.east > 0), y + (ramp.north > 0)


def _rocks(ramp: Ramp) -> Neutral:
    diagonal = "ULBR" if ramp.east == ramp.north else "BLUR"
    return neutral(f"DestructibleRockEx1DiagonalHuge{diagonal}", *_corner_below(ramp, 2))


def _plates(main_ramp: Ramp) -> Neutral:
    """Ladder maps keep the foot of the main ramp from being walled by the enemy."""
    return neutral("UnbuildablePlatesDestructible", *_corner_below(main_ramp, RAMP_ROWS + 2))


def _image(unit: Neutral, symmetry: Symmetry) -> Neutral:
    name = UNITS_BY_ID[unit.type_id].name
    if symmetry.turned:
        return neutral(name, symmetry.columns - unit.x, symmetry.rows - unit.y)
    return neutral(OTHER_DIAGONAL.get(name, name), symmetry.columns - unit.x, unit.y)


def _check_ground(terrain: TerrainCanvas, bases: list[Area], resources: list[Neutral]) -> None:
    height = terrain.height.astype(int)
    if (height != terrain.image(height)).any() or (terrain.walkable != terrain.image(terrain.walkable)).any():
        raise DrawError("two ramps overlap")
    highest = scipy.ndimage.maximum_filter(np.where(terrain.walkable, height, 0), 3)
    if (terrain.walkable & (highest - height > CLIFF // 4)).any():
        raise DrawError("a cliff can be climbed")
    clear = scipy.ndimage.binary_erosion(terrain.buildable)
    if not all(clear[y, x] for each in resources for x, y in each.blocks):
        raise DrawError("a resource lies on a cliff or a ramp")
    clearance = scipy.ndimage.distance_transform_edt(terrain.buildable)
    if any(clearance[base.cell[::-1]] < MINING_GROUND for base in bases):
        raise DrawError("a town hall has no room")


def _check_routes(game_map: GameMap, terrain: TerrainCanvas, bases: list[Area]) -> None:
    ground = open_ground(game_map)
    main, natural, *_ = cells = [base.cell[::-1] for base in bases]
    # The main ramp is narrower than this, so the main is checked apart.
    wide, _ = scipy.ndimage.label(scipy.ndimage.binary_erosion(ground, np.ones((3, 3))))
    if len({grid[cell] for grid in (wide, terrain.image(wide)) for cell in cells[1:]}) > 1:
        raise DrawError("a base cannot be reached by large units")
    regions, _ = scipy.ndimage.label(ground)
    if regions[main] != regions[natural]:
        raise DrawError("the main has no way out")
    regions, _ = scipy.ndimage.label(game_map.walkable & ~terrain.slope(terrain.ramps[0]), np.ones((3, 3)))
    if regions[main] == regions[natural] or (regions == regions[main]).sum() < SMALLEST_MAIN:
        raise DrawError("the main is small or has a second way in")
    enemy_x, enemy_y = game_map.starts[1]
    if walking_distances(game_map, game_map.starts[0])[int(enemy_y), int(enemy_x)] > LONGEST_RUSH:
        raise DrawError("the starts are too far apart")
