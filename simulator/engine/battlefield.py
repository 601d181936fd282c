"""The ground and the units on it. Spells, cargo and construction need no more of a game than this."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from ...gamedata.units import Race
from ..maps.gamemap import GameMap
from ..state.unit import Point, SimUnit
from .commands import Aim, Refusal
from .core import GameCore
from .creep import Creep
from .ground import GroundMap
from .hooks import UnitHooks
from .power import Power
from .roster import UnitRoster


class Battlefield(GameCore, ABC):
    def __init__(
        self,
        game_map: GameMap,
        races: Sequence[Race],
        seed: int,
        starts: Sequence[Point] | None,
        melee: bool,
        hooks: UnitHooks,
    ) -> None:
        super().__init__(game_map, races, seed, starts, melee)
        self.ground = GroundMap(self)
        self.creep = Creep(self, self.ground)
        self.power = Power(self, self.ground)
        self.roster = UnitRoster(self, self.ground, hooks)

    @abstractmethod
    def order(self, unit: SimUnit, ability: str, aim: Aim = None, queue: bool = False) -> Refusal:
        """A command from the game itself: checked like any other, but carried out at once."""
