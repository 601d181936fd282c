"""A replay names the ids of its day, so that what reads observations by today's tables can still read its own."""

from typing import Any

from s2clientprotocol import sc2api_pb2 as api

from ..game_ids import ids_by_name, moves_between
from .file import ReplayFile


class Renumbering:
    """From a replay's ids to today's. With no replay, it changes nothing."""

    def __init__(self, file: ReplayFile | None) -> None:
        self.moves = {
            table: moves_between(file.header["ids"][table], today) if file else {}
            for table, today in ids_by_name().items()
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
