"""Protocol messages put together from bytes that are already encoded.

Two encodings of one message type, one after the other, parse as their merger. So a response is a list of cached parts,
kernels' output and small messages made in Python, which is joined once.
"""

import functools

import numpy as np
from numpy.typing import NDArray
from s2clientprotocol import common_pb2 as common

LENGTH_DELIMITED = 2

Parts = list[bytes]


def embed(field: int, parts: Parts) -> Parts:
    """The parts as the message or bytes in field number `field`."""
    return [header(field, sum(map(len, parts))), *parts]


def image(cells: NDArray) -> common.ImageData:
    """A grid of booleans at a bit a cell, or of integers as they are."""
    height, width = cells.shape
    bits, data = (1, np.packbits(cells)) if cells.dtype == np.bool_ else (8 * cells.itemsize, cells)
    return common.ImageData(bits_per_pixel=bits, size=common.Size2DI(x=width, y=height), data=data.tobytes())


@functools.lru_cache(maxsize=1024)
def header(field: int, length: int) -> bytes:
    """What comes before a message or bytes of this length."""
    return _varint(field << 3 | LENGTH_DELIMITED) + _varint(length)


@functools.lru_cache(maxsize=4096)
def integer(field: int, value: int) -> bytes:
    """A whole field, whose value is not negative."""
    return _varint(field << 3) + _varint(value)


def _varint(value: int) -> bytes:
    digits = bytearray()
    while value > 0x7F:
        digits.append(value & 0x7F | 0x80)
        value >>= 7
    digits.append(value)
    return bytes(digits)
