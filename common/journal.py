"""The rules for files in which a long run keeps its finished work, so that it can resume."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from .errors import InputError

ANOTHER_FOLDER = "name another folder"
LINE_START = b'{"version": '


def make_journal_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot keep results in {folder}: {error.strerror}; {ANOTHER_FOLDER}") from error


@contextmanager
def reading_journal(path: Path, remedy: str = ANOTHER_FOLDER) -> Iterator[None]:
    """A file that the block cannot open, or whose JSON has another shape than it expects, is bad input."""
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"cannot resume from {path} ({error}); {remedy}") from error


def check_journal_version(path: Path, version: int, newest: int) -> None:
    if version > newest:
        raise InputError(f"{path} was written by a later CARL; upgrade CARL, or {ANOTHER_FOLDER}")


def journal_line(version: int, entry: dict[str, Any]) -> bytes:
    return json.dumps({"version": version, **entry}).encode() + b"\n"


def journal_entries(path: Path, newest: int) -> list[dict[str, Any]]:
    """Those of a file of `journal_line`s, without a last one that was cut off. Call it within `reading_journal`."""
    *lines, rest = path.read_bytes().split(b"\n")
    if not LINE_START.startswith(rest[: len(LINE_START)]):
        raise ValueError("another program wrote it")
    entries = [dict(json.loads(line)) for line in lines]
    for entry in entries:
        check_journal_version(path, entry.pop("version"), newest)
    return entries


@contextmanager
def appending_journal(path: Path) -> Iterator[BinaryIO]:
    """For a file that `journal_entries` has read. A last line that was cut off is removed."""
    with path.open("a+b", buffering=0) as file:
        file.seek(0)
        file.truncate(file.read().rfind(b"\n") + 1)
        yield file
