"""Reads the TOML files that people edit, and says on which line a mistake is."""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .errors import InputError
from .names import choose


class _EntryError(InputError):
    def __init__(self, message: str, entry: str) -> None:
        super().__init__(message)
        self.entry = entry


def text_of(path: Path) -> str:
    """Notepad and PowerShell also save UTF-16 and code pages. Only a comment can hold what those get wrong."""
    return path.read_text(encoding=json.detect_encoding(path.read_bytes()), errors="replace")


@contextmanager
def settings_in(path: Path) -> Iterator[dict[str, Any]]:
    """The file's table. An InputError in the block gains the file's name and, if raised in `reading`, its line."""
    try:
        text = text_of(path)
        table = tomllib.loads(text)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; name a TOML file") from error
    except ValueError as error:
        raise InputError(f'cannot read {path}: {error}; write TOML, with text in plain "quotes"') from error
    try:
        yield table
    except InputError as error:
        line = _line_of(error.entry, text) if isinstance(error, _EntryError) else None
        raise InputError(f"{path}, line {line}: {error}" if line else f"{path}: {error}") from None


@contextmanager
def reading(entry: object) -> Iterator[None]:
    """An InputError in the block is about this key or value, unless an inner block names another."""
    try:
        yield
    except _EntryError:
        raise
    except InputError as error:
        raise _EntryError(str(error), str(entry)) from error


def by_key(table: dict[str, Any], keys: Iterable[str]) -> dict[str, Any]:
    """The table under these keys, however they were typed."""
    known, named = {key: key for key in keys}, {}
    for typed, value in table.items():
        with reading(typed):
            if (key := choose("key", typed, known)) in named:
                raise InputError(f"`{key}` is given twice; keep one")
            named[key] = value
    return named


def _line_of(entry: str, text: str) -> int | None:
    written = re.compile(rf"""(["']){re.escape(entry)}\1|(^|[\[{{,.])\s*(?=\w){re.escape(entry)}\s*([=\],.]|$)""")
    lines = enumerate(text.split("\n"), start=1)
    return next((number for number, line in lines if written.search(line.partition("#")[0])), None)
