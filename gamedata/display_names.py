"""The names that players see in the game: Combat Shield for the API's `ShieldWall`."""

import re
from dataclasses import dataclass
from functools import cache

from ..common.csv_tables import read_table
from . import TABLES
from .units import UNITS


@dataclass(frozen=True, slots=True)
class DisplayName:
    """A row of display_names.csv, which has the names that are more than the API's with spaces."""

    name: str
    """Of a unit, an upgrade, or the levels of an upgrade."""
    shown: str


_SHOWN = {row.name: row.shown for row in read_table(TABLES / "display_names.csv", DisplayName)}
_NEUTRALS = {"minerals": "Mineral Field", "geyser": "Vespene Geyser", "destructible": "Destructible Rocks"}
"""By trait. The API has a type for each look and shape."""


@cache
def display_name(name: str) -> str:
    """Of a unit or an upgrade. A mode follows in brackets, as in `Lurker (burrowed)`."""
    if name in _SHOWN:
        return _SHOWN[name]
    unit = UNITS.get(name)
    if unit and not unit.race and (trait := next((each for each in _NEUTRALS if each in unit.traits), None)):
        return "Rich " * ("rich" in unit.traits) + _NEUTRALS[trait]
    plain = name.replace("MP", "") if unit else name
    if level := re.fullmatch(r"(\w+)Level(\d)", plain):
        return f"{display_name(level[1])} Level {level[2]}"
    if mode := re.fullmatch(r"(\w+)(Burrowed|Flying|Lowered|Uprooted)", plain):
        return f"{display_name(mode[1])} ({mode[2].lower()})"
    return re.sub("(?<=[a-z])(?=[A-Z])", " ", plain)
