"""The observer goes by the tables' ids, and the running game may have others."""

import copy

from s2clientprotocol import raw_pb2, sc2api_pb2

from ...formats.game_ids import moves_to_tables
from ...formats.renumbering import renumber
from ...gamedata.abilities import ABILITIES_BY_ID
from ...gamedata.units import UNITS
from ..catalog import BY_ABILITY_ID


class TableIds:
    def __init__(self, data: sc2api_pb2.ResponseData | None) -> None:
        """With no data, nothing changes."""
        self._moves = moves_to_tables(data or sc2api_pb2.ResponseData(), "units", "abilities", "upgrades")
        moved = {*self._moves["abilities"].values()} & BY_ABILITY_ID.keys()
        owners = {name for id_ in moved for name in ABILITIES_BY_ID[id_].units}
        makers = [name for name in owners if UNITS[name].is_structure] + ["Egg"] * ("Larva" in owners)
        self._changed_types = {*self._moves["units"], *(UNITS[name].id for name in makers)}
        """Those that have another id, or whose orders show what they make under another."""

    def units(self, units: list[raw_pb2.Unit]) -> list[raw_pb2.Unit]:
        """Those that change are copied."""
        if not (changed := self._changed_types):
            return units
        return [renumber(copy.copy(unit), self._moves) if unit.unit_type in changed else unit for unit in units]

    def ability(self, id_: int) -> int:
        return self._moves["abilities"].get(id_, id_)

    def upgrades(self, ids: list[int]) -> list[int]:
        return [self._moves["upgrades"].get(id_, id_) for id_ in ids]
