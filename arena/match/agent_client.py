"""Plays an Agent in a player's slot, on either engine, without python-sc2's loop."""

from collections.abc import Iterable
from time import perf_counter
from typing import Any, Generic, Protocol, TypeVar

from s2clientprotocol import sc2api_pb2 as api

from ..errors import EngineError
from .interface import AGENT_DATA, AGENT_INTERFACE
from .slot import PlayerSlot
from .timing import StepTimes


class SteppedPlayer(Protocol):
    """What a game asks of an `Agent`. A scenario's scripted opponent is another."""

    @property
    def step_loops(self) -> int: ...

    def start(
        self, game_info: api.ResponseGameInfo, data: api.ResponseData, observation: api.ResponseObservation, /
    ) -> None: ...

    def step(
        self, observation: api.ResponseObservation, skipped: api.ResponseObservation | None = None
    ) -> list[api.Action]: ...

    def note_results(self, results: Iterable[Any]) -> None: ...

    def finish(self, result: str | None) -> None: ...


Played = TypeVar("Played", bound=SteppedPlayer)


class GameOverError(Exception):
    """The slot has its result, so there is nothing more to observe."""


class AgentClient(Generic[Played]):
    """`play` plays a whole game."""

    def __init__(self, slot: PlayerSlot, agent: Played, *, realtime: bool = False) -> None:
        self.slot = slot
        self.agent = agent
        self.observation = api.ResponseObservation()
        """The latest."""
        self.times = StepTimes()
        self._realtime = realtime
        self._skipped: api.ResponseObservation | None = None
        self._timed_at = 0.0

    @property
    def loop(self) -> int:
        return self.observation.observation.game_loop

    async def play(self) -> None:
        """Raises EngineError if the game gets no result. However it ends, the agent saves what it has learned."""
        try:
            await self.start()
            while True:
                await self.act()
                await self.advance()
        except (GameOverError, EngineError):
            if self.slot.result is None:
                raise
        finally:
            self.agent.finish(self.slot.result.name.lower() if self.slot.result else None)

    async def start(self) -> api.ResponseGameInfo:
        """Join, and show the agent the map and the first observation."""
        await self.ask(api.Request(join_game=api.RequestJoinGame(options=AGENT_INTERFACE)))
        data = (await self.ask(api.Request(data=AGENT_DATA))).data
        game_info = (await self.ask(api.Request(game_info=api.RequestGameInfo()))).game_info
        self.observation = await self._observe()
        self.agent.start(game_info, data, self.observation)
        self._timed_at, self.slot.waited_seconds = perf_counter(), 0.0
        return game_info

    async def act(self) -> None:
        """Give the agent the latest observation, and send its actions. A refused request loses only those."""
        began = perf_counter()
        actions = self.agent.step(self.observation, self._skipped)
        self.times.bot += perf_counter() - began
        if actions:
            answer = await self.slot.ask(api.Request(action=api.RequestAction(actions=actions)))
            self.agent.note_results(answer.action.result)

    async def advance(self) -> None:
        """Let the game run for as long as the agent wishes, and observe it."""
        times = self.times
        times.steps, times.engine = times.steps + 1, self.slot.waited_seconds
        times.messages = perf_counter() - self._timed_at - times.bot - times.engine
        if not self._realtime:
            await self.ask(api.Request(step=api.RequestStep(count=self.agent.step_loops)))
            self.observation = await self._observe()
            return
        wanted_loop = self.loop + self.agent.step_loops
        self._skipped, self.observation = None, await self._observe(wanted_loop)
        if self.loop > wanted_loop:  # As python-sc2 does, so that a late agent again acts at the start of a loop.
            self._skipped, self.observation = self.observation, await self._observe(self.loop + 1)

    async def ask(self, request: api.Request) -> api.Response:
        answer = await self.slot.ask(request)
        if self.slot.result is not None and (answer.error or request.HasField("observation")):
            raise GameOverError
        if answer.error:
            raise EngineError(f"the engine refused a {request.WhichOneof('request')} request: {answer.error[0]}")
        return answer

    async def _observe(self, loop: int | None = None) -> api.ResponseObservation:
        request = api.Request(observation=api.RequestObservation(game_loop=loop))
        answer = await self.ask(request)
        if answer.status == api.ended:  # The game may say so one observation before it says who won.
            await self.ask(request)
            raise EngineError("the game ended with no result")
        return answer.observation
