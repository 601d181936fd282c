"""What each cast ability does. Its range, energy and cooldown are in `Ability`."""

from dataclasses import dataclass

from ..common.csv_tables import read_table
from . import TABLES
from .units import Attribute


@dataclass(frozen=True, slots=True)
class SpellData:
    """A row of spells.csv. A cast is channelled, flies, waits, and then strikes once or for a while."""

    ability: str
    targets: tuple[str, ...] = ()
    """What a unit must be for it to be cast on. `!` turns a word round. See docs/tables.md for the words."""
    minerals: int = 0
    vespene: int = 0
    health_cost: float = 0.0

    channel_loops: int = 0
    """How long it holds the caster."""
    missile_speed: float = 0.0
    """Per Normal second. 0 for what arrives at once."""
    delay_loops: int = 0
    loops: int = 0
    """How long it goes on striking."""
    period_loops: int = 0
    leash: float = 0.0
    """The farthest that it holds on to a target, or carries the caster."""

    radius: float = 0.0
    """0 for a spell that strikes its target alone."""
    reaches: tuple[str, ...] = ()
    """What a unit within the radius must be to be struck."""
    damage: float = 0.0
    """Armour does not lessen it."""
    bonus_against: tuple[Attribute, ...] = ()
    bonus: float = 0.0
    shield_damage: float = 0.0
    damage_per_energy: float = 0.0
    """For each point of energy that it drains."""
    health: float = 0.0
    energy: float = 0.0

    buff: str = ""
    """Put on what it strikes."""
    mark: str = ""
    """Worn by the target from the cast until the strike."""
    own_buff: str = ""
    """Put on the caster."""
    ends: str = ""
    """Taken off the caster."""
    warning: str = ""
    """The effect that the API shows until it strikes."""
    effect: str = ""
    """The effect that the API shows while it strikes."""
    summons: str = ""
    count: int = 1
    life_loops: int = 0
    cancel: tuple[str, ...] = ()
    """The abilities that call it off."""
    traits: frozenset[str] = frozenset()
    """See docs/tables.md for the list."""


SPELLS = {spell.ability: spell for spell in read_table(TABLES / "spells.csv", SpellData)}
