"""Reads rows straight from the pages of an SQLite file that SQLite itself refuses.

SQLite reaches a row only through its header, its schema and each page above it. Here every page stands alone.
"""

import contextlib
import struct
from collections.abc import Iterator
from typing import Any

HEADER = b"SQLite format 3\0"
USUAL_PAGE_BYTES = 4096
TABLE_LEAF, INDEX_LEAF = 13, 10
INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
CONSTANTS = {0: None, 8: 0, 9: 1}
FLOAT, FIRST_BLOB = 7, 12


def records(data: bytes) -> Iterator[tuple[int | None, list[Any]]]:
    """The id and values of each row that can be read. An entry of an index has no id, and text comes as bytes."""
    size = int.from_bytes(data[16:18])
    if not data.startswith(HEADER) or size < 512 or size & (size - 1):
        size = USUAL_PAGE_BYTES
    for start in range(size, len(data) - 8, size):
        page = data[start : start + size]
        if page[0] in (TABLE_LEAF, INDEX_LEAF):
            for cell in range(min(int.from_bytes(page[3:5]), size // 4)):
                with contextlib.suppress(IndexError, ValueError, struct.error):
                    yield _record(data, size, page, int.from_bytes(page[8 + 2 * cell : 10 + 2 * cell]))


def _record(data: bytes, size: int, page: bytes, at: int) -> tuple[int | None, list[Any]]:
    length, at = _varint(page, at)
    row_id, at = _varint(page, at) if page[0] == TABLE_LEAF else (None, at)
    most = size - 35 if page[0] == TABLE_LEAF else (size - 12) * 64 // 255 - 23
    if length <= most:
        return row_id, _values(page[at : at + length])
    least = (size - 12) * 32 // 255 - 23
    local = least + (length - least) % (size - 4)
    local = local if local <= most else least
    parts, following = [page[at : at + local]], int.from_bytes(page[at + local : at + local + 4])
    while following and len(parts) * (size - 4) <= min(length + size, len(data)):
        overflow = data[(following - 1) * size : following * size]
        parts.append(overflow[4:])
        following = int.from_bytes(overflow[:4])
    return row_id, _values(b"".join(parts)[:length])


def _values(payload: bytes) -> list[Any]:
    """A value that is cut short is None."""
    header_bytes, at = _varint(payload, 0)
    body, values = header_bytes, list[Any]()
    while at < header_bytes:
        kind, at = _varint(payload, at)
        length = (kind - FIRST_BLOB) // 2 if kind >= FIRST_BLOB else 8 if kind == FLOAT else INTEGER_BYTES.get(kind, 0)
        value = payload[body : body + length]
        body += length
        if len(value) < length or kind in CONSTANTS:
            values.append(CONSTANTS.get(kind))
        elif kind == FLOAT:
            values.append(struct.unpack(">d", value)[0])
        else:
            values.append(value if kind >= FIRST_BLOB else int.from_bytes(value, signed=True))
    return values


def _varint(data: bytes, at: int) -> tuple[int, int]:
    value = 0
    for place in range(at, at + 8):
        value = value << 7 | data[place] & 0x7F
        if data[place] < 0x80:
            return value, place + 1
    return value << 8 | data[at + 8], at + 9
