"""States that a unit wears for a while, and the areas that the API reports as effects."""

from dataclasses import dataclass

from ..common.csv_tables import read_table
from . import TABLES


@dataclass(frozen=True, slots=True)
class Buff:
    """A row of buffs.csv. Rates are per Normal second (16 loops)."""

    name: str
    id: int = 0
    """0 for one that the API does not show."""
    loops: int = 0
    """0 for one that lasts until it is removed."""
    speed_factor: float = 1.0
    attack_rate_factor: float = 1.0
    work_rate_factor: float = 1.0
    armor: float = 0.0
    """Added to the armour of both health and shields."""
    ranged_armor: float = 0.0
    bonus: float = 0.0
    """Added to the weapon's bonus."""
    health: float = 0.0
    supply_provided: float = 0.0
    health_regen: float = 0.0
    energy_regen: float = 0.0
    damage_rate: float = 0.0
    traits: frozenset[str] = frozenset()
    """See docs/tables.md for the list."""


@dataclass(frozen=True, slots=True)
class Effect:
    """A row of effects.csv. The radius is what the API states, which is not always what the spell reaches."""

    name: str
    id: int
    friendly_name: str
    radius: float


BUFFS = {buff.name: buff for buff in read_table(TABLES / "buffs.csv", Buff)}
EFFECTS = {effect.name: effect for effect in read_table(TABLES / "effects.csv", Effect)}
