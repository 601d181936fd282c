"""The list of a dataset's files, by which a reader knows that none is missing or damaged.

It has a line of JSON for each file. A build appends to it, and a later line for a file replaces an earlier one.
"""

import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ..common.errors import InputError
from ..common.files import MAKE_ROOM, whole_file

MANIFEST = "manifest.jsonl"
HEADER = b'{"format": "CARL dataset manifest"}\n'


@dataclass(frozen=True)
class Listing:
    checksums: tuple[int, ...]
    """A file that is being replaced has two, so that a kill leaves it valid."""
    games: tuple[str, ...] = ()
    """Their ids, by which a build knows when it has restored a shard that was lost."""

    @classmethod
    def of(cls, contents: bytes, games: tuple[str, ...] = ()) -> "Listing":
        return cls((zlib.crc32(contents),), games)


Manifest = dict[str, Listing]
"""By each file's path in the dataset, such as `games/000001.parquet`."""


def read_manifest(folder: Path) -> Manifest | None:
    """None if it is missing or damaged. A last line that a kill cut short is passed over."""
    try:
        header, *lines, _ = (folder / MANIFEST).read_bytes().split(b"\n")
        if json.loads(header) != json.loads(HEADER):
            return None
        rows = map(json.loads, lines)
        return {str(row["file"]): Listing(tuple(row["crc32"]), tuple(map(str, row["games"]))) for row in rows}
    except (OSError, ValueError, LookupError, TypeError):
        return None


def write_manifest(folder: Path, manifest: Mapping[str, Listing]) -> None:
    path, contents = folder / MANIFEST, HEADER + _lines(manifest)
    if not path.is_file() or path.read_bytes() != contents:
        with whole_file(path) as file:
            file.write(contents)


def extend_manifest(folder: Path, more: Mapping[str, Listing]) -> None:
    try:
        with (folder / MANIFEST).open("ab") as file:
            file.write(_lines(more))
    except OSError as error:
        raise InputError(f"cannot write {folder / MANIFEST}: {error.strerror}; {MAKE_ROOM}") from error


def _lines(manifest: Mapping[str, Listing]) -> bytes:
    rows = ({"file": name, "crc32": each.checksums, "games": each.games} for name, each in manifest.items())
    return "".join(f"{json.dumps(row)}\n" for row in rows).encode()
