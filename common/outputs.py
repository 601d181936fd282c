"""The one rule for what a command writes: it replaces only what that command wrote, and refuses anything else.

A file proves its writer in one of three ways. A page or picture that stands alone carries a seal. A table, which has
no room for one, has a receipt in a hidden file beside it. Both hold a digest, so a file that was edited since is the
user's. A file in a format of CARL's own is recognised by its contents.
"""

import json
import os
import stat
import struct
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .digests import bytes_digest, full_file_digest
from .errors import InputError
from .files import MAKE_ROOM, whole_file

RECEIPTS = ".carl-outputs.jsonl"
VERSION = 1
PNG_START = b"\x89PNG\r\n\x1a\n"
PNG_END_BYTES = 12
MOST_SEALED_BYTES = 1 << 30

Recogniser = Callable[[Path], bool]


@dataclass(frozen=True)
class Output:
    """A file that `carl COMMAND` is to write."""

    path: Path
    command: str
    recognises: Recogniser = lambda path: False
    """Whether a file with neither seal nor receipt is this command's, by its contents."""
    is_backup: bool = False
    """Then not even an earlier one of the command's own is replaced."""

    def check(self) -> None:
        """Call it before the work starts. It changes nothing."""
        try:
            if not self._is_free_or_own():
                cause = "a backup replaces nothing" if self.is_backup else f"is not as `carl {self.command}` wrote it"
                raise InputError(f"{self.path} exists, and {cause}; move it, or name another place")
            _check_writable(self.path)
        except OSError as error:
            raise InputError(f"cannot write {self.path}: {error.strerror}; name another place") from error

    def write(self, contents: bytes, remedy: str = MAKE_ROOM) -> None:
        """With a receipt. That is written first, so that whichever file a kill leaves has one."""
        self.check()
        receipt = self._receipt(bytes_digest(contents))
        with whole_file(self.path, remedy) as file:
            file.write(contents)
            if receipt not in _receipts(self.path):
                with self.path.with_name(RECEIPTS).open("a", encoding="ascii") as receipts:
                    receipts.write(f"{receipt}\n")

    def write_sealed(self, contents: bytes) -> None:
        """For a page or a PNG picture."""
        self.check()
        with whole_file(self.path) as file:
            file.write(self._sealed(contents))

    def _is_free_or_own(self) -> bool:
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return True
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"cannot write {self.path}: it is a folder or a device; name a file")
        if not status.st_size:
            return True
        if self.is_backup:
            return False
        if receipts := _receipts(self.path):
            if self._receipt(full_file_digest(self.path)) in receipts:
                return True
        elif self.recognises(self.path):
            return True
        return status.st_size <= MOST_SEALED_BYTES and self._bears_seal(self.path.read_bytes())

    def _receipt(self, digest: str) -> str:
        return json.dumps({"version": VERSION, "file": self.path.name, "command": self.command, "sha256": digest})

    def _sealed(self, contents: bytes) -> bytes:
        seal = f"Written by carl {self.command}, seal {VERSION}: {bytes_digest(contents)}".encode()
        if not contents.startswith(PNG_START):
            return b"%b<!-- %b -->\n" % (contents, seal)
        chunk = b"tEXtComment\0" + seal
        framed = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        return contents[:-PNG_END_BYTES] + framed + contents[-PNG_END_BYTES:]

    def _bears_seal(self, data: bytes) -> bool:
        start, after = (PNG_START, PNG_END_BYTES) if data.startswith(PNG_START) else (b"", 0)
        end, seal_bytes = len(data) - after, len(self._sealed(start)) - len(start)
        return data == self._sealed(data[: end - seal_bytes] + data[end:])


def begins_with(start: bytes) -> Recogniser:
    def recognises(path: Path) -> bool:
        with path.open("rb") as file:
            return file.read(len(start)) == start

    return recognises


def has_receipt(path: Path) -> bool:
    """Whether some command has written a file of this name here."""
    return bool(_receipts(path))


def _receipts(path: Path) -> list[str]:
    file, named = path.with_name(RECEIPTS), f'"file": {json.dumps(path.name)},'
    lines = file.read_text(encoding="ascii", errors="replace").splitlines() if os.path.exists(file) else []  # noqa: PTH110
    return [line for line in lines if named in line]


def _check_writable(path: Path) -> None:
    real = Path(os.path.realpath(path))
    folder = next(parent for parent in real.parents if parent.exists())
    for place in (folder, real):
        if place.exists() and not os.access(place, os.W_OK):
            raise InputError(f"cannot write {path}: {place} is write-protected; name another place")
