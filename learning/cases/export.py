"""A case file's contents as versioned JSON."""

import json
import math
import os
from dataclasses import fields
from pathlib import Path
from typing import Any

from gamedata.files import whole_file
from gamedata.names import InputError
from learning.cases.contents import Case, Contents, Game, Library
from learning.cases.task import Task

FORMAT = "carl-cases"
VERSION = 2
LARGEST_BYTES = 1 << 30


def exported(contents: Contents) -> dict[str, Any]:
    libraries = [
        {**vars(library), "task": vars(library.task), "cases": list(map(vars, library.cases))}
        for library in contents.libraries
    ]
    return {"format": FORMAT, "version": VERSION, "libraries": libraries, "games": list(map(vars, contents.games))}


def export_text(contents: Contents) -> str:
    return json.dumps(exported(contents))


def write_export(contents: Contents, path: Path) -> None:
    """Whole or not at all, and never over an existing file."""
    if os.path.lexists(path):
        raise InputError(f"{path} exists already; name a new file")
    with whole_file(path) as file:
        file.write(export_text(contents).encode())


def read_export(path: Path) -> Contents:
    try:
        if path.stat().st_size > LARGEST_BYTES:
            raise InputError(f"{path} is over {LARGEST_BYTES >> 30} GiB; merge its case file instead")
        stored = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; name a file from `carl cases export`") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON ({error}); for a case file, use `carl cases merge`") from error
    return from_export(stored, path)


def from_export(stored: Any, path: Path) -> Contents:
    """From the JSON that was read at `path`."""
    try:
        if stored["format"] != FORMAT:
            raise ValueError(f"its format is not {FORMAT}")
        if stored["version"] > VERSION:
            raise InputError(f"{path} has format {stored['version']} and this CARL reads up to {VERSION}; upgrade CARL")
        return _contents(stored)
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise InputError(f"{path} is not a whole export of cases: {cause}; export it again") from error


def checked(contents: Contents) -> Contents:
    """Holds a case file's contents to an export's rules. Raises ValueError or TypeError for a value that breaks one."""
    return _contents(exported(contents))


def _contents(stored: dict[str, Any]) -> Contents:
    return Contents(tuple(map(_library, stored["libraries"])), tuple(map(_game, stored["games"])))


def _library(stored: dict[str, Any]) -> Library:
    task = stored["task"]
    features, actions = (tuple(map(_text, task[name])) for name in ("features", "actions"))
    if not (features and actions):
        raise ValueError("a library has no features or no actions")
    cases = tuple(
        Case(
            _numbers(case["state"], features),
            _numbers(case["utilities"], actions),
            _text(case["origin_engine"]),
            _text(case["origin_map"]),
            _evidence(case.get("evidence"), actions),
        )
        for case in stored["cases"]
    )
    task = Task(_text(task["scenario"]), _text(task["matchup"]), features, actions, _count(task["feature_version"]))
    return Library(_text(stored["engine"]), task, _count(stored["trials"]), _count(stored["decisions"]), cases)


def _game(stored: dict[str, Any]) -> Game:
    texts = {field.name: _text(stored[field.name]) for field in fields(Game) if field.name != "result"}
    return Game(**texts, result=None if stored["result"] is None else _text(stored["result"]))


def _numbers(values: list[float], names: tuple[str, ...]) -> tuple[float, ...]:
    if len(values) != len(names) or not all(map(math.isfinite, values)):
        raise ValueError(f"{values} is not one finite number for each of {', '.join(names)}")
    return tuple(map(float, values))


def _evidence(values: list[float] | None, actions: tuple[str, ...]) -> tuple[float, ...] | None:
    if values is not None and min(_numbers(values, actions), default=0) < 0:
        raise ValueError(f"the evidence {values} is below zero")
    return None if values is None else _numbers(values, actions)


def _count(value: int) -> int:
    if not isinstance(value, int) or not 0 <= value < 1 << 62:
        raise ValueError(f"{value!r} is not a count")
    return value


def _text(value: str) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{value!r} is not text")
    value.encode()  # JSON can spell half of a character, which SQLite cannot store.
    return value
