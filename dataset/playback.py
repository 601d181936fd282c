"""The game route: the paper's Algorithm 1. The game plays the replay back once for each player, with true fog."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from s2clientprotocol import common_pb2, sc2api_pb2

from dataset import layers
from dataset.catalog import RACES
from dataset.engines import Engines, unpack_layer, version_in
from dataset.filter import LEAST_LOOPS, check_one_against_one, check_quality, winner
from dataset.game import Game
from dataset.live.observer import Observer
from dataset.parse import game_of, tracker_id
from dataset.planes import SIDE
from dataset.record import Kind, Record
from dataset.replay.archive import SIMULATOR_FRONT_BYTES, Archive, is_simulator_replay
from dataset.replay.summary import METADATA, MOST_SUMMARY_BYTES, Player, Result, Summary, read_summary
from dataset.replay.tracker import STREAM, decode
from dataset.sample import STEP_LOOPS, paper_loops
from dataset.skips import Reason, UnusableError
from dataset.split import game_id
from gamedata.units import Race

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
_RESULTS = {sc2api_pb2.Victory: Result.WIN, sc2api_pb2.Defeat: Result.LOSS, sc2api_pb2.Tie: Result.TIE}


def play_back(engines: Engines, data: bytes, source: str, *, strict: bool = False) -> Game:
    simulated = is_simulator_replay(data)
    metadata, summary, known_id = (
        (data[:SIMULATOR_FRONT_BYTES], None, None) if simulated else _read(data, strict=strict)
    )
    with engines.running(version_in(metadata)) as controller:
        info = controller.replay_info(data)
        if summary is None:
            summary = _summary(info)
            _check(summary, strict=strict)
        request = sc2api_pb2.RequestStartReplay(
            replay_data=data, map_data=None if simulated else engines.map_data(info.local_map_path), options=INTERFACE
        )
        watched = [_watch(controller, request, player, summary.loops) for player in (1, 2)]
    first, second = (record for record, _ in watched)
    if first.race not in RACES or second.race not in RACES:
        raise UnusableError(Reason.ARCADE, "a player does not start with the units of a race")
    records = [_against(first, second, summary.players[1]), _against(second, first, summary.players[0])]
    game = game_of(known_id or _id(records), source, summary, records)
    views = tuple(
        replace(view, frames={loop: frames[loop] for loop in paper_loops(view.record, game.opponent(view)).tolist()})
        for view, (_, frames) in zip(game.views, watched, strict=True)
    )
    return replace(game, views=views, engine="sim" if simulated else "sc2")


def pack_layers(observation: sc2api_pb2.Observation) -> bytes:
    drawn = observation.feature_layer_data
    screen = [unpack_layer(getattr(drawn.renders, name)) for name in layers.SCREEN]
    return layers.pack_frame(screen + [unpack_layer(getattr(drawn.minimap_renders, name)) for name in layers.MINIMAP])


def _read(data: bytes, *, strict: bool) -> tuple[bytes, Summary, str | None]:
    """The filter runs on the file itself, so that no game is started for a replay that it would drop."""
    archive = Archive(data)
    summary = read_summary(archive)
    _check(summary, strict=strict)
    stream = archive.read(STREAM)
    return archive.read(METADATA, MOST_SUMMARY_BYTES) or b"", summary, tracker_id(decode(stream)) if stream else None


def _check(summary: Summary, *, strict: bool) -> None:
    check_one_against_one(summary)
    check_quality(summary, strict=strict)
    winner(summary)


def _summary(info: sc2api_pb2.ResponseReplayInfo) -> Summary:
    players = tuple(
        Player(
            name=each.player_info.player_name,
            team=each.player_info.player_id,
            is_human=each.player_info.type == sc2api_pb2.Participant,
            result=_RESULTS.get(each.player_result.result, Result.UNKNOWN),
            chose_random=each.player_info.race_requested == common_pb2.Random,
            apm=each.player_apm if each.player_info.type == sc2api_pb2.Participant else None,
            mmr=None,
        )
        for each in info.player_info
    )
    return Summary(info.base_build, info.game_duration_loops, info.map_name, players, True, False, False)


def _watch(
    controller: Any, request: sc2api_pb2.RequestStartReplay, player: int, loops: int
) -> tuple[Record, dict[int, bytes]]:
    """One player's record, and their feature layers at every step: which are rows depends on the other player too."""
    request.observed_player_id = player
    controller.start_replay(request)
    game_info = controller.game_info()
    for each in game_info.player_info:
        each.race_requested = common_pb2.Random  # Then the record tells when the opponent was first seen.
    observer, frames = Observer(game_info, STEP_LOOPS), {}
    for loop in range(0, loops + STEP_LOOPS, STEP_LOOPS):
        response = controller.observe()
        observer.observe(response)
        frames[loop] = pack_layers(response.observation)
        if response.player_result or controller.status_ended:
            break
        controller.step(STEP_LOOPS)
    record = observer.record()
    if record.loops <= LEAST_LOOPS:
        raise UnusableError(Reason.NOT_PLAYED_BACK, f"it stopped at loop {record.loops:,} of {loops:,}")
    return record, frames


def _against(record: Record, other: Record, opponent: Player) -> Record:
    first_sight = record.loops if record.enemy_race is Race.NEUTRAL else record.enemy_race_loop
    return replace(record, enemy_race=other.race, enemy_race_loop=first_sight if opponent.chose_random else 0)


def _id(records: Sequence[Record]) -> str:
    """For a replay without tracker events: its economy and its construction, over the time that every copy covers."""
    placed = [record.of_kind(Kind.PLACED) for record in records]
    return game_id(
        *(record.stats[record.stat_loops < LEAST_LOOPS].astype("<i4").tobytes() for record in records),
        *(events[events["loop"] < LEAST_LOOPS].tobytes() for events in placed),
    )
