"""Recordings: what one player's bot observed and decided, on either engine, and what its opponent observed.

The file is a line that names the format and its version, then a Zstandard stream of entries. An entry is a byte for
its kind, a little-endian 32-bit length, and its contents. The stream is flushed as the game goes, so a file that is cut
off still gives what came before the cut. A reader passes over JSON of a kind that it does not know.
"""

import json
import os
import struct
import sys
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import IO, Any, Self

from google.protobuf.message import DecodeError
from s2clientprotocol import sc2api_pb2 as api

from ..common.errors import InputError
from .skips import Reason, UnusableError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAGIC = b"CARL recording "
VERSION = 1
SUFFIX = ".carlrec"
SHARES_ID = "shares_id"
"""In a dataset, a simulator recording with this key has its replay's id. An older one keeps the id it always had."""
SIGHT_LOOPS = 8
"""The opponent's observations are kept this far apart, and a page shows both players' this far apart."""

MOST_ENTRY_BYTES = 16 * 2**20
"""An observation of two full armies has about 200 KB."""
MOST_UNPACKED_BYTES = 8 * 2**30
"""More than an hour of such observations, one every other loop."""
MOST_ENTRIES = 2**20

_HEAD = struct.Struct("<BI")
_COMPRESSION: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 1,
    zstd.CompressionParameter.checksum_flag: 1,
}
"""Unlike gzip, this looks back as far as the observation before, which has nearly the same grids and units."""
_LAST_BLOCK, _CHECKSUM_BYTES = b"\1\0\0", 4
"""How a stream ends that was flushed and then closed."""


class EntryKind(IntEnum):
    ABOUT = 0
    """JSON, with `engine`: `sc2` or `sim`. It comes first."""
    GAME_INFO = 1
    """A Response of the API. It comes second."""
    OBSERVATION = 2
    """A Response. The goals and decisions that follow were made on it."""
    GOAL = 3
    """JSON, as `CarlBot.on_goal` gets it."""
    DECISION = 4
    """JSON, as `CarlBot.on_decision` gets it."""
    RESULT = 5
    """JSON, with `result`: `victory`, `defeat` or `tie`."""
    OPPONENT_INFO = 6
    """A Response. Without one, the opponent's observations go with the bot's game info."""
    OPPONENT_OBSERVATION = 7
    """A Response."""
    UNIT_TYPES = 8
    """A Response with the game's data, since the ids of some types differ between builds."""
    EXPLANATION = 9
    """JSON, as `CarlBot.on_explanation` gets it."""
    DRAWING = 10
    """JSON of the bot's debug drawings, which stand until the next."""


_OPPONENTS = {EntryKind.OPPONENT_INFO, EntryKind.OPPONENT_OBSERVATION}
_RESPONSES = {EntryKind.GAME_INFO, EntryKind.OBSERVATION, EntryKind.UNIT_TYPES, *_OPPONENTS}


class RecordingWriter:
    def __init__(self, path: Path, about: Mapping[str, object], game_info: api.ResponseGameInfo) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("wb")
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}; choose another file to record to") from error
        self._file.write(b"%s%d\n" % (MAGIC, VERSION))
        self._stream = zstd.ZstdFile(self._file, "wb", options=_COMPRESSION)
        self.write(EntryKind.ABOUT, {**about, SHARES_ID: True})
        self.write(EntryKind.GAME_INFO, api.Response(game_info=game_info).SerializeToString())

    def write(self, kind: EntryKind, contents: bytes | Mapping[str, object]) -> None:
        data = contents if isinstance(contents, bytes) else json.dumps(contents).encode()
        self._stream.write(_HEAD.pack(kind, len(data)) + data)
        self._stream.flush()

    def close(self) -> None:
        with self._file:
            self._stream.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


@dataclass(frozen=True)
class RecordedFrame:
    """One observation of the bot's, and what was recorded between it and the next."""

    observation: api.ResponseObservation
    goals: list[dict[str, Any]] = field(default_factory=list)
    decisions: list[dict[str, Any]] = field(default_factory=list)
    opponent: list[api.ResponseObservation] = field(default_factory=list)
    explanations: list[dict[str, Any]] = field(default_factory=list)
    drawings: list[dict[str, Any]] = field(default_factory=list)


class Recording:
    """Reads a binary stream once, a frame at a time. What is wrong with it is an UnusableError, an InputError."""

    def __init__(self, stream: IO[bytes], *, with_opponent: bool = False) -> None:
        _check_version(stream.readline(len(MAGIC) + 16))
        self._entries = _entries(stream, skipped=() if with_opponent else _OPPONENTS)
        self.about: dict[str, Any] = self._first(EntryKind.ABOUT)
        self.game_info: api.ResponseGameInfo = self._first(EntryKind.GAME_INFO).game_info
        self.opponent_info = self.game_info
        """Up to date once a frame holds an observation of the opponent's."""
        self.unit_types: api.ResponseData | None = None
        """Set by the first frame, if the recording has them."""
        self.outcome: dict[str, Any] | None = None
        """Set once `frames` has run out, unless the recording was cut off."""

    def frames(self) -> Iterator[RecordedFrame]:
        frame = None
        for kind, entry in self._entries:
            match kind:
                case EntryKind.OBSERVATION:
                    if frame:
                        yield frame
                    frame = RecordedFrame(entry.observation)
                case EntryKind.GOAL if frame:
                    frame.goals.append(entry)
                case EntryKind.DECISION if frame:
                    frame.decisions.append(entry)
                case EntryKind.EXPLANATION if frame:
                    frame.explanations.append(entry)
                case EntryKind.DRAWING if frame:
                    frame.drawings.append(entry)
                case EntryKind.OPPONENT_OBSERVATION if frame:
                    frame.opponent.append(entry.observation)
                case EntryKind.OPPONENT_INFO:
                    self.opponent_info = entry.game_info
                case EntryKind.UNIT_TYPES:
                    self.unit_types = entry.data
                case EntryKind.RESULT:
                    self.outcome = entry
        if frame:
            yield frame

    def _first(self, wanted: EntryKind) -> Any:
        kind, entry = next(self._entries, (None, None))
        if kind is None:
            raise UnusableError(Reason.CUT_OFF, "the recording ends before its game begins")
        if kind != wanted:
            raise UnusableError(Reason.DAMAGED, "the recording does not begin with its game's info")
        return entry


def _check_version(line: bytes) -> None:
    if not line:
        raise UnusableError(Reason.EMPTY, "it has no bytes")
    if not line.startswith(MAGIC) and not MAGIC.startswith(line):
        raise UnusableError(Reason.FOREIGN, "it is not a recording; make one with carl play --record")
    if not line.endswith(b"\n") or not line[len(MAGIC) : -1].isdigit():
        raise UnusableError(Reason.CUT_OFF, "the recording ends inside its first line")
    if (version := int(line[len(MAGIC) :])) > VERSION:
        raise UnusableError(Reason.NEWER_FORMAT, f"it has format {version} and this CARL reads {VERSION}; upgrade CARL")


def _entries(file: IO[bytes], skipped: Container[int]) -> Iterator[tuple[int, Any]]:
    stream, total, count = zstd.ZstdFile(file), 0, 0
    try:
        while head := stream.read(_HEAD.size):
            kind, size = _HEAD.unpack(head)
            total, count = total + size, count + 1
            if size > MOST_ENTRY_BYTES or total > MOST_UNPACKED_BYTES or count > MOST_ENTRIES:
                raise UnusableError(Reason.TOO_LARGE, "the recording unpacks to more than any game does")
            if len(contents := stream.read(size)) < size:
                raise ValueError("an entry is shorter than it says")
            if kind not in skipped:
                yield kind, api.Response.FromString(contents) if kind in _RESPONSES else dict(json.loads(contents))
    except EOFError as error:
        # A damaged block may claim the rest of the file, which to the decoder looks like a cut.
        file.seek(-len(_LAST_BLOCK) - _CHECKSUM_BYTES, os.SEEK_END)
        if file.read(len(_LAST_BLOCK)) == _LAST_BLOCK:
            raise _damaged("it has its end, but a part before that is wrong") from error
    except (zstd.ZstdError, DecodeError, ValueError, TypeError, RecursionError, struct.error) as error:
        raise _damaged(error) from error


def _damaged(cause: object) -> UnusableError:
    return UnusableError(Reason.DAMAGED, f"the recording does not decode ({cause}); use a whole copy")
