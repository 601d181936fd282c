"""The commands of a game, from which the same rules make it again, and finding a replay's file. Needs no numba."""

import functools
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from google.protobuf import json_format
from google.protobuf.message import Message
from s2clientprotocol import sc2api_pb2 as api

from ...common.digests import source_digest
from ...common.errors import InputError
from ...common.immutable import Immutable
from ...formats.replay.file import DAMAGE, LARGEST_BYTES, PLAYER_IDS, DamagedReplayError, ReplayFile, read_file
from ...gamedata.patch_files import stored_patch
from ..maps.mapfile import map_from_json, map_to_json
from .map_store import SUFFIX
from .refusal import RefusalError
from .setup import Setup
from .wire import embed

ENTRY = struct.Struct("<IBI")
"""A loop, a player and the length of the Request that follows."""

ROOT = Path(__file__).parents[2]
RULES = ("formats", "gamedata", "simulator")


class LoggedRequest(NamedTuple):
    loop: int
    player: int
    request: api.Request


@dataclass(frozen=True)
class Replay(Immutable):
    setup: Setup
    log: bytes
    loops: int
    results: dict[int, int]
    """Empty for a game that was saved before its end."""
    action_counts: dict[int, int]
    checksums: tuple[int, ...]
    """Of the game's state at even intervals and at its end, by which a playback notices a difference."""
    ended_in_place: bool
    """Whether its last step ended it before any loop had passed, as a debug command does."""
    observed: frozenset[int] = frozenset()
    """The loops at which a client observed. A file has them as its frames."""

    @classmethod
    def of(cls, file: ReplayFile) -> "Replay":
        """For a file that was made under these rules."""
        header = file.header
        try:
            game_map, counts = map_from_json(header["map"], "the replay's map"), header["action_counts"]
            patch = stored_patch(header.get("patch"))
            replay = cls(
                Setup(
                    game_map, header["map_path"], file.players, int(header["seed"]), bool(header["disable_fog"]), patch
                ),
                file.commands,
                file.loops,
                file.results,
                {int(player): count for player, count in counts.items()},
                tuple(header["checksums"]),
                bool(header["ended_in_place"]),
            )
            if any(entry.player not in PLAYER_IDS for entry in replay.entries()):
                raise ValueError("it has commands of a third player")
        except DAMAGE as error:
            raise DamagedReplayError(error) from error
        return replay

    def entries(self) -> Iterator[LoggedRequest]:
        at = 0
        while at < len(self.log):
            loop, player, length = ENTRY.unpack_from(self.log, at)
            at += ENTRY.size + length
            yield LoggedRequest(loop, player, api.Request.FromString(self.log[at - length : at]))

    def header(self) -> dict[str, Any]:
        return {
            "rules": rules_digest(),
            "map": map_to_json(self.setup.game_map),
            "map_path": self.setup.map_path,
            "players": [json_format.MessageToDict(player) for player in self.setup.players],
            "seed": self.setup.seed,
            "disable_fog": self.setup.disable_fog,
            "patch": self.setup.patch.stored,
            "loops": self.loops,
            "results": {str(player): int(result) for player, result in self.results.items()},
            "action_counts": {str(player): count for player, count in self.action_counts.items()},
            "checksums": self.checksums,
            "ended_in_place": self.ended_in_place,
        }


def log_entry(loop: int, player: int, field: int, message: Message) -> bytes:
    """For a Request that has the message in this field."""
    data = b"".join(embed(field, [message.SerializeToString()]))
    return ENTRY.pack(loop, player, len(data)) + data


def shareable(map_path: str) -> str:
    """Without the user's folders. A path inside an installation's Maps stays, since pysc2 opens the map by it."""
    path = PurePosixPath(map_path.replace("\\", "/"))
    leads_out = path.is_absolute() or ".." in path.parts or map_path.startswith("~") or ":" in map_path
    return map_path if path.suffix == SUFFIX and not leads_out else path.name


@functools.cache
def rules_digest() -> str:
    """Names the code and tables that decide a game and how it is shown, whatever line ends the checkout has."""
    files = (file for folder in RULES for file in (ROOT / folder).rglob("*") if file.suffix in (".py", ".csv", ".toml"))
    return source_digest(files)[:12]


def load_replay(request: api.RequestReplayInfo | api.RequestStartReplay, folders: Sequence[Path]) -> ReplayFile:
    """The replay that the request holds or names, or the request's refusal."""
    data = request.replay_data
    if not data and not request.replay_path:
        raise RefusalError("MissingReplay", "give replay_path or replay_data")
    try:
        if not data:
            paths = [folder / request.replay_path for folder in folders]
            with next(filter(Path.is_file, paths), paths[0]).open("rb") as file:
                data = file.read(LARGEST_BYTES)
    except (OSError, ValueError) as error:
        raise RefusalError("InvalidReplayPath", f"cannot read the replay: {error}") from error
    try:
        return read_file(data)
    except InputError as error:
        raise RefusalError("InvalidReplayData", str(error)) from error
