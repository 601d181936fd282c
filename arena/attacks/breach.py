"""Whether the enemy's structures bar the way, and which of them gives way soonest."""

import numpy as np
from scipy import ndimage

from ...layers.geometry import Point, box, cell
from ...layers.unit import Unit
from ...layers.view import View


class Barriers:
    """The parts into which the structures that we know of cut the ground."""

    def __init__(self) -> None:
        self._standing: set[Point] | None = None
        self._parts = np.zeros((0, 0), dtype=np.int32)
        self._touched: dict[Point, set[int]] = {}
        self._structures: list[Unit] = []

    def update(self, view: View) -> None:
        self._structures = [
            unit for unit in view.enemy_structures if not unit.kind.is_flying and unit.kind.name != "SupplyDepotLowered"
        ]
        if (standing := {unit.pos for unit in self._structures}) == self._standing:
            return
        ground, sides = (
            view.terrain.walkable.copy(),
            {one.pos: one.kind.type.footprint or 2 for one in self._structures},
        )
        for place, side in sides.items():
            ground[box(place, side)] = False
        self._standing, self._parts = standing, ndimage.label(ground)[0]
        self._touched = {place: self._parts_in(place, side + 2) for place, side in sides.items()}

    def are_apart(self, here: Point, there: Point) -> bool:
        ours, theirs = self._parts.item(cell(here)), self._parts.item(cell(there))
        if there in self._touched:
            return bool(ours) and ours not in self._touched[there]
        return bool(ours and theirs and ours != theirs)

    def weakest(self, here: Point, goal: Point) -> list[Unit]:
        """The structures between the two, weakest first. None if the way is open."""
        ours, theirs = self._parts.item(cell(here)), self._parts_in(goal, 7)
        if not ours or ours in theirs:
            return []
        outer = [unit for unit in self._structures if ours in self._touched[unit.pos]]
        return sorted((unit for unit in outer if theirs & self._touched[unit.pos]), key=lambda unit: unit.life)

    def _parts_in(self, middle: Point, side: int) -> set[int]:
        return set(self._parts[box(middle, side)].ravel().tolist()) - {0}
