"""What the running game means by each id, and what it charges."""

import copy
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Self

from s2clientprotocol import common_pb2, data_pb2, sc2api_pb2

from ..common.immutable import Immutable
from ..formats.game_ids import ability_ids, moves_to_tables
from ..formats.renumbering import renumber
from ..gamedata.units import UNIT_VARIANTS, UNITS, UnitType
from ..gamedata.upgrades import UPGRADES_BY_ID
from ..layers.kinds import ABILITY_IDS, UNKNOWN, UnitKind, kind_in_game
from ..layers.prices import prices

AGENT_DATA = sc2api_pb2.RequestData(unit_type_id=True, upgrade_id=True, ability_id=True, buff_id=True, effect_id=True)
"""The request whose answer `Agent.start` needs."""


class Catalogue(Immutable):
    """Ids differ from build to build and from map to map, so types go by their names, and abilities by their links."""

    def __init__(
        self,
        units: Collection[data_pb2.UnitTypeData] = (),
        upgrades: Collection[data_pb2.UpgradeData] = (),
        abilities: Collection[data_pb2.AbilityData] = (),
    ) -> None:
        """What the game's data leaves out is as in the tables."""
        stated = {unit.name: unit for unit in units}
        ids = ability_ids(abilities, units) if abilities else ABILITY_IDS
        by_name = {name: kind_in_game(_as_stated(unit, stated.get(name)), ids) for name, unit in UNITS.items()}
        self.kinds = {kind.type.id: kind for kind in by_name.values()}
        self.kinds |= {unit.unit_id: _kind(unit, by_name) for unit in units}
        self.unit_ids = {name: stated[name].unit_id if name in stated else unit.id for name, unit in UNITS.items()}
        self.ability_ids = ids
        self.upgrades = {id_: upgrade.name for id_, upgrade in UPGRADES_BY_ID.items()}
        self.upgrades |= {upgrade.upgrade_id: upgrade.name for upgrade in upgrades}
        self.prices = prices(by_name, {upgrade.name: upgrade for upgrade in upgrades}, ids)
        morphs = (one for one in abilities if one.ability_id == ids.get(self.prices.warp_gate.ability))
        self.prices.warp_gates_open_themselves = all(one.allow_autocast for one in morphs)

    @classmethod
    def of(cls, data: sc2api_pb2.ResponseData) -> Self:
        return cls([unit for unit in data.units if unit.available], data.upgrades, data.abilities)


class BuffsAndEffects(Immutable):
    """The layers know these by the tables' ids."""

    def __init__(self, data: sc2api_pb2.ResponseData) -> None:
        self._moves = moves_to_tables(data, "buffs", "effects")

    def with_table_ids(self, observation: sc2api_pb2.Observation) -> sc2api_pb2.Observation:
        """A copy, if anything in it has another id."""
        buffs, effects, seen = self._moves["buffs"].keys(), self._moves["effects"].keys(), observation.raw_data
        if not buffs and not effects:
            return observation
        units = seen.units[:] if buffs else []
        worn = [at for at, unit in enumerate(units) if (ids := unit.buff_ids) and not buffs.isdisjoint(ids[:])]
        if not worn and effects.isdisjoint(effect.effect_id for effect in seen.effects):
            return observation
        twin = copy.copy(observation)
        for part in (*(twin.raw_data.units[at] for at in worn), *twin.raw_data.effects):
            renumber(part, self._moves)
        return twin


def _as_stated(listed: UnitType, stated: data_pb2.UnitTypeData | None) -> UnitType:
    if stated is None or not stated.mineral_cost:
        return listed
    is_same_time = abs(stated.build_time - listed.build_loops) < 0.1  # The table's are rounded.
    return replace(
        listed,
        id=stated.unit_id,
        minerals=stated.mineral_cost,
        vespene=stated.vespene_cost,
        supply=stated.food_required,
        supply_provided=stated.food_provided,
        build_loops=listed.build_loops if is_same_time else stated.build_time,
    )


def _kind(unit: data_pb2.UnitTypeData, by_name: Mapping[str, UnitKind]) -> UnitKind:
    """A unit in a skin is that unit, and a resource in a new dress is mined like any other."""
    if unit.name in by_name:
        return by_name[unit.name]
    if unit.name in UNIT_VARIANTS:
        _, plain = UNIT_VARIANTS[unit.name]
        return by_name[plain]
    if unit.race == common_pb2.NoRace and (unit.has_minerals or unit.has_vespene):
        return by_name["MineralField" if unit.has_minerals else "VespeneGeyser"]
    return UNKNOWN
