"""Which files and environment variables a bot read, so that a kept game is played again when one of them changes."""

import functools
import importlib.util
import json
import os
import sys
import sysconfig
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...common.digests import file_digest, short_digest
from ...common.startup import FRAMEWORK
from ..code_hash import PLAYING_PACKAGES

SYSTEM_FOLDERS = ("/dev", "/proc", "/sys", sysconfig.get_path("stdlib"))
LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
VARIABLE = "$"
"""Before a name, it tells an environment variable from a file, whose path is absolute."""


@dataclass(frozen=True)
class FileUse:
    read: dict[str, str] = field(default_factory=dict)
    """Each file's digest when it was first read. That of a file which was looked for in vain is empty."""
    changed: set[str] = field(default_factory=set)
    """What the bot itself wrote: its memory and its logs."""

    def __or__(self, other: "FileUse") -> "FileUse":
        return FileUse(self.read | other.read, self.changed | other.changed)


def input_digest(name: str) -> str:
    """Of a file or a variable, as it is now. Empty if there is none."""
    if not name.startswith(VARIABLE):
        return file_digest(Path(name))
    value = os.environ.get(name.removeprefix(VARIABLE))
    return "" if value is None else short_digest([value])


def trace_files(log: str, passed_over: list[str]) -> None:
    """From now on, note in `log` each file that this process opens, but for Python's, a library's and CARL's."""
    not_bots = (*SYSTEM_FOLDERS, *(str(FRAMEWORK / package) for package in PLAYING_PACKAGES))
    folders = [Path(folder).resolve() for folder in (*not_bots, *passed_over)]
    descriptor, noted = os.open(log, os.O_WRONLY | os.O_APPEND | os.O_CREAT), set()

    def note(name: Any, *, reads: bool) -> None:
        with suppress(OSError, TypeError, ValueError):
            path = Path(os.fsdecode(name)).absolute()
            if path.parent.name == "__pycache__":
                if not reads:
                    return
                path = Path(importlib.util.source_from_cache(path))
            if (path, reads) in noted or not LIBRARY_FOLDERS.isdisjoint(path.parts):
                return
            noted.add((path, reads))  # First, since taking the digest opens the file too.
            if not any(map(path.resolve().is_relative_to, folders)):
                os.write(descriptor, json.dumps([str(path), file_digest(path) if reads else None]).encode() + b"\n")

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            name, _, flags = arguments
            if not flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
                note(name, reads=True)
            if flags & (os.O_WRONLY | os.O_RDWR):
                note(name, reads=False)
        elif event == "sqlite3.connect":
            note(arguments[0], reads=True)
            note(arguments[0], reads=False)
        elif event == "os.rename":
            note(arguments[1], reads=False)

    @functools.cache
    def note_variable(name: str, reader: str) -> None:
        code = Path(reader)
        if LIBRARY_FOLDERS.isdisjoint(code.parts) and not any(map(code.is_relative_to, not_bots)):
            os.write(descriptor, json.dumps([VARIABLE + name, ""]).encode() + b"\n")

    sys.addaudithook(hook)
    _on_variable_read(note_variable)


def _on_variable_read(note: Callable[[str, str], None]) -> None:
    """`note` gets its name and the file of the code that asked. Python has no audit event for this."""
    environment: Any = type(os.environ)
    get = environment.__getitem__

    def noting(self: Any, name: Any) -> Any:
        frame = sys._getframe(1)
        while frame.f_back and frame.f_globals.get("__name__") in ("os", "collections.abc"):
            frame = frame.f_back
        note(os.fsdecode(name), frame.f_code.co_filename)
        return get(self, name)

    environment.__getitem__ = noting


def read_trace(log: Path) -> FileUse:
    """A file that the bot wrote back as it found it still counts as read."""
    lines = log.read_bytes().split(b"\n")[:-1] if log.exists() else []
    notes = [json.loads(line) for line in lines]
    read = {path: digest for path, digest in notes if digest is not None}
    # A variable counts as the command was given it, whatever the bot or its host made of it.
    read |= {name: input_digest(name) for name in read if name.startswith(VARIABLE)}
    written = {path for path, digest in notes if digest is None}
    return FileUse(read, {path for path in written if path not in read or read[path] != file_digest(Path(path))})
