"""Writes the plainest MPQ archive: the container in which clients look for a replay's game version."""

import struct
from collections.abc import Mapping

from mpyq import MPQ_FILE_EXISTS, MPQ_FILE_SINGLE_UNIT, MPQArchive

HEADER = struct.Struct("<4s2I2H4I")
MAGIC = b"MPQ\x1a"
TABLE_ENTRY_BYTES = 16
WORD = 0xFFFFFFFF
CIPHER = MPQArchive.encryption_table
NAME_A, NAME_B, TABLE_KEY, ENCRYPT = 0x100, 0x200, 0x300, 0x400
"""The parts of the cipher table."""


def pack(files: Mapping[str, bytes]) -> bytes:
    """An archive of the files, stored as they are, for readers that scan the name table as mpyq does."""
    files = {**files, "(listfile)": "\r\n".join(files).encode()}
    names: list[int] = []
    blocks: list[int] = []
    offset = HEADER.size
    for index, (name, content) in enumerate(files.items()):
        names += (_hash(name, NAME_A), _hash(name, NAME_B), 0, index)
        blocks += (offset, len(content), len(content), MPQ_FILE_EXISTS | MPQ_FILE_SINGLE_UNIT)
        offset += len(content)
    count, table = len(files), len(files) * TABLE_ENTRY_BYTES
    header = HEADER.pack(MAGIC, HEADER.size, offset + 2 * table, 0, 0, offset, offset + table, count, count)
    return b"".join((header, *files.values(), _encrypt(names, "(hash table)"), _encrypt(blocks, "(block table)")))


def _hash(name: str, part: int) -> int:
    first, second = 0x7FED7FED, 0xEEEEEEEE
    for letter in name.upper().encode():
        first = (CIPHER[part + letter] ^ (first + second)) & WORD
        second = (letter + first + second * 33 + 3) & WORD
    return first


def _encrypt(words: list[int], table_name: str) -> bytes:
    key, state = _hash(table_name, TABLE_KEY), 0xEEEEEEEE
    encrypted = []
    for word in words:
        state = (state + CIPHER[ENCRYPT + (key & 0xFF)]) & WORD
        encrypted.append((word ^ (key + state)) & WORD)
        key = (((~key << 21) + 0x11111111) | (key >> 11)) & WORD
        state = (word + state * 33 + 3) & WORD
    return struct.pack(f"<{len(encrypted)}I", *encrypted)
