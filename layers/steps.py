"""The lines that openings and race files are written in: `20 CommandCenter 2`."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gamedata.names import InputError, choose
from gamedata.units import UNITS, Race
from gamedata.upgrades import UPGRADES
from layers.prices import PURCHASES

DATA = Path(__file__).with_name("data")
LINE = re.compile(r"\s*(\d+)\s+(.+?)(?:\s+(\d+))?(?:\s+at\s+(front|bases))?\s*", re.IGNORECASE)


@dataclass(frozen=True)
class Step:
    """From `trigger` on, have `count` of `name`: in all, at the front, or at each of the bases."""

    trigger: int
    name: str
    count: int = 1
    place: str = ""


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {error}; name a TOML file saved as UTF-8") from error


def product(typed: str, race: Race) -> str:
    """The tables' name for a unit, structure or upgrade that the race can buy."""
    names = (recipe.product for recipe in PURCHASES)
    choices = {name: name for name in names if (UNITS.get(name) or UPGRADES[name]).race == race}
    return choose(f"{race.name.title()} unit or upgrade", typed, choices)


def parse_steps(lines: list[str], race: Race) -> tuple[Step, ...]:
    steps = []
    for line in lines:
        if not (match := LINE.fullmatch(str(line))):
            raise InputError(f"cannot read the step {line!r}; write it like '20 CommandCenter 2'")
        trigger, name, count, place = match.groups()
        steps.append(Step(int(trigger), product(name, race), int(count or 1), (place or "").lower()))
    return tuple(steps)
