"""One computer player."""

from collections.abc import Sequence

from ..engine.game import Game
from .army import Army
from .levels import LEVELS, Skill
from .mining import assign_workers
from .purchases import SHORTEST_TURN_LOOPS
from .spending import Spending
from .state import ComputerState
from .tactics import Tactics
from .upkeep import use_macro_abilities

NEVER = 1 << 62
MINING_TURN_LOOPS = 72
DESPAIR_LOOPS = 224
"""How long a game must look lost before it is conceded."""
STUBBORN_SECONDS = 300
"""Until then it plays on for as long as a town hall stands."""
CRUSHING_ODDS = 10
"""Of the enemy's army in its bases to all that it has left."""
TOWNHALL_MINERALS, WORKER_MINERALS = 400, 50
WORKER_VALUE = 50


class ComputerPlayer:
    """Plays through the commands that a bot has. Call `act` whenever the game has reached `next_loop`.

    `difficulty` and `ai_build` are the API's numbers. The same game and seed give the same play.
    """

    def __init__(self, game: Game, player: int, difficulty: int, ai_build: int = 0, seed: int = 0) -> None:
        self.next_loop = game.loop if game.melee else NEVER
        if not game.melee:
            return
        self.state = ComputerState(game, player, LEVELS[difficulty], ai_build, seed)
        self.state.player.keeps_formation = False
        self.army = Army(self.state)
        self._spending = Spending(self.state)
        self._tactics = Tactics(self.state)
        self._economy_loop = 0
        self._mining_loop = 0
        self._last_hope_loop = 0
        if self.state.can(Skill.SEES_ALL):
            self.state.player.account.sees_all = True

    def reseed(self, seed: int) -> None:
        """Draw its choices from this seed from now on. Its build stays."""
        if self.next_loop != NEVER:
            self.state.random.seed(f"{seed} {self.state.player.id}")

    def act(self) -> None:
        if self.next_loop == NEVER or self.state.game.loop < self.next_loop:
            return
        state, loop = self.state, self.state.game.loop
        turn_loops = max(state.level.reaction_loops, SHORTEST_TURN_LOOPS)
        state.update()
        self._tactics.act(retreating=self.army.retreating)
        self.army.act()
        if loop >= self._economy_loop:
            self._economy_loop = loop + turn_loops
            self._run_economy()
            if not self._is_lost():
                self._last_hope_loop = loop
            elif loop - self._last_hope_loop >= DESPAIR_LOOPS:
                state.game.concede(state.player.id)
        self.next_loop = loop + (state.level.reaction_loops if self._tactics.in_contact else turn_loops)

    def _run_economy(self) -> None:
        state = self.state
        if state.level.income:
            state.player.account.income_factor = state.level.income_at(state.game.loop)
        use_macro_abilities(state)
        self._spending.act(self.army.rally)
        if state.player.account.idle_worker_count or state.intruders or state.game.loop >= self._mining_loop:
            self._mining_loop = state.game.loop + MINING_TURN_LOOPS
            assign_workers(state)

    def _is_lost(self) -> bool:
        """It can never mine again and has no army to race with, or an army far beyond it is in its bases."""
        state = self.state
        own, minerals = state.own, state.player.account.minerals
        if own.townhalls and state.seconds < STUBBORN_SECONDS:
            return False
        units, race_units = state.game.patch.units, state.build.race_units
        has_workers = own.counts[race_units.worker] > 0
        if own.counts[race_units.townhall]:
            can_mine = has_workers or minerals >= units[race_units.worker].minerals
        else:
            can_mine = has_workers and minerals >= units[race_units.townhall].minerals
        if not can_mine and own.army_value <= state.intel.army.value / 2:
            return True
        left = own.army_value + WORKER_VALUE * len(own.workers) + own.structures.strength
        return state.intruders.strength > CRUSHING_ODDS * max(left, WORKER_VALUE)


def run_until(game: Game, computers: Sequence[ComputerPlayer], loop: int) -> None:
    """Steps a game in which only computers act, up to the loop or the game's end."""
    while game.loop < loop and not game.results:
        for computer in computers:
            computer.act()
        game.step(min(loop, *(computer.next_loop for computer in computers)) - game.loop)
