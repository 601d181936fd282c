"""Who plays, as the command line names them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from sc2.data import Difficulty, Race

from ..common.digests import short_digest
from ..common.errors import InputError
from ..common.names import choose, fold
from .attacks.names import ATTACKS
from .external.interpreter import Interpreter, read_python

RACES = {race.name.lower(): race for race in (Race.Terran, Race.Protoss, Race.Zerg, Race.Random)}
DIFFICULTIES = {difficulty.name.lower(): difficulty for difficulty in Difficulty}
HUMAN = "human"
CARL, NO_MODELS, NO_CASES = "CARL", "carl-no-models", "carl-no-cases"
BUILT_IN_BOTS = {fold(name): name for name in (CARL, NO_MODELS, NO_CASES, *ATTACKS)}
BOT_FORMS = (
    f"carl, {NO_MODELS} or {NO_CASES} with :race, a name from `carl attacks`, FILE.py:Class:race, "
    "or a ladder bot's FOLDER:race or ZIP:race"
)


@dataclass(frozen=True)
class Carl:
    """A built-in bot: CARL, or by its name one of the ablations or of the scripted attacks."""

    race: Race
    name: str = CARL

    @property
    def uses_models(self) -> bool:
        return self.name != NO_MODELS and self.name not in ATTACKS

    @property
    def uses_cases(self) -> bool:
        return self.name != NO_CASES and self.name not in ATTACKS


@dataclass(frozen=True)
class Computer:
    race: Race
    difficulty: Difficulty

    @property
    def name(self) -> str:
        return f"Computer ({self.difficulty.name.lower()})"


@dataclass(frozen=True)
class Scripted:
    """The opponent that a scenario describes."""

    race: Race
    name: str = "Scripted opponent"


@dataclass(frozen=True)
class Human:
    race: Race
    name: str = "Human"


@dataclass(frozen=True)
class ExternalBot:
    """Someone's bot: a class in a Python file, or a ladder bot's folder or zip."""

    race: Race
    path: Path
    class_name: str = ""
    python: Interpreter | None = None
    """None for the one that runs CARL."""

    @property
    def name(self) -> str:
        return self.class_name or self.path.stem


Player = Carl | Computer | Scripted | Human | ExternalBot
SomePlayer = TypeVar("SomePlayer", bound=Player)
PYTHON_OPTIONS = {True: "--python", False: "--opponent-python"}
"""By whether the bot is the first player."""


def opponent_id(player: Player) -> str:
    """The key of a bot's history against this player. People's bots often share a name, so their place counts too."""
    return f"{player.name}-{short_digest([str(player.path)])[:8]}" if isinstance(player, ExternalBot) else player.name


def attack(name: str) -> Carl:
    """The scripted attack of that name, in its race."""
    name = choose("attack", name, {name: name for name in ATTACKS})
    return Carl(ATTACKS[name], name)


def read_race(typed: str) -> Race:
    return choose("race", typed, RACES)


def read_difficulty(typed: str) -> Difficulty:
    return choose("difficulty", typed, DIFFICULTIES)


def read_first_player(bot: str | None, race: str | None) -> Carl | ExternalBot:
    """CARL, or the bot that takes its place."""
    asked = None if race is None else read_race(race)
    if bot is None:
        return Carl(asked or Race.Terran)
    player = _read_built_in(bot, asked or Race.Terran) or read_bot(bot, asked)
    if asked not in (None, player.race):
        raise InputError(f"--race is {race}, but --bot plays {player.race.name.lower()}; give the race once")
    return player


def read_opponent(
    typed: str, difficulty: Difficulty, default_race: Race | None = None
) -> Carl | Computer | Human | ExternalBot:
    """A race for the computer, `human` or `human:race`, or a bot."""
    first, _, rest = typed.partition(":")
    if fold(first) == HUMAN and not Path(first).suffix:
        return Human(read_race(rest or "random"))
    if fold(typed) in RACES and not rest:  # `.:zerg` is the bot in this folder.
        return Computer(read_race(typed), difficulty)
    if built_in := _read_built_in(typed, Race.Random):
        return built_in
    if rest or Path(typed).suffix or Path(typed).name != typed or (typed and os.path.exists(typed)):  # noqa: PTH110
        return read_bot(typed, default_race)
    raise InputError(f"unknown opponent {typed!r}; choose from: {', '.join(RACES)}, {HUMAN}, {BOT_FORMS}")


def read_any_bot(typed: str, default_race: Race) -> Carl | ExternalBot:
    return _read_built_in(typed, default_race) or read_bot(typed, default_race)


def read_bot(typed: str, default_race: Race | None = None) -> ExternalBot:
    """`FILE.py:Class:race`, `FOLDER:race` or `ZIP:race`. With a default, the race may be left out."""
    path, fields = _split(typed.strip())
    is_source = path.suffix.lower() == ".py"
    class_name = fields.pop(0) if is_source and fields else ""
    if is_source and (not class_name.isidentifier() or (not fields and class_name.lower() in RACES)):
        raise InputError(f"{typed!r} names no class; write {path}:Class:race")
    if len(fields) > 1 or not (is_source or path.is_dir() or path.suffix.lower() == ".zip"):
        raise InputError(f"cannot read the bot {typed!r}; write {BOT_FORMS}")
    race = read_race(fields[0]) if fields else default_race
    if race is None:
        raise InputError(f"{typed!r} names no race; write {typed}:race, with one of {', '.join(RACES)}")
    return ExternalBot(race, path.resolve(), class_name)


def with_pythons(
    players: Sequence[SomePlayer], typed: Sequence[str] | None, *, first: bool, repeats: int = 1
) -> list[SomePlayer]:
    """The external bots among them get the Pythons that were named: one for all, or one each in their order.

    Each that was named comes `repeats` times in a row, as for several races.
    """
    option, count = PYTHON_OPTIONS[first], sum(isinstance(player, ExternalBot) for player in players) // repeats
    if not typed:
        return list(players)
    if not count:
        named_by = "--bot" if first else "--opponent"
        raise InputError(f"{option} is for a bot in a file, folder or zip; name one with {named_by}, or leave it out")
    if len(typed) not in (1, count):
        raise InputError(
            f"{option} is given {len(typed)} times, for {count} external bots; give it once, or once for each"
        )
    pythons = iter([read_python(each, option) for each in typed for _ in range(repeats)] * count)
    return [replace(each, python=next(pythons)) if isinstance(each, ExternalBot) else each for each in players]


def _read_built_in(typed: str, default_race: Race) -> Carl | None:
    """`NAME` or `NAME:race`. A ladder bot's folder of that name comes first."""
    name, colon, race = typed.strip().partition(":")
    if fold(name) not in BUILT_IN_BOTS or set(name) & set("./\\") or Path(name, "run.py").is_file():
        return None
    name = BUILT_IN_BOTS[fold(name)]
    bot = Carl(read_race(race) if colon else ATTACKS.get(name, default_race), name)
    if bot.race != ATTACKS.get(name, bot.race):
        raise InputError(f"{name} plays {ATTACKS[name].name.lower()}; leave out :{race}")
    return bot


def _split(typed: str) -> tuple[Path, list[str]]:
    """The path, which may hold colons itself (`C:\\bots`), and the fields after it."""
    parts = typed.split(":")
    for count in range(len(parts), 0, -1):
        path = os.path.expanduser(":".join(parts[:count]))  # noqa: PTH111
        is_drive = count == 1 and len(parts) > 1 and parts[1].startswith(("\\", "/"))
        if not is_drive and os.path.exists(path):  # noqa: PTH110  Unlike Path.exists, it takes any text.
            return Path(path), [field.strip() for field in parts[count:]]
    raise InputError(f"there is no file or folder for the bot {typed!r}; write {BOT_FORMS}")
