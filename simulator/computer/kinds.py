"""What the computer needs to know of each unit type, worked out once."""

from dataclasses import dataclass
from enum import IntEnum, auto

from ...gamedata.abilities import UNIT_ABILITIES
from ...gamedata.units import UNITS, UnitType
from ...gamedata.weapons import WEAPONS, Targets
from ..state.copying import share_rows

ARMED_OTHERWISE = {
    "Bunker": Targets.ANY,
    "Carrier": Targets.ANY,
    "WidowMine": Targets.ANY,
    "Disruptor": Targets.GROUND,
    "LurkerMP": Targets.GROUND,
    "SwarmHostMP": Targets.GROUND,
}
"""What does harm without a weapon of its own, or only in another mode."""
WORKER_STRENGTH = 25
DEFENCE_STRENGTH = {"PlanetaryFortress": 700, "Bunker": 350}
DEFENCE_FACTOR = 1.7
"""An armed structure fights better than its price."""


class CombatRole(IntEnum):
    WORKER = auto()
    SOLDIER = auto()
    STRUCTURE = auto()
    OTHER = auto()


@dataclass(frozen=True, slots=True)
class UnitProfile:
    unit: UnitType
    name: str
    """The same for all its modes."""
    counts_as: tuple[str, ...]
    role: CombatRole
    is_townhall: bool
    value: int
    strength: float
    """What it adds to a fight, in resources."""
    flying: bool
    hits_ground: bool
    hits_air: bool
    range: float
    takes_attack_orders: bool


def _role(unit: UnitType) -> CombatRole:
    if unit.is_structure:
        return CombatRole.STRUCTURE
    if unit.is_worker:
        return CombatRole.WORKER
    fights = unit.supply > 0 or unit.name.startswith("Overseer")
    return CombatRole.SOLDIER if fights and not unit.traits & {"cocoon", "temporary"} else CombatRole.OTHER


def _kind(unit: UnitType) -> UnitProfile:
    name, role, value = unit.unit_alias or unit.name, _role(unit), unit.minerals + unit.vespene
    weapons = WEAPONS.get(unit.name, ())
    targets = ARMED_OTHERWISE.get(name, 0)
    for weapon in weapons:
        targets |= weapon.targets
    strengths = {
        CombatRole.WORKER: WORKER_STRENGTH,
        CombatRole.SOLDIER: value,
        CombatRole.STRUCTURE: DEFENCE_STRENGTH.get(name, DEFENCE_FACTOR * value) if targets & Targets.GROUND else 0,
    }
    return UnitProfile(
        unit=unit,
        name=name,
        counts_as=unit.counts_as,
        role=role,
        is_townhall=unit.is_townhall,
        value=value,
        strength=strengths.get(role, 0),
        flying=unit.is_flying,
        hits_ground=bool(targets & Targets.GROUND),
        hits_air=bool(targets & Targets.AIR),
        range=max((weapon.range for weapon in weapons), default=0),
        takes_attack_orders=any(ability.generic == "ATTACK" for ability in UNIT_ABILITIES.get(unit.name, ())),
    )


KINDS = {unit.id: _kind(unit) for unit in UNITS.values()}
"""By type id."""
share_rows(KINDS)
