"""The table `[tool.carl]` of a project's pyproject.toml, which names the project's bot. `carl new` writes it."""

import os
import re
import sys
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..common.errors import InputError
from ..common.names import choose
from .live.arguments import read_arguments
from .live.manifest import Manifest
from .run import THREAD_SETTINGS

SETTINGS = "pyproject.toml"
RACE_NAMES = {name: name for name in ("terran", "protoss", "zerg", "random")}
FORM = 'write bot = "bot/main.py:MyBot" and race = "terran" under [tool.carl]'


@dataclass(frozen=True)
class BotProject:
    folder: Path
    bot_file: str
    bot_class: str
    race: str

    @property
    def bot_class_option(self) -> str:
        return f"{self.folder / self.bot_file}:{self.bot_class}"

    @property
    def bot_option(self) -> str:
        """As `--bot` takes it."""
        return f"{self.bot_class_option}:{self.race}"

    def join_ladder_game(self, words: Sequence[str]) -> int:
        """Play as the project's zip would, given the ladder's arguments. Returns the exit status."""
        os.environ.update(dict.fromkeys(THREAD_SETTINGS, "1"))
        arguments = read_arguments(words)

        from .live.game import play

        return play(self.folder, arguments, Manifest(self.race, self.bot_file, self.bot_class, "unpacked"))


def find_project(folder: Path) -> BotProject | None:
    """The one that the nearest pyproject.toml describes, in the folder or above it."""
    home = next((each for each in (folder, *folder.parents) if os.path.isfile(each / SETTINGS)), None)  # noqa: PTH113
    if home is None:
        return None
    file = home / SETTINGS
    try:
        text = file.read_text(encoding="utf-8-sig", errors="replace")
        if not re.search(r"\btool\.carl\b", text.replace("\0", "")):  # Another project's faults are not ours to report.
            return None
        table = tomllib.loads(text).get("tool", {}).get("carl")
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"cannot read {file} ({error}); mend it, and save it as UTF-8") from error
    if table is None:
        return None
    bot, race = (table.get(key) if isinstance(table, dict) else None for key in ("bot", "race"))
    bot_file, _, bot_class = str(bot).replace("\\", "/").partition(":")
    if not (bot_file.endswith(".py") and bot_class.isidentifier() and isinstance(race, str)):
        raise InputError(f"{file} does not name a bot and its race; {FORM}")
    return BotProject(home, bot_file, bot_class, choose(f"race in {file}:", race, RACE_NAMES))


def read_project(folder: Path) -> BotProject:
    """For a project's run.py. A mistake ends the process, as bad input ends a command."""
    try:
        if project := find_project(folder):
            return project
        raise InputError(f"{folder / SETTINGS} does not name a bot; {FORM}")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
