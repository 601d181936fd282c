"""Every weapon, with those that the API leaves out."""

from dataclasses import dataclass
from enum import IntEnum

from ..common.csv_tables import grouped, read_table
from . import TABLES
from .clock import LOOPS_PER_NORMAL_SECOND
from .units import Attribute


class Targets(IntEnum):
    """Numbered as in the API, which makes it a bit mask."""

    GROUND = 1
    AIR = 2
    ANY = 3


class Splash(IntEnum):
    """Whom a hit reaches besides its target."""

    NONE = 0
    TARGET = 1
    """Rings round the target."""
    SELF = 2
    """Rings round the attacker."""
    LINE = 3
    """A strip from the attacker through the target: `splash_length` long, `splash_radii[0]` to each side."""
    SWEEP = 4
    """The same strip, but centred on the target and across the line of fire."""
    BOUNCE = 5
    """Jumps to a new enemy within each of `splash_radii` in turn."""


@dataclass(frozen=True, slots=True)
class WeaponData:
    """A row of weapons.csv. Times are in Normal seconds (16 loops), as in the API."""

    unit: str
    targets: Targets
    damage: float
    range: float
    cooldown: float
    attacks: int = 1
    bonus_against: tuple[Attribute, ...] = ()
    """One attribute, or none."""
    bonus: float = 0.0
    structure_bonus: float = 0.0
    """Added against structures. The API does not list it."""
    damage_per_level: float = 0.0
    bonus_per_level: float = 0.0
    structure_bonus_per_level: float = 0.0
    minimum_range: float = 0.0
    damage_point: float = 0.0
    """From the start of an attack until the shot leaves."""
    backswing: float = 0.5
    """How long the unit stands after the shot, unless it is given an order."""
    second_hit: float = 0.0
    """If not 0, half of `attacks` land this much later."""
    range_slop: float = 1.0
    """How far the target may leave the range once the attack has begun."""
    turret_degrees: float = 0.0
    """How fast its turret turns. 0 for a weapon that is aimed by turning the unit."""
    arc: float = 0.0
    """The width in degrees of what it can hit without turning."""
    missile_speed: float = 0.0
    """0 for a weapon that hits at once."""
    splash: Splash = Splash.NONE
    splash_radii: tuple[float, ...] = ()
    splash_shares: tuple[float, ...] = ()
    splash_length: float = 0.0
    traits: frozenset[str] = frozenset()
    """See docs/tables.md for the list."""

    @property
    def cooldown_loops(self) -> float:
        return self.cooldown * LOOPS_PER_NORMAL_SECOND


WEAPONS = grouped(read_table(TABLES / "weapons.csv", WeaponData), lambda weapon: [weapon.unit])
"""The weapons of each armed unit, by its name."""
