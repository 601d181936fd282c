"""What both players saw, as the API's own messages in an xz stream. Each message follows its 32-bit length.

The stream has `StaticData`, and then a `StoredFrame` for each stored loop, in order. Units are listed in a
steady order, which lets a frame be packed as its changes from the one before.
"""

import io
import lzma
import struct
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from google.protobuf.message import DecodeError
from s2clientprotocol import sc2api_pb2 as api

from .file import PLAYER_IDS, DamagedReplayError, ReplayFile

STEP_LOOPS = 8
"""Every multiple of this is stored, unless the replay had to be thinned."""
SLOT_BITS = range(18, 32)
"""Of a unit's tag."""
NUMBER = struct.Struct("<I")
MOST_MESSAGE_BYTES = 64 << 20
MOST_UNPACKED_BYTES = 16 << 30
"""Several hours of two full armies."""
PRESET = 1
"""The quickest that looks back as far as the frame before."""


class PlayerFrame(NamedTuple):
    """One player's part of a frame, with every raw option on and the map uncropped."""

    observation: bytes
    """A ResponseObservation."""
    news: bytes
    """Another, with what is told only once: the deaths, alerts, chat, commands and errors since the frame before."""
    pathing: bytes
    """A ResponseGameInfo with only the pathing grid."""
    upgraded: bytes
    """A ResponseData with only the unit types that the player's upgrades have changed."""


class Shuffle(NamedTuple):
    """The order in which the game listed its units: from the slot after `start`, by strides, modulo `slots`."""

    start: int
    stride: int
    slots: int

    def place(self, tag: int) -> int:
        slot = tag >> SLOT_BITS.start & (1 << len(SLOT_BITS)) - 1
        return ((slot - self.start) * pow(self.stride, -1, self.slots) - 1) % self.slots


class StoredFrame(NamedTuple):
    loop: int
    shuffle: Shuffle
    sides: tuple[PlayerFrame, ...]
    neutrals: bytes
    """An ObservationRaw with the neutral units as they are, whoever sees them."""


class StaticData(NamedTuple):
    data: bytes
    """A ResponseData, without upgrades."""
    first_info: bytes
    """Player 1's ResponseGameInfo, without its pathing grid."""
    second_info: bytes


class StoredSight:
    """Reads a replay's sight once, a frame at a time. What is wrong with it is a DamagedReplayError."""

    def __init__(self, file: ReplayFile) -> None:
        file.check_playable()
        self._file = file
        self._stream = lzma.LZMAFile(io.BytesIO(file.sight))  # noqa: SIM115
        self.static_data = StaticData(*self._messages(len(StaticData._fields)))

    def data(self) -> api.ResponseData:
        return api.ResponseData.FromString(self.static_data.data)

    def game_info(self, player: int, frame: StoredFrame) -> api.ResponseGameInfo:
        return api.ResponseGameInfo.FromString(self.static_data[player] + frame.sides[player - 1].pathing)

    def frames(self) -> Iterator[StoredFrame]:
        loop, last = -1, self._file.loops
        while loop < last:
            before, loop = loop, self._number()
            if not before < loop <= last:
                raise DamagedReplayError("its loops are out of order")
            shuffle = Shuffle(*(self._number() for _ in Shuffle._fields))
            sides = tuple(PlayerFrame(*self._messages(len(PlayerFrame._fields))) for _ in PLAYER_IDS)
            yield StoredFrame(loop, shuffle, sides, *self._messages(1))

    def observation(self, player: int, frame: StoredFrame, news: bytes | None = None) -> api.ResponseObservation:
        """With the frame's own news, unless other is given. The last one has the result."""
        side = frame.sides[player - 1]
        try:
            response = api.ResponseObservation.FromString(side.observation + (side.news if news is None else news))
        except DecodeError as error:
            raise DamagedReplayError(error) from error
        for number, result in self.results(frame).items():
            response.player_result.add(player_id=number, result=result)
        return response

    def results(self, frame: StoredFrame) -> dict[int, int]:
        return (
            (self._file.results or dict.fromkeys(PLAYER_IDS, api.Undecided)) if frame.loop == self._file.loops else {}
        )

    def _messages(self, count: int) -> list[bytes]:
        return [self._read(self._number()) for _ in range(count)]

    def _number(self) -> int:
        return NUMBER.unpack(self._read(NUMBER.size))[0]

    def _read(self, size: int) -> bytes:
        if size > MOST_MESSAGE_BYTES or self._stream.tell() > MOST_UNPACKED_BYTES:
            raise DamagedReplayError("it unpacks to more than any game does")
        try:
            data = self._stream.read(size)
        except (EOFError, lzma.LZMAError) as error:
            raise DamagedReplayError(error) from error
        if len(data) < size:
            raise DamagedReplayError("its frames end before its game does")
        return data


def pack_sight(static_data: StaticData, frames: Iterable[StoredFrame]) -> bytes:
    # The file has a CRC of the packed bytes, which are a fiftieth as many.
    packer = lzma.LZMACompressor(check=lzma.CHECK_NONE, preset=PRESET)
    packed = [packer.compress(_framed(static_data))]
    for loop, shuffle, sides, neutrals in frames:
        messages = (*(message for side in sides for message in side), neutrals)
        packed.append(packer.compress(b"".join(map(NUMBER.pack, (loop, *shuffle))) + _framed(messages)))
    return b"".join(packed) + packer.flush()


def thinned(frames: Iterable[StoredFrame], spacing_loops: int, last_loop: int) -> Iterator[StoredFrame]:
    """The frames at multiples of the spacing, and the last. Each takes over the news of those left out before it."""
    news = [b""] * len(PLAYER_IDS)
    for frame in frames:
        news = [untold + side.news for untold, side in zip(news, frame.sides, strict=True)]
        if frame.loop % spacing_loops == 0 or frame.loop == last_loop:
            sides = tuple(side._replace(news=untold) for untold, side in zip(news, frame.sides, strict=True))
            yield frame._replace(sides=sides)
            news = [b""] * len(PLAYER_IDS)


def _framed(messages: Iterable[bytes]) -> bytes:
    return b"".join(part for message in messages for part in (NUMBER.pack(len(message)), message))
