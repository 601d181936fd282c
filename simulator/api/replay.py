"""A simulator replay: the map, the seed and every request that changed the game. Reading one needs no numba.

The file begins as an archive with the game's version, since that is where clients look before they start an engine.
"""

import functools
import hashlib
import json
import struct
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from google.protobuf import json_format
from google.protobuf.message import DecodeError
from s2clientprotocol import sc2api_pb2 as api

from gamedata.clock import LOOPS_PER_SECOND
from gamedata.names import InputError
from simulator.api import archive, identity
from simulator.api.refusal import RefusalError
from simulator.api.setup import PLAYERS, Setup
from simulator.maps.mapfile import map_from_json, map_to_json

VERSION = 1
METADATA = {
    "GameVersion": identity.GAME_VERSION,
    "BaseBuild": f"Base{identity.BASE_BUILD}",
    "DataBuild": str(identity.BASE_BUILD),
    "DataVersion": identity.NAME,
}
PREAMBLE = struct.Struct("<11sI")
MARK = b"CARL replay"
ENTRY = struct.Struct("<IBI")
"""A loop, a player and the length of the Request that follows."""
LARGEST_BYTES = 256 << 20
"""Unpacked. An hour at the ladder's limit of 120,000 actions a minute fits."""
DAMAGE = (
    *(AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError),
    *(DecodeError, json_format.ParseError, struct.error, zlib.error),
)

ROOT = Path(__file__).parents[2]
RULES = ("gamedata", *(f"simulator/{part}" for part in ("computer", "engine", "kernels", "rules", "spells", "state")))


class Entry(NamedTuple):
    loop: int
    player: int
    request: api.Request


@dataclass(frozen=True)
class Replay:
    setup: Setup
    log: bytes
    loops: int
    results: dict[int, int]
    """Empty for a game that was saved before its end."""
    action_counts: dict[int, int]
    checksums: tuple[int, ...]
    """Of the game's state at even intervals, by which a playback notices that it has gone another way."""
    rules: str

    def entries(self) -> Iterator[Entry]:
        at = 0
        while at < len(self.log):
            loop, player, length = ENTRY.unpack_from(self.log, at)
            at += ENTRY.size + length
            yield Entry(loop, player, api.Request.FromString(self.log[at - length : at]))

    def check_rules(self) -> None:
        if self.rules != rules_digest():
            raise RefusalError(
                "InvalidReplayData",
                f"the replay was made under other rules ({self.rules}, not {rules_digest()}); "
                "play it with the version of CARL that made it",
            )

    def info(self) -> api.ResponseReplayInfo:
        seconds, version = self.loops / LOOPS_PER_SECOND, identity.ping()
        info = api.ResponseReplayInfo(
            map_name=self.setup.game_map.name,
            local_map_path=self.setup.map_path,
            game_duration_loops=self.loops,
            game_duration_seconds=seconds,
            game_version=identity.GAME_VERSION,
            data_version=version.data_version,
            data_build=version.data_build,
            base_build=version.base_build,
        )
        for player in self.setup.players:
            extra = info.player_info.add(player_info=player)
            extra.player_apm = round(60 * self.action_counts.get(player.player_id, 0) / max(seconds, 1))
            extra.player_result.player_id = player.player_id
            extra.player_result.result = self.results.get(player.player_id, api.Tie)  # type: ignore[assignment]
        return info

    def to_bytes(self) -> bytes:
        header = {
            "rules": self.rules,
            "map": map_to_json(self.setup.game_map),
            "map_path": self.setup.map_path,
            "players": [json_format.MessageToDict(player) for player in self.setup.players],
            "seed": self.setup.seed,
            "disable_fog": self.setup.disable_fog,
            "loops": self.loops,
            "results": self.results,
            "action_counts": self.action_counts,
            "checksums": self.checksums,
        }
        front = archive.pack({"replay.gamemetadata.json": json.dumps(METADATA).encode()})
        return front + PREAMBLE.pack(MARK, VERSION) + zlib.compress(json.dumps(header).encode() + b"\n" + self.log)


def log_entry(loop: int, player: int, request: api.Request) -> bytes:
    data = request.SerializeToString()
    return ENTRY.pack(loop, player, len(data)) + data


@functools.cache
def rules_digest() -> str:
    """Names the code and tables that decide a game, whatever line ends the checkout has."""
    digest = hashlib.sha256()
    files = (file for folder in RULES for file in (ROOT / folder).rglob("*") if file.suffix in (".py", ".csv"))
    for file in sorted(files, key=Path.as_posix):
        digest.update(file.read_text(encoding="utf-8").encode())
    return digest.hexdigest()[:12]


def is_simulator_replay(path: Path) -> bool:
    """Whether the file is a simulator replay of a format that this CARL knows."""
    with path.open("rb") as file:
        rest = archive.what_follows(file.read(1024))
    return len(rest) >= PREAMBLE.size and rest.startswith(MARK) and PREAMBLE.unpack_from(rest)[1] in (1, 2)


def read_replay(data: bytes) -> Replay:
    """Raises InputError for anything but a whole simulator replay of a known format."""
    rest = archive.what_follows(data)
    if len(rest) < PREAMBLE.size or not rest.startswith(MARK):
        raise InputError("this is not a simulator replay; a replay of StarCraft II needs the game itself")
    if (version := PREAMBLE.unpack_from(rest)[1]) > VERSION:
        raise InputError(f"the replay has format {version}, and this CARL reads up to {VERSION}; upgrade CARL")
    try:
        unpacker = zlib.decompressobj()
        text, _, log = unpacker.decompress(rest[PREAMBLE.size :], LARGEST_BYTES).partition(b"\n")
        if not unpacker.eof:
            raise ValueError(f"it is cut short, or unpacks to more than {LARGEST_BYTES >> 20} MB")
        header = json.loads(text)
        players = tuple(json_format.ParseDict(player, api.PlayerInfo()) for player in header["players"])
        if [player.player_id for player in players] != list(range(1, PLAYERS + 1)):
            raise ValueError("it does not have two players")
        game_map = map_from_json(header["map"], "the replay's map")
        setup = Setup(game_map, str(header["map_path"]), players, int(header["seed"]), bool(header["disable_fog"]))
        results, counts = ({int(k): int(v) for k, v in header[key].items()} for key in ("results", "action_counts"))
        replay = Replay(setup, log, int(header["loops"]), results, counts, tuple(header["checksums"]), header["rules"])
        if any(not 1 <= entry.player <= PLAYERS for entry in replay.entries()):
            raise ValueError("it has commands of a third player")
    except DAMAGE as error:
        raise InputError(f"the replay is damaged ({error}); use a whole copy") from error
    return replay


def load_replay(request: api.RequestReplayInfo | api.RequestStartReplay, folders: Sequence[Path]) -> Replay:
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
        return read_replay(data)
    except InputError as error:
        raise RefusalError("InvalidReplayData", str(error)) from error
