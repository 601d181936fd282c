"""A scenario in a match, whose players step the game themselves. They first see the game once it is set up."""

import asyncio
from collections.abc import Coroutine, Iterable
from typing import Any, TypeVar

from s2clientprotocol import sc2api_pb2 as api
from sc2.data import Result

from ..engines.connection import ask
from ..match.lobby import Lobby, play_together
from .link import SlotLink
from .result import ScenarioResult
from .run import ScenarioRun

T = TypeVar("T")

THROUGH_FOG = api.Request(observation=api.RequestObservation(disable_fog=True))


class ScenarioHost:
    def __init__(self, run: ScenarioRun, lobby: Lobby, seed: int, *, realtime: bool = False) -> None:
        self._run, self._lobby, self._seed, self._realtime = run, lobby, seed, realtime
        self._joined = asyncio.Barrier(len(lobby.slots) + 1)
        self._is_ready = asyncio.Event()
        for slot in lobby.slots:
            slot.on_joined.append(self._hold_back)
        lobby.slots[0].judge = self._judge
        for slot in lobby.slots[1:]:
            slot.on_observation.append(self._opponent_observed)

    async def play(self, players: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
        """As `play_together`, with the set-up beside them."""
        return (await play_together([self._set_up(), *players]))[1:]  # type: ignore[return-value]

    async def _set_up(self) -> None:
        await self._joined.wait()
        lobby, event_loop = self._lobby, asyncio.get_running_loop()

        def wait(asking: Coroutine[Any, Any, Any]) -> Any:
            return asyncio.run_coroutine_threadsafe(asking, event_loop).result()

        await asyncio.to_thread(self._run.set_up, SlotLink(lobby, wait, realtime=self._realtime), self._seed)
        lobby.referee.limit_loops += self._run.judge.start_loop
        for slot in lobby.slots:
            slot.game_loop = slot.stepped_loop = self._run.judge.start_loop
        self._is_ready.set()

    def result(self) -> ScenarioResult:
        """Once the game has one, which may also have come from the engine, a crash or the match's time limit."""
        result = self._lobby.slots[0].result
        assert result is not None
        return self._run.judge.result(result.name.lower())

    async def _hold_back(self) -> None:
        await self._joined.wait()
        await self._is_ready.wait()

    async def _judge(self, observation: api.Observation) -> Result | None:
        slots, judge = self._lobby.slots, self._run.judge
        if len(slots) == 1:
            judge.see_theirs((await ask(slots[0].engine, THROUGH_FOG)).observation.observation)
        verdict = judge.see_ours(observation)
        if repairs := judge.repairs():
            await ask(slots[0].engine, api.Request(debug=repairs))
        return Result[verdict.title()] if verdict else None

    async def _opponent_observed(self, answer: api.Response, data: bytes) -> None:
        if answer.observation.observation.HasField("raw_data"):
            self._run.judge.see_theirs(answer.observation.observation)
