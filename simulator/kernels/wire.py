"""Writes protocol buffers. Each kernel takes the position `at` which to write, and returns the position after it."""

from enum import IntEnum
from typing import Any

import numpy as np

from ..state.page import Page
from .compiler import inline

VARINT, DELIMITED, FIXED32 = 0, 2, 5
POSITION = 0xFFFF_FFFF
"""A masked position cannot be negative, which saves numba's test for that at every byte."""


def field_numbers(message: Any) -> Any:
    """A message's field numbers by name, in a form that kernels can read."""
    return IntEnum(message.DESCRIPTOR.name, {field.name: field.number for field in message.DESCRIPTOR.fields})


@inline
def _varint(page: Page, at: int, value: int) -> int:
    while value > 0x7F:
        page.output[at & POSITION] = value & 0x7F | 0x80
        value >>= 7
        at += 1
    page.output[at & POSITION] = value
    return at + 1


@inline
def put_integer(page: Page, at: int, field: int, value: int) -> int:
    """A negative value is written as 0."""
    return _varint(page, _varint(page, at, field << 3 | VARINT), max(value, 0))


@inline
def put_real(page: Page, at: int, field: int, value: float) -> int:
    at = _varint(page, at, field << 3 | FIXED32)
    bits = np.float32(value).view(np.uint32)
    for index in range(4):
        page.output[(at & POSITION) + index] = int(bits >> 8 * index & 0xFF)
    return at + 4


@inline
def begin(page: Page, at: int, field: int) -> int:
    """Begin a message. Two bytes are kept for its length, which parsers accept for a short one too."""
    return _varint(page, at, field << 3 | DELIMITED) + 2


@inline
def finish(page: Page, start: int, at: int) -> int:
    """End the message that began at `start`."""
    page.output[start - 2] = (at - start) & 0x7F | 0x80
    page.output[start - 1] = (at - start) >> 7
    return at
