"""Recordings: what one player's bot observed and decided, on either engine.

The file is a line that names the format and its version, then a gzip stream of entries. An entry is a byte for its
kind, a little-endian 32-bit length, and its contents. The stream is flushed as the game goes, so a file that is cut
off still gives what came before the cut.
"""

import gzip
import json
import struct
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import IO, Any, Self

from google.protobuf.message import DecodeError
from s2clientprotocol import sc2api_pb2

from dataset.skips import Reason, UnusableError
from gamedata.names import InputError

MAGIC = b"CARL recording "
VERSION = 1
SUFFIX = ".carlrec"
MOST_ENTRY_BYTES = 16 * 2**20
"""An observation of two full armies has about 200 KB."""
MOST_UNPACKED_BYTES = 8 * 2**30
"""More than an hour of such observations, one every other loop."""
MOST_ENTRIES = 2**20
MOST_ENTRIES_BEFORE_GAME_INFO = 16

_HEAD = struct.Struct("<BI")


class _Entry(IntEnum):
    ABOUT = 0
    RESPONSE = 1
    DECISION = 2
    RESULT = 3


class RecordingWriter:
    """`about` must hold `engine` (`sc2` or `sim`). It and each decision may hold anything that JSON can."""

    def __init__(self, path: Path, about: Mapping[str, object]) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("wb")
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}; choose another file to record to") from error
        self._file.write(b"%s%d\n" % (MAGIC, VERSION))
        self._stream = gzip.GzipFile("", "wb", 1, self._file, mtime=0)
        self._has_game_info = False
        self._write(_Entry.ABOUT, json.dumps(about).encode())

    def response(self, data: bytes) -> None:
        """Take any Response as it came from the game. Observations are kept, and the first game info."""
        kind = sc2api_pb2.Response.FromString(data).WhichOneof("response")
        if kind == "observation" or (kind == "game_info" and not self._has_game_info):
            self._has_game_info |= kind == "game_info"
            self._write(_Entry.RESPONSE, data)

    def decision(self, decision: Mapping[str, object]) -> None:
        """It belongs to the last observation."""
        self._write(_Entry.DECISION, json.dumps(decision).encode())

    def result(self, outcome: Mapping[str, object]) -> None:
        """`outcome` must hold `result`: `victory`, `defeat` or `tie`."""
        self._write(_Entry.RESULT, json.dumps(outcome).encode())

    def close(self) -> None:
        with self._file:
            self._stream.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _write(self, kind: _Entry, contents: bytes) -> None:
        self._stream.write(_HEAD.pack(kind, len(contents)) + contents)
        self._stream.flush()


@dataclass(frozen=True)
class Frame:
    observation: sc2api_pb2.ResponseObservation
    decisions: list[dict[str, Any]]


class Recording:
    """Reads a binary stream once, a frame at a time. What is wrong with it is an UnusableError, an InputError."""

    def __init__(self, stream: IO[bytes]) -> None:
        _check_version(stream.readline(len(MAGIC) + 16))
        self.about: dict[str, Any] = {}
        self.outcome: dict[str, Any] | None = None
        """Set once `frames` has run out, unless the recording was cut off."""
        self._entries = _entries(stream)
        self._early: list[tuple[int, Any]] = []
        for kind, entry in self._entries:
            if kind == _Entry.ABOUT:
                self.about = entry
            elif kind == _Entry.RESPONSE and entry.HasField("game_info"):
                self.game_info: sc2api_pb2.ResponseGameInfo = entry.game_info
                return
            elif len(self._early) < MOST_ENTRIES_BEFORE_GAME_INFO:
                self._early.append((kind, entry))
            else:
                raise UnusableError(Reason.DAMAGED, "the recording does not begin with its game's info")
        raise UnusableError(Reason.CUT_OFF, "the recording ends before its game begins")

    def frames(self) -> Iterator[Frame]:
        frame = None
        for entries in (self._early, self._entries):
            for kind, entry in entries:
                if kind == _Entry.RESPONSE:
                    if frame:
                        yield frame
                    frame = Frame(entry.observation, [])
                elif kind == _Entry.DECISION and frame:
                    frame.decisions.append(entry)
                elif kind == _Entry.RESULT:
                    self.outcome = entry
        if frame:
            yield frame


def _check_version(line: bytes) -> None:
    if not line:
        raise UnusableError(Reason.EMPTY, "it has no bytes")
    if not line.startswith(MAGIC) and not MAGIC.startswith(line):
        raise UnusableError(Reason.FOREIGN, "it is not a recording; make one with carl play --record")
    if not line.endswith(b"\n") or not line[len(MAGIC) : -1].isdigit():
        raise UnusableError(Reason.CUT_OFF, "the recording ends inside its first line")
    if (version := int(line[len(MAGIC) :])) > VERSION:
        raise UnusableError(Reason.NEWER_FORMAT, f"it has format {version} and this CARL reads {VERSION}; upgrade CARL")


def _entries(file: IO[bytes]) -> Iterator[tuple[int, Any]]:
    stream, total, count = gzip.GzipFile(fileobj=file, mode="rb"), 0, 0
    try:
        while len(head := stream.read(_HEAD.size)) == _HEAD.size:
            kind, size = _HEAD.unpack(head)
            total, count = total + size, count + 1
            if size > MOST_ENTRY_BYTES or total > MOST_UNPACKED_BYTES or count > MOST_ENTRIES:
                raise UnusableError(Reason.TOO_LARGE, "the recording unpacks to more than any game does")
            contents = stream.read(size)
            yield (
                kind,
                sc2api_pb2.Response.FromString(contents) if kind == _Entry.RESPONSE else dict(json.loads(contents)),
            )
    except EOFError:
        return
    except (gzip.BadGzipFile, zlib.error, DecodeError, ValueError, TypeError, RecursionError) as error:
        raise UnusableError(Reason.DAMAGED, f"the recording does not decode ({error})") from error
