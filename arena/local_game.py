"""A simulator game with its agents, as one value: it is stepped with no socket or event loop, and can be copied."""

import copy
import operator
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import Self

from s2clientprotocol import common_pb2 as common
from s2clientprotocol import sc2api_pb2 as api
from sc2.data import Race, Result

from ..bot.agent import Agent
from ..common.engines import SIMULATOR
from ..common.errors import InputError
from ..common.home import maps_folder
from ..gamedata.clock import LOOPS_PER_SECOND
from ..gamedata.patch_files import PatchLike, find_patch
from ..learning.cases.store import CaseStore
from ..simulator.api.setup import Setup
from ..simulator.api.simulation import Simulation
from ..simulator.api.view import ApiView
from ..simulator.maps.catalog import find_map
from ..simulator.maps.gamemap import GameMap
from .match.commands import CommandMonitor
from .match.interface import AGENT_DATA, AGENT_INTERFACE
from .match.timing import StepTimes
from .players import CARL, Computer, Player


@dataclass(frozen=True)
class AgentPlayer:
    """An Agent that has not been started, and the race that it is to play."""

    race: Race
    agent: Agent
    name: str = CARL


class LocalGame:
    """The same seed gives the game that the API would. `copy.deepcopy` and pickle give one that plays on alike."""

    def __init__(
        self,
        game_map: GameMap | Path | str,
        first: AgentPlayer | Computer,
        second: AgentPlayer | Computer,
        seed: int = 0,
        time_limit_seconds: float = 3600,
        patch: PatchLike = None,
    ) -> None:
        """`game_map` and `patch` may be names or paths, as on the command line. The players' ids are 1 and 2."""
        players = {1: first, 2: second}
        for player in players.values():
            if not isinstance(player, AgentPlayer | Computer):
                given = f"{type(player).__module__}.{type(player).__name__}"
                raise InputError(f"{given} cannot play; give an AgentPlayer, or the Computer of carl_sc2.arena.players")
        if isinstance(first, Computer) and isinstance(second, Computer):
            raise InputError("a LocalGame needs an agent; make one of its players an AgentPlayer")
        played = game_map if isinstance(game_map, GameMap) else find_map(str(game_map), maps_folder())
        for player, other in ((first, second), (second, first)):
            if isinstance(player, AgentPlayer):
                name_the_game(player.agent.cases, played.name, other.name)
        infos = tuple(player_info(player_id, player) for player_id, player in players.items())
        self.simulation = Simulation(Setup(played, played.name, infos, operator.index(seed), patch=find_patch(patch)))
        self.limit_loops = round(time_limit_seconds * LOOPS_PER_SECOND)
        self.result: str | None = None
        """The first player's `victory`, `defeat` or `tie`, once the game is over."""
        self.sides = {
            player_id: LocalSide(player.agent, ApiView(self.simulation, player_id, AGENT_INTERFACE))
            for player_id, player in players.items()
            if isinstance(player, AgentPlayer)
        }

    @property
    def agents(self) -> dict[int, Agent]:
        """By player id."""
        return {player_id: side.agent for player_id, side in self.sides.items()}

    @property
    def loop(self) -> int:
        return self.simulation.loop

    @property
    def seconds(self) -> float:
        return self.loop / LOOPS_PER_SECOND

    def step(self) -> None:
        """Each agent whose turn it is observes and acts, and the game runs on to the next turn.

        At the end the agents are told their results. After it, this does nothing.
        """
        if self.result is not None:
            return
        simulation, sides = self.simulation, self.sides.values()
        loop = simulation.loop
        for side in sides:
            if side.next_loop <= loop:
                side.take_turn(loop)
        began = perf_counter()
        simulation.step(min(side.next_loop for side in sides) - loop)
        for side in sides:
            side.times.engine += perf_counter() - began
        if (results := simulation.results) or simulation.loop >= self.limit_loops:
            names = {player_id: Result(results.get(player_id, api.Tie)).name.lower() for player_id in (1, 2)}
            self.result = names[1]
            for player_id, agent in self.agents.items():
                agent.finish(names[player_id])

    def play(self, until: Callable[[Self], object] = lambda game: False) -> str | None:
        """Step until `until(game)` is true or the game is over. Returns `result`."""
        while self.result is None and not until(self):
            self.step()
        return self.result

    def copy(self, seed: int | None = None) -> Self:
        """An independent game that plays on alike or, with a seed, with other chance for the game and its agents."""
        twin = copy.deepcopy(self)
        if seed is not None:
            seed = operator.index(seed)  # `random` refuses NumPy's integers.
            twin.simulation.reseed(seed)
            for player_id, agent in twin.agents.items():
                agent.reseed(seed + player_id - 1)  # As in a match, the second player's is the next seed.
        return twin


class LocalSide:
    """One agent, and the game as the API shows it to that player."""

    def __init__(self, agent: Agent, view: ApiView) -> None:
        self.agent = agent
        self.view = view
        self.next_loop = 0
        self.times = StepTimes()
        self.commands = CommandMonitor()
        self.observation = api.ResponseObservation.FromString(b"".join(view.observe()))
        """The last that the agent was given."""
        game_info = api.ResponseGameInfo.FromString(b"".join(view.game_info()))
        agent.start(game_info, api.ResponseData.FromString(b"".join(view.data(AGENT_DATA))), self.observation)

    def observe_end(self) -> api.ResponseObservation:
        """What the API would show once the game is over. The agent is not given it."""
        seen = api.ResponseObservation.FromString(b"".join(self.view.observe()))
        self.commands.note_observation(seen)
        return seen

    def take_turn(self, loop: int) -> None:
        agent, view, times = self.agent, self.view, self.times
        began = perf_counter()
        encoded = view.observe()
        observed = perf_counter()
        self.observation = api.ResponseObservation.FromString(b"".join(encoded))
        self.commands.note_observation(self.observation)
        parsed = perf_counter()
        actions = agent.step(self.observation)
        decided = perf_counter()
        if actions:
            results = view.act(api.RequestAction(actions=actions))
            self.commands.note_actions(actions, results)
            agent.note_results(results)
        self.next_loop = loop + max(1, agent.step_loops)
        times.steps += 1
        times.bot += decided - parsed
        times.messages += parsed - observed
        times.engine += observed - began + perf_counter() - decided


def name_the_game(cases: CaseStore, map_name: str, opponent: str) -> None:
    """A store is StarCraft II's unless told otherwise, and a file keeps the simulator's cases apart from those."""
    if cases.path:
        cases.engine = SIMULATOR
        cases.map_name = cases.map_name or map_name
        cases.opponent = cases.opponent or opponent


def player_info(player_id: int, player: AgentPlayer | Player) -> api.PlayerInfo:
    info = api.PlayerInfo(player_id=player_id, race_requested=common.Race.Value(player.race.name))
    if isinstance(player, Computer):
        info.type, info.difficulty = api.Computer, api.Difficulty.Value(player.difficulty.name)
    else:
        info.type, info.player_name = api.Participant, player.name
    return info
