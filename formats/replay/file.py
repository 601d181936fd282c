"""The file: an archive with the game's version, a mark, a zlib stream of a JSON line and the commands, and the sight.

The archive comes first because that is where clients look before they start an engine. Version 1 has no sight.
"""

import json
import struct
import zlib
from dataclasses import dataclass
from typing import Any

from google.protobuf import json_format
from google.protobuf.message import DecodeError
from s2clientprotocol import sc2api_pb2 as api

from ...common.errors import InputError
from ...gamedata.clock import LOOPS_PER_SECOND

VERSION = 2
PLAYER_IDS = (1, 2)
ARCHIVE = struct.Struct("<4s4xI")
"""The start of an MPQ archive's header, up to its size."""
PREAMBLE = struct.Struct("<11sI")
MARK = b"CARL replay"
FRONT_BYTES = 1024
"""The archive and the preamble lie within these."""
LARGEST_BYTES = 256 << 20
"""Of the file, and of its commands unpacked. An hour at the ladder's limit of 120,000 actions a minute fits."""
ENGINE_OF_VERSION_1 = {"game_version": "5.0.14.93272", "data_version": "carl-simulator", "base_build": 93272}
DAMAGE = (
    *(AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError),
    *(DecodeError, json_format.ParseError, struct.error, zlib.error),
)


class DamagedReplayError(InputError):
    def __init__(self, cause: object) -> None:
        super().__init__(f"the replay is damaged ({cause}); use a whole copy")


class NewerReplayError(InputError):
    """A later CARL wrote it."""


class SightlessReplayError(InputError):
    """It has version 1."""


@dataclass(frozen=True)
class ReplayFile:
    front: bytes
    header: dict[str, Any]
    commands: bytes
    """Only the rules that the header names can make the game of these."""
    sight: bytes
    """For `carl_sc2.formats.replay.sight`."""

    @property
    def loops(self) -> int:
        return int(self.header["loops"])

    @property
    def results(self) -> dict[int, int]:
        """Empty for a game that was saved before its end."""
        return {int(player): int(result) for player, result in self.header["results"].items()}

    @property
    def players(self) -> tuple[api.PlayerInfo, ...]:
        return tuple(json_format.ParseDict(player, api.PlayerInfo()) for player in self.header["players"])

    def info(self) -> api.ResponseReplayInfo:
        header, seconds = self.header, self.loops / LOOPS_PER_SECOND
        engine = header.get("engine", ENGINE_OF_VERSION_1)
        info = api.ResponseReplayInfo(
            map_name=header["map"]["name"],
            local_map_path=header["map_path"],
            game_duration_loops=self.loops,
            game_duration_seconds=seconds,
            data_build=engine["base_build"],
            **engine,
        )
        for player in self.players:
            extra = info.player_info.add(player_info=player)
            extra.player_apm = round(60 * header["action_counts"].get(str(player.player_id), 0) / max(seconds, 1))
            extra.player_result.player_id = player.player_id
            extra.player_result.result = self.results.get(player.player_id, api.Tie)  # type: ignore[assignment]
        return info

    def check_playable(self) -> None:
        if not self.sight:
            raise SightlessReplayError(
                "it is a simulator replay of version 1, which holds only commands; play it with CARL's commit 49847a7"
            )

    def to_bytes(self) -> bytes:
        text = json.dumps(self.header | {"sight_crc32": zlib.crc32(self.sight)}).encode()
        body = zlib.compress(b"%b\n%b" % (text, self.commands))
        return b"".join((self.front, PREAMBLE.pack(MARK, VERSION), body, self.sight))


def last_figures(player: api.PlayerCommon) -> list[int]:
    """Of player 1 at the end. They tell a game from others of its seed, in its replay and its recording alike."""
    return [player.player_id, player.minerals, player.vespene, player.food_workers, player.food_army]


def version_of(data: bytes) -> int | None:
    """Of the simulator replay that begins with `data`, or None for any other file."""
    at = _archive_bytes(data)
    if not at or len(data) < at + PREAMBLE.size:
        return None
    mark, version = PREAMBLE.unpack_from(data, at)
    return version if mark == MARK else None


def read_file(data: bytes) -> ReplayFile:
    """Raises InputError for anything but a whole simulator replay of a known format."""
    version, at = version_of(data), _archive_bytes(data)
    if version is None:
        raise InputError("this is not a simulator replay; a replay of StarCraft II needs the game itself")
    if version > VERSION:
        raise NewerReplayError(f"the replay has format {version}, and this CARL reads up to {VERSION}; upgrade CARL")
    try:
        unpacker = zlib.decompressobj()
        text, _, commands = unpacker.decompress(data[at + PREAMBLE.size :], LARGEST_BYTES).partition(b"\n")
        if not unpacker.eof:
            raise ValueError(f"it is cut short, or unpacks to more than {LARGEST_BYTES >> 20} MB")
        file = ReplayFile(data[:at], json.loads(text), commands, unpacker.unused_data if version > 1 else b"")
        if version > 1 and zlib.crc32(file.sight) != file.header["sight_crc32"]:
            raise ValueError("what the players saw is cut short or altered")
        if tuple(each.player_info.player_id for each in file.info().player_info) != PLAYER_IDS:
            raise ValueError("it does not have two players")
    except DAMAGE as error:
        raise DamagedReplayError(error) from error
    return file


def _archive_bytes(data: bytes) -> int:
    magic, size = ARCHIVE.unpack(data[: ARCHIVE.size].ljust(ARCHIVE.size))
    return size if magic == b"MPQ\x1a" else 0
