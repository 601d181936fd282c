"""Captures: what the API showed of a real game, as python-sc2's tests store it (an xz-packed pickle)."""

import io
import lzma
import pickle
import pickletools
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from google.protobuf.message import DecodeError
from numpy.typing import NDArray
from s2clientprotocol import common_pb2, sc2api_pb2

from ..common.errors import InputError

MOST_UNPACKED_BYTES = 16 * 2**20
"""Thirty times the largest real capture."""
MOST_OPCODES = 200
"""A capture has about 50."""

MESSAGES = {"Response": sc2api_pb2.Response, "ResponseObservation": sc2api_pb2.ResponseObservation}
PICKLE_ERRORS = (pickle.UnpicklingError, DecodeError, AttributeError, EOFError, LookupError, TypeError, ValueError)


@dataclass(frozen=True)
class Capture:
    data: sc2api_pb2.ResponseData
    game_info: sc2api_pb2.ResponseGameInfo
    observation: sc2api_pb2.ResponseObservation


def read_capture(path: Path) -> Capture:
    """The capture in the file. Reading it can build protocol messages and nothing else."""
    try:
        match _unpickle(unpack(path)):
            case [sc2api_pb2.Response() as data, sc2api_pb2.Response() as info, sc2api_pb2.ResponseObservation() as at]:
                return Capture(data.data, info.game_info, at)
        raise ValueError("it does not hold data, game_info and an observation")
    except PICKLE_ERRORS as error:
        raise InputError(f"{path} is not a capture ({error}); use one made by python-sc2's test tools") from error


def unpack(path: Path) -> bytes:
    """The contents of an xz file, refused when they pass the limit."""
    try:
        with lzma.open(path) as file:
            contents = file.read(MOST_UNPACKED_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from error
    except (lzma.LZMAError, EOFError) as error:
        raise InputError(f"{path} is damaged or is not an xz file; use a whole capture or imported map") from error
    if len(contents) > MOST_UNPACKED_BYTES:
        raise InputError(f"{path} unpacks to more than {MOST_UNPACKED_BYTES >> 20} MB; no map is that large")
    return contents


def read_grid(image: common_pb2.ImageData) -> NDArray[np.uint8]:
    """One of the API's 1-bit or 8-bit images, indexed [y, x]."""
    cells = np.frombuffer(image.data, np.uint8)
    return (np.unpackbits(cells) if image.bits_per_pixel == 1 else cells).reshape(image.size.y, image.size.x)


class _MessageUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type:
        if module != "s2clientprotocol.sc2api_pb2" or name not in MESSAGES:
            raise pickle.UnpicklingError(f"it asks for {f'{module}.{name}'!r}, which is not a protocol message")
        return MESSAGES[name]


def _unpickle(contents: bytes) -> object:
    # The unpickler sizes its memo by the largest index named, so a few bytes could otherwise claim gigabytes.
    for count, (opcode, argument, _) in enumerate(pickletools.genops(contents)):
        if count > MOST_OPCODES or (opcode.name.endswith("PUT") and argument not in range(MOST_OPCODES)):
            raise pickle.UnpicklingError("it holds more than three messages")
    return _MessageUnpickler(io.BytesIO(contents)).load()
