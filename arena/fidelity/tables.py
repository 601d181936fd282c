"""The `data` response, and what a game starts with. Types go by name, since ids differ from map to map."""

from google.protobuf.message import Message
from s2clientprotocol import data_pb2
from s2clientprotocol import sc2api_pb2 as api

from ...gamedata.abilities import ABILITIES
from ...gamedata.units import UNITS
from ...gamedata.upgrades import UPGRADES
from .readings import ROUNDING, Reading, Readings
from .testbed import Testbed

PRICE = ("mineral_cost", "vespene_cost")
UNIT_FIELDS = (*PRICE, "food_required", "food_provided", "build_time", "movement_speed", "armor", "sight_range")
WEAPON_FIELDS = ("damage", "attacks", "range", "speed")


def tables(bed: Testbed) -> Readings:
    return table_readings(bed.tables)


def table_readings(data: api.ResponseData) -> Readings:
    """Of the units, upgrades and abilities that players have in a ladder game."""
    for unit in data.units:
        if unit.name in UNITS and UNITS[unit.name].race:
            yield from _fields(unit.name, unit, UNIT_FIELDS)
            yield Reading(f"{unit.name}: attributes", " ".join(sorted(map(data_pb2.Attribute.Name, unit.attributes))))
            for number, weapon in enumerate(unit.weapons, start=1):
                name = f"{unit.name}, weapon {number}"
                yield Reading(f"{name}: targets", weapon.TargetType.Name(weapon.type))
                yield from _fields(name, weapon, WEAPON_FIELDS)
                for bonus in weapon.damage_bonus:
                    yield Reading(f"{name}: bonus to {data_pb2.Attribute.Name(bonus.attribute)}", bonus.bonus, ROUNDING)
    for upgrade in data.upgrades:
        if upgrade.name in UPGRADES:
            yield from _fields(upgrade.name, upgrade, (*PRICE, "research_time"))
    linked = {(ability.link_name, ability.link_index): ability for ability in data.abilities}
    for name, listed in ABILITIES.items():
        if listed.units and (ability := linked.get((listed.link, listed.link_index))):
            yield from _fields(name, ability, ("cast_range",))


def start(bed: Testbed) -> Readings:
    """What the fields and geysers hold is left out, since the simulator takes that from the game's map."""
    for race, seen in zip(("Terran", "Zerg"), bed.first, strict=True):
        yield from _fields(race, seen.player_common, ("minerals", "food_workers", "food_cap"))


def _fields(name: str, row: Message, fields: tuple[str, ...]) -> Readings:
    return (Reading(f"{name}: {field}", getattr(row, field), ROUNDING) for field in fields)
