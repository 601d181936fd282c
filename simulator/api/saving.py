"""Makes a replay's file. The game is played again from its commands, so one that nobody saves pays nothing for it."""

import dataclasses
import json
from collections.abc import Iterable, Iterator

from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api

from ...formats.game_ids import ids_by_name
from ...formats.replay.file import PLAYER_IDS, ReplayFile, last_figures
from ...formats.replay.sight import (
    STEP_LOOPS,
    PlayerFrame,
    Shuffle,
    StaticData,
    StoredFrame,
    StoredSight,
    pack_sight,
    thinned,
)
from ..rules.data import response_data
from . import archive, identity
from .replay import Replay, shareable
from .simulation import Simulation
from .view import ApiView

METADATA = {
    "GameVersion": identity.GAME_VERSION,
    "BaseBuild": f"Base{identity.BASE_BUILD}",
    "DataBuild": str(identity.BASE_BUILD),
    "DataVersion": identity.NAME,
}
EVERYTHING = api.InterfaceOptions(
    raw=True, score=True, show_cloaked=True, show_burrowed_shadows=True, show_placeholders=True
)
MOST_EXTRA_FRAMES = 8192
"""Where clients observed more often than this between the regular frames, saving those too would take too long."""


def save(replay: Replay, most_bytes: int) -> bytes:
    setup = dataclasses.replace(replay.setup, map_path=shareable(replay.setup.map_path))
    replay = dataclasses.replace(replay, setup=setup)
    loops = {*range(0, replay.loops, STEP_LOOPS), replay.loops}
    if len(replay.observed - loops) <= MOST_EXTRA_FRAMES:
        loops |= replay.observed
    simulation = Simulation(setup, replay)
    views = [_RecordingView(simulation, player) for player in PLAYER_IDS]
    patch = setup.patch
    static_data = StaticData(
        response_data((), patch).SerializeToString(), *(each.grids.game_info()[0] for each in views)
    )
    front = archive.pack({"replay.gamemetadata.json": json.dumps(METADATA).encode()})
    sight = pack_sight(static_data, _frames(simulation, views, sorted(loops)))
    last = api.ResponseObservation.FromString(views[0].side().observation).observation.player_common
    engine = {"game_version": f"{patch.name}.{patch.build}", "data_version": identity.NAME, "base_build": patch.build}
    header = replay.header() | {"engine": engine, "ids": ids_by_name(patch.moved_ids), "frames": len(loops)}
    header["last_figures"] = last_figures(last)
    return fitted(ReplayFile(front, header, replay.log, sight), most_bytes)


def fitted(file: ReplayFile, most_bytes: int) -> bytes:
    """The file's bytes, with its frames as much further apart as it takes. Fewer than two it cannot have."""
    spacing = STEP_LOOPS
    while len(data := file.to_bytes()) > most_bytes and file.header["frames"] > 2:
        # Frames that are further apart cost more each, so more than these cannot fit.
        most_frames = max(2, file.header["frames"] * most_bytes // len(data))
        while (frames := len(range(0, file.loops, spacing)) + 1) > most_frames:
            spacing *= 2
        stored = StoredSight(file)
        sight = pack_sight(stored.static_data, thinned(stored.frames(), spacing, file.loops))
        file = dataclasses.replace(file, header=file.header | {"frames": frames}, sight=sight)
    return data


class _RecordingView(ApiView):
    def __init__(self, simulation: Simulation, player: int) -> None:
        super().__init__(simulation, player, EVERYTHING)
        self._page.in_order = True
        self._plain = response_data((), self.game.patch).units
        self._upgrade_count, self._upgraded = 0, b""

    def side(self) -> PlayerFrame:
        observation, news = b"".join(self.observe(with_news=False)), api.ResponseObservation()
        actions = self.news.report(news, self._page, raw=True)
        news.ClearField("player_result")
        if self._upgrade_count != len(self.player.upgrades):
            rows = zip(response_data(self.player.upgrades, self.game.patch).units, self._plain, strict=True)
            self._upgraded = api.ResponseData(units=[row for row, plain in rows if row != plain]).SerializeToString()
            self._upgrade_count = len(self.player.upgrades)
        pathing = b"".join(self.grids.game_info()[1:])
        told = self._with_patch_ids([*actions, news.SerializeToString()], api.ResponseObservation)
        return PlayerFrame(observation, b"".join(told), pathing, self._upgraded)

    def shuffle(self) -> Shuffle:
        return Shuffle(self._page.start_slot, self._page.stride, self.game.world.slot_count)

    def neutrals(self) -> bytes:
        page = self._page
        page.through_fog = page.only_neutrals = True
        size = self._write_units(self.game.world, page)
        page.only_neutrals = False
        return b"".join(self._with_patch_ids([self._written[:size].tobytes()], raw.ObservationRaw))


def _frames(simulation: Simulation, views: list[_RecordingView], loops: Iterable[int]) -> Iterator[StoredFrame]:
    for loop in loops:
        simulation.step(loop - simulation.loop)
        sides = tuple(each.side() for each in views)
        yield StoredFrame(loop, views[0].shuffle(), sides, views[0].neutrals())
