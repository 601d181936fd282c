"""A replay names the ids of its day, so that what reads observations by today's tables can still read its own."""

from collections.abc import Mapping
from typing import Any

from s2clientprotocol import sc2api_pb2 as api

from ...gamedata.abilities import ABILITIES
from ...gamedata.buffs import BUFFS, EFFECTS
from ...gamedata.patch import IdMoves
from ...gamedata.units import UNITS
from ...gamedata.upgrades import UPGRADES
from .file import ReplayFile

TABLES: dict[str, Mapping[str, Any]] = {
    "units": UNITS,
    "abilities": ABILITIES,
    "upgrades": UPGRADES,
    "buffs": BUFFS,
    "effects": EFFECTS,
}
UNKNOWN = 0


def ids_by_name(moves: IdMoves | None = None) -> dict[str, dict[str, int]]:
    """The tables' ids, or what a patch makes of them."""
    return {
        table: {name: moves[table].get(row.id, row.id) if moves else row.id for name, row in rows.items() if row.id}
        for table, rows in TABLES.items()
    }


class Renumbering:
    """From a replay's ids to today's. With no replay, it changes nothing."""

    def __init__(self, file: ReplayFile | None) -> None:
        self.moves = {
            table: _moves(file.header["ids"][table], today) if file else {} for table, today in ids_by_name().items()
        }
        """By table, today's id for each that is no longer the same."""

    def apply(self, response: api.ResponseObservation) -> api.ResponseObservation:
        """Changes the raw interface's part of the response, and returns it."""
        if any(self.moves.values()):
            seen = response.observation.raw_data
            self._move_all(seen.player.upgrade_ids, "upgrades")
            for unit in seen.units:
                self._move((unit, *unit.passengers), "unit_type", "units")
                self._move(unit.orders, "ability_id", "abilities")
                self._move_all(unit.buff_ids, "buffs")
            self._move(seen.effects, "effect_id", "effects")
            commands = (action.action_raw.unit_command for action in response.actions)
            self._move((*commands, *response.action_errors), "ability_id", "abilities")
        return response

    def _move(self, messages: Any, field: str, table: str) -> None:
        for message in messages:
            if (today := self.moves[table].get(getattr(message, field))) is not None:
                setattr(message, field, today)

    def _move_all(self, ids: Any, table: str) -> None:
        ids[:] = [self.moves[table].get(each, each) for each in ids]


def _moves(stored: Mapping[str, int], today: Mapping[str, int]) -> dict[int, int]:
    """A name that is gone keeps its id, as one that was only respelt must, unless another of its day has taken that."""
    taken = {id for name, id in today.items() if name in stored}
    moves = {id: today.get(name, UNKNOWN if id in taken else id) for name, id in stored.items()}
    return {then: now for then, now in moves.items() if then != now}
