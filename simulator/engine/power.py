"""The fields of pylons and warp prisms."""

import math

from ..state.unit import Point, SimUnit
from .core import GameCore
from .ground import GroundMap

PYLON_RADIUS = 6.5
PRISM_RADIUS = 3.75


class Power:
    def __init__(self, game: GameCore, ground: GroundMap) -> None:
        self.game = game
        self.ground = ground
        self._sources: dict[int, tuple[SimUnit, float]] = {}

    def sources(self, player: int) -> list[tuple[SimUnit, float]]:
        """Each with its radius."""
        return [source for source in self._sources.values() if source[0].owner == player]

    def covering(self, player: int, point: Point) -> list[SimUnit]:
        """The sources whose field holds the point. A pylon powers nothing on ground higher than its own."""
        level_at = self.ground.level_at
        return [
            unit
            for unit, radius in self.sources(player)
            if math.dist(unit.position, point) < radius
            and (unit.stats.flying or level_at(unit.position) >= level_at(point))
        ]

    def add(self, unit: SimUnit) -> None:
        self._sources[unit.slot] = unit, PRISM_RADIUS if unit.stats.flying else PYLON_RADIUS
        self._reconnect_near(unit)

    def remove(self, unit: SimUnit) -> bool:
        """Returns whether it was a source."""
        if self._sources.pop(unit.slot, None) is None:
            return False
        self._reconnect_near(unit)
        return True

    def connect(self, unit: SimUnit) -> None:
        unit.powered = unit.stats.needs_power and bool(self.covering(unit.owner, unit.position))

    def _reconnect_near(self, source: SimUnit) -> None:
        for unit in self.game.units_near(source.position, PYLON_RADIUS):
            self.connect(unit)
