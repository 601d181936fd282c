"""Finds replays and recordings among files, folders and zip packs, and reads them."""

import lzma
import os
import stat
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path, PurePath, PurePosixPath

from ..common.errors import InputError
from ..common.names import expanded
from .recording import MAGIC as RECORDING_MAGIC
from .recording import SUFFIX as RECORDING_SUFFIX
from .skips import Reason, UnusableError

MOST_REPLAY_BYTES = 64 * 2**20
"""A replay has about 200 KB."""
MOST_RECORDING_BYTES = 2**30
"""A recording grows by 2 MB a minute, and by more once armies are large."""

_REPLAY_SUFFIX = ".sc2replay"
_PACK_SUFFIX = ".zip"
_SUFFIXES = (_REPLAY_SUFFIX, RECORDING_SUFFIX, _PACK_SUFFIX)
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, ValueError)


@dataclass(frozen=True)
class Source:
    path: Path
    member: str | None
    """Its name inside the zip pack at `path`."""
    size: int
    stamp: int
    """It changes when the contents do: the time of change, or a member's checksum."""
    is_folder: bool = False
    """One that cannot be listed."""

    @classmethod
    def of(cls, path: Path) -> "Source":
        try:
            status = path.stat()
        except OSError:
            return cls(path, None, 0, 0, not is_wanted(path))  # Reading it will give the reason.
        return cls(path, None, status.st_size, status.st_mtime_ns, stat.S_ISDIR(status.st_mode))

    @property
    def name(self) -> str:
        """The full path as text, whatever bytes the file system allows in a name. No dataset stores it."""
        name = str(self.path) if self.member is None else f"{self.path}/{self.member}"
        return name.encode(errors="backslashreplace").decode()


def find_sources(paths: Iterable[Path]) -> list[Source]:
    """Each file once, in a steady order. A file that is named outright is taken whatever its suffix."""
    found: dict[str, Source] = {}
    for path in map(expanded, paths):
        if not path.exists():
            raise InputError(f"{path} does not exist; name replays, recordings, folders or zip packs")
        for file in _walk(path) if path.is_dir() else [path]:
            real = Path(os.path.realpath(file))
            found.update((source.name, source) for source in (_members(real) if is_pack(file) else [Source.of(real)]))
    return list(found.values())


def read_source(source: Source, pack: zipfile.ZipFile | None = None) -> bytes:
    try:
        if source.size and not pack and is_pack(source.path):
            raise _broken_pack(source.path)
        if source.member and is_pack(PurePosixPath(source.member)):
            raise UnusableError(Reason.UNREADABLE, "it is a pack inside a pack; unzip the outer one")
        most = MOST_REPLAY_BYTES if source.name.lower().endswith(_REPLAY_SUFFIX) else MOST_RECORDING_BYTES
        if source.size > most:
            raise UnusableError(Reason.TOO_LARGE, f"it has over {most >> 20} MiB")
        if pack and source.member:
            with pack.open(source.member) as member:
                return member.read(source.size + 1)
        if source.path.is_dir():
            raise UnusableError(Reason.UNREADABLE, "the folder cannot be listed")
        if source.path.exists() and not source.path.is_file():
            raise UnusableError(Reason.FOREIGN, "it is not a file")
        return source.path.read_bytes()
    except NotImplementedError as error:
        raise UnusableError(Reason.UNREADABLE, f"Python cannot read its zip pack ({error}); unzip it first") from error
    except _ZIP_ERRORS as error:
        raise UnusableError(Reason.DAMAGED, f"it does not unpack from its zip pack ({error})") from error
    except RuntimeError as error:
        raise UnusableError(Reason.UNREADABLE, "its zip pack needs the right --zip-password") from error
    except OSError as error:
        raise UnusableError(Reason.UNREADABLE, error.strerror or str(error)) from error


def read_sources(sources: Iterable[Source], password: str = "") -> Iterator[tuple[Source, bytes | UnusableError]]:
    """Each source's bytes, or why there are none. A pack is opened once, since listing a large one takes seconds."""
    for path, together in groupby(sources, lambda source: source.member and source.path):
        pack = _open_pack(path) if path else None
        if pack:
            pack.setpassword(password.encode())
        for source in together:
            try:
                yield source, read_source(source, pack)
            except UnusableError as error:
                yield source, error
        if pack:
            pack.close()


def _walk(folder: Path) -> Iterator[Path]:
    """Its files, and then the folders that cannot be listed, of which Windows puts some in every user's Documents."""
    visited: set[str] = set()
    refusals: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=refusals.append, followlinks=True):
        if (real := os.path.realpath(parent)) in visited:
            folders.clear()
            continue
        visited.add(real)
        folders.sort()
        for file in (Path(parent, name) for name in sorted(names)):
            if is_wanted(file) or _is_recording(file):
                yield file
    yield from (Path(error.filename) for error in refusals)


def is_wanted(file: PurePath) -> bool:
    """macOS leaves a `._` file of attributes beside each file that it zips or copies."""
    return file.name.lower().endswith(_SUFFIXES) and not file.name.startswith("._")


def is_pack(file: PurePath) -> bool:
    return file.suffix.lower() == _PACK_SUFFIX


def _is_recording(file: Path) -> bool:
    """`--record` takes any name."""
    if file.is_file():
        with suppress(OSError), file.open("rb") as stream:
            return stream.read(len(RECORDING_MAGIC)) == RECORDING_MAGIC
    return False


def _open_pack(path: Path) -> zipfile.ZipFile | None:
    with suppress(OSError, *_ZIP_ERRORS):
        return zipfile.ZipFile(path) if path.is_file() else None
    return None


def _broken_pack(path: Path) -> UnusableError:
    with path.open("rb") as file:
        if file.read(2) == b"PK":
            return UnusableError(Reason.CUT_OFF, "the zip pack lacks the list of files that should end it")
    return UnusableError(Reason.FOREIGN, "it is not a zip pack")


def _members(path: Path) -> list[Source]:
    pack = _open_pack(path)
    if pack is None:
        return [Source.of(path)]
    with pack:
        wanted = [info for info in pack.infolist() if is_wanted(PurePosixPath(info.filename)) and not info.is_dir()]
    return [Source(path, info.filename, info.file_size, info.CRC) for info in wanted]
