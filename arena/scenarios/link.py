"""The few requests that setting up and playing a scenario take, as plain calls, on either engine."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Coroutine, Iterator, Sequence
from typing import Any, Protocol

from s2clientprotocol import query_pb2
from s2clientprotocol import sc2api_pb2 as api

from ..engines.choice import EngineChoice
from ..engines.connection import ask
from ..errors import EngineError
from ..match.interface import AGENT_DATA, AGENT_INTERFACE
from ..match.lobby import Lobby, open_lobby, play_together
from ..players import Player

LONGEST_GAME_SECONDS = 20_000


class GameLink(Protocol):
    """Side 0 is ours, and side 1 the opponent's unless that is the computer. All sides step together."""

    engine: str
    sides: range

    def ping(self) -> api.ResponsePing: ...

    def game_info(self, side: int) -> api.ResponseGameInfo: ...

    def data(self, side: int) -> api.ResponseData: ...

    def observe(self, side: int, *, through_fog: bool = False) -> api.ResponseObservation:
        """Events are told once, so look through the fog only after the side's own observation."""

    def act(self, side: int, actions: Sequence[api.Action]) -> Sequence[int]: ...

    def query(self, side: int, request: query_pb2.RequestQuery) -> query_pb2.ResponseQuery: ...

    def debug(self, side: int, request: api.RequestDebug) -> None: ...

    def step(self, loops: int) -> None: ...


class SlotLink:
    """To the engine behind a lobby's slots, which have joined.

    Its requests go past the slots, so they are not recorded, and need no leave to debug.
    """

    def __init__(
        self, lobby: Lobby, wait: Callable[[Coroutine[Any, Any, Any]], Any], *, realtime: bool = False
    ) -> None:
        """`wait` runs a coroutine in the lobby's event loop, and returns its result."""
        self.engine = lobby.engine
        self.sides = range(len(lobby.slots))
        self._sockets = [slot.engine for slot in lobby.slots]
        self._wait = wait
        self._realtime = realtime
        self._seen_loop = self._wanted_loop = 0

    def ping(self) -> api.ResponsePing:
        return self._wait(self._ask(0, ping=api.RequestPing())).ping

    def game_info(self, side: int) -> api.ResponseGameInfo:
        return self._wait(self._ask(side, game_info=api.RequestGameInfo())).game_info

    def data(self, side: int) -> api.ResponseData:
        return self._wait(self._ask(side, data=AGENT_DATA)).data

    def observe(self, side: int, *, through_fog: bool = False) -> api.ResponseObservation:
        request = api.RequestObservation(disable_fog=through_fog, game_loop=self._wanted_loop or None)
        seen = self._wait(self._ask(side, observation=request)).observation
        self._seen_loop = seen.observation.game_loop
        return seen

    def act(self, side: int, actions: Sequence[api.Action]) -> Sequence[int]:
        return self._wait(self._ask(side, action=api.RequestAction(actions=actions))).action.result

    def query(self, side: int, request: query_pb2.RequestQuery) -> query_pb2.ResponseQuery:
        return self._wait(self._ask(side, query=request)).query

    def debug(self, side: int, request: api.RequestDebug) -> None:
        self._wait(self._ask(side, debug=request))

    def step(self, loops: int) -> None:
        if self._realtime:
            self._wanted_loop = self._seen_loop + loops
        else:
            self._wait(self._step_all(loops))

    async def _step_all(self, loops: int) -> None:
        await asyncio.gather(*(self._ask(side, step=api.RequestStep(count=loops)) for side in self.sides))

    async def _ask(self, side: int, **request: Any) -> api.Response:
        answer = await ask(self._sockets[side], api.Request(**request))
        if answer.error and answer.status != api.ended:
            raise EngineError(f"the engine refused a scenario's {next(iter(request))} request: {answer.error[0]}")
        return answer


@contextlib.contextmanager
def open_link(
    choice: EngineChoice, first: Player, second: Player, seed: int, deadline: float | None = None
) -> Iterator[GameLink]:
    """A new game on the chosen engine, which both players have joined.

    A wait for StarCraft II raises TimeoutError at the `deadline`, which is a `time.monotonic()`.
    """
    if choice.installation is None:
        from .simulator_link import SimulatorLink  # A game on StarCraft II need not load numba.

        yield SimulatorLink(choice.map_path, first, second, seed, choice.patch)
        return
    with asyncio.Runner() as runner:

        def wait(request: Coroutine[Any, Any, Any]) -> Any:
            answers = []

            async def keep() -> None:
                answers.append(
                    await asyncio.wait_for(request, None if deadline is None else deadline - time.monotonic())
                )

            runner.run(keep())  # In Python 3.11 it would write out a task's result as text, which takes milliseconds.
            return answers[0]

        stack = contextlib.AsyncExitStack()
        try:
            lobby = wait(stack.enter_async_context(open_lobby(choice, first, second, seed, LONGEST_GAME_SECONDS)))
            joins = (
                slot.ask(api.Request(join_game=api.RequestJoinGame(options=AGENT_INTERFACE))) for slot in lobby.slots
            )
            wait(play_together(joins))
            yield SlotLink(lobby, wait)
        finally:
            runner.run(stack.aclose())
