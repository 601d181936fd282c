"""The ground as each player knows it, so that neither a unit's way nor a pathing query tells what lies in the fog."""

import numpy as np
from numpy.typing import NDArray

from ..state.codes import MAP_SIDE, MOBILITIES, Cell, Mobility
from ..state.copying import Copyable
from ..state.unit import SimUnit
from . import terrain
from .core import GameCore
from .terrain import Cells


def known_layer(player: int, mobility: int = Mobility.NARROW) -> int:
    """Which of `World.walking` the player's units plan on."""
    return player * MOBILITIES + mobility


class KnownGround(Copyable):
    """A structure blocks a player's grids from when the player sees it until the player sees it gone."""

    shallow = ("_drawn",)

    def __init__(self, game: GameCore) -> None:
        self.game = game
        self._drawn: dict[tuple[int, int], Cells] = {}
        """By player and slot: the cells that the player takes to be blocked."""
        self._blockers = {player: np.zeros((MAP_SIDE, MAP_SIDE), np.int8) for player in game.players}
        """How many things block each cell. A refinery overlaps its geyser, and a new structure an old snapshot."""

    def start(self, blocked: dict[int, Cells]) -> None:
        """Every player knows the map's own resources and rocks."""
        walking = self.game.memory["walking"]
        for player, blockers in self._blockers.items():
            self._drawn |= {(player, slot): cells for slot, cells in blocked.items()}
            self._grids(player)[:] = walking[:MOBILITIES]
            for cells in blocked.values():
                blockers[cells] += 1

    def update(self, unit: SimUnit, blocked: Cells | None) -> None:
        """The unit now blocks these cells, or a player has seen it or its old place."""
        for player in self._blockers:
            snapshot, believed = unit.snapshots[player], self._drawn.get((player, unit.slot))
            if unit.owner == player or unit.exposed[player]:
                known = blocked
            else:
                known = (believed or blocked) if snapshot.present else None
            snapshot.outdated = known is not blocked
            if known is believed:
                continue
            if believed is not None:
                self._draw(player, self._drawn.pop((player, unit.slot)), -1)
            if known is not None:
                self._drawn[player, unit.slot] = known
                self._draw(player, known, 1)

    def is_wrongly_blocked(self, player: int, window: tuple[slice, slice]) -> bool:
        """Whether the player believes in an obstacle there which has gone in the fog."""
        truth = self.game.memory["walking"][Mobility.NARROW][window]
        return bool(self._blockers[player][window][truth == Cell.FREE.value].any())

    def _grids(self, player: int) -> NDArray[np.uint8]:
        return self.game.memory["walking"][known_layer(player) : known_layer(player + 1)]

    def _draw(self, player: int, cells: Cells, change: int) -> None:
        blockers = self._blockers[player]
        blockers[cells] += change
        terrain.block(self._grids(player), self.game.map, cells, blockers[cells] > 0)
        terrain.widen(self._grids(player), cells)
        self.game.world.obstacle_version += 1
