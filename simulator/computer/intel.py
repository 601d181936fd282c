"""All that the computer knows of the enemy. Its other parts reach enemy units only through here."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...gamedata.units import Attribute
from ..engine.game import Game
from ..state.codes import Sight
from ..state.copying import Copyable
from .group import Group, place_of
from .kinds import KINDS, Kind, Role

MEMORY_LOOPS = 4000
"""How long a soldier that has left sight is taken to be alive."""
CLOAK_WARNINGS = {"DarkShrine", "DarkTemplar", "Banshee", "LurkerDenMP", "LurkerMP", "WidowMine", "Ghost", "Mothership"}


class Sighting(NamedTuple):
    kind: Kind
    place: complex
    loop: int


class Intel(Copyable):
    shallow = ("structures", "soldiers")

    def __init__(self, game: Game, player: int) -> None:
        self._game = game
        self._player = player
        self._enemies = [other for other in game.players.values() if other.id != player]
        self.targets = Group([])
        """What is in sight and can be shot."""
        self.blurs: list[complex] = []
        """Where something cloaked shimmers, or something burrowed has just fired."""
        self.structures: dict[int, Sighting] = {}
        self.soldiers: dict[int, Sighting] = {}
        self.fears_cloak = False
        self._last_look = 0

    @cached_property
    def _vision(self) -> NDArray[np.uint8]:
        return self._game.memory["vision"][self._player]

    def look(self) -> None:
        player, loop = self._player, self._game.loop
        targets, self.blurs = [], []
        for enemy in self._enemies:
            for unit in enemy.units.values():
                if not unit.seen[player] or unit.hidden:
                    continue
                kind = KINDS[unit.type_id]
                if not unit.exposed[player]:
                    if kind.hits_ground and (not unit.stats.burrowed or unit.fired_loop > self._last_look):
                        self.blurs.append(place_of(unit))
                    continue
                if kind.role is not Role.OTHER or kind.unit.supply_provided:
                    targets.append(unit)
                if kind.role is Role.SOLDIER or kind.role is Role.STRUCTURE:
                    memory = self.soldiers if kind.role is Role.SOLDIER else self.structures
                    memory[unit.tag] = Sighting(kind, place_of(unit), loop)
                    self.fears_cloak |= kind.name in CLOAK_WARNINGS
        self.targets = Group(targets)
        self.fears_cloak |= bool(self.blurs)
        self._forget(loop)
        self._last_look = loop

    def is_visible(self, place: complex) -> bool:
        return self._vision.item(int(place.imag), int(place.real)) == Sight.VISIBLE

    def is_explored(self, place: complex) -> bool:
        return self._vision.item(int(place.imag), int(place.real)) != Sight.UNEXPLORED

    @property
    def army_value(self) -> int:
        return sum(seen.kind.value for seen in self.soldiers.values())

    @property
    def air_value(self) -> int:
        return sum(seen.kind.value for seen in self.soldiers.values() if seen.kind.flying and seen.kind.range)

    def ground_value(self, attribute: Attribute) -> int:
        kinds = (seen.kind for seen in self.soldiers.values())
        return sum(kind.value for kind in kinds if not kind.flying and attribute in kind.unit.attributes)

    @property
    def only_flies(self) -> bool:
        """Whether every structure that it knows of has lifted off."""
        return bool(self.structures) and all(seen.kind.flying for seen in self.structures.values())

    def _forget(self, loop: int) -> None:
        for tag, seen in list(self.structures.items()):
            if seen.loop < loop and self.is_visible(seen.place):
                del self.structures[tag]
        for tag, seen in list(self.soldiers.items()):
            died_in_sight = seen.loop == self._last_look and self._game.find(tag) is None
            if died_in_sight or loop - seen.loop > MEMORY_LOOPS:
                del self.soldiers[tag]
