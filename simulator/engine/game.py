"""A game of two players, from its first loop to its result."""

import heapq
import random
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVarTuple

import numpy as np

from ...common.errors import InputError
from ...gamedata.abilities import ABILITIES
from ...gamedata.buffs import BUFFS, EFFECTS
from ...gamedata.production import RECIPES_BY_ABILITY
from ...gamedata.spells import SPELLS
from ...gamedata.units import UNITS, Race
from ...gamedata.upgrades import UPGRADES
from ..kernels.bound import Kernels
from ..maps.gamemap import GameMap
from ..spells.book import Spellbook
from ..state.codes import MAP_SIDE
from ..state.copying import Copyable, share_rows
from ..state.unit import Point, Unit
from ..state.world import WORLD_DTYPE, World
from . import events, opening
from .cargo import Cargo
from .commands import Command
from .creep import Creep
from .dispatch import Dispatch
from .ground import Ground
from .player import Outcome, Player
from .power import Power
from .roster import Roster
from .sites import Sites
from .veil import Veil

Arguments = TypeVarTuple("Arguments")

for table in (UNITS, ABILITIES, RECIPES_BY_ABILITY, UPGRADES, SPELLS, BUFFS, EFFECTS):
    share_rows(table)


class Timer(NamedTuple):
    """A call that is due. Of those that are due in one loop, the one that was set first comes first."""

    loop: int
    number: int
    function: Callable[..., object]
    arguments: tuple[Any, ...]


class Game(Copyable):
    """The same map, races, seed and commands give the same game, however it is cut into steps.

    Players are 1 and 2. `queries` and `debug` hold the API's other requests. A deep copy or a pickle of a game
    plays on as the original would.
    """

    shallow = ("random",)

    def __init__(
        self,
        game_map: GameMap,
        races: Sequence[Race],
        seed: int = 0,
        *,
        starts: Sequence[Point] | None = None,
        melee: bool = True,
    ) -> None:
        """With one race there is no enemy. Without `melee` nobody has starting units, and nobody is ever defeated."""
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

        places = starts or opening.draw_starts(game_map, len(races), melee, self.random)
        self.players = {
            number: Player(number, race, place, self.world.accounts[number])
            for number, (race, place) in enumerate(zip(races, places, strict=True), start=1)
        }
        self.ground = Ground(self)
        self.veil = Veil(self)
        self.creep = Creep(self)
        self.power = Power(self)
        self.roster = Roster(self)
        self.sites = Sites(self)
        self.cargo = Cargo(self)
        self.spells = Spellbook(self)
        self.dispatch = Dispatch(self)
        opening.set_up(self)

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

    def command(self, player: int, command: Command) -> int:
        """Judge a command against the present state and return the `Result`. The next step carries it out."""
        return self.dispatch.submit(self.players[player], command)

    def toggle_autocast(self, player: int, ability: int, tags: Sequence[int]) -> int:
        return self.dispatch.toggle_autocast(self.players[player], ability, tags)

    def step(self, loops: int = 1) -> None:
        """Run this many loops, or until the game ends."""
        if loops <= 0 or self.results:
            return
        world, timers = self.world, self._timers
        last = world.loop + loops
        self.dispatch.carry_out()
        while True:
            if world.event_count:
                events.handle(self)
            elif timers and timers[0].loop <= world.loop:
                timer = heapq.heappop(timers)
                timer.function(*timer.arguments)
            elif self._decide() or world.loop == last:
                break
            else:
                self.roster.release_slots()
                self.kernels.advance(min(last, timers[0].loop) if timers else last)
        self.kernels.tally()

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

    def find(self, tag: int) -> Unit | None:
        """The living unit with this tag, whoever can see it."""
        unit = self.roster.by_tag.get(tag)
        return unit if unit is not None and unit.alive else None

    def units_near(self, point: Point, radius: float) -> list[Unit]:
        """The units of any owner whose edge is within `radius`, leaving out the `hidden`."""
        slots = self.roster.slots
        return [slots[slot] for slot in self.world.found[: self.kernels.find_units(*point, radius)]]

    def _decide(self) -> bool:
        """A player with no structure left has lost."""
        if self.melee and not self.results:
            beaten = [player.id for player in self.players.values() if not player.structure_count]
            if len(beaten) > 1:
                self.results = dict.fromkeys(beaten, Outcome.TIE)
            elif beaten:
                self.concede(beaten[0])
        return bool(self.results)
