"""Finds out whether an installed game can play, by having it load a map."""

import asyncio
from pathlib import Path

from s2clientprotocol import sc2api_pb2 as api
from sc2.data import Difficulty, Race

from ...common.errors import InputError
from ...common.installation import Installation
from ...common.outputs import begins_with
from ...simulator.api.map_store import MARK
from ..errors import EngineError
from ..match.interface import AGENT_INTERFACE
from ..match.lobby import open_lobby
from ..players import Carl, Computer
from .choice import EngineChoice
from .launcher import launched

ARCHIVE_MARK = b"MPQ"


def try_installation(installation: Installation) -> None:
    """Raises InputError if it does not start, or does not load one of its ladder maps.

    The map is one that looks damaged, if there is any, since the seed of a game may pick that one.
    """
    mark = MARK if installation.is_simulator else ARCHIVE_MARK
    files = sorted(installation.ladder_maps().values(), key=lambda file: _begins_with(file, mark))
    try:
        asyncio.run(_load(installation, files[0]) if files else _start(installation))
    except EngineError as error:
        raise InputError(f"it failed to load {files[0]} ({error}); replace that map, or repair the game") from error


def _begins_with(file: Path, mark: bytes) -> bool:
    try:
        return file.is_dir() or begins_with(mark)(file)  # The editor can save a map as a folder.
    except OSError:
        return False


async def _start(installation: Installation) -> None:
    async with launched(installation):
        pass


async def _load(installation: Installation, file: Path) -> None:
    choice = EngineChoice(installation, installation.map_path(file), file.stem, "it is being tried")
    async with open_lobby(choice, Carl(Race.Terran), Computer(Race.Terran, Difficulty.VeryEasy), 0, 1) as lobby:
        await lobby.slots[0].ask(api.Request(join_game=api.RequestJoinGame(options=AGENT_INTERFACE)))
