"""All that the computer knows of the enemy. Its other parts reach enemy units only through here."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...gamedata.units import Attribute
from ..engine.game import Game
from ..state.codes import Sight
from ..state.copying import Copyable
from ..state.unit import SimUnit
from .group import UnitGroup, place_of
from .kinds import KINDS, CombatRole, UnitProfile
from .scans import enemies_in_sight, scan

MEMORY_LOOPS = 4000
"""How long a soldier that has left sight is taken to be alive."""
CLOAK_WARNINGS = {"DarkShrine", "DarkTemplar", "Banshee", "LurkerDenMP", "LurkerMP", "WidowMine", "Ghost", "Mothership"}
# Python 3.11 is slow to look up a member of an enum, and these are needed for every unit.
SOLDIER, STRUCTURE, OTHER = CombatRole.SOLDIER, CombatRole.STRUCTURE, CombatRole.OTHER
LIGHT, ARMORED, VISIBLE = Attribute.LIGHT, Attribute.ARMORED, Sight.VISIBLE


class Sighting(NamedTuple):
    kind: UnitProfile
    place: complex
    loop: int


class EnemyArmy(NamedTuple):
    """The value of the enemy soldiers that it knows of, and of some kinds of them."""

    value: int
    air: int
    """Armed flyers."""
    light: int
    """On the ground, as are the armored."""
    armored: int


class Intel(Copyable):
    shallow = ("structures", "soldiers")

    def __init__(self, game: Game, player: int) -> None:
        self._game = game
        self._player = player
        self._enemies = [other for other in game.players.values() if other.id != player]
        self.targets = UnitGroup([])
        """What is in sight and can be shot."""
        self.cloaked: list[complex] = []
        """Where something cloaked shimmers, or something burrowed has just fired."""
        self.structures: dict[int, Sighting] = {}
        self.soldiers: dict[int, Sighting] = {}
        self.fears_cloak = False
        self._last_update = 0
        self._army: EnemyArmy | None = None

    @cached_property
    def _vision(self) -> NDArray[np.uint8]:
        return self._game.memory["vision"][self._player]

    def update(self) -> None:
        player, loop = self._player, self._game.loop
        targets, self.cloaked = [], []
        self._army = None
        for unit in self._in_sight():
            kind = KINDS[unit.type_id]
            if not unit.exposed[player]:
                if kind.hits_ground and (not unit.stats.burrowed or unit.fired_loop > self._last_update):
                    self.cloaked.append(place_of(unit))
                continue
            role = kind.role
            if role is not OTHER or kind.unit.supply_provided:
                targets.append(unit)
            if role is SOLDIER or role is STRUCTURE:
                (self.soldiers if role is SOLDIER else self.structures)[unit.tag] = Sighting(kind, place_of(unit), loop)
                self.fears_cloak |= kind.name in CLOAK_WARNINGS
        self.targets = UnitGroup(targets)
        self.fears_cloak |= bool(self.cloaked)
        self._forget(loop)
        self._last_update = loop

    def _in_sight(self) -> list[SimUnit]:
        """The oldest first."""
        seen = set(scan(self._game, enemies_in_sight, self._player))
        return [unit for enemy in self._enemies for unit in enemy.units.values() if unit in seen] if seen else []

    def is_visible(self, place: complex) -> bool:
        return self._vision.item(int(place.imag), int(place.real)) == VISIBLE

    def is_explored(self, place: complex) -> bool:
        return self._vision.item(int(place.imag), int(place.real)) != Sight.UNEXPLORED

    @property
    def army(self) -> EnemyArmy:
        if self._army is None:
            kinds = [seen.kind for seen in self.soldiers.values()]
            ground = [kind for kind in kinds if not kind.flying]
            self._army = EnemyArmy(
                value=sum([kind.value for kind in kinds]),
                air=sum([kind.value for kind in kinds if kind.flying and kind.range]),
                light=sum([kind.value for kind in ground if LIGHT in kind.unit.attributes]),
                armored=sum([kind.value for kind in ground if ARMORED in kind.unit.attributes]),
            )
        return self._army

    @property
    def only_flies(self) -> bool:
        """Whether every structure that it knows of has lifted off."""
        return bool(self.structures) and all(seen.kind.flying for seen in self.structures.values())

    def _forget(self, loop: int) -> None:
        for tag in [tag for tag, (_, place, seen) in self.structures.items() if seen < loop and self.is_visible(place)]:
            del self.structures[tag]
        last, find = self._last_update, self._game.find
        for tag, (_, _, seen) in list(self.soldiers.items()):
            died_in_sight = seen == last and find(tag) is None
            if died_in_sight or loop - seen > MEMORY_LOOPS:
                del self.soldiers[tag]
