"""Real replays by what they are, and ways to alter one."""

import bz2
import io
import shutil
import struct
from pathlib import Path

import mpyq
import pyarrow.parquet as pq

KEPT = ("5c8b124cf739", "0ab4cf49d43b", "7827d5f44063", "faf882cbbe52")
"""In replays/mixed: a PvT, a PvZ, a ZvT and a TvT that pass the filter."""
WORD = 0xFFFFFFFF


def mixed(shared, name):
    return shared / "replays" / "mixed" / f"{name}.SC2Replay"


def stream_of(data, name):
    return mpyq.MPQArchive(io.BytesIO(data), listfile=False).read_file(name)


def with_stream(data, name, contents, stated_size=None):
    """The replay with other contents in one stream."""
    archive = mpyq.MPQArchive(io.BytesIO(data), listfile=False)
    start, packed = archive.header["offset"], b"\x10" + bz2.compress(contents, 1)
    blocks = [tuple(block) for block in archive.block_table]
    flags = mpyq.MPQ_FILE_EXISTS | mpyq.MPQ_FILE_SINGLE_UNIT | mpyq.MPQ_FILE_COMPRESS
    block = (len(data) - start, len(packed), stated_size or len(contents), flags)
    blocks[archive.get_hash_table_entry(name).block_table_index] = block
    table = encrypted([word for block in blocks for word in block], archive._hash("(block table)", "TABLE"))
    at = start + archive.header["block_table_offset"]
    return data[:at] + table + data[at + len(table) :] + packed


def encrypted(words, key):
    state, out = 0xEEEEEEEE, []
    for word in words:
        state = (state + mpyq.MPQArchive.encryption_table[0x400 + key % 256]) & WORD
        out.append(word ^ (key + state) & WORD)
        key, state = ((~key << 21) + 0x11111111 | key >> 11) & WORD, (word + 33 * state + 3) & WORD
    return struct.pack(f"<{len(out)}I", *out)


def everything_in(folder):
    """All that a folder gives away, as text: its files' names and bytes, and the tables unpacked."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    tables = [pq.read_table(path).to_pylist() for path in files if path.suffix == ".parquet"]
    return repr([tables, [(path.relative_to(folder), path.read_bytes()) for path in files]])


def released(name, into):
    """A copy of a folder that release 49847a7 wrote, from made-up games."""
    return Path(shutil.copytree(Path(__file__).parents[1] / "released" / name, into / name))
