"""A game from both players' observations of its replay, whether an engine plays that back or it has them stored."""

from collections.abc import Sequence
from dataclasses import replace

from s2clientprotocol import common_pb2, sc2api_pb2

from ..gamedata.units import Race
from .catalog import RACES
from .filter import LEAST_LOOPS, check_one_against_one, check_quality, winner
from .game import ParsedGame
from .live.observer import Observer
from .parse import game_of
from .record import Kind, PlayerRecord
from .replay.summary import ReplayPlayer, ReplayResult, Summary
from .sample import STEP_LOOPS
from .skips import Reason, UnusableError
from .split import game_id

_RESULTS = {
    sc2api_pb2.Victory: ReplayResult.WIN,
    sc2api_pb2.Defeat: ReplayResult.LOSS,
    sc2api_pb2.Tie: ReplayResult.TIE,
}


def observed_game(
    known_id: str | None, source: str, summary: Summary, seen: Sequence[PlayerRecord], engine: str
) -> ParsedGame:
    first, second = seen
    if first.race not in RACES or second.race not in RACES:
        raise UnusableError(Reason.ARCADE, "a player does not start with the units of a race")
    records = [_against(first, second, summary.players[1]), _against(second, first, summary.players[0])]
    return replace(game_of(known_id or _id(records), source, summary, records), engine=engine)


def observer_of(game_info: sc2api_pb2.ResponseGameInfo) -> Observer:
    for each in game_info.player_info:
        each.race_requested = common_pb2.Random  # Then the record tells when the opponent was first seen.
    return Observer(game_info, STEP_LOOPS)


def check_summary(summary: Summary, *, strict: bool) -> None:
    check_one_against_one(summary)
    check_quality(summary, strict=strict)
    winner(summary)


def summary_of(info: sc2api_pb2.ResponseReplayInfo) -> Summary:
    players = tuple(
        ReplayPlayer(
            name=each.player_info.player_name,
            team=each.player_info.player_id,
            is_human=each.player_info.type == sc2api_pb2.Participant,
            result=_RESULTS.get(each.player_result.result, ReplayResult.UNKNOWN),
            chose_random=each.player_info.race_requested == common_pb2.Random,
            apm=each.player_apm if each.player_info.type == sc2api_pb2.Participant else None,
            mmr=None,
        )
        for each in info.player_info
    )
    return Summary(info.base_build, info.game_duration_loops, info.map_name, players, True, False, False)


def _against(record: PlayerRecord, other: PlayerRecord, opponent: ReplayPlayer) -> PlayerRecord:
    first_sight = record.loops if record.enemy_race is Race.NEUTRAL else record.enemy_race_loop
    return replace(record, enemy_race=other.race, enemy_race_loop=first_sight if opponent.chose_random else 0)


def _id(records: Sequence[PlayerRecord]) -> str:
    """For a replay without tracker events: its economy and its construction, over the time that every copy covers."""
    placed = [record.of_kind(Kind.PLACED) for record in records]
    return game_id(
        *(record.stats[record.stat_loops < LEAST_LOOPS].astype("<i4").tobytes() for record in records),
        *(events[events["loop"] < LEAST_LOOPS].tobytes() for events in placed),
    )
