"""A ladder bot's folder or zip, made ready to run. A zip is held to limits, whatever it claims to hold."""

import contextlib
import io
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from ...common.errors import InputError

ENTRY = "run.py"
MIB = 1 << 20
MOST_UNPACKED_BYTES = 512 * MIB
"""For a zip within the ladder's free limit. A larger one may grow as many times as that can, up to the ceiling."""
MOST_GROWTH, CEILING_BYTES = 10, 4096 * MIB
MOST_FILES = 50_000
"""Folders count too, since each takes a block of the disk."""
MOST_DEPTH = 32
MOST_INDEX_BYTES = 8 * MIB
BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
"""Of bzip2 and LZMA, zipfile expands a whole block in memory, which can be gigabytes."""


@contextlib.contextmanager
def ladder_entry(path: Path) -> Iterator[Path]:
    """The bot's run.py. A zip is unpacked for as long as the block runs."""
    with contextlib.ExitStack() as stack:
        folder = path
        if not path.is_dir():
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
            unpack(path, folder)
        if not (folder / ENTRY).is_file():
            below = next(folder.glob(f"*/{ENTRY}"), None)
            remedy = f"it is inside {below.parent.name}/" if below else "for any other bot write FILE.py:Class:race"
            raise InputError(f"{path} has no {ENTRY} at its top, where a ladder bot has it; {remedy}")
        yield folder / ENTRY


def unpack(path: Path | io.BytesIO, folder: Path) -> None:
    with open_zip(path) as archive:
        archive.extractall(folder)


@contextlib.contextmanager
def open_zip(path: Path | io.BytesIO) -> Iterator[zipfile.ZipFile]:
    """Damage that is met in the block is bad input too."""
    try:
        raw = path if isinstance(path, io.BytesIO) else io.FileIO(path)
        with _ShortReads(raw) as file, zipfile.ZipFile(file) as archive:
            check_members(archive.infolist(), file.seek(0, io.SEEK_END), str(path))
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError) as error:
        cause = str(error)[:200] or "it ends too soon"
        raise InputError(f"cannot unpack {path} ({cause}); download or build it again") from error


def pieces(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """They end at the size that the member claims. `ZipFile.read` would first expand all that it holds."""
    with archive.open(member) as file:
        yield from iter(lambda: file.read(MIB), b"")


def check_members(members: list[zipfile.ZipInfo], zip_bytes: int, title: str) -> None:
    most_bytes = min(max(MOST_UNPACKED_BYTES, MOST_GROWTH * zip_bytes), CEILING_BYTES)
    if (total := sum(member.file_size for member in members)) > most_bytes:
        largest = max(members, key=lambda member: member.file_size)
        raise InputError(
            f"{title} unpacks to {total // MIB:,} MiB, over the limit of {most_bytes // MIB:,} MiB; "
            f"leave out or shrink its largest file, {largest.filename[:200]!r} ({largest.file_size // MIB:,} MiB)"
        )
    if sum(member.compress_size for member in members) > zip_bytes:
        raise zipfile.BadZipFile("its files overlap or are cut off")
    places: set[str] = set()
    for member in members:
        if member.compress_type not in BOUNDED_METHODS:
            raise InputError(f"{title} is not compressed with Deflate; make it again with `python -m zipfile -c`")
        if not member.filename:
            raise zipfile.BadZipFile("a file in it has no name")
        parts = member.filename.replace("\\", "/").rstrip("/").split("/")
        if len(parts) > MOST_DEPTH or len(member.filename) > 1024:
            raise InputError(f"{title} has a path of over {MOST_DEPTH} folders or 1,024 characters; shorten it")
        places.update("/".join(parts[: depth + 1]) for depth in range(len(parts)))
        if max(len(places), len(members)) > MOST_FILES:
            raise _too_many_files(title)


def _too_many_files(title: str) -> InputError:
    return InputError(
        f"{title} lists over {MOST_FILES:,} files and folders, or {MOST_INDEX_BYTES // MIB} MiB of names; "
        "leave out what the bot does not need"
    )


class _ShortReads(io.BufferedReader):
    """zipfile reads a zip's whole index at once, and makes an object of each line, before it can be counted."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > MOST_INDEX_BYTES:
            raise _too_many_files(str(getattr(self.raw, "name", "the zip")))
        return super().read(size)
