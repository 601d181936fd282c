"""What is kept of a game beside its result and its recording: the replay, the map and the simulator's refusals."""

import logging
import os
from collections.abc import Iterable
from pathlib import Path

from s2clientprotocol import sc2api_pb2 as api

from arena.engines import ask
from arena.home import maps_folder
from arena.seat import Seat
from dataset import recording
from gamedata.names import InputError
from simulator.api import identity
from simulator.maps.catalog import save_played_map

log = logging.getLogger(__name__)

REPLAY_MAGIC = b"MPQ"
"""How the replays of both engines begin."""


def check_outputs(record: Path | None, replay: Path | None, inputs: Iterable[Path | None]) -> None:
    """Refuse before the game a file that could not be written after it, that the game needs, or of another kind."""
    taken = {_identity(path) for path in inputs if path}
    for path, kind, magic in ((record, "recording", recording.MAGIC), (replay, "replay", REPLAY_MAGIC)):
        if path is None:
            continue
        if _identity(path) in taken:
            raise InputError(f"{path} is named for two purposes; give each its own file")
        taken.add(_identity(path))
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            existed = path.exists()
            path.open("ab").close()
            if not existed:
                path.unlink()
            elif path.stat().st_size and not _begins_with(path, magic):
                raise InputError(f"{path} exists and is not a {kind}; name another file")
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}; name another file") from error


def _begins_with(path: Path, magic: bytes) -> bool:
    with path.open("rb") as file:
        return file.read(len(magic)) == magic


def _identity(path: Path) -> str:
    return os.path.normcase(os.path.realpath(path))


class Keepsakes:
    """Watches one seat. A file that cannot be written is reported in `unsaved`, and the game goes on."""

    def __init__(self, seat: Seat, engine: str, replay: Path | None) -> None:
        self.refused_abilities: dict[str, dict[str, int]] = {}
        self.saved_map: str | None = None
        self.unsaved: list[str] = []
        self._seat = seat
        self._engine = engine
        self._replay = replay
        self._started = False
        self._replay_fault: object = "the engine was gone before it could be asked"
        seat.on_observation.append(self._observed)
        seat.on_leaving.append(self._leaving)

    def close(self) -> None:
        if self._replay and self._replay_fault:
            self.unsaved.append(f"{self._replay}: {self._replay_fault}")

    async def _observed(self, answer: api.Response, data: bytes) -> None:
        if self._engine == "sc2" and not self._started:
            self._started = True
            info = await ask(self._seat.engine, api.Request(game_info=api.RequestGameInfo()))
            await self._save_map(info.game_info, answer.observation)

    async def _save_map(self, info: api.ResponseGameInfo, first: api.ResponseObservation) -> None:
        units = await ask(self._seat.engine, api.Request(data=api.RequestData(unit_type_id=True)))
        try:
            self.saved_map = str(save_played_map(info, first, maps_folder(), units.data))
        except (InputError, ValueError) as error:
            log.warning("The map was not kept for the simulator: %s", error)

    async def _leaving(self) -> None:
        if self._engine == "sim":
            answer = await ask(
                self._seat.engine, api.Request(map_command=api.RequestMapCommand(trigger_cmd=identity.UNMODELLED))
            )
            counts = identity.read_unmodelled(answer.map_command) if answer.HasField("map_command") else {}
            sides = {player: "bot" if player == self._seat.player_id else "opponent" for player in counts}
            self.refused_abilities = {sides[player]: refused for player, refused in counts.items() if refused}
        if self._replay:
            answer = await ask(self._seat.engine, api.Request(save_replay=api.RequestSaveReplay()))
            try:
                if not answer.save_replay.data:
                    raise OSError(f"the engine gave no replay ({'; '.join(answer.error)})")
                self._replay.write_bytes(answer.save_replay.data)
                self._replay_fault = None
            except OSError as error:
                self._replay_fault = error
