"""A moment of a game from which others play on. Reading its file needs no numba.

The file says how to reach the moment: it is gzip of a line of JSON, as in a replay, and the commands up to that loop.
So it holds no code and none of the simulator's insides, and its checksums tell whether later rules still reach it.
"""

import copy
import dataclasses
import functools
import gzip
import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from s2clientprotocol import sc2api_pb2 as api

from ...common.errors import InputError
from ...formats.replay.file import DAMAGE, LARGEST_BYTES, PLAYER_IDS, DamagedReplayError, ReplayFile
from ..state.codes import Category
from .match import MatchClient, ServerMatch
from .refusal import RefusalError
from .replay import Replay, shareable

if TYPE_CHECKING:
    from .playback import Playback
    from .simulation import Simulation

VERSION = 1
FORMAT = "CARL position"
SUFFIX = ".carlpos"
LAST_LOOP = 1 << 19
KEPT_GAMES = 32
"""A process keeps so many of the games that it has reached, and copies them."""
SAVE_AGAIN = "save it again with `carl positions`"


class Cut(NamedTuple):
    position: Replay
    value_lost: tuple[float, ...]
    """By each player, up to there."""


def is_position(path: str) -> bool:
    return path.lower().endswith(SUFFIX)


def position_bytes(position: Replay) -> bytes:
    """The same position always gives the same bytes."""
    header = {"format": FORMAT, "version": VERSION} | position.header()
    header["map_path"] = shareable(position.setup.map_path)
    return gzip.compress(b"%b\n%b" % (json.dumps(header).encode(), position.log), mtime=0)


def read_position(path: Path) -> tuple[Replay, str]:
    """The game up to the position, and the digest of its rules. Raises InputError for all but a whole position."""
    try:
        with gzip.open(path) as file:
            text, _, commands = file.read(LARGEST_BYTES).partition(b"\n")
            if file.read(1):
                raise InputError(f"{path} unpacks to over {LARGEST_BYTES >> 20} MB, which no position does; remove it")
        header = json.loads(text)
        if header["format"] != FORMAT:
            raise ValueError("it has another format")
        if header["version"] > VERSION:
            raise InputError(f"{path} was saved by a later CARL; upgrade CARL")
        position = Replay.of(ReplayFile(b"", header, commands, b""))
        players = position.setup.players
        if tuple(player.player_id for player in players) != PLAYER_IDS or players[0].type != api.Participant:
            raise ValueError("it does not have a bot and an opponent")
        if not 0 < position.loops < LAST_LOOP or position.results:
            raise ValueError("its game is not under way")
        return position, header["rules"]
    except (gzip.BadGzipFile, EOFError, DamagedReplayError, *DAMAGE) as error:
        raise InputError(f"{path} is not a whole position; {SAVE_AGAIN}") from error
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; name a position or a folder of them") from error


def cut_positions(replay: Replay, loops: Iterable[int]) -> list[Cut]:
    """One for each loop that comes before the game's end. Raises DivergedError if these rules play it otherwise."""
    from .simulation import Simulation

    simulation, cuts = Simulation(replay.setup, replay), []
    for loop in sorted({loop for loop in loops if loop < replay.loops}):
        simulation.step(loop - simulation.loop)
        accounts = (player.account for player in simulation.game.players.values())
        lost = tuple(
            float(sum(account.lost_minerals[each] + account.lost_vespene[each] for each in range(len(Category))))
            for account in accounts
        )
        cuts.append(Cut(simulation.recorded(), lost))
    simulation.step(replay.loops)  # Only the next checksum vouches for the last position.
    return cuts


def reach_position(path: Path) -> "Simulation":
    """The game at the position. It is shared, so play on a copy."""
    status = path.stat()
    return _reach(path, status.st_mtime_ns, status.st_size)


@functools.lru_cache(KEPT_GAMES)
def _reach(path: Path, *version: int) -> "Simulation":
    from .simulation import DivergedError, Simulation

    position, _ = read_position(path)
    simulation = Simulation(position.setup, position)
    try:
        simulation.step(position.loops)
    except DivergedError as error:
        raise InputError(f"this simulator's rules no longer lead to the position {path}; {SAVE_AGAIN}") from error
    simulation.replay = None
    return simulation


class PositionMatch(ServerMatch):
    """The clients see loop 0 of the position's game, and their first step takes them to the position.

    Bots find their main base and the expansions in their first observation, which would go wrong in a later one.
    """

    def __init__(self, request: api.RequestCreateGame) -> None:
        path = Path(request.local_map.map_path)
        try:
            self._position = reach_position(path)
        except (InputError, OSError) as error:
            raise RefusalError("InvalidMapPath", str(error)) from error
        players = copy.deepcopy(self._position.setup.players)
        if request.realtime or [each.type for each in request.player_setup] != [each.type for each in players]:
            raise RefusalError("InvalidPlayerSetup", "a position is stepped, by the kinds of player that reached it")
        for player, wanted in zip(players, request.player_setup, strict=True):
            player.player_name = wanted.player_name
        super().__init__(dataclasses.replace(self._position.setup, players=players))
        self._seed = request.random_seed

    def start(self, simulation: "Simulation | Playback | None" = None) -> None:
        from .simulation import Simulation

        super().start(simulation or Simulation(self._position.setup))

    async def step(self, client: MatchClient, loops: int) -> None:
        if self.simulation.loop or self.simulation.results:
            return await super().step(client, loops)
        client.wanted_loop = loops
        if all(other.wanted_loop for other in self.clients):
            self.start(self._position.copy(self._seed))
        return await self.until(lambda: self.simulation.loop or self.simulation.results)
