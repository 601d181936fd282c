"""The ground as one player knows it, so that asking for a path tells nothing of what lies in the fog."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...gamedata.units import UNITS_BY_ID
from ..state.codes import NOBODY
from ..state.copying import Copyable
from .core import GameCore
from .ground import GroundMap

GRIDS = ("walking", "obstacle", "roomy")
"""All that `Ground.mark` writes to."""

StaleSnapshot = tuple[int, int, float, float]
"""The slot, type id and place of a snapshot whose structure no longer stands so."""


class KnownGround(Copyable):
    shallow = ("_drawn",)

    def __init__(self, game: GameCore, ground: GroundMap) -> None:
        self.game = game
        self.ground = ground
        self._drawn: dict[int, tuple[object, int, list[NDArray[Any]]]] = {}
        """By player: what the grids were last drawn for, a version that no true ground has, and the grids."""
        self._version = 0

    @property
    def _grids(self) -> list[NDArray[Any]]:
        return [self.game.memory[name] for name in GRIDS]

    @contextlib.contextmanager
    def of(self, player: int) -> Iterator[None]:
        """While the block runs, unseen structures are gone, and remembered ones stand where they were seen."""
        world = self.game.world
        unknown, stale = self._differences(player)
        if not unknown and not stale:
            yield
            return
        true_version, true_grids = world.obstacle_version, [grid.copy() for grid in self._grids]
        try:
            key = true_version, unknown, stale
            if player not in self._drawn or self._drawn[player][0] != key:
                self._draw(unknown, stale)
                self._version -= 1
                self._drawn[player] = key, self._version, [grid.copy() for grid in self._grids]
            self._install(*self._drawn[player][1:])
            yield
        finally:
            self._install(true_version, true_grids)

    def _differences(self, player: int) -> tuple[list[int], list[StaleSnapshot]]:
        game = self.game
        table = game.memory["units"][: game.world.slot_count]
        snapshots = table["snapshots"][:, player]
        unchanged = (snapshots["present"] != 0) & (table["alive"] != 0)
        for field in ("type_id", "x", "y"):
            unchanged &= snapshots[field] == table[field]
        differs = (table["seen"][:, player] == 0) & ~unchanged
        # A gas building blocks no more than its geyser does.
        unknown = [
            slot
            for slot in self.ground.footprints
            if differs[slot] and "gas_building" not in game.slots[slot].type.traits
        ]
        slots = np.flatnonzero(differs & (snapshots["present"] != 0)).tolist()
        remembered = ((slot, game.slots[slot].snapshots[player]) for slot in slots)
        return unknown, [(slot, seen.type_id, seen.x, seen.y) for slot, seen in remembered]

    def _draw(self, unknown: list[int], stale: list[StaleSnapshot]) -> None:
        ground, neutrals = self.ground, self.game.map.neutrals
        for slot in unknown:
            ground.mark(ground.footprints[slot][1], NOBODY)
        for slot, type_id, x, y in stale:
            blocks = next((neutral.blocks for neutral in neutrals if (neutral.x, neutral.y) == (x, y)), None)
            if footprint := ground.footprint(UNITS_BY_ID[type_id], (x, y), blocks):
                ground.mark(footprint[1], slot)

    def _install(self, version: int, grids: list[NDArray[Any]]) -> None:
        self.game.world.obstacle_version = version
        for grid, cells in zip(self._grids, grids, strict=True):
            np.copyto(grid, cells)
