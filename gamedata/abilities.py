"""Every command that a unit of a ladder game can be given, under python-sc2's names."""

from dataclasses import dataclass
from enum import IntEnum

from ..common.csv_tables import grouped, read_table
from . import TABLES


class Target(IntEnum):
    """Numbered as in the API."""

    NONE = 1
    POINT = 2
    UNIT = 3
    POINT_OR_UNIT = 4
    POINT_OR_NONE = 5


@dataclass(frozen=True, slots=True)
class Ability:
    """A row of abilities.csv."""

    name: str
    id: int
    target: Target = Target.NONE
    generic: str = ""
    """The generic ability that stands for this one: ATTACK for ATTACK_ATTACK."""
    range: float = 0.0
    energy: float = 0.0
    cooldown_loops: float = 0.0
    requires: tuple[str, ...] = ()
    """Upgrades and structures that casting it needs. What making something needs is in `Recipe` and `Upgrade`."""
    footprint_radius: float = 0.0
    traits: frozenset[str] = frozenset()
    """Of: autocast, minimap, building, instant_placement."""
    link: str = ""
    link_index: int = 0
    button: str = ""
    friendly_name: str = ""
    units: tuple[str, ...] = ()
    """Who has it. A generic ability is had by none: units have the specific ones."""


ABILITIES = {ability.name: ability for ability in read_table(TABLES / "abilities.csv", Ability)}
ABILITIES_BY_ID = {ability.id: ability for ability in ABILITIES.values()}
UNIT_ABILITIES = grouped(ABILITIES.values(), lambda ability: ability.units)
"""The specific abilities of each unit that has any, by its name."""
