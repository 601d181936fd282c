"""A scenario with its agents, stepped by plain calls. On the simulator it needs no socket, and can be copied."""

import operator
import os
from collections.abc import Callable
from time import perf_counter
from typing import Self

from s2clientprotocol import sc2api_pb2 as api
from sc2.data import Result

from ...bot.agent import Agent
from ...common.errors import InputError
from ...gamedata.patch_files import PatchLike
from ..engines.choice import choose_engine
from ..match.agent_client import SteppedPlayer
from ..match.timing import StepTimes
from ..players import CARL
from .files import map_of, read_scenario
from .link import GameLink
from .result import ScenarioResult
from .run import ScenarioRun
from .scenario import Scenario
from .sides import players_of


class ScenarioGame:
    """Making one sets the scenario up and starts the agents."""

    def __init__(
        self,
        scenario: Scenario | ScenarioRun | str | os.PathLike[str],
        agent: SteppedPlayer,
        opponent: SteppedPlayer | None = None,
        *,
        seed: int = 0,
        link: GameLink | None = None,
        patch: PatchLike = None,
    ) -> None:
        """`opponent` takes the place of the scenario's own. By default `link` is a new simulator game of `patch`."""
        for player in filter(None, (agent, opponent)):
            if isinstance(player, type) or not hasattr(player, "step_loops"):
                raise InputError(f"{player!r} is not an Agent; pass `Agent()`, or play it with carl_sc2.testing.stage")
        self.run = scenario if isinstance(scenario, ScenarioRun) else ScenarioRun(read_scenario(scenario))
        self.link = link or _simulated(self.run.scenario, agent, opponent, operator.index(seed), patch)
        """The game. `carl_sc2.arena.scenarios.link.open_link` gives one on either engine."""
        self.players = [agent, opponent or self.run.script][: len(self.link.sides)]
        self.times = StepTimes()
        """Ours. The opponent's turns count as the engine's."""
        self.reset(seed)
        for side, player in enumerate(self.players):
            player.start(self.link.game_info(side), self.link.data(side), self.link.observe(side))

    def reset(self, seed: int) -> None:
        """Set the scenario up anew in the same game, for the same agents. They must not have been finished."""
        self.run.set_up(self.link, operator.index(seed))  # `random` refuses NumPy's integers.
        self.result: ScenarioResult | None = None
        """None until the scenario is over."""
        self.loop = self.run.judge.start_loop
        """The game loop."""
        self._turn_loops = [-(-self.loop // each.step_loops) * each.step_loops for each in self.players]

    def advance(self) -> api.ResponseObservation:
        """Run the game to our agent's next turn, and have it act. Returns what it saw. Nothing is judged."""
        began, thought = perf_counter(), self.times.bot
        while True:
            if loops := min(self._turn_loops) - self.loop:
                self.link.step(loops)
                self.loop += loops
            if self._turn_loops[1:] == [self.loop]:
                self.run.judge.see_theirs(self._take_turn(1).observation)
            if self._turn_loops[0] == self.loop:
                self.seen = seen = self._take_turn(0)
                self.times.steps += 1
                self.times.engine += perf_counter() - began - (self.times.bot - thought)
                return seen

    def step(self) -> None:
        """`advance`, and judge. At the end the agents are told their results. After it, this does nothing."""
        if self.result is not None:
            return
        seen, judge = self.advance(), self.run.judge
        if len(self.players) == 1:
            judge.see_theirs(self.link.observe(0, through_fog=True).observation)
        verdict = judge.see_ours(seen.observation)
        if repairs := judge.repairs():
            self.link.debug(0, repairs)
        for stated in seen.player_result:
            if stated.player_id == seen.observation.player_common.player_id:
                verdict = Result(stated.result).name.lower()
        if verdict:
            self.result = judge.result(verdict)
            theirs = {"victory": "defeat", "defeat": "victory"}.get(verdict, verdict)
            for player, told in zip(self.players, (verdict, theirs), strict=False):
                player.finish(told)

    def play(self, until: Callable[[Self], object] = lambda game: False) -> ScenarioResult | None:
        """Step until `until(game)` is true or the scenario is over. Returns `result`."""
        while self.result is None and not until(self):
            self.step()
        return self.result

    def _take_turn(self, side: int) -> api.ResponseObservation:
        player, seen = self.players[side], self.link.observe(side)
        began = perf_counter()
        actions = [] if seen.player_result else player.step(seen)
        self.times.bot += (perf_counter() - began) * (side == 0)
        if actions:
            player.note_results(self.link.act(side, actions))
        self._turn_loops[side] = self.loop + max(1, player.step_loops)
        return seen


def _simulated(
    scenario: Scenario, agent: SteppedPlayer, opponent: SteppedPlayer | None, seed: int, patch: PatchLike
) -> GameLink:
    from ..local_game import name_the_game  # A game on StarCraft II need not load numba.
    from .simulator_link import SimulatorLink

    choice = choose_engine("sim", map_of(scenario), seed)
    players = players_of(scenario, CARL, None if opponent is None else CARL)
    for player, other in zip((agent, opponent), reversed(players), strict=True):
        if isinstance(player, Agent):
            name_the_game(player.cases, choice.map_name, other.name)
    return SimulatorLink(choice.map_path, *players, seed, patch)
