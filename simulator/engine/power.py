"""The fields of pylons and warp prisms."""

import math
from typing import TYPE_CHECKING

from ..state.unit import Point, Unit
from . import treasury

if TYPE_CHECKING:
    from .game import Game

PYLON_RADIUS = 6.5
PRISM_RADIUS = 3.75


class Power:
    def __init__(self, game: "Game") -> None:
        self.game = game
        self._sources: dict[int, tuple[Unit, float]] = {}
        self._warping: dict[int, tuple[float, float]] = {}
        """The price of each unit that may still be warping in, by its tag."""

    def sources(self, player: int) -> list[tuple[Unit, float]]:
        """Each with its radius."""
        return [source for source in self._sources.values() if source[0].owner == player]

    def covering(self, player: int, point: Point) -> list[Unit]:
        """The sources whose field holds the point. A pylon powers nothing on ground higher than its own."""
        level_at = self.game.ground.level_at
        return [
            unit
            for unit, radius in self.sources(player)
            if math.dist(unit.position, point) <= radius
            and (unit.stats.flying or level_at(unit.position) >= level_at(point))
        ]

    def add(self, unit: Unit) -> None:
        self._sources[unit.slot] = unit, PRISM_RADIUS if unit.stats.flying else PYLON_RADIUS
        self._update_round(unit)

    def remove(self, unit: Unit) -> None:
        if self._sources.pop(unit.slot, None):
            self._update_round(unit)
            self.game.after(1, self._drop_warp_ins)

    def carry(self, unit: Unit, price: tuple[float, float]) -> None:
        """A unit that loses power while it warps in is called off and refunded."""
        self._warping[unit.tag] = price
        self.game.after(unit.build_loops, self._arrive, unit.tag)

    def _arrive(self, tag: int) -> None:
        self._warping.pop(tag, None)

    def connect(self, unit: Unit) -> None:
        unit.powered = unit.stats.needs_power and bool(self.covering(unit.owner, unit.position))

    def _update_round(self, source: Unit) -> None:
        for unit in self.game.units_near(source.position, PYLON_RADIUS):
            self.connect(unit)

    def _drop_warp_ins(self) -> None:
        for unit in filter(None, map(self.game.find, self._warping)):
            if not unit.is_ready and not self.covering(unit.owner, unit.position):
                treasury.refund(self.game.players[unit.owner], *self._warping[unit.tag])
                self.game.roster.remove(unit)
