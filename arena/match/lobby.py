"""Makes a game on an engine, and gives each player a slot in it."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Coroutine, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from s2clientprotocol import sc2api_pb2 as api
from sc2.portconfig import Portconfig

from ...common.engines import SIMULATOR, engine_of, patch_name
from ...common.errors import InputError
from ...gamedata.clock import LOOPS_PER_SECOND
from ..engines.choice import EngineChoice
from ..engines.connection import ask, running_engine
from ..errors import EngineError
from ..players import Computer, Human, Player
from .slot import PlayerSlot, Referee
from .timing import Socket

Returned = TypeVar("Returned")

NO_HUMAN = "a human can only play in StarCraft II itself; install it and name one of its maps, or choose a race"


@dataclass(frozen=True)
class Lobby:
    engine: str
    """`sc2` or `sim`, from the engine's answer to `ping`."""
    patch: str
    base_build: int
    slots: list[PlayerSlot]
    """The first player's, and the opponent's unless that is the computer."""
    referee: Referee

    def about(self, map_name: str, seed: int, first: Player, opponent: Player) -> dict[str, Any]:
        """What a recording says of its game."""
        about = {"engine": self.engine, "patch": self.patch, "map": map_name, "seed": seed}
        return about | {"bot": first.name, "opponent": opponent.name, "base_build": self.base_build}


@contextlib.asynccontextmanager
async def open_lobby(
    choice: EngineChoice, first: Player, opponent: Player, seed: int, limit_seconds: float, realtime: bool = False
) -> AsyncIterator[Lobby]:
    """Raises InputError for what cannot be played, and EngineError if the engine fails."""
    players = [first] if isinstance(opponent, Computer) else [first, opponent]
    async with contextlib.AsyncExitStack() as stack:
        sockets = await stack.enter_async_context(running_engine(choice.installation, len(players), choice.patch))
        host = sockets[0]
        ping = (await ask(host, api.Request(ping=api.RequestPing()))).ping
        if isinstance(opponent, Human):
            if engine_of(ping) == SIMULATOR:
                raise InputError(NO_HUMAN)
            sockets.reverse()  # StarCraft II takes a person's mouse and keys only in the process that made the game.
        game = api.RequestCreateGame(realtime=realtime, random_seed=seed)
        game.local_map.map_path = choice.map_path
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
        slots = [PlayerSlot(*pair, referee, hosts=pair[0] is host) for pair in zip(sockets, players, strict=True)]
        yield Lobby(engine_of(ping), patch_name(ping.game_version), ping.base_build, slots, referee)


async def play_together(players: Iterable[Coroutine[Any, Any, Returned]]) -> list[Returned]:
    """The first to fail ends them all, and its fault is raised."""
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(player) for player in players]
    except BaseExceptionGroup as faults:  # `pytest.fail` in a staged bot raises what is no Exception.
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
