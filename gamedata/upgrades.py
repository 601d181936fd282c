"""Research, and what it changes."""

from dataclasses import dataclass
from enum import StrEnum

from ..common.csv_tables import grouped, read_table
from . import TABLES
from .units import Race


@dataclass(frozen=True, slots=True)
class Upgrade:
    """A row of upgrades.csv."""

    name: str
    id: int
    race: Race
    minerals: int
    vespene: int
    loops: float
    ability: str
    researched_at: tuple[str, ...] = ()
    """Empty for an upgrade that the API still lists but that nothing researches."""
    requires: tuple[str, ...] = ()
    """Finished structures (see `UnitType.counts_as`) and upgrades."""
    listed_ability: str = ""
    """What the API's table names instead of `ability`, though no structure has it."""


class Stat(StrEnum):
    """A figure of a unit that upgrades and buffs change."""

    ATTACK_LEVEL = "attack_level"
    ARMOR_LEVEL = "armor_level"
    SHIELD_LEVEL = "shield_level"
    ARMOR = "armor"
    HEALTH = "health"
    SPEED = "speed"
    CREEP_SPEED_FACTOR = "creep_speed_factor"
    RANGE = "range"
    BONUS = "bonus"
    STRUCTURE_BONUS = "structure_bonus"
    ATTACK_RATE = "attack_rate"
    SIGHT = "sight"
    CARGO_SPACE = "cargo_space"
    ENERGY_REGEN = "energy_regen"
    MODE_LOOPS = "mode_loops"


@dataclass(frozen=True, slots=True)
class UpgradeEffect:
    """A row of upgrade_effects.csv: the figure becomes (figure + add) * multiply."""

    upgrades: tuple[str, ...]
    """Each of these has the effect once."""
    stat: Stat
    units: tuple[str, ...]
    add: float = 0.0
    multiply: float = 1.0


UPGRADES = {upgrade.name: upgrade for upgrade in read_table(TABLES / "upgrades.csv", Upgrade)}
UPGRADES_BY_ID = {upgrade.id: upgrade for upgrade in UPGRADES.values()}
UPGRADES_BY_ABILITY = {upgrade.ability: upgrade for upgrade in UPGRADES.values()}
UPGRADE_EFFECTS = grouped(read_table(TABLES / "upgrade_effects.csv", UpgradeEffect), lambda effect: effect.upgrades)
"""By the upgrade's name. An upgrade that only unlocks an ability has none."""
