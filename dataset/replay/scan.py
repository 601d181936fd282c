"""Decodes the game's tagged values: the hot loop over a tracker stream, and the one value of a header or of details.

Each value in the stream begins with a byte that says what it is, so one scan reads every build of the game.
The stream is read only through `_byte`, which gives END outside it, and each output is as long as the densest
possible stream could fill. Bounds are checked as well, so that fuzzing would show a mistake in either.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .compiler import kernel

Bytes = NDArray[np.uint8]
Ints = NDArray[np.int64]

ARRAY, BITS, BLOB, CHOICE, OPTIONAL, STRUCT, BYTE, WORD, LONG, VARINT = range(10)
END = 0x7F
"""Stands for any byte past the end. It is no kind of value, and it ends a varint."""
FAILED = 1 << 40
"""The position after an error. It is past the end of any stream, so every later read fails too."""
ABSENT = -(1 << 62)
"""A field that the event does not have."""

LOOP, KIND, FIRST_FIELD = range(3)
FIELDS = 10
STATS = 39
MOST_NAMES = 8191
_NAME_SLOTS = 16384
_MOST_DEPTH = 16
_LEAST_EVENT_BYTES = 8
_LEAST_ITEM_BYTES = 2
_MOST_VARINT_BITS = 63
"""The date of a game takes 58."""


@kernel
def _byte(data: Bytes, at: int) -> int:
    return int(data[at]) if 0 <= at < len(data) else END


@kernel
def _varint(data: Bytes, at: int) -> tuple[int, int]:
    """A signed number, and the position after it."""
    value, bits = 0, 0
    while bits < _MOST_VARINT_BITS:
        byte = np.int64(_byte(data, at))
        value |= (byte & 0x7F) << bits  # type: ignore[assignment]
        at, bits = at + 1, bits + 7
        if not byte & 0x80:
            return -(value >> 1) if value & 1 else value >> 1, at
    return 0, FAILED


@kernel
def _length(data: Bytes, at: int) -> tuple[int, int]:
    length, at = _varint(data, at)
    return (length, at) if 0 <= length <= len(data) - at else (0, FAILED)


@kernel
def _number(data: Bytes, at: int) -> tuple[int, int]:
    return _varint(data, at + 1) if _byte(data, at) == VARINT else (0, FAILED)


@kernel
def _skip(data: Bytes, at: int, stack: Ints) -> int:
    """The position after one value of any kind, for fields that a later build adds."""
    left, tagged = stack[0], stack[1]
    left[0], tagged[0], depth = 1, False, 0
    while depth >= 0 and at <= len(data):
        if left[depth] == 0:
            depth -= 1
            continue
        left[depth] -= 1
        if tagged[depth]:
            _, at = _varint(data, at)
        kind, at, inside = _byte(data, at), at + 1, 0
        if kind in (ARRAY, STRUCT):
            inside, at = _length(data, at)
        elif kind in (BLOB, BITS):
            length, at = _varint(data, at)
            at = FAILED if length < 0 else at + (length if kind == BLOB else (length + 7) // 8)
        elif kind == CHOICE:
            inside = 1
        elif kind == OPTIONAL:
            inside, at = int(_byte(data, at) != 0), at + 1
        elif kind == VARINT:
            _, at = _varint(data, at)
        else:
            at += 1 if kind == BYTE else 4 if kind == WORD else 8 if kind == LONG else FAILED
        if inside:
            depth += 1
            if depth == _MOST_DEPTH:
                return FAILED
            left[depth], tagged[depth] = inside, kind in (STRUCT, CHOICE)
    return at


@kernel
def _intern(data: Bytes, at: int, slots: Ints, spans: Ints, count: int) -> tuple[int, int]:
    """The number of the name that is at this position (`count` if it is new), and the position after it."""
    length, at = _length(data, at)
    slot = 0
    for i in range(length):
        slot = (slot * 31 + _byte(data, at + i)) % _NAME_SLOTS
    while slots[slot] >= 0:
        start, end = spans[slots[slot], 0], spans[slots[slot], 1]
        same = 0
        while same < length and _byte(data, start + same) == _byte(data, at + same):
            same += 1
        if same == length == end - start:
            return slots[slot], at + length
        slot = (slot + 1) % _NAME_SLOTS
    if count == MOST_NAMES:
        return 0, FAILED
    slots[slot], spans[count, 0], spans[count, 1] = count, at, at + length
    return count, at + length


@kernel
def _stats(data: Bytes, at: int, items: Ints, used: int, stack: Ints) -> tuple[int, int]:
    """Append a struct of numbers to `items`, as an array of STATS numbers."""
    if used + STATS + 1 > len(items):
        return used, FAILED
    items[used] = STATS
    items[used + 1 : used + 1 + STATS] = ABSENT
    fields, at = _length(data, at)
    for _ in range(fields):
        tag, at = _varint(data, at)
        if 0 <= tag < STATS:
            items[used + 1 + tag], at = _number(data, at)
        else:
            at = _skip(data, at, stack)
        if at > len(data):
            break
    return used + 1 + STATS, at


@kernel
def _array(data: Bytes, at: int, items: Ints, used: int) -> tuple[int, int]:
    """Append an array of numbers to `items`: its length, then the numbers."""
    length, at = _length(data, at)
    if used + length + 1 > len(items):
        return used, FAILED
    items[used] = length
    for i in range(length):
        items[used + 1 + i], at = _number(data, at)
    return used + 1 + length, at


def scan(data: Bytes) -> tuple[Ints, Ints, Ints, bool]:
    """The events, the items of their arrays, the span of each name, and whether the whole stream was sound.

    An event is a row: its loop, its kind, and its fields by tag. A name is its number among the spans. An array or
    a struct of stats is its position among the items.
    """
    events = np.empty((len(data) // _LEAST_EVENT_BYTES + 1, FIRST_FIELD + FIELDS), np.int64)
    items = np.empty(len(data) // _LEAST_ITEM_BYTES + STATS + 1, np.int64)
    slots, spans = np.full(_NAME_SLOTS, -1, np.int64), np.empty((MOST_NAMES, 2), np.int64)
    count, used, names, sound = _scan(data, events, items, slots, spans, np.zeros((2, _MOST_DEPTH), np.int64))
    return events[:count], items[:used], spans[:names], sound


@kernel
def _scan(data: Bytes, events: Ints, items: Ints, slots: Ints, spans: Ints, stack: Ints) -> tuple[int, int, int, bool]:
    at = loop = count = used = names = 0
    while at < len(data):
        _, at = _varint(data, at + 1) if _byte(data, at) == CHOICE else (0, FAILED)
        delta, at = _number(data, at)
        event_kind, at = _number(data, at)
        fields, at = _length(data, at + 1) if _byte(data, at) == STRUCT and 0 <= delta < 2**32 else (0, FAILED)
        loop += delta
        events[count, :] = ABSENT
        events[count, LOOP], events[count, KIND] = loop, event_kind
        for _ in range(fields):
            tag, at = _varint(data, at)
            if _byte(data, at) == OPTIONAL:
                at += 2
                if _byte(data, at - 1) == 0:
                    continue
            kind, value = _byte(data, at) if 0 <= tag < FIELDS else END, used
            if kind == VARINT:
                value, at = _varint(data, at + 1)
            elif kind == BLOB:
                value, at = _intern(data, at + 1, slots, spans, names)
                names = max(names, value + 1)
            elif kind == STRUCT:
                used, at = _stats(data, at + 1, items, used, stack)
            elif kind == ARRAY:
                used, at = _array(data, at + 1, items, used)
            else:
                value, at = ABSENT, _skip(data, at, stack)
            if at > len(data):
                break
            if value != ABSENT:
                events[count, FIRST_FIELD + tag] = value
        count += 1
    return count, used, names, at == len(data)


def read_value(stream: bytes) -> Any:
    """The stream's first value, in which a struct is a dict by tag. Raises ValueError or IndexError if it is damaged.

    What is absent is None, and so are the kinds of value that a summary has no use for.
    """
    data, stack, at = np.frombuffer(stream, np.uint8), np.zeros((2, _MOST_DEPTH), np.int64), 0

    def number() -> int:
        nonlocal at
        found, at = _varint(data, at)
        return found

    def value() -> Any:
        nonlocal at
        kind, at = stream[at], at + 1
        if kind == VARINT:
            return number()
        if kind == STRUCT:
            return {number(): value() for _ in range(number())}
        if kind == ARRAY:
            return [value() for _ in range(number())]
        if kind == OPTIONAL:
            at += 1
            return value() if stream[at - 1] else None
        start, at = at, _skip(data, at - 1, stack)
        if kind == BLOB:
            return stream[_varint(data, start)[1] : at]
        return stream[start] if kind == BYTE else None

    whole = value()
    if at > len(stream):
        raise ValueError("its last value runs past the end")
    return whole
