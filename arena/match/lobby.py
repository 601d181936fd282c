"""Makes a game on an engine, and seats its players."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Coroutine, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from s2clientprotocol import sc2api_pb2 as api
from sc2.portconfig import Portconfig

from ...common.errors import InputError
from ...gamedata.clock import LOOPS_PER_SECOND
from ...simulator.api.identity import is_simulator
from ..engines.choice import EngineChoice
from ..engines.connection import ask, running_engine
from ..errors import EngineError
from ..players import Computer, Human, Player
from .slot import PlayerSlot, Referee
from .timing import Socket

Told = TypeVar("Told")

NO_HUMAN = "a human can only play in StarCraft II itself; install it and name one of its maps, or choose a race"


@dataclass(frozen=True)
class Table:
    engine: str
    """`sc2` or `sim`, by the engine's own word."""
    base_build: int
    seats: list[PlayerSlot]
    """The first player's, and the opponent's unless that is the computer."""
    referee: Referee


@contextlib.asynccontextmanager
async def open_lobby(
    venue: EngineChoice, first: Player, opponent: Player, seed: int, limit_seconds: float, realtime: bool = False
) -> AsyncIterator[Table]:
    """Raises InputError for what cannot be played, and EngineError if the engine fails."""
    players = [first] if isinstance(opponent, Computer) else [first, opponent]
    async with contextlib.AsyncExitStack() as stack:
        sockets = await stack.enter_async_context(running_engine(venue.installation, len(players)))
        host = sockets[0]
        ping = (await ask(host, api.Request(ping=api.RequestPing()))).ping
        if isinstance(opponent, Human):
            if is_simulator(ping):
                raise InputError(NO_HUMAN)
            sockets.reverse()  # StarCraft II takes a person's mouse and keys only in the process that made the game.
        game = api.RequestCreateGame(realtime=realtime, random_seed=seed)
        game.local_map.map_path = venue.map_path
        for player in (first, opponent):
            if isinstance(player, Computer):
                game.player_setup.add(type=api.Computer, race=player.race.value, difficulty=player.difficulty.value)
            else:
                game.player_setup.add(type=api.Participant, player_name=player.name)
        await _create(host, game)
        ports = Portconfig() if len(players) > 1 else None
        if ports:
            stack.callback(ports.clean)
        referee = Referee(round(limit_seconds * LOOPS_PER_SECOND), ports)
        seats = [PlayerSlot(*pair, referee, hosts=pair[0] is host) for pair in zip(sockets, players, strict=True)]
        yield Table("sim" if is_simulator(ping) else "sc2", ping.base_build, seats, referee)


async def play_together(players: Iterable[Coroutine[Any, Any, Told]]) -> list[Told]:
    """The first to fail ends them all, and its fault is raised."""
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(player) for player in players]
    except ExceptionGroup as faults:
        raise faults.exceptions[0] from None
    return [task.result() for task in tasks]


async def _create(host: Socket, game: api.RequestCreateGame) -> None:
    answer = await ask(host, api.Request(create_game=game))
    if answer.create_game.HasField("error"):
        refusal = answer.create_game
        cause = refusal.error_details or refusal.Error.Name(refusal.error)
        raise InputError(f"the engine cannot make a game on {game.local_map.map_path} ({cause}); choose another map")
    if answer.error:
        raise EngineError("; ".join(answer.error))
