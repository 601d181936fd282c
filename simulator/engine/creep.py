"""Creep spreads outward from each source, cell by cell, and withers from the rim once the source has gone."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..state.codes import MAP_SIDE
from ..state.copying import Copyable
from ..state.unit import Point, SimUnit
from . import terrain
from .core import GameCore
from .ground import GroundMap, square

TOWNHALL_RADIUS = 12.5
RADIUS = 10.5
"""Of a tumour or a nydus worm."""
PERIOD_LOOPS = 16
GROWTH_CELLS = 10
DECAY_CELLS = 8
FIRST_RADIUS = 2.0
"""Beyond a structure's own radius, what it covers at once."""


@dataclass
class Patch(Copyable):
    cells: NDArray[np.intp]
    """Flat indices, nearest first."""
    reach: int = 0


class Creep(Copyable):
    def __init__(self, game: GameCore, ground: GroundMap) -> None:
        self.game = game
        self.ground = ground
        self._feeders = np.zeros(MAP_SIDE * MAP_SIDE, np.int16)
        self._living: dict[Hashable, Patch] = {}
        self._withering: list[Patch] = []
        self._running = False

    @cached_property
    def grid(self) -> NDArray[np.uint8]:
        return self.game.memory["creep"]

    def known(self, player: int) -> NDArray[np.bool_]:
        """The creep as the player last saw it, in a grid of the map's size."""
        rows, columns = self.game.map.walkable.shape
        bits = self.game.memory["known_creep_bits"][player].view(np.uint8).reshape(MAP_SIDE, -1)[:rows]
        return np.unpackbits(bits, axis=1, count=columns, bitorder="little").view(np.bool_)

    def feed(self, unit: SimUnit, at_once: bool = False) -> None:
        """Make a finished structure a source, under its tag."""
        radius = TOWNHALL_RADIUS if unit.stats.townhall else RADIUS
        self.add_source(unit.tag, unit.position, radius, radius if at_once else unit.stats.radius + FIRST_RADIUS)

    def add_source(self, key: Hashable, point: Point, radius: float, first_radius: float = 0) -> None:
        """Creep covers walkable ground no higher than the source. A key that is in use is left as it is."""
        if key in self._living:
            return
        window = square(point, int(2 * radius) + 2)
        level = self.ground.level
        fertile = self.game.map.walkable[window]
        fertile = fertile & (level[window][: len(fertile), : fertile.shape[1]] <= self.ground.level_at(point))
        rows, columns = np.nonzero(fertile)
        rows, columns = rows + window[0].start, columns + window[1].start
        distances = np.hypot(columns + 0.5 - point[0], rows + 0.5 - point[1])
        order = np.argsort(distances, kind="stable")[: np.count_nonzero(distances <= radius)]
        patch = self._living[key] = Patch((rows * MAP_SIDE + columns)[order])
        self._resize(patch, int(np.count_nonzero(distances <= first_radius)))
        self._publish()

    def remove_source(self, key: Hashable) -> None:
        if patch := self._living.pop(key, None):
            self._withering.append(patch)
            self._publish()

    def _resize(self, patch: Patch, reach: int) -> None:
        reach = min(max(reach, 0), len(patch.cells))
        cells = patch.cells[min(reach, patch.reach) : max(reach, patch.reach)]
        self._feeders[cells] += 1 if reach > patch.reach else -1
        self.grid.reshape(-1)[cells] = self._feeders[cells] > 0
        patch.reach = reach

    def _publish(self) -> None:
        self.game.memory["creep_bits"][:] = terrain.pack(self.grid)
        if not self._running:
            self._running = True
            self.game.after(PERIOD_LOOPS, self._spread)

    def _spread(self) -> None:
        self._running = False
        growing = [patch for patch in self._living.values() if patch.reach < len(patch.cells)]
        self._withering = [patch for patch in self._withering if patch.reach]
        for patch in growing:
            self._resize(patch, patch.reach + GROWTH_CELLS)
        for patch in self._withering:
            self._resize(patch, patch.reach - DECAY_CELLS)
        if growing or self._withering:
            self._publish()
