"""Turns the tables' rows and a player's upgrades into the `Stats` that the kernels read."""

import functools
import math
from collections.abc import Iterable

from ...gamedata import weapons
from ...gamedata.clock import LOOPS_PER_NORMAL_SECOND as SECOND
from ...gamedata.patch import Patch
from ...gamedata.patch_files import LADDER_PATCH
from ...gamedata.production import RECIPES, Method
from ...gamedata.units import Attribute, Race, UnitType
from ...gamedata.upgrades import Stat
from ..state.codes import AIR, GROUND, Category, Mobility, Resource
from ..state.stats import Mending, Stats, WeaponStats, attribute_mask
from .own_abilities import own_ability

ENERGY_REGEN = 0.5625
SHIELD_REGEN = 2.0
REAPER_REGEN_DELAY_LOOPS = 160
MINING_LOOPS = 45
GAS_LOOPS = 32
MULE_MINING_LOOPS = 91
MULE_LOAD = 25
MINERAL_LOAD, RICH_MINERAL_LOAD, VESPENE_LOAD = 5, 7, 4

WIDE_RADIUS = 0.85
SLIM = frozenset({"Queen", "QueenBurrowed", "LurkerMP", "LurkerMPBurrowed"})
"""Large to other units, but they pass a gap of one cell."""
ARC_SLOP_DEGREES = 11.25
PRODUCERS = frozenset(maker for recipe in RECIPES if recipe.method is Method.TRAIN for maker in recipe.makers)

REPAIR_LOOPS = {"MULE": 270, "AutoTurret": 800, "WidowMine": 320, "Reactor": 800, "TechLab": 400}
"""A whole repair of any other type takes as long as all its paid stages took to build."""
_REPAIR = Mending(attributes=1 << Attribute.MECHANICAL, range=0.3, scan_range=6)
MENDING = {
    "SCV": ("EFFECT_REPAIR_SCV", _REPAIR),
    "MULE": ("EFFECT_REPAIR_MULE", _REPAIR),
    "Medivac": (
        "MEDIVACHEAL_HEAL",
        Mending(attributes=1 << Attribute.BIOLOGICAL, range=4, scan_range=6, rate=9 / SECOND, energy_per_point=0.33),
    ),
    "ShieldBattery": (
        "SHIELDBATTERYRECHARGEEX5_SHIELDBATTERYRECHARGE",
        Mending(range=6, scan_range=6, rate=36 / SECOND, energy_per_point=0.33, shields=True, structures=True),
    ),
}


class Upgraded:
    """What a set of upgrades does to one unit type."""

    def __init__(self, kind: UnitType, upgrades: Iterable[str], patch: Patch) -> None:
        effects = (effect for name in upgrades for effect in patch.upgrade_effects.get(name, ()))
        self.effects = [effect for effect in effects if kind.name in effect.units]

    def __call__(self, stat: Stat, value: float = 0) -> float:
        for effect in self.effects:
            if effect.stat is stat:
                value = (value + effect.add) * effect.multiply
        return value


@functools.lru_cache(maxsize=4096)
def stats_of(name: str, upgrades: tuple[str, ...], ready: bool, patch: Patch = LADDER_PATCH) -> Stats:
    """Shared between units and games: assign it to a unit, which copies it, and never change it."""
    # Most upgrades leave a type alone, so most sets of them have stats that are already known.
    return _stats(name, tuple(upgrade for upgrade in upgrades if name in upgraded_types(upgrade, patch)), ready, patch)


@functools.cache
def upgraded_types(upgrade: str, patch: Patch) -> frozenset[str]:
    return frozenset(name for effect in patch.upgrade_effects.get(upgrade, ()) for name in effect.units)


@functools.lru_cache(maxsize=4096)
def _stats(name: str, upgrades: tuple[str, ...], ready: bool, patch: Patch) -> Stats:
    kind = patch.units[name]
    upgraded = Upgraded(kind, upgrades, patch)
    stats = Stats(work_rate=1, air_damage_factor=1)
    _describe_body(stats, kind, upgraded)
    _describe_vitals(stats, kind, upgraded)
    _describe_economy(stats, kind, patch)
    stats.attack_ability = own_ability(name, "ATTACK")
    stats.move_ability = own_ability(name, "MOVE")
    for index, row in enumerate(patch.weapons.get(name, ())):
        stats.weapons[index] = _weapon(row, upgraded)
        stats.weapon_count += "needs_buff" not in row.traits
        stats.turret |= row.turret_degrees > 0 or row.arc >= 360
    if name in MENDING:
        ability, stats.mending = MENDING[name]
        stats.mending.ability = own_ability(name, ability)
    if not ready:
        stats.supply_provided = stats.armor = stats.speed = 0
        stats.burns = False
    return stats


def _turn_cosine(degrees: float) -> float:
    """From degrees a Normal second. With none, any turn takes no time."""
    return math.cos(math.radians(degrees / SECOND)) if degrees else -2


def _describe_body(stats: Stats, kind: UnitType, upgraded: Upgraded) -> None:
    traits = kind.traits
    stats.radius = kind.radius
    stats.speed = upgraded(Stat.SPEED, kind.speed) / SECOND
    stats.creep_speed_factor = upgraded(Stat.CREEP_SPEED_FACTOR, kind.creep_speed_factor)
    stats.acceleration = (kind.acceleration or 1000) / SECOND**2
    stats.turn_cosine = _turn_cosine(kind.turn_degrees)
    stats.sight = upgraded(Stat.SIGHT, kind.sight)
    stats.detection, stats.radar = kind.detection, kind.radar
    stats.flying, stats.structure = kind.is_flying, kind.is_structure
    for trait in ("burrowed", "cloaked", "invulnerable", "untargetable", "needs_power", "watchtower", "rich"):
        setattr(stats, trait, trait in traits)
    stats.turns_first, stats.always_threatens = "turns_first" in traits, "always_threatens" in traits
    stats.needs_creep = "needs_creep" in traits and "CreepTumor" not in kind.counts_as
    rooted = kind.is_structure and not kind.speed
    stats.solid = not (rooted or kind.footprint or traits & {"no_collision", "burrowed"})
    landmark = kind.race == Race.NEUTRAL and not kind.speed
    stats.remembered = (rooted or landmark) and not traits & {"burrowed", "cloaked", "temporary", "flying"}
    stats.revealed = landmark and "Zone" in kind.name
    stats.turret = not kind.speed
    stats.planes = AIR if kind.is_flying else GROUND | (AIR if "tall" in traits else 0)
    if "cliff_walker" in traits:
        stats.mobility = Mobility.CLIMBING
    elif kind.radius > WIDE_RADIUS and not kind.is_structure and kind.name not in SLIM:
        stats.mobility = Mobility.WIDE
    stats.attributes = attribute_mask(kind.attributes)
    stats.target_priority = kind.target_priority
    stats.cargo_size = kind.cargo_size
    stats.cargo_space = int(upgraded(Stat.CARGO_SPACE, kind.cargo_space))


def _describe_vitals(stats: Stats, kind: UnitType, upgraded: Upgraded) -> None:
    stats.health = upgraded(Stat.HEALTH, kind.health)
    stats.shields, stats.energy = kind.shields, kind.energy
    stats.health_regen = kind.health_regen / SECOND
    stats.health_regen_delay = REAPER_REGEN_DELAY_LOOPS if kind.name == "Reaper" else 0
    stats.shield_regen = SHIELD_REGEN / SECOND
    stats.energy_regen = upgraded(Stat.ENERGY_REGEN, ENERGY_REGEN) / SECOND
    stats.burns = kind.race is Race.TERRAN and kind.is_structure and "temporary" not in kind.traits
    stats.attack_level = int(upgraded(Stat.ATTACK_LEVEL))
    stats.armor = upgraded(Stat.ARMOR, kind.armor) + upgraded(Stat.ARMOR_LEVEL)
    stats.armor_level = int(stats.armor - kind.armor)  # The API reports the armour added, whatever added it.
    stats.shield_armor = stats.shield_level = int(upgraded(Stat.SHIELD_LEVEL))


def _describe_economy(stats: Stats, kind: UnitType, patch: Patch) -> None:
    base = patch.units[kind.unit_alias or kind.name]
    if "temporary" not in kind.traits:
        stats.minerals, stats.vespene, stats.supply = kind.minerals, kind.vespene, kind.supply
    stats.supply_provided = kind.supply_provided
    stages = (patch.units[name] for name in kind.counts_as if name in patch.units)
    loops = sum(stage.build_loops for stage in stages if not stage.unit_alias and stage.name not in REPAIR_LOOPS)
    stats.build_loops = max(1.0, loops or REPAIR_LOOPS.get(base.name, 0))
    stats.townhall = kind.is_townhall and not kind.is_flying
    stats.producer = kind.name in PRODUCERS
    if base.is_worker or base.is_townhall or base.supply_provided or "gas_building" in kind.traits:
        stats.category = Category.ECONOMY
    elif kind.race is not Race.NEUTRAL:
        stats.category = Category.TECHNOLOGY if kind.is_structure else Category.ARMY
    stats.gather_ability = own_ability(kind.name, "HARVEST_GATHER")
    stats.return_ability = own_ability(kind.name, "HARVEST_RETURN")
    stats.worker = stats.gather_ability != 0
    stats.harvest_loops = MINING_LOOPS if stats.worker else GAS_LOOPS
    if kind.name == "MULE":
        stats.load, stats.harvest_loops = MULE_LOAD, MULE_MINING_LOOPS
    if "minerals" in kind.traits:
        stats.holds, stats.load = Resource.MINERALS, RICH_MINERAL_LOAD if stats.rich else MINERAL_LOAD
    elif "gas_building" in kind.traits:
        stats.holds, stats.load = Resource.VESPENE, patch.rules.rich_geyser_load if stats.rich else VESPENE_LOAD


def _weapon(row: weapons.WeaponData, upgraded: Upgraded) -> WeaponStats:
    level, rate = upgraded(Stat.ATTACK_LEVEL), upgraded(Stat.ATTACK_RATE, 1)
    weapon = WeaponStats(
        planes=row.targets,
        attacks=0 if "harmless" in row.traits else row.attacks,
        range=upgraded(Stat.RANGE, row.range),
        minimum_range=row.minimum_range,
        damage=row.damage + level * row.damage_per_level,
        bonus=upgraded(Stat.BONUS, row.bonus) + level * row.bonus_per_level,
        bonus_against=attribute_mask(row.bonus_against),
        structure_bonus=row.structure_bonus + level * row.structure_bonus_per_level,
        cooldown_loops=row.cooldown_loops / rate,
        windup_loops=min(math.ceil(row.damage_point * SECOND / rate), int(row.cooldown_loops / rate) - 1),
        backswing_loops=0 if "while_moving" in row.traits else round(row.backswing * SECOND / rate),
        second_hit_loops=round(row.second_hit * SECOND),
        range_slop=row.range_slop,
        turret_cosine=_turn_cosine(row.turret_degrees),
        arc_cosine=math.cos(math.radians(row.arc / 2 + ARC_SLOP_DEGREES)) if row.arc < 360 else -2,
        missile_speed=row.missile_speed / SECOND,
        splash=row.splash,
        splash_length=row.splash_length,
        rings=len(row.splash_radii),
        ring_radii=row.splash_radii,
        ring_shares=row.splash_shares,
        ranged="melee" not in row.traits,
        spares_structures_armor=row.structure_bonus > 0,
    )
    weapon.structure_bonus = upgraded(Stat.STRUCTURE_BONUS, weapon.structure_bonus)
    for trait in ("suicide", "friendly_fire", "ignores_armor", "while_moving", "steady"):
        setattr(weapon, trait, trait in row.traits)
    return weapon
