"""Writes a game's recording as it is played: all that the first slot observes, and its opponent's sight."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from s2clientprotocol import debug_pb2 as debug
from s2clientprotocol import sc2api_pb2 as api

from ...common.engines import SIMULATOR
from ...dataset.recording import SIGHT_LOOPS, EntryKind, RecordingWriter
from ...simulator.api import identity
from ...simulator.api.replay import shareable
from ..engines.connection import ask, exchange
from .drawings import drawing
from .slot import PlayerSlot

GAME_INFO = api.Request(game_info=api.RequestGameInfo())
UNIT_TYPES = api.Request(data=api.RequestData(unit_type_id=True, ability_id=True, upgrade_id=True)).SerializeToString()
COMPUTER_SIGHT = api.Request(map_command=api.RequestMapCommand(trigger_cmd=identity.COMPUTER_SIGHT)).SerializeToString()


class Recorder:
    """With no path it does nothing. A file that cannot be written is reported in `unsaved`, and the game goes on.

    StarCraft II shows nobody what its computer player sees, so a recording of such a game has one side.
    """

    def __init__(self, slots: list[PlayerSlot], about: dict[str, Any], path: Path | None) -> None:
        self.unsaved: list[str] = []
        self._slots = slots
        self._about = about
        self._path = path
        self._writer: RecordingWriter | None = None
        self._sighted_loop: int | None = None
        self._drawn: tuple[int, list[debug.DebugDraw]] | None = None
        """The latest drawing and its loop, until it is written. Only the last of each `SIGHT_LOOPS` is."""
        if path:
            slots[0].on_debug.append(self._debugged)
            slots[0].on_observation.append(self._observed)
            if len(slots) > 1:
                slots[1].on_observation.append(self._opponent_observed)
            elif about["engine"] == SIMULATOR:
                slots[0].on_observation.append(self._ask_computer)

    @property
    def on_explanation(self) -> Callable[[dict[str, Any]], None] | None:
        """None with no path, so that the bot does not work explanations out."""
        return partial(self._write, EntryKind.EXPLANATION) if self._path else None

    def note_goal(self, goal: dict[str, Any]) -> None:
        self._write(EntryKind.GOAL, goal)

    def note_decision(self, decision: dict[str, Any]) -> None:
        self._write(EntryKind.DECISION, decision)

    def close(self) -> None:
        slot = self._slots[0]
        self._write_drawing()
        if slot.result:
            self._write(EntryKind.RESULT, {"result": slot.result.name.lower(), "game_loops": slot.game_loop})
        if self._writer:
            try:
                self._writer.close()
            except OSError as error:
                self._give_up(error)

    async def _observed(self, answer: api.Response, data: bytes) -> None:
        if self._path and not self._writer:
            info = await _game_info(self._slots[0])
            try:
                self._writer = RecordingWriter(self._path, self._about, info.game_info)
            except OSError as error:
                self._give_up(error)
            self._write(EntryKind.UNIT_TYPES, await exchange(self._slots[0].engine, UNIT_TYPES))
        if self._drawn and self._slots[0].game_loop // SIGHT_LOOPS > self._drawn[0] // SIGHT_LOOPS:
            self._write_drawing()
        self._write(EntryKind.OBSERVATION, data)

    def _debugged(self, request: api.RequestDebug) -> None:
        if draws := [command.draw for command in request.debug if command.HasField("draw")]:
            self._drawn = self._slots[0].game_loop, draws

    def _write_drawing(self) -> None:
        if self._drawn:
            self._write(EntryKind.DRAWING, drawing(*self._drawn))
            self._drawn = None

    async def _opponent_observed(self, answer: api.Response, data: bytes) -> None:
        slot, is_first = self._slots[1], self._sighted_loop is None
        if self._take_sighting(slot):
            if is_first:
                self._write(EntryKind.OPPONENT_INFO, (await _game_info(slot)).SerializeToString())
            self._write(EntryKind.OPPONENT_OBSERVATION, data)

    async def _ask_computer(self, answer: api.Response, data: bytes) -> None:
        """Asked of the engine past the slot, so the bot gets none of it."""
        if self._take_sighting(self._slots[0]):
            self._write(EntryKind.OPPONENT_OBSERVATION, await exchange(self._slots[0].engine, COMPUTER_SIGHT))

    def _take_sighting(self, slot: PlayerSlot) -> bool:
        """Whether the opponent's sight at this loop is to be kept. The last one always is."""
        is_due = self._sighted_loop is None or slot.game_loop // SIGHT_LOOPS > self._sighted_loop // SIGHT_LOOPS
        if not self._writer or not (is_due or slot.result):
            return False
        self._sighted_loop = slot.game_loop
        return True

    def _write(self, kind: EntryKind, contents: bytes | Mapping[str, object]) -> None:
        if self._writer:
            try:
                self._writer.write(kind, contents)
            except OSError as error:
                self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        self.unsaved.append(f"{self._path}: from loop {self._slots[0].game_loop} on, {error}")
        self._path = self._writer = None


async def _game_info(slot: PlayerSlot) -> api.Response:
    """Recordings are shared, so the map's path loses the user's folders."""
    answer = await ask(slot.engine, GAME_INFO)
    answer.game_info.local_map_path = shareable(answer.game_info.local_map_path)
    return answer
