"""One file to one game, by the tracker route."""

import os
from pathlib import Path

from ..common.engines import STARCRAFT
from ..common.errors import InputError
from .filter import LEAST_LOOPS, check_one_against_one, check_quality, winner
from .game import ParsedGame, PlayerView
from .record import PlayerRecord
from .replay.archive import Archive
from .replay.balance import balance_build
from .replay.records import read_records
from .replay.summary import Summary, read_summary
from .replay.tracker import Tracker, read_tracker
from .skips import UnusableError
from .sources import Source, is_pack, read_source
from .split import game_id


def parse_replay(data: bytes, source: str, *, strict: bool = False) -> ParsedGame:
    """The game in a replay file's bytes, or an UnusableError that says why a dataset does without it."""
    archive = Archive(data)
    summary = read_summary(archive)
    check_one_against_one(summary)
    tracker = read_tracker(archive)
    check_quality(summary, strict=strict)
    return game_of(tracker_id(tracker), source, summary, _records(tracker, summary))


def read_replay(path: Path) -> tuple[Summary, list[PlayerRecord]]:
    """Any replay of one against one, however short and whoever won: what it says, and both players' records."""
    if os.path.isdir(path) or is_pack(path):  # noqa: PTH112
        raise InputError(f"{path} is a folder or a zip pack; name one replay")
    try:
        archive = Archive(read_source(Source.of(path)))
        summary = read_summary(archive)
        check_one_against_one(summary)
        return summary, _records(read_tracker(archive), summary)
    except UnusableError as error:
        raise InputError(f"cannot use {path} ({error})") from error


def game_of(id: str, source: str, summary: Summary, records: list[PlayerRecord]) -> ParsedGame:
    won = winner(summary)
    views = tuple(
        PlayerView(number, number == won, record, player.apm, player.mmr)
        for number, (player, record) in enumerate(zip(summary.players, records, strict=True), 1)
    )
    return ParsedGame(id, source, summary.map_name, summary.base_build, STARCRAFT, views)


def tracker_id(tracker: Tracker) -> str:
    """Copies of a game differ in their bytes, their language and their last moments, but not in who died when.

    Every game in a dataset lasts past LEAST_LOOPS, so every copy has all of these events.
    """
    early = [(tracker.events[kind], tracker.events[kind]["loop"] < LEAST_LOOPS) for kind in ("started", "died")]
    reports = tracker.stats[tracker.events["stats"]["loop"] < LEAST_LOOPS // 2]
    parts = [reports, *(table[field][kept] for table, kept in early for field in ("loop", "x", "y"))]
    return game_id(*(part.astype("<i4").tobytes() for part in parts))


def _records(tracker: Tracker, summary: Summary) -> list[PlayerRecord]:
    first, second = summary.players
    return read_records(
        tracker, summary.loops, (first.chose_random, second.chose_random), balance_build(summary, tracker)
    )
