"""A game's state and clock, with none of its rules. Every other part of the engine builds on this."""

import heapq
import random
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVarTuple

import numpy as np

from ...common.errors import InputError
from ...gamedata.abilities import ABILITIES
from ...gamedata.buffs import BUFFS, EFFECTS
from ...gamedata.patch import Patch
from ...gamedata.production import RECIPES_BY_ABILITY
from ...gamedata.spells import SPELLS
from ...gamedata.units import UNITS, Race
from ...gamedata.upgrades import UPGRADES
from ..kernels.bound import Kernels
from ..maps.gamemap import GameMap
from ..state.codes import MAP_SIDE
from ..state.copying import Copyable, share_rows
from ..state.unit import Point, SimUnit
from ..state.world import WORLD_DTYPE, World
from .cooldowns import Cooldowns
from .player import Outcome, Player

Arguments = TypeVarTuple("Arguments")

for table in (UNITS, ABILITIES, RECIPES_BY_ABILITY, UPGRADES, SPELLS, BUFFS, EFFECTS):
    share_rows(table)


class Timer(NamedTuple):
    """A call that is due. Of those that are due in one loop, the one that was set first comes first."""

    loop: int
    number: int
    function: Callable[..., object]
    arguments: tuple[Any, ...]


class GameCore(Copyable):
    shallow = ("random",)
    patch: Patch
    """Read figures from its rows. The tables' own, `SimUnit.type` among them, only say what kind of thing one is."""

    def __init__(
        self, game_map: GameMap, races: Sequence[Race], seed: int, starts: Sequence[Point] | None, melee: bool
    ) -> None:
        if max(game_map.walkable.shape) > MAP_SIDE:
            raise InputError(f"{game_map.name} is larger than the game's limit of {MAP_SIDE} cells a side")
        self.map = game_map
        self.melee = melee
        self.world = World.allocate()
        self.reseed(seed)
        self.results: dict[int, Outcome] = {}
        """Empty until the game has ended."""
        self._timers: list[Timer] = []
        self._timer_count = 0

        places = starts or _draw_starts(game_map, len(races), melee, self.random)
        self.players = {
            number: Player(number, race, place, self.world.accounts[number])
            for number, (race, place) in enumerate(zip(races, places, strict=True), start=1)
        }
        self.slots: list[SimUnit] = []
        """Each slot of the unit table that has been used, whether or not its unit lives."""
        self.by_tag: dict[int, SimUnit] = {}
        self.cooldowns = Cooldowns(self.world)

    @cached_property
    def memory(self) -> np.void:
        """The bytes of `world` as NumPy reads them."""
        return np.frombuffer(self.world.as_bytes(), WORLD_DTYPE)[0]

    @cached_property
    def kernels(self) -> Kernels:
        return Kernels(self.world)

    def reseed(self, seed: int) -> None:
        """Draw all chance from this seed from now on."""
        self.random = random.Random(seed)
        self.world.random_state = self.random.getrandbits(62) + 1

    @property
    def loop(self) -> int:
        return self.world.loop

    def concede(self, player: int) -> None:
        if not self.results:
            self.results = {other: Outcome.DEFEAT if other == player else Outcome.VICTORY for other in self.players}

    def after(self, loops: float, function: Callable[[*Arguments], object], *arguments: *Arguments) -> None:
        """Call the function once this many loops have run, and at least one.

        Give a module's function or a method. A closure would go on acting on the original of a copied game.
        """
        self._timer_count += 1
        due = self.world.loop + max(1, round(loops))
        heapq.heappush(self._timers, Timer(due, self._timer_count, function, arguments))

    def find(self, tag: int) -> SimUnit | None:
        """The living unit with this tag, whoever can see it."""
        unit = self.by_tag.get(tag)
        return unit if unit is not None and unit.alive else None

    def units_near(self, point: Point, radius: float) -> list[SimUnit]:
        """The units of any owner whose edge is within `radius`, leaving out the `hidden`."""
        slots = self.slots
        return [slots[slot] for slot in self.world.found[: self.kernels.find_units(*point, radius)]]


def _draw_starts(game_map: GameMap, count: int, melee: bool, chance: random.Random) -> list[Point]:
    if len(game_map.starts) >= count:
        return chance.sample(game_map.starts, count)
    if melee:
        raise InputError(f"{game_map.name} has no start for {count} players; choose another map")
    x0, y0, x1, y1 = game_map.playable
    return [((x0 + x1) / 2, (y0 + y1) / 2)] * count
