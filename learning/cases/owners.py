"""Names the bot that a library belongs to.

A name is `FILE.py:Class@PLACE`. The place is a digest of the file's full path, so it tells apart two projects that use
the same names, survives every edit, and gives away no folder. A bot on the ladder may have no place.
"""

import contextlib
import json
import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ...common.digests import bytes_digest
from ...common.errors import InputError
from ...common.files import whole_file
from ...common.outputs import Output
from .values import Contents

VERSION = 1
"""Of the list of bots beside a case file."""
PLACE = re.compile(r"@[0-9a-f]{8}$")


def bot_name(file: Path, class_name: str) -> str:
    return f"{file.resolve().name}:{class_name}{place_of(file)}"


def place_of(file: Path) -> str:
    return "@" + bytes_digest(os.fsencode(os.path.normcase(file.resolve())))[:8]


def without_place(name: str) -> str:
    return PLACE.sub("", name)


def namesakes(name: str, names: Iterable[str]) -> list[str]:
    """The other bots with its file's name and its class's name."""
    return sorted({other for other in names if other != name and without_place(other) == without_place(name)})


def files_of_bots(case_file: Path) -> dict[str, str]:
    """By name, where each bot that has played from this case file was. It is kept apart, as a case file is shared."""
    return _read_list(_list_of_bots(case_file)) or {}


def note_files_of_bots(case_file: Path, files: dict[str, str]) -> None:
    path = _list_of_bots(case_file)
    with contextlib.suppress(InputError):
        Output(path, "play", lambda found: _read_list(found) is not None).check()
        with whole_file(path) as file:
            file.write(json.dumps({"version": VERSION, "bots": files}, indent=2).encode())


def _read_list(path: Path) -> dict[str, str] | None:
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        if (stored := json.loads(path.read_bytes()))["version"] == VERSION:
            return {name: str(file) for name, file in stored["bots"].items()}
    return None


def _list_of_bots(case_file: Path) -> Path:
    return case_file.with_name(f"{case_file.name}.bots")


def bots_of(contents: Contents) -> set[str]:
    return {library.task.bot for library in contents.libraries} | {game.bot for game in contents.games}


def as_known_to(contents: Contents, known: set[str]) -> Contents:
    """What a bot learned on the ladder, with no place, goes to the one known bot that has its names."""
    held = bots_of(contents)
    found = {name: namesakes(name, known) for name in held - known if name == without_place(name)}
    return renamed(contents, {name: others[0] for name, others in found.items() if len(others) == 1})


def renamed(contents: Contents, names: dict[str, str]) -> Contents:
    libraries = tuple(
        replace(each, task=replace(each.task, bot=names.get(each.task.bot, each.task.bot)))
        for each in contents.libraries
    )
    games = tuple(replace(game, bot=names[game.bot]) if game.bot in names else game for game in contents.games)
    return Contents(libraries, games)


def to_pack(contents: Contents, files: Iterable[Path]) -> Contents:
    """For a ladder zip of these files: the libraries, without those of another project's bot of the same names."""
    places = tuple(place_of(file) for file in files if file.suffix == ".py")
    names = bots_of(contents)
    others = {other for name in names if name.endswith(places) for other in namesakes(name, names)}
    return Contents(tuple(library for library in contents.libraries if library.task.bot not in others), ())
