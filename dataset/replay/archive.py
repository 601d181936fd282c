"""The MPQ container of a replay. mpyq finds the streams; unpacking is done here so that it can be bounded."""

import bz2
import io
import struct
import zlib
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import mpyq

from ...formats.replay.file import version_of
from ..skips import Reason, UnusableError

MAGIC = b"MPQ\x1b"
SIGNATURE = b"StarCraft II replay"
MOST_STREAM_BYTES = 32 * 2**20
"""An hour of 1v1 has under 3 MiB of tracker events."""
MOST_TABLE_ENTRIES = 1024
"""A replay has about 15 streams. mpyq decrypts its tables in pure Python, so a false count would stall it."""

_USER_DATA = struct.Struct("<4s3I")
_HEADER = struct.Struct("<4s2I2H4I")
_TABLE_ENTRY_BYTES = 16
_NO_BLOCK = 0xFFFFFFFE
"""This marks a deleted entry, and the number after it an empty one."""
_UNPACKERS: dict[int, Callable[[], Any]] = {2: zlib.decompressobj, 16: bz2.BZ2Decompressor}


class Archive:
    """The named streams of one replay. Anything wrong with the file is an UnusableError."""

    def __init__(self, data: bytes) -> None:
        _check_layout(data)
        self._data = data
        self._mpq = mpyq.MPQArchive(io.BytesIO(data), listfile=False)
        self.header: bytes = self._mpq.header["user_data_header"]["content"]
        # The tables are encrypted in a chain, so damage garbles what follows it, and streams would seem absent.
        blocks, room = self._mpq.block_table, len(data) - self._mpq.header["offset"]
        if any(len(blocks) <= entry.block_table_index < _NO_BLOCK for entry in self._mpq.hash_table) or any(
            block.offset + block.archived_size > room for block in blocks
        ):
            raise UnusableError(Reason.DAMAGED, "its table of streams is wrong")

    def read(self, name: str, most_bytes: int = MOST_STREAM_BYTES) -> bytes | None:
        """The stream's bytes, or None if the replay was saved without it."""
        entry = self._mpq.get_hash_table_entry(name)
        if entry is None:
            return None
        try:
            block = self._mpq.block_table[entry.block_table_index]
            if not block.flags & mpyq.MPQ_FILE_EXISTS or block.flags & mpyq.MPQ_FILE_ENCRYPTED:
                raise ValueError("its table entry is wrong")
            if block.size > most_bytes:
                raise UnusableError(Reason.TOO_LARGE, f"{name} would unpack to over {most_bytes >> 20} MiB")
            return b"".join(_unpack(packed, size) for packed, size in self._sectors(block))
        except (ValueError, LookupError, OSError, EOFError, struct.error, zlib.error) as error:
            raise UnusableError(Reason.DAMAGED, f"{name} does not unpack ({error})") from error

    def _sectors(self, block: mpyq.MPQBlockTableEntry) -> Iterator[tuple[bytes, int]]:
        """Each packed piece of a stream, with the size that it should unpack to."""
        start = self._mpq.header["offset"] + block.offset
        packed = self._data[start : start + block.archived_size]
        if block.flags & mpyq.MPQ_FILE_SINGLE_UNIT or not block.size:
            yield packed, block.size
            return
        sector_bytes = 512 << self._mpq.header["sector_size_shift"]
        starts = range(0, block.size, sector_bytes)
        bounds = struct.unpack_from(f"<{len(starts) + 1}I", packed)
        for done, (begin, end) in zip(starts, pairwise(bounds), strict=True):
            yield packed[begin:end], min(sector_bytes, block.size - done)


def _unpack(packed: bytes, size: int) -> bytes:
    if len(packed) == size:
        return packed
    unpacker = _UNPACKERS[packed[0]]()
    unpacked: bytes = unpacker.decompress(packed[1:], size + 1)
    if len(unpacked) != size or not unpacker.eof:
        raise ValueError("its size is not the stated one")
    return unpacked


def _check_layout(data: bytes) -> None:
    """Tell empty, foreign, cut-off and damaged files apart, which mpyq's exceptions do not."""
    if not data:
        raise UnusableError(Reason.EMPTY, "it has no bytes")
    if version_of(data) is not None:
        raise UnusableError(Reason.NO_TRACKER, "it is a simulator replay; use `carl watch`")
    if not MAGIC.startswith(data[: len(MAGIC)]) or (len(data) > 64 and SIGNATURE not in data[:64]):
        raise UnusableError(Reason.FOREIGN, "it does not begin as a StarCraft II replay does")
    try:
        _, _, start, _ = _USER_DATA.unpack_from(data)
        magic, _, _, _, _, hashes_at, blocks_at, hashes, blocks = _HEADER.unpack_from(data, start)
    except struct.error:
        raise UnusableError(Reason.CUT_OFF, f"it ends after {len(data):,} bytes, inside its header") from None
    if magic != b"MPQ\x1a" or max(hashes, blocks) > MOST_TABLE_ENTRIES:
        raise UnusableError(Reason.DAMAGED, "its archive header is wrong")
    tables_end = max(hashes_at + hashes * _TABLE_ENTRY_BYTES, blocks_at + blocks * _TABLE_ENTRY_BYTES)
    end = start + max(tables_end, _HEADER.size + struct.calcsize(mpyq.MPQFileHeaderExt.struct_format))
    if end > len(data):
        raise UnusableError(Reason.CUT_OFF, f"it has {len(data):,} of its {end:,} bytes")
