"""A game of two players, from its first loop to its result.

It is built in four levels, so that each rule imports only the level below it: `GameCore` (state and clock),
`Battlefield` (ground and units), `ActionContext` (construction, cargo and spells) and `Game` (commands and the loop).
"""

import heapq
from collections.abc import Sequence

from ...gamedata.patch_files import PatchLike, find_patch
from ...gamedata.units import Race
from ..maps.gamemap import GameMap
from ..spells.spellbook import Spellbook
from ..state.unit import Point, SimUnit
from . import events, start
from .action_context import ActionContext
from .cargo import Cargo
from .commands import Aim, Command, Refusal
from .construction import ConstructionSites
from .dispatch import Dispatch
from .lifecycle import Lifecycle
from .player import Outcome


class Game(ActionContext):
    """The same map, races, seed, patch and commands give the same game, however it is cut into steps.

    Players are 1 and 2. `queries` and `debug` hold the API's other requests. A deep copy or a pickle of a game
    plays on as the original would.
    """

    def __init__(
        self,
        game_map: GameMap,
        races: Sequence[Race],
        seed: int = 0,
        *,
        starts: Sequence[Point] | None = None,
        melee: bool = True,
        patch: PatchLike = None,
    ) -> None:
        """With one race there is no enemy. Without `melee` nobody has starting units, and nobody is ever defeated."""
        self.patch = find_patch(patch)
        super().__init__(game_map, races, seed, starts, melee, Lifecycle(self))
        self.construction = ConstructionSites(self)
        self.cargo = Cargo(self)
        self.spells = Spellbook(self)
        self.dispatch = Dispatch(self)
        start.set_up(self)

    def command(self, player: int, command: Command) -> int:
        """Judge a command against the present state and return the `Result`. The next step carries it out."""
        return self.dispatch.submit(self.players[player], command)

    def toggle_autocast(self, player: int, ability: int, tags: Sequence[int]) -> int:
        return self.dispatch.toggle_autocast(self.players[player], ability, tags)

    def order(self, unit: SimUnit, ability: str, aim: Aim = None, queue: bool = False) -> Refusal:
        return self.dispatch.order(unit, ability, aim, queue)

    def step(self, loops: int = 1) -> None:
        """Run this many loops, or until the game ends."""
        if loops <= 0 or self.results:
            return
        world, timers, kernels = self.world, self._timers, self.kernels
        last = world.loop + loops
        self.dispatch.carry_out()
        while True:
            if world.event_count:
                events.handle(self, self.dispatch.actions)
            elif timers and timers[0].loop <= world.loop:
                timer = heapq.heappop(timers)
                timer.function(*timer.arguments)
            elif self._decide() or world.loop == last:
                break
            else:
                self.roster.release_slots()
                kernels.advance(min(last, timers[0].loop) if timers else last)
        kernels.tally()

    def _decide(self) -> bool:
        """A player with no structure left has lost."""
        for player in self.players.values():
            if not player.structure_count and self.melee and not self.results:
                beaten = [other.id for other in self.players.values() if not other.structure_count]
                if len(beaten) > 1:
                    self.results = dict.fromkeys(beaten, Outcome.TIE)
                else:
                    self.concede(player.id)
        return bool(self.results)
