"""Ids differ from build to build and from map to map. This matches a game's to those of the tables."""

from collections.abc import Iterable, Mapping
from typing import Any

from s2clientprotocol import data_pb2, sc2api_pb2

from ..gamedata.abilities import ABILITIES
from ..gamedata.buffs import BUFFS, EFFECTS
from ..gamedata.patch import IdMoves
from ..gamedata.units import UNITS
from ..gamedata.upgrades import UPGRADES

TABLES: dict[str, Mapping[str, Any]] = {
    "units": UNITS,
    "abilities": ABILITIES,
    "upgrades": UPGRADES,
    "buffs": BUFFS,
    "effects": EFFECTS,
}
ID_FIELDS = {"units": "unit_id", "upgrades": "upgrade_id", "buffs": "buff_id", "effects": "effect_id"}
UNKNOWN = 0


def ids_by_name(moves: IdMoves | None = None) -> dict[str, dict[str, int]]:
    """The tables' ids, or what a patch makes of them."""
    return {
        table: {name: moves[table].get(row.id, row.id) if moves else row.id for name, row in rows.items() if row.id}
        for table, rows in TABLES.items()
    }


def ability_ids(abilities: Iterable[data_pb2.AbilityData], units: Iterable[data_pb2.UnitTypeData]) -> dict[str, int]:
    """Of those that the game has. One that makes a unit may have had another link, as the baneling's morph had."""
    linked = {(ability.link_name, ability.link_index): ability.ability_id for ability in abilities}
    made = (unit for unit in units if unit.ability_id and unit.name in UNITS)
    ids = {ability: unit.ability_id for unit in made if (ability := UNITS[unit.name].creation_ability)}
    return ids | {name: linked[key] for name, one in ABILITIES.items() if (key := (one.link, one.link_index)) in linked}


def moves_to_tables(data: sc2api_pb2.ResponseData, *tables: str) -> IdMoves:
    """The tables' id for each that differs in this game's data. The tables that are not named have no moves."""
    ours, moves = ids_by_name(), {table: dict[int, int]() for table in TABLES}
    for table in tables:
        if table == "abilities":
            theirs = ability_ids(data.abilities, data.units)
            others = {row.ability_id for row in data.abilities if row.link_name} - {*theirs.values()}
            theirs |= {str(id_): id_ for id_ in others}
        else:
            theirs = {name: getattr(row, ID_FIELDS[table]) for row in getattr(data, table) if (name := row.name)}
        moves[table] = moves_between(theirs, ours[table])
    return moves


def moves_between(theirs: Mapping[str, int], ours: Mapping[str, int]) -> dict[int, int]:
    """A name that we lack keeps its id, as one that is only respelt must, unless another of theirs has that with us."""
    taken = {id_ for name, id_ in ours.items() if name in theirs}
    moves = {id_: ours.get(name, UNKNOWN if id_ in taken else id_) for name, id_ in theirs.items()}
    return {old: new for old, new in moves.items() if old != new}
