"""The game route: the paper's Algorithm 1. The game plays the replay back once for each player, with true fog."""

from bisect import bisect_right
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from s2clientprotocol import common_pb2, sc2api_pb2

from ..common.engines import SIMULATOR, STARCRAFT
from ..formats.replay.file import version_of
from ..formats.replay.ids import Renumbering
from . import layers
from .engines import Engines, unpack_layer, version_in
from .filter import LEAST_LOOPS
from .game import ParsedGame
from .observed import check_summary, observed_game, observer_of, summary_of
from .parse import tracker_id
from .planes import SIDE
from .record import PlayerRecord
from .replay.archive import Archive
from .replay.summary import METADATA, MOST_SUMMARY_BYTES, Summary, read_summary
from .replay.tracker import STREAM, decode
from .sample import STEP_LOOPS, paper_loops
from .simulated import open_simulated
from .skips import Reason, UnusableError

CAMERA_CELLS = 24
INTERFACE = sc2api_pb2.InterfaceOptions(
    raw=True,
    score=True,
    feature_layer=sc2api_pb2.SpatialCameraSetup(
        width=CAMERA_CELLS,
        resolution=common_pb2.Size2DI(x=SIDE, y=SIDE),
        minimap_resolution=common_pb2.Size2DI(x=SIDE, y=SIDE),
        allow_cheating_layers=True,  # The minimap's unit type, which the paper uses. It respects the fog.
    ),
)


def play_back(engines: Engines, data: bytes, source: str, *, strict: bool = False) -> ParsedGame:
    """The filter runs on the file itself, so that no game is started for a replay that it would drop."""
    known_id: str | None
    if simulated := version_of(data) is not None:
        file, known_id, renumbering = open_simulated(data)
        version, summary = None, summary_of(file.info())
        check_summary(summary, strict=strict)
    else:
        metadata, summary, known_id = _read(data, strict=strict)
        version, renumbering = version_in(metadata), Renumbering(None)
    with engines.running(version, data) as controller:
        map_data = None if simulated else engines.map_data(controller.replay_info(data).local_map_path)
        request = sc2api_pb2.RequestStartReplay(replay_data=data, map_data=map_data, options=INTERFACE)
        watched = [_watch(controller, request, player, summary.loops, renumbering) for player in (1, 2)]
    game = observed_game(
        known_id, source, summary, [record for record, _ in watched], SIMULATOR if simulated else STARCRAFT
    )
    views = tuple(
        replace(view, frames=_latest(frames, paper_loops(view.record, game.opponent(view)).tolist()))
        for view, (_, frames) in zip(game.views, watched, strict=True)
    )
    return replace(game, views=views)


def pack_layers(observation: sc2api_pb2.Observation, renumbering: Renumbering | None = None) -> bytes:
    def layer(drawn: Any, name: str) -> NDArray | None:
        cells = unpack_layer(getattr(drawn, name))
        if name == "unit_type" and renumbering and (moves := renumbering.moves["units"]):
            types, places = np.unique(cells, return_inverse=True)
            return np.array([moves.get(each, each) for each in types.tolist()])[places]
        return cells

    drawn = observation.feature_layer_data
    screen = [layer(drawn.renders, name) for name in layers.SCREEN]
    return layers.pack_frame(screen + [layer(drawn.minimap_renders, name) for name in layers.MINIMAP])


def _read(data: bytes, *, strict: bool) -> tuple[bytes, Summary, str | None]:
    archive = Archive(data)
    summary = read_summary(archive)
    check_summary(summary, strict=strict)
    stream = archive.read(STREAM)
    return archive.read(METADATA, MOST_SUMMARY_BYTES) or b"", summary, tracker_id(decode(stream)) if stream else None


def _watch(
    controller: Any, request: sc2api_pb2.RequestStartReplay, player: int, loops: int, renumbering: Renumbering
) -> tuple[PlayerRecord, dict[int, bytes]]:
    """One player's record, and their feature layers at every step: which are rows depends on the other player too."""
    request.observed_player_id = player
    controller.start_replay(request)
    observer, frames, loop = observer_of(controller.game_info()), {}, 0
    while loop < loops + STEP_LOOPS:
        response = controller.observe()
        observer.observe(renumbering.apply(response))
        frames[loop] = pack_layers(response.observation, renumbering)
        if response.player_result or controller.status_ended:
            break
        loop = max(loop + STEP_LOOPS, controller.step(STEP_LOOPS).simulation_loop)
    record = observer.record()
    if record.loops <= LEAST_LOOPS:
        raise UnusableError(Reason.NOT_PLAYED_BACK, f"it stopped at loop {record.loops:,} of {loops:,}")
    return record, frames


def _latest(frames: dict[int, bytes], loops: list[int]) -> dict[int, bytes]:
    """What the player had last been shown at each loop. A thinned simulator replay skips steps under other rules."""
    shown = list(frames)
    return {loop: frames[shown[bisect_right(shown, loop) - 1]] for loop in loops}
