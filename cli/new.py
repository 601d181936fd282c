"""`carl new`."""

import contextlib
import json
import os
import re
from pathlib import Path
from string import Template
from typing import Annotated

import typer

from ..common.errors import InputError
from ..common.names import expanded
from .game_options import RACE_HELP
from .output import JsonOption, console, print_json

TEMPLATES = Path(__file__).with_name("template")
FILES = (
    *("README.md", "pyproject.toml", "run.py", ".gitignore", ".github/workflows/ci.yml"),
    *("bot/__init__.py", "bot/main.py", "bot/behaviours.py", "tests/test_bot.py"),
)
"""Each has a template of its name, without a leading dot and with `.txt` added."""
EXAMPLES = {"terran": ("Marine", "Barracks"), "protoss": ("Stalker", "Gateway"), "zerg": ("Roach", "SpawningPool")}
"""The unit that gets the behaviour, and a structure of the opening."""


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    race: Annotated[str, typer.Option(help=RACE_HELP, show_default=False)] = "terran",
    as_json: JsonOption = False,
) -> None:
    """Start a project for a bot of your own, with an opening, a behaviour, tests, run.py and a CI file."""
    from ..arena.players import read_race

    folder, race = Path(os.path.realpath(expanded(folder))), read_race(race).name.lower()
    files = project_files(folder.name, race)
    _check_empty(folder)
    _write(folder, files)
    if as_json:
        return print_json({"folder": str(folder), "race": race, "files": sorted(files)})
    lines = [f"Made a {race} bot in {folder}", "Start with bot/main.py. In that folder:"]
    lines += ["  pytest              tests it", "  python run.py       plays a game", "  carl ladder build   packs it"]
    return console().print("\n".join(lines).encode(errors="backslashreplace").decode(), soft_wrap=True)


def project_files(name: str, race: str) -> dict[str, str]:
    """The text of each, by its path in the project. The name is only the README's title, so any will do."""
    races = [race] if race in EXAMPLES else list(EXAMPLES)
    unit, structure = EXAMPLES[races[0]]
    values = {
        "title": " ".join(re.findall(r"[^\W_]+(?:[-_.][^\W_]+)*", name)) or "My bot",
        "race": race,
        "first_race": races[0],
        "units": json.dumps([EXAMPLES[each][0] for each in races]),
        "unit": unit,
        "unit_id": unit.upper(),
        "no_shields": ', "shields": 1' if races[0] == "protoss" else "",
        "structure": structure,
    }
    paths = (*FILES, *(f"bot/openings/{each}.toml" for each in races))
    templates = {path: TEMPLATES / f"{Path(path).name.lstrip('.')}.txt" for path in paths}
    return {path: Template(file.read_text(encoding="utf-8")).substitute(values) for path, file in templates.items()}


def _check_empty(folder: Path) -> None:
    try:
        if entry := next(folder.iterdir(), None):
            raise InputError(f"{folder} is not empty, for it holds {entry.name!r}; name a new or empty folder")
    except FileNotFoundError:
        return
    except OSError as error:
        raise InputError(f"cannot use {folder}: {error.strerror}; name a new or empty folder") from error


def _write(folder: Path, files: dict[str, str]) -> None:
    """All of them or none, so that a second try finds the folder empty. They are the user's, and get no receipts."""
    from ..common.files import whole_file
    from ..common.outputs import Output

    written = []
    try:
        for name, text in files.items():
            Output(folder / name, "new").check()
            with whole_file(folder / name) as file:
                written.append(Path(name))
                file.write(text.encode())
    except BaseException:
        for path in reversed(written):
            with contextlib.suppress(OSError):
                (folder / path).unlink(missing_ok=True)
                for parent in path.parents[:-1]:
                    (folder / parent).rmdir()
        raise
