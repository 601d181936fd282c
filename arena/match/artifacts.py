"""What is kept of a game beside its result and its recording: the replay, the map and the simulator's refusals."""

import contextlib
import logging
import os
from collections.abc import Iterable
from pathlib import Path

from s2clientprotocol import sc2api_pb2 as api
from sc2.data import Result

from ...common.engines import SIMULATOR, STARCRAFT
from ...common.errors import InputError
from ...common.home import maps_folder
from ...common.outputs import Output
from ...dataset.recording import Recording
from ...formats.replay.file import FRONT_BYTES, version_of
from ...simulator.api import identity
from ...simulator.maps.catalog import save_played_map
from ..engines.connection import ask
from .slot import PlayerSlot

log = logging.getLogger(__name__)

SAVE_REPLAY = api.Request(save_replay=api.RequestSaveReplay())
FULL_REPLAY = api.Request(map_command=api.RequestMapCommand(trigger_cmd=identity.FULL_REPLAY))
"""Not thinned to the size of message that python-sc2 takes."""
CONCEDE = api.Request(map_command=api.RequestMapCommand(trigger_cmd=identity.CONCEDE))
"""A bot that resigns or crashes leaves only after its replay is saved, which would then have no result."""


def recording_output(path: Path, command: str) -> Output:
    """A recording names the command that made it, unless that was `play`."""

    def is_own(file: Path) -> bool:
        with contextlib.suppress(InputError), file.open("rb") as stream:
            return bool(Recording(stream).about.get("command", "play") == command)
        return False

    return Output(path, command, is_own)


def replay_output(path: Path, command: str) -> Output:
    """A replay looks the same whoever saved it, so a receipt tells ours. The simulator's of version 1 have none."""

    def is_of_version_1(file: Path) -> bool:
        with file.open("rb") as stream:
            return version_of(stream.read(FRONT_BYTES)) == 1

    return Output(path, command, is_of_version_1)


def check_outputs(outputs: Iterable[Output | None], inputs: Iterable[Path | None]) -> None:
    """Refuse before the game a file that the game needs, or that could not be written after it."""
    taken = {_identity(path) for path in inputs if path}
    for output in filter(None, outputs):
        if _identity(output.path) in taken:
            raise InputError(f"{output.path} is named for two purposes; give each its own file")
        taken.add(_identity(output.path))
        output.check()


def _identity(path: Path) -> str:
    return os.path.normcase(os.path.realpath(path))


def refusals_by_side(counts: dict[int, dict[str, int]], bot_id: int) -> dict[str, dict[str, int]]:
    """The simulator's counts of abilities that it does not model, which are by player id."""
    return {"bot" if player == bot_id else "opponent": refused for player, refused in counts.items() if refused}


class Artifacts:
    """Watches one slot. A file that cannot be written is reported in `unsaved`, and the game goes on."""

    def __init__(self, slot: PlayerSlot, engine: str, replay: Output | None) -> None:
        self.refused_abilities: dict[str, dict[str, int]] = {}
        self.saved_map: str | None = None
        self.unsaved: list[str] = []
        self._slot = slot
        self._engine = engine
        self._replay = replay
        self._started = False
        self._replay_fault: object = "the engine was gone before it could be asked"
        slot.on_observation.append(self._observed)
        slot.on_leaving.append(self._leaving)

    def close(self) -> None:
        if self._replay and self._replay_fault:
            self.unsaved.append(f"{self._replay.path}: {self._replay_fault}")

    async def _observed(self, answer: api.Response, data: bytes) -> None:
        if self._engine == STARCRAFT and not self._started:
            self._started = True
            info = await ask(self._slot.engine, api.Request(game_info=api.RequestGameInfo()))
            await self._save_map(info.game_info, answer.observation)

    async def _save_map(self, info: api.ResponseGameInfo, first: api.ResponseObservation) -> None:
        units = await ask(self._slot.engine, api.Request(data=api.RequestData(unit_type_id=True)))
        try:
            self.saved_map = str(save_played_map(info, first, maps_folder(), units.data))
        except (InputError, ValueError) as error:
            log.warning("The map was not kept for the simulator: %s", error)

    async def _leaving(self) -> None:
        if self._engine == SIMULATOR:
            answer = await ask(
                self._slot.engine, api.Request(map_command=api.RequestMapCommand(trigger_cmd=identity.UNMODELLED))
            )
            counts = identity.read_unmodelled(answer.map_command) if answer.HasField("map_command") else {}
            self.refused_abilities = refusals_by_side(counts, self._slot.player_id)
        if self._replay:
            if self._engine == SIMULATOR and self._slot.result is Result.Defeat:
                await ask(self._slot.engine, CONCEDE)
            answer = await ask(self._slot.engine, FULL_REPLAY if self._engine == SIMULATOR else SAVE_REPLAY)
            try:
                if not answer.save_replay.data:
                    raise OSError(f"the engine gave no replay ({'; '.join(answer.error)})")
                self._replay.write(answer.save_replay.data)
                self._replay_fault = None
            except (InputError, OSError) as error:
                self._replay_fault = error
