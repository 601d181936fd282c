"""Plays a replay back: from its commands where they still make the same game, and else from what the players saw."""

import asyncio
import dataclasses

from s2clientprotocol import sc2api_pb2 as api

from ...common.engines import patch_name
from ...formats.capture import read_grid
from ...formats.replay.file import PLAYER_IDS, ReplayFile
from ...formats.replay.sight import StoredSight
from ...gamedata.patch import Patch
from ...gamedata.patch_files import LADDER_PATCH
from ..maps.gamemap import GameMap
from .replay import Replay, rules_digest
from .setup import Setup
from .simulation import DivergedError, Simulation
from .warmup import warm_up


class Playback:
    """Stands in for a `Simulation`, at the loops that the replay has stored."""

    def __init__(self, file: ReplayFile) -> None:
        self.sight = StoredSight(file)
        self._frames = self.sight.frames()
        self.frame = next(self._frames)
        self.news: dict[int, list[bytes]] = {player: [] for player in PLAYER_IDS}
        """What each player has not read yet."""
        self.observed: set[int] = set()
        info = self.sight.game_info(1, self.frame)
        self.setup = Setup(_terrain(info), info.local_map_path, file.players, seed=0, patch=_patch(file))

    @property
    def loop(self) -> int:
        return self.frame.loop

    @property
    def results(self) -> dict[int, int]:
        return self.sight.results(self.frame)

    def step(self, loops: int) -> None:
        """To the first stored loop that is at least this far on."""
        wanted = self.loop + loops
        while self.loop < wanted and not self.results:
            self.frame = next(self._frames)
            for unread, side in zip(self.news.values(), self.frame.sides, strict=True):
                unread.append(side.news)

    def concede(self, player: int) -> None:
        """An observer who leaves changes nothing."""


async def play_back(file: ReplayFile) -> Simulation | Playback:
    """The commands are tried to the end first, since even the same rules may compute otherwise on another machine."""
    file.check_playable()
    if file.header.get("rules") != rules_digest():
        return Playback(file)
    replay = Replay.of(file)
    warm_up()  # Two threads may not prepare a kernel at once.
    try:
        await asyncio.to_thread(Simulation(replay.setup, replay).step, replay.loops)
    except DivergedError:
        return Playback(file)
    return Simulation(replay.setup, replay)


def _patch(file: ReplayFile) -> Patch:
    """Its name and build, for `ping`. The stored overlay itself may name rows that these tables lack."""
    info = file.info()
    return dataclasses.replace(LADDER_PATCH, name=patch_name(info.game_version), build=info.base_build)


def _terrain(info: api.ResponseGameInfo) -> GameMap:
    """As much of the map as showing it takes. The stored map itself may name units that these rules lack."""
    start, area = info.start_raw, info.start_raw.playable_area
    walkable, buildable = (read_grid(grid) != 0 for grid in (start.pathing_grid, start.placement_grid))
    playable = (area.p0.x, area.p0.y, area.p1.x, area.p1.y)
    return GameMap(info.map_name, read_grid(start.terrain_height), walkable, buildable, playable, (), ())
