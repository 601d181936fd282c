"""A unit's figures as they stand now: its type's, changed by upgrades and buffs. Rates are per loop."""

from collections.abc import Iterable
from typing import Annotated

from .codes import MAX_RINGS, MAX_WEAPONS
from .record import Array, MemoryRecord, record


def attribute_mask(attributes: Iterable[int]) -> int:
    """As `Stats.attributes`."""
    return sum(1 << attribute for attribute in attributes)


@record
class WeaponStats(MemoryRecord):
    __slots__ = ()

    planes: int
    attacks: int
    range: float
    minimum_range: float
    damage: float
    bonus: float
    bonus_against: int
    """A bit mask like `Stats.attributes`."""
    structure_bonus: float
    splash: int
    """A `carl_sc2.gamedata.weapons.Splash`."""
    cooldown_loops: float
    windup_loops: int
    backswing_loops: int
    second_hit_loops: int
    """If not 0, half of `attacks` land this much later."""
    range_slop: float
    turret_cosine: float
    """Of the angle that its turret can turn in a loop."""
    arc_cosine: float
    """Of the angle by which the target may be off its aim."""
    missile_speed: float
    rings: int
    ring_radii: Annotated[Array[float], MAX_RINGS]
    ring_shares: Annotated[Array[float], MAX_RINGS]
    splash_length: float
    ranged: bool
    suicide: bool
    friendly_fire: bool
    ignores_armor: bool
    spares_structures_armor: bool
    """Ignores the armour of structures only."""
    while_moving: bool
    steady: bool
    notifies: bool
    """Each hit raises HIT."""


@record
class Mending(MemoryRecord):
    """How a unit repairs, heals or recharges another."""

    __slots__ = ()

    ability: int
    """0 for a unit that cannot."""
    attributes: int
    """The target must have one of these, if any are given."""
    range: float
    scan_range: float
    """How far it looks for something to mend by itself."""
    rate: float
    """Points a loop. 0 means repair, which runs at the target's build speed and costs resources."""
    energy_per_point: float
    shields: bool
    structures: bool


@record
class Stats(MemoryRecord):
    __slots__ = ()

    radius: float
    speed: float
    creep_speed_factor: float
    acceleration: float
    turn_cosine: float
    """Of the angle that it can turn in a loop."""
    sight: float
    detection: float
    radar: float

    flying: bool
    structure: bool
    worker: bool
    """Gathers resources. A MULE does."""
    townhall: bool
    producer: bool
    """Trains units, so that the score counts its idle time."""
    solid: bool
    """Pushes and is pushed."""
    burrowed: bool
    cloaked: bool
    burns: bool
    """Loses health when badly damaged, as Terran structures do."""
    needs_creep: bool
    """Loses health off creep."""
    turret: bool
    """Fires without turning to face its target."""
    turns_first: bool
    """Sets off only once it faces its way."""
    always_threatens: bool
    """Enemies choose it as if it were attacking them."""
    remembered: bool
    """Leaves a snapshot in the fog."""
    revealed: bool
    """Seen and detected by the enemy wherever it is."""
    exposed: bool
    """Detected by an enemy that has sight of it."""
    invulnerable: bool
    untargetable: bool
    stunned: bool
    """Carries out no order."""
    needs_power: bool
    watchtower: bool
    reports_damage: bool
    """Each hit on it raises HURT."""
    holds_fire: bool
    """Fires only on a target that it is ordered to attack."""

    planes: int
    mobility: int
    attributes: int
    """Bit n is set for `carl_sc2.gamedata.units.Attribute` n."""
    target_priority: int
    weapon_count: int

    health: float
    shields: float
    energy: float
    health_regen: float
    health_regen_delay: int
    """Loops after taking damage."""
    shield_regen: float
    energy_regen: float
    """Negative while a buff drains it."""
    damage_per_loop: float
    """Taken through shields first, whatever the armour."""
    armor: float
    shield_armor: float
    ranged_armor: float
    """Taken off each hit of a ranged weapon."""
    air_damage_factor: float
    """Scales the hits of flying attackers."""
    zone_x: float
    zone_y: float
    zone_radius: float
    """If not 0, it fires only into this circle."""
    attack_level: int
    armor_level: int
    shield_level: int
    cargo_size: int
    cargo_space: int

    category: int
    minerals: float
    """Its value in the score."""
    vespene: float
    supply: float
    supply_provided: float

    work_rate: float
    """How fast it produces and morphs."""
    build_loops: float

    holds: int
    """The `Resource` that can be gathered from it."""
    load: int
    """Of a resource: what one trip takes. Of a worker: what it takes instead, if not 0."""
    rich: bool
    harvest_loops: float
    """Of a worker: its time on a mineral field. Of a gas building: the time inside."""
    gather_ability: int
    return_ability: int
    attack_ability: int
    move_ability: int

    mending: Mending
    weapons: Annotated[Array[WeaponStats], MAX_WEAPONS]
