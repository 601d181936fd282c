"""Every unit and structure of a ladder game, under the names that the API and replays use."""

from dataclasses import dataclass
from enum import IntEnum

from ..common.csv_tables import read_table
from . import TABLES


class Race(IntEnum):
    """Numbered as in the API."""

    NEUTRAL = 0
    TERRAN = 1
    ZERG = 2
    PROTOSS = 3


class Attribute(IntEnum):
    """Numbered as in the API."""

    LIGHT = 1
    ARMORED = 2
    BIOLOGICAL = 3
    MECHANICAL = 4
    ROBOTIC = 5
    PSIONIC = 6
    MASSIVE = 7
    STRUCTURE = 8
    HOVER = 9
    HEROIC = 10
    SUMMONED = 11


@dataclass(frozen=True, slots=True)
class UnitType:
    """A row of units.csv. Rates are per Normal second (16 loops), as in the API."""

    name: str
    id: int
    race: Race = Race.NEUTRAL
    minerals: int = 0
    """The whole value, as the API states it: 550 for an orbital command. What an order costs is in `Recipe`."""
    vespene: int = 0
    supply: float = 0.0
    supply_provided: float = 0.0
    build_loops: float = 0.0
    health: float = 0.0
    shields: float = 0.0
    energy: float = 0.0
    start_energy: float = 0.0
    armor: float = 0.0
    health_regen: float = 0.0
    radius: float = 0.0
    footprint: int = 0
    """The side of the square of cells that it stands on. 0 for what moves, and for shapes that are not square."""
    speed: float = 0.0
    creep_speed_factor: float = 1.0
    acceleration: float = 0.0
    turn_degrees: float = 0.0
    sight: float = 0.0
    detection: float = 0.0
    radar: float = 0.0
    cargo_size: int = 0
    cargo_space: int = 0
    target_priority: int = 0
    """Units left to choose a target take the highest: 20 for what fights, 11 for most structures, 0 for never."""
    attributes: tuple[Attribute, ...] = ()
    traits: frozenset[str] = frozenset()
    """See docs/tables.md for the list."""
    unit_alias: str = ""
    """The unit of which this is a mode: SiegeTank for SiegeTankSieged."""
    tech_alias: tuple[str, ...] = ()
    """What else it counts as for requirements: Hatchery and Lair for Hive."""
    tech_requirement: str = ""
    """As the API states it, which is not complete. `Recipe.requires` is."""
    creation_ability: str = ""

    @property
    def is_structure(self) -> bool:
        return Attribute.STRUCTURE in self.attributes

    @property
    def is_flying(self) -> bool:
        return "flying" in self.traits

    @property
    def is_worker(self) -> bool:
        return "worker" in self.traits

    @property
    def is_townhall(self) -> bool:
        return "townhall" in self.traits

    @property
    def counts_as(self) -> tuple[str, ...]:
        """Every name whose requirement it meets, its own first."""
        return tuple(dict.fromkeys(filter(None, (self.name, self.unit_alias, *self.tech_alias))))


UNITS = {unit.name: unit for unit in read_table(TABLES / "units.csv", UnitType)}
UNITS_BY_ID = {unit.id: unit for unit in UNITS.values()}
UNIT_VARIANTS = {"GhostAlternate": (144, "Ghost"), "GhostNova": (145, "Ghost"), "PylonOvercharged": (894, "Pylon")}
"""Skins and passing states that the game gives a type of their own: each one's id, and the unit that it is."""
