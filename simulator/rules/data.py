"""The five tables that the API's `data` request returns, written from ours.

Each is dense, as the game's are: row n has id n, because some clients index by position. What no ladder game has is a
row with its id alone.
"""

import functools
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from s2clientprotocol import data_pb2, sc2api_pb2

from ...common.csv_tables import read_table
from ...formats.renumbering import renumber
from ...gamedata.abilities import ABILITIES, Ability
from ...gamedata.patch import Patch
from ...gamedata.patch_files import LADDER_PATCH
from ...gamedata.production import RECIPES_BY_ABILITY
from ...gamedata.units import UNITS, Attribute, UnitType
from ...gamedata.upgrades import Stat, Upgrade
from ...gamedata.weapons import WeaponData

TABLE_LENGTHS = {"units": 2005, "abilities": 4134, "upgrades": 306, "buffs": 303, "effects": 13}
"""As in the ladder's game."""


@dataclass(frozen=True, slots=True)
class Unplayable:
    """A type that no ladder game has, but that python-sc2's own tables name and so bots look up."""

    name: str
    id: int


def response_data(upgrades: Collection[str] = (), patch: Patch = LADDER_PATCH) -> sc2api_pb2.ResponseData:
    """The tables as a player with these upgrades, by name, is shown them."""
    data = sc2api_pb2.ResponseData.FromString(_without_upgrades(patch))
    if upgrades:
        for unit in patch.units.values():
            row = _shown(_unit_row(unit, upgrades, patch), patch)
            data.units[row.unit_id].CopyFrom(row)
    return data


@functools.cache
def _without_upgrades(patch: Patch) -> bytes:
    units = [_unit_row(unit, (), patch) for unit in patch.units.values()]
    for unit in read_table(Path(__file__).with_name("unplayable.csv"), Unplayable):
        units.append(data_pb2.UnitTypeData(unit_id=unit.id, name=unit.name, available=True))
    buffs = (data_pb2.BuffData(buff_id=buff.id, name=buff.name) for buff in patch.buffs.values() if buff.id)
    effects = (
        data_pb2.EffectData(effect_id=row.id, name=row.name, friendly_name=row.friendly_name, radius=row.radius)
        for row in patch.effects.values()
    )
    return sc2api_pb2.ResponseData(
        units=_dense("units", "unit_id", units, patch),
        abilities=_dense(
            "abilities", "ability_id", (_ability_row(row, patch) for row in patch.abilities.values()), patch
        ),
        upgrades=_dense("upgrades", "upgrade_id", map(_upgrade_row, patch.upgrades.values()), patch),
        buffs=_dense("buffs", "buff_id", buffs, patch),
        effects=_dense("effects", "effect_id", effects, patch),
    ).SerializeToString()


def _dense(table: str, key: str, rows: Iterable[Any], patch: Patch) -> Iterator[Any]:
    by_id = {getattr(_shown(row, patch), key): row for row in rows}
    return (by_id.get(index, {key: index}) for index in range(max(TABLE_LENGTHS[table], max(by_id) + 1)))


def _shown(row: Any, patch: Patch) -> Any:
    """Gives the row the patch's ids."""
    return renumber(row, patch.moved_ids) if patch.moved_ids else row


def _unit_row(unit: UnitType, upgrades: Collection[str], patch: Patch) -> data_pb2.UnitTypeData:
    recipe = RECIPES_BY_ABILITY.get(unit.creation_ability)
    gained: dict[Stat, float] = dict.fromkeys(Stat, 0.0)
    for upgrade in upgrades:
        for effect in patch.upgrade_effects.get(upgrade, ()):
            gained[effect.stat] += effect.add * (unit.name in effect.units)
    fields: dict[str, Any] = {
        "unit_id": unit.id,
        "name": unit.name,
        "available": True,
        "race": unit.race,
        "mineral_cost": unit.minerals,
        "vespene_cost": unit.vespene,
        "food_required": unit.supply,
        "food_provided": unit.supply_provided,
        "build_time": unit.build_loops,
        "cargo_size": unit.cargo_size,
        "sight_range": unit.sight,
        "attributes": unit.attributes,
        "movement_speed": unit.speed + gained[Stat.SPEED],
        "armor": unit.armor + gained[Stat.ARMOR] + gained[Stat.ARMOR_LEVEL],
        "has_minerals": "minerals" in unit.traits or None,
        "has_vespene": bool(unit.traits & {"geyser", "gas_building"}) or None,
        "ability_id": _ability_id(unit.creation_ability),
        "unit_alias": _unit_id(unit.unit_alias),
        "tech_alias": [UNITS[name].id for name in unit.tech_alias],
        "tech_requirement": _unit_id(unit.tech_requirement),
        "require_attached": bool(recipe and recipe.needs_techlab and unit.tech_requirement) or None,
        "weapons": [
            _weapon_row(row, gained) for row in patch.weapons.get(unit.name, ()) if "unlisted" not in row.traits
        ],
    }
    return data_pb2.UnitTypeData(**fields)


def _weapon_row(weapon: WeaponData, gained: dict[Stat, float]) -> dict[str, Any]:
    level = gained[Stat.ATTACK_LEVEL]
    bonuses = dict.fromkeys(weapon.bonus_against, weapon.bonus + gained[Stat.BONUS] + level * weapon.bonus_per_level)
    bonuses[Attribute.STRUCTURE] = gained[Stat.STRUCTURE_BONUS]
    return {
        "type": weapon.targets,
        "damage": weapon.damage + level * weapon.damage_per_level,
        "damage_bonus": [{"attribute": attribute, "bonus": bonus} for attribute, bonus in bonuses.items() if bonus],
        "attacks": weapon.attacks,
        "range": weapon.range + gained[Stat.RANGE],
        "speed": weapon.cooldown,
    }


def _ability_row(ability: Ability, patch: Patch) -> data_pb2.AbilityData:
    lost_autocast = ability.name == "MORPH_WARPGATE" and not patch.rules.warp_gate_autocast
    fields: dict[str, Any] = {
        "ability_id": ability.id,
        "link_name": ability.link,
        "link_index": ability.link_index,
        "button_name": ability.button,
        "friendly_name": ability.friendly_name,
        "remaps_to_ability_id": _ability_id(ability.generic),
        "available": True,
        "target": ability.target,
        "allow_minimap": "minimap" in ability.traits,
        "allow_autocast": "autocast" in ability.traits and not lost_autocast,
        "is_building": "building" in ability.traits,
        "is_instant_placement": "instant_placement" in ability.traits,
        "footprint_radius": ability.footprint_radius or None,
        "cast_range": ability.range or None,
    }
    return data_pb2.AbilityData(**fields)


def _upgrade_row(upgrade: Upgrade) -> data_pb2.UpgradeData:
    return data_pb2.UpgradeData(
        upgrade_id=upgrade.id,
        name=upgrade.name,
        mineral_cost=upgrade.minerals,
        vespene_cost=upgrade.vespene,
        research_time=upgrade.loops,
        ability_id=_ability_id(upgrade.listed_ability or upgrade.ability),
    )


def _ability_id(name: str) -> int | None:
    return ABILITIES[name].id if name else None


def _unit_id(name: str) -> int | None:
    return UNITS[name].id if name else None
