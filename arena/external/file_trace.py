"""Which files and environment variables a bot read, so that a kept game is played again when one of them changes."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...common.digests import file_digest, short_digest
from ...common.startup import FRAMEWORK
from ..code_hash import PLAYING_PACKAGES
from .tracer import VARIABLE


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


def trace_options(log: Path, ignored: Iterable[Path | str | None]) -> dict[str, Any]:
    """For `tracer.trace_files`. CARL's own files count through its code hash."""
    ours = (FRAMEWORK / package for package in PLAYING_PACKAGES)
    return {"log": str(log), "ignored": [str(path) for path in (*ours, *ignored) if path]}


def read_trace(log: Path) -> FileUse:
    """A file that the bot wrote back as it found it still counts as read."""
    lines = log.read_bytes().split(b"\n")[:-1] if log.exists() else []
    notes = [json.loads(line) for line in lines]
    read = {path: digest for path, digest in notes if digest is not None}
    # A variable counts as the command was given it, whatever the bot or its host made of it.
    read |= {name: input_digest(name) for name in read if name.startswith(VARIABLE)}
    written = {path for path, digest in notes if digest is None}
    return FileUse(read, {path for path in written if path not in read or read[path] != file_digest(Path(path))})
