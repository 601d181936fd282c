"""A player's slot in a game. Every request passes through it, whoever the player and whatever the engine."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from time import perf_counter

from s2clientprotocol import common_pb2 as common
from s2clientprotocol import sc2api_pb2 as api
from sc2.data import Result
from sc2.portconfig import Portconfig

from ...simulator.api.identity import is_fault
from ..engines.connection import ask, exchange
from ..errors import EngineError
from ..players import Player
from .commands import CommandMonitor
from .timing import Socket

Answer = tuple[api.Response, bytes]
"""Parsed and as it came, so that neither has to be made from the other."""

OPPOSITE = {Result.Victory: Result.Defeat, Result.Defeat: Result.Victory}
GAME_CONTROLS = {"create_game", "restart_game", "start_replay", "quick_save", "quick_load", "map_command"}
"""Requests with which a player could undo the game, or see through its opponent's eyes."""


@dataclass
class Referee:
    """Keeps the first result that either player earns, and calls a tie at the time limit."""

    limit_loops: int
    ports: Portconfig | None = None
    """Where two engine processes meet. None against the computer."""
    results: dict[bool, Result] = field(default_factory=dict)
    """By whether the slot is the host's."""

    def decide(self, hosts: bool, result: Result) -> None:
        if not self.results:
            self.results = {hosts: result, not hosts: OPPOSITE.get(result, result)}


class PlayerSlot:
    """A `Socket` to the engine that sets the player's race and ports, notes the result and enforces the time limit."""

    def __init__(self, engine: Socket, player: Player, referee: Referee, *, hosts: bool) -> None:
        self.engine = engine
        self.player = player
        self.player_id = 0
        self.game_loop = 0
        self.stepped_loop = 0
        """The loop to which it has stepped the game, whether or not it has observed that."""
        self.waited_seconds = 0.0
        """For the engine's answers."""
        self.may_debug = False
        """Otherwise, as on the ladder, its debug commands are answered and do nothing, and it cannot lift the fog."""
        self.ignored_debug_commands = 0
        """Without those that only draw."""
        self.on_joined: list[Callable[[], Awaitable[None]]] = []
        """Run before the player learns that it has joined."""
        self.judge: Callable[[api.Observation], Awaitable[Result | None]] | None = None
        """Sees each observation until the game has a result, and may give it one."""
        self.commands = CommandMonitor()
        self.has_resigned = False
        """Whether it left a game that had no result yet."""
        self.on_observation: list[Callable[[api.Response, bytes], Awaitable[None]]] = []
        self.on_debug: list[Callable[[api.RequestDebug], None]] = []
        """Told of each debug request, whether or not it reaches the engine."""
        self.on_leaving: list[Callable[[], Awaitable[None]]] = []
        """Run while the engine still answers questions about the game."""
        self.failure: EngineError | None = None
        """Kept here because a bot may swallow the exception."""
        self._referee = referee
        self._hosts = hosts
        self._request: bytes | None = None
        self._left = False

    @property
    def result(self) -> Result | None:
        return self._referee.results.get(self._hosts)

    async def send_bytes(self, data: bytes) -> None:
        self._request = data

    async def receive_bytes(self) -> bytes:
        # python-sc2 asks again for the answer to a request that was cancelled.
        request, self._request = self._request, None
        return b"" if request is None else await self.serve(request)

    async def close(self) -> None:
        """The match closes the engine's socket, once it has asked its own questions."""

    async def serve(self, data: bytes) -> bytes:
        return (await self._answer(api.Request.FromString(data), data))[1]

    async def ask(self, request: api.Request) -> api.Response:
        """As `serve`, for a player in this process."""
        return (await self._answer(request, request.SerializeToString()))[0]

    async def _answer(self, request: api.Request, data: bytes) -> Answer:
        try:
            return await self._serve(request, data)
        except EngineError as error:
            if self.result is None:
                self.failure = error
            raise

    async def leave(self) -> None:
        """Leaving a game that has no result yet is resigning it."""
        if self._left:
            return
        self._left, self.has_resigned = True, self.result is None
        self._referee.decide(self._hosts, Result.Defeat)
        if self.player_id and self.failure is None:
            with contextlib.suppress(EngineError):
                for call in self.on_leaving:
                    await call()
                await ask(self.engine, api.Request(leave_game=api.RequestLeaveGame()))

    async def _serve(self, request: api.Request, data: bytes) -> Answer:
        match kind := request.WhichOneof("request"):
            case "join_game":
                return await self._join(request)
            case "debug":
                for call in self.on_debug:
                    call(request.debug)
                if self.may_debug:
                    return await self._exchange(data)
                self.ignored_debug_commands += sum(not command.HasField("draw") for command in request.debug.debug)
                return _encoded(api.Response(id=request.id, status=api.in_game, debug=api.ResponseDebug()))
            case _ if kind in GAME_CONTROLS and not self.may_debug:
                refusal = f"A player in this game may not send {kind}"
                return _encoded(api.Response(id=request.id, status=api.in_game, error=[refusal]))
            case "action":
                answer, data = await self._exchange(data)
                self.commands.note_actions(request.action.actions, answer.action.result)
                return answer, data
            case "step":
                return await self._step(request, data)
            case "observation":
                if request.observation.disable_fog and not self.may_debug:
                    request.observation.disable_fog = False
                    data = request.SerializeToString()
                began = perf_counter()
                await asyncio.sleep(0)  # The simulator in this process never waits, so Ctrl-C is taken here.
                self.waited_seconds += perf_counter() - began  # The other player may have had its turn.
                return await self._observe(*await self._exchange(data))
            case "leave_game":
                await self.leave()
                return _encoded(api.Response(id=request.id, status=api.launched, leave_game=api.ResponseLeaveGame()))
            case "quit":
                await self.leave()
                return _encoded(api.Response(id=request.id, status=api.quit, quit=api.ResponseQuit()))
        return await self._exchange(data)

    async def _step(self, request: api.Request, data: bytes) -> Answer:
        if self.stepped_loop >= self._referee.limit_loops:  # A bot that never observes would not meet the limit.
            await self._ask_who_won()
        answer, data = await self._exchange(data)
        if not answer.error:
            self.stepped_loop = answer.step.simulation_loop or self.stepped_loop + (request.step.count or 1)
        return answer, data

    async def _exchange(self, request: bytes) -> Answer:
        began = perf_counter()
        data = await exchange(self.engine, request)
        self.waited_seconds += perf_counter() - began
        answer = api.Response.FromString(data)
        if answer.error and is_fault(answer):
            raise EngineError(answer.error[0])
        if answer.error and answer.status == api.ended:
            await self._ask_who_won()
        return answer, data

    async def _ask_who_won(self) -> None:
        """In real time a game can end in the middle of a turn, and the bot then stops at its refused request.

        The game may say that it has ended one observation before it says who won.
        """
        for _ in range(2):
            if self.result is None:
                data = await exchange(
                    self.engine, api.Request(observation=api.RequestObservation()).SerializeToString()
                )
                await self._observe(api.Response.FromString(data), data)

    async def _join(self, request: api.Request) -> Answer:
        join = request.join_game
        join.race, join.player_name = common.Race.Value(self.player.race.name), self.player.name
        join.options.score = True  # The game's statistics are read from it.
        for name in ("shared_port", "server_ports", "client_ports"):
            join.ClearField(name)
        if ports := self._referee.ports:
            join.server_ports.game_port, join.server_ports.base_port = ports.server
            join.client_ports.add(game_port=ports.players[0][0], base_port=ports.players[0][1])
        answer = await ask(self.engine, request)
        if answer.error or answer.join_game.HasField("error"):
            cause = "; ".join(answer.error) or answer.join_game.error_details or str(answer.join_game).strip()
            raise EngineError(f"the engine did not let {self.player.name} join: {cause}")
        self.player_id = answer.join_game.player_id
        for call in self.on_joined:
            await call()
        return _encoded(answer)

    async def _observe(self, answer: api.Response, data: bytes) -> Answer:
        if not answer.HasField("observation"):
            return answer, data
        seen = answer.observation
        self.commands.note_observation(seen)
        if seen.observation.HasField("raw_data"):  # The last one may be a stub with no true loop.
            self.game_loop = seen.observation.game_loop
            if self.judge and self.result is None and (verdict := await self.judge(seen.observation)):
                self._referee.decide(self._hosts, verdict)
        for stated in seen.player_result:
            if stated.player_id == self.player_id:
                self._referee.decide(
                    self._hosts, Result.Tie if stated.result == api.Undecided else Result(stated.result)
                )
        if self.game_loop >= self._referee.limit_loops:
            self._referee.decide(self._hosts, Result.Tie)
        if self.result is not None:
            del seen.player_result[:]
            for player_id in (1, 2):
                result = self._referee.results[self._hosts == (player_id == self.player_id)]
                seen.player_result.add(player_id=player_id, result=result.value)
            data = answer.SerializeToString()
        for call in self.on_observation:
            await call(answer, data)
        return answer, data


def _encoded(answer: api.Response) -> Answer:
    return answer, answer.SerializeToString()
