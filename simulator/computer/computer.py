"""One computer player."""

from collections.abc import Sequence

from ..engine.game import Game
from .army import Army
from .levels import LEVELS, Skill
from .mining import assign_workers
from .purchases import SHORTEST_TURN_LOOPS
from .seat import Seat
from .spending import Spending
from .tactics import Tactics
from .upkeep import keep_up

NEVER = 1 << 62
MINING_TURN_LOOPS = 72
DESPAIR_LOOPS = 224
"""How long a game must look lost before it is conceded."""
STUBBORN_SECONDS = 300
"""Until then it plays on for as long as a town hall stands."""
CRUSHING_ODDS = 10
"""Of the enemy's army in its bases to all that it has left."""
TOWNHALL_MINERALS, WORKER_MINERALS = 400, 50


class Computer:
    """Plays through the commands that a bot has. Call `act` whenever the game has reached `next_loop`.

    `difficulty` and `ai_build` are the API's numbers. The same game and seed give the same play.
    """

    def __init__(self, game: Game, player: int, difficulty: int, ai_build: int = 0, seed: int = 0) -> None:
        self.next_loop = game.loop if game.melee else NEVER
        if not game.melee:
            return
        self.seat = Seat(game, player, LEVELS[difficulty], ai_build, seed)
        self.army = Army(self.seat)
        self._spending = Spending(self.seat)
        self._tactics = Tactics(self.seat)
        self._economy_loop = 0
        self._mining_loop = 0
        self._hopeful_loop = 0
        if self.seat.can(Skill.SEES_ALL):
            self.seat.player.account.sees_all = True

    def reseed(self, seed: int) -> None:
        """Draw its choices from this seed from now on. Its build stays."""
        if self.next_loop != NEVER:
            self.seat.dice.seed(f"{seed} {self.seat.player.id}")

    def act(self) -> None:
        if self.next_loop == NEVER or self.seat.game.loop < self.next_loop:
            return
        seat, loop = self.seat, self.seat.game.loop
        turn_loops = max(seat.level.reaction_loops, SHORTEST_TURN_LOOPS)
        seat.look()
        self._tactics.act(retreating=self.army.retreating)
        self.army.act()
        if loop >= self._economy_loop:
            self._economy_loop = loop + turn_loops
            self._run_economy()
            if not self._is_lost():
                self._hopeful_loop = loop
            elif loop - self._hopeful_loop >= DESPAIR_LOOPS:
                seat.game.concede(seat.player.id)
        self.next_loop = loop + (seat.level.reaction_loops if self._tactics.in_contact else turn_loops)

    def _run_economy(self) -> None:
        seat = self.seat
        if seat.level.income:
            seat.player.account.income_factor = seat.level.income_at(seat.game.loop)
        keep_up(seat)
        self._spending.act(self.army.rally)
        if seat.player.account.idle_worker_count or seat.intruders or seat.game.loop >= self._mining_loop:
            self._mining_loop = seat.game.loop + MINING_TURN_LOOPS
            assign_workers(seat)

    def _is_lost(self) -> bool:
        """It can never mine again and has no army to race with, or an army far beyond it is in its bases."""
        seat = self.seat
        own, minerals = seat.own, seat.player.account.minerals
        if own.townhalls and seat.seconds < STUBBORN_SECONDS:
            return False
        has_workers = own.counts[seat.build.basics.worker] > 0
        if own.counts[seat.build.basics.townhall]:
            can_mine = has_workers or minerals >= WORKER_MINERALS
        else:
            can_mine = has_workers and minerals >= TOWNHALL_MINERALS
        if not can_mine and own.army_value <= seat.intel.army.value / 2:
            return True
        left = own.army_value + WORKER_MINERALS * len(own.workers) + own.structures.strength
        return seat.intruders.strength > CRUSHING_ODDS * max(left, WORKER_MINERALS)


def run_until(game: Game, computers: Sequence[Computer], loop: int) -> None:
    """Steps a game in which only computers act, up to the loop or the game's end."""
    while game.loop < loop and not game.results:
        for computer in computers:
            computer.act()
        game.step(min(loop, *(computer.next_loop for computer in computers)) - game.loop)
