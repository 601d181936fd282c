"""Digests of bytes, text, a file and a set of source files. Stored names rest on them, so none may change."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

SHORT = 16
"""Hex digits. 64 bits tell apart all the games or files that a user will have."""


def bytes_digest(*parts: bytes) -> str:
    """SHA-256 of the parts, end to end, in hex. `bytes.fromhex` gives its 32 bytes."""
    return stream_digest(parts)


def stream_digest(pieces: Iterable[bytes]) -> str:
    """As `bytes_digest`, with one piece in memory at a time."""
    digest = hashlib.sha256()
    for piece in pieces:
        digest.update(piece)
    return digest.hexdigest()


def text_digest(text: str) -> str:
    """Of its UTF-8. A lone surrogate, as in a file name that is not UTF-8, counts as its escape."""
    return bytes_digest(text.encode(errors="backslashreplace"))


def short_digest(lines: Iterable[str]) -> str:
    return text_digest("\n".join(lines))[:SHORT]


def file_digest(file: Path) -> str:
    """A short one, or empty for what is not a file that can be read."""
    try:
        return full_file_digest(file)[:SHORT] if file.is_file() else ""
    except OSError:
        return ""


def full_file_digest(file: Path) -> str:
    with file.open("rb") as stream:
        return stream_digest(iter(lambda: stream.read(1 << 20), b""))  # A bot's Python may lack hashlib.file_digest.


def source_digest(files: Iterable[Path]) -> str:
    """Of their contents in the order of their paths. It is the same on every system, whatever line ends git gave."""
    return stream_digest(file.read_bytes().replace(b"\r\n", b"\n") for file in sorted(files, key=Path.as_posix))


def key_digest(*parts: bytes) -> bytes:
    """Eight bytes of BLAKE2b, by which a case file names its cases and their sources."""
    return hashlib.blake2b(b"".join(parts), digest_size=8).digest()
