"""A game of two players, from its first loop to its result."""

import heapq
import itertools
import random
from collections.abc import Callable, Sequence

from ...common.errors import InputError
from ...gamedata.units import Race
from ..kernels.bound import Kernels
from ..maps.gamemap import GameMap
from ..spells.book import Spellbook
from ..state.codes import MAP_SIDE
from ..state.unit import Point, Unit
from ..state.world import new_world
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


class Game:
    """The same map, races, seed and commands give the same game, however it is cut into steps.

    Players are 1 and 2. `queries` and `debug` hold the API's other requests.
    """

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
        self.random = random.Random(seed)
        self.world, self.memory = new_world()
        """The state as Python reads it, and the same bytes as NumPy and the kernels do."""
        self.world.random_state = self.random.getrandbits(62) + 1
        self.kernels = Kernels(self.world)
        self.results: dict[int, Outcome] = {}
        """Empty until the game has ended."""
        self._timers: list[tuple[int, int, Callable[[], object]]] = []
        self._timer_ids = itertools.count()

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
            elif timers and timers[0][0] <= world.loop:
                heapq.heappop(timers)[2]()
            elif self._decide() or world.loop == last:
                break
            else:
                self.roster.release_slots()
                self.kernels.advance(min(last, timers[0][0]) if timers else last)
        self.kernels.tally()

    def concede(self, player: int) -> None:
        if not self.results:
            self.results = {other: Outcome.DEFEAT if other == player else Outcome.VICTORY for other in self.players}

    def after(self, loops: float, action: Callable[[], object]) -> None:
        """Call `action` once this many loops have run, and at least one."""
        heapq.heappush(self._timers, (self.world.loop + max(1, round(loops)), next(self._timer_ids), action))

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
