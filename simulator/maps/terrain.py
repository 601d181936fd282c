"""Draws a plan as cells: plateaus, the cliffs between them, chokes and ramps."""

import math
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import NDArray

from .gamemap import CLIFF
from .plan import MARGIN, Area, AreaKind, Cell, DrawError, Draws, Passage, Plan

Mask = NDArray[np.bool_]

VOID = -1
LOW_GROUND = 191
"""The terrain_height of the lowest level on ladder maps."""
RAMP_ROWS = 8
"""Diagonal rows of cells from a ramp's top to its foot."""
BASE_CLEARING = 10.5
REACH = {AreaKind.MAIN: 21, AreaKind.NATURAL: 15, AreaKind.BASE: 15, AreaKind.FIELD: 17}
"""The radius of an area where no neighbour bounds it."""
THINNEST_GAP = 3
RIPPLE_CELLS = 8
"""The length of the bumps in an area's outline."""


@dataclass(frozen=True)
class Ramp:
    """A diagonal ramp, the only kind on which python-sc2 can place a wall."""

    top: Cell
    """The middle cell of its highest full row."""
    east: int
    north: int
    """The signs of the way down."""
    passage: Passage

    def cell_at(self, row: int) -> Cell:
        """The middle cell of an even row, counted from the top."""
        return self.top[0] + self.east * row // 2, self.top[1] + self.north * row // 2


def ramp_of(passage: Passage) -> Ramp:
    """The ramp on the border of the passage's two areas."""
    (x0, y0), (x1, y1) = passage.upper.cell, passage.lower.cell
    east, north = (1 if x1 > x0 else -1), (1 if y1 > y0 else -1)
    share = 0.5 + (passage.upper.weight - passage.lower.weight) / 2 / math.hypot(x1 - x0, y1 - y0)
    x, y = round(x0 + share * (x1 - x0)), round(y0 + share * (y1 - y0))
    return Ramp((x - 2 * east, y - 2 * north), east, north, passage)


class TerrainCanvas:
    """Every stroke is drawn for both players, so the result is symmetric."""

    def __init__(self, plan: Plan, draws: Draws) -> None:
        self._symmetry = plan.symmetry
        self._y, self._x = np.indices((plan.symmetry.rows, plan.symmetry.columns), sparse=True)
        self._level = np.full((plan.symmetry.rows, plan.symmetry.columns), VOID)
        self.ramps = [ramp_of(each) for each in plan.passages if each.upper.level != each.lower.level]
        self._draw_areas(plan, draws)
        self._draw_passages(plan)
        self._cut_cliffs()
        self.height = (LOW_GROUND + CLIFF * self._rimmed_levels()).astype(np.uint8)
        self.buildable = self._level != VOID
        self.walkable = self.buildable.copy()
        for ramp in self.ramps:
            self._draw_ramp(ramp)
        regions, _ = scipy.ndimage.label(self.walkable)
        self.walkable &= regions == regions[plan.areas[0].cell[::-1]]
        self.buildable &= self.walkable

    def image(self, grid: NDArray) -> NDArray:
        """The grid as the other player has it."""
        return grid[::-1, ::-1] if self._symmetry.turned else grid[:, ::-1]

    def slope(self, ramp: Ramp) -> Mask:
        row, across = self._ramp_axes(ramp)
        slope = (row >= 0) & (row < RAMP_ROWS) & (across <= ramp.passage.half_width)
        if ramp.passage.upper.role is AreaKind.MAIN:
            # The flared top of a ladder map's main ramp, which two depots and a barracks close.
            slope |= ((row == 0) & (across <= 2)) | ((row == -1) & (across <= 1))
        return slope

    def _draw_areas(self, plan: Plan, draws: Draws) -> None:
        areas = [*plan.areas, *map(self._symmetry.area, plan.areas)]
        distances = np.stack([self._distance(area.cell, area.cell) - area.weight for area in areas])
        nearest, second = np.partition(distances, 1, axis=0)[:2]
        self._own = dict(zip(areas, distances <= nearest, strict=True))
        gap = THINNEST_GAP + 6 * self._ripples(draws) ** 2
        outline = 6 * self._ripples(draws) - 3
        for area, distance in zip(plan.areas, distances, strict=False):
            inside = (second - nearest > gap) & (distance + area.weight < REACH[area.role] + outline)
            if area.role is not AreaKind.FIELD:
                inside |= distance + area.weight < BASE_CLEARING + area.weight / 2
            self._paint(inside & self._own[area], area.level)

    def _draw_passages(self, plan: Plan) -> None:
        for passage in plan.passages:
            if passage.upper.level == passage.lower.level:
                band = self._distance(passage.upper.cell, passage.lower.cell) <= passage.half_width
                self._paint(band & (self._own[passage.upper] | self._own[passage.lower]), passage.upper.level)
        for ramp in self.ramps:
            row, across = self._ramp_axes(ramp)
            near = across <= ramp.passage.half_width + 6
            self._draw_landing(ramp.passage.upper, ramp.cell_at(-6), near & (row >= -8) & (row < 2), row < 0)
            foot = near & (row >= RAMP_ROWS - 2) & (row < RAMP_ROWS + 6)
            self._draw_landing(ramp.passage.lower, ramp.cell_at(RAMP_ROWS + 4), foot, row >= RAMP_ROWS)

    def _draw_landing(self, area: Area, end: Cell, landing: Mask, beyond_ramp: Mask) -> None:
        road = (self._distance(end, area.cell) <= 5) & beyond_ramp & self._own[area]
        self._paint(landing | road, area.level)

    def _cut_cliffs(self) -> None:
        """Clears the map's rim, the cells where two levels touch, and slivers."""
        playable = np.pad(np.ones(np.subtract(self._level.shape, 2 * MARGIN + 2), np.bool_), MARGIN + 1)
        highest = scipy.ndimage.maximum_filter(self._level, 3)
        lowest = scipy.ndimage.minimum_filter(np.where(self._level == VOID, highest.max(), self._level), 3)
        ground = playable & (self._level != VOID) & (highest == lowest)
        for ramp in self.ramps:
            row, across = self._ramp_axes(ramp)
            flanks = (row >= 0) & (row < RAMP_ROWS) & (across <= ramp.passage.half_width + 6)
            ground &= ~(flanks | self.image(flanks))
        self._level[~scipy.ndimage.binary_opening(ground, scipy.ndimage.generate_binary_structure(2, 1))] = VOID

    def _rimmed_levels(self) -> NDArray[np.int_]:
        """A cliff's first cell is as high as the ground that it edges, and the rest is a chasm."""
        return np.where(self._level == VOID, scipy.ndimage.maximum_filter(self._level, 3), self._level)

    def _draw_ramp(self, ramp: Ramp) -> None:
        row, across = self._ramp_axes(ramp)
        upper, lower = ramp.passage.upper.level, ramp.passage.lower.level
        for end, level in ((-2, upper), (RAMP_ROWS, lower)):
            if (self._level[(row >= end) & (row <= end + 1) & (across < ramp.passage.half_width)] != level).any():
                raise DrawError("a ramp leads nowhere")
        slope = self.slope(ramp)
        heights = LOW_GROUND + CLIFF * upper - CLIFF // RAMP_ROWS * np.maximum(row, 0)
        for cells, values in ((slope, heights), (self.image(slope), self.image(heights))):
            self.height[cells] = values[cells]
            self.walkable[cells] = True
            self.buildable[cells] = False

    def _paint(self, cells: Mask, level: int) -> None:
        self._level[cells | self.image(cells)] = level

    def _ramp_axes(self, ramp: Ramp) -> tuple[NDArray[np.int_], NDArray[np.int_]]:
        """For each cell, its diagonal row down the ramp and its distance from the ramp's middle."""
        x, y = ramp.east * (self._x - ramp.top[0]), ramp.north * (self._y - ramp.top[1])
        return x + y, np.abs(x - y)

    def _distance(self, start: Cell, end: Cell) -> NDArray[np.float64]:
        """From each cell to the segment."""
        x, y = self._x - start[0], self._y - start[1]
        dx, dy = end[0] - start[0], end[1] - start[1]
        along = np.clip((x * dx + y * dy) / (dx * dx + dy * dy), 0, 1) if dx or dy else 0.0
        return np.sqrt((x - along * dx) ** 2 + (y - along * dy) ** 2)

    def _ripples(self, draws: Draws) -> NDArray[np.float64]:
        """Smooth noise from 0 to 1. Whole numbers are interpolated, so that every machine gets the same cells."""
        rows, columns = self._symmetry.rows // RIPPLE_CELLS + 2, self._symmetry.columns // RIPPLE_CELLS + 2
        knots = np.array([[draws.between(0, 16) for _ in range(columns)] for _ in range(rows)])
        (row, up), (column, right) = divmod(self._y, RIPPLE_CELLS), divmod(self._x, RIPPLE_CELLS)
        down, left = RIPPLE_CELLS - up, RIPPLE_CELLS - right
        below = knots[row, column] * left + knots[row, column + 1] * right
        above = knots[row + 1, column] * left + knots[row + 1, column + 1] * right
        return (below * down + above * up) / (16 * RIPPLE_CELLS**2)
