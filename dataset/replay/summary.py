"""What a replay says of its game outside the events: who played, for how long, and how it ended."""

import json
import re
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from ...common.digests import text_digest
from ..record import MOST_LOOPS
from ..skips import Reason, UnusableError
from .archive import Archive
from .scan import read_value

METADATA = "replay.gamemetadata.json"
MOST_SUMMARY_BYTES = 2**20
"""Real ones have a few thousand, and they are read in pure Python."""

# Tags in the header, the details and a player's details.
_VERSION, _LOOPS, _BASE_BUILD = 1, 3, 5
_PLAYERS, _TITLE, _BLIZZARD_MAP, _CACHE_HANDLES, _MOD_PATHS = 0, 1, 4, 10, 14
_NAME, _CONTROL, _TEAM, _OBSERVE, _RESULT = 0, 4, 5, 7, 8
_HUMAN = 2
_MOST_FIGURE = 2**31

_DECODING_ERRORS = (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError)
_MODS = ("Void.SC2Mod", "Liberty.SC2Campaign")


class ReplayResult(IntEnum):
    UNKNOWN = 0
    WIN = 1
    LOSS = 2
    TIE = 3


@dataclass(frozen=True)
class ReplayPlayer:
    name: str
    team: int
    is_human: bool
    """A bot that plays through the API counts as one. The built-in computer does not."""
    result: ReplayResult
    chose_random: bool
    apm: float | None
    mmr: int | None


@dataclass(frozen=True)
class Summary:
    base_build: int
    loops: int
    map_name: str
    players: tuple[ReplayPlayer, ...]
    """Without observers, in the order of their player ids."""
    is_legacy_of_the_void: bool
    has_campaign_data: bool
    """Co-op missions and arcade maps load the campaign's units. Melee maps do not."""
    is_blizzard_map: bool


def read_summary(archive: Archive) -> Summary:
    details = archive.read("replay.details", MOST_SUMMARY_BYTES)
    details = details or archive.read("replay.details.backup", MOST_SUMMARY_BYTES)
    metadata = archive.read(METADATA, MOST_SUMMARY_BYTES) or b""
    try:
        return _summary(read_value(archive.header), read_value(details or b""), metadata)
    except _DECODING_ERRORS as error:
        raise UnusableError(Reason.DAMAGED, "its header or its details do not decode") from error


def _summary(header: Any, details: Any, metadata: bytes) -> Summary:
    handles, paths = details.get(_CACHE_HANDLES) or [], details.get(_MOD_PATHS) or []
    void, campaign = (
        any(handle.endswith(bytes.fromhex(text_digest(f"Standard Data: {mod}"))) for handle in handles)
        or any(path.endswith(mod.encode()) for path in paths)
        for mod in _MODS
    )
    # The game does not escape quotes in a map's title, so only the part of the metadata after it is sure to be JSON.
    listed = re.search(rb'"Players"\s*:\s*(\[.*\])', metadata, re.DOTALL)
    extras = {entry.get("PlayerID"): entry for entry in json.loads(listed[1])} if listed else {}
    playing = [player for player in details[_PLAYERS] or [] if not player[_OBSERVE]]
    base_build, loops = int(header[_VERSION][_BASE_BUILD]), int(header[_LOOPS])
    if not 0 <= base_build < _MOST_FIGURE or not 0 <= loops <= MOST_LOOPS:
        raise ValueError("no game has such a build or length")
    return Summary(
        base_build,
        loops,
        details[_TITLE].decode(errors="replace"),
        tuple(_player(player, extras.get(number, {})) for number, player in enumerate(playing, 1)),
        void,
        campaign,
        bool(details[_BLIZZARD_MAP]),
    )


def _player(details: Any, extra: dict[str, Any]) -> ReplayPlayer:
    mmr, apm = int(extra.get("MMR", 0)), extra.get("APM")
    return ReplayPlayer(
        details[_NAME].decode(errors="replace").rpartition("<sp/>")[2],
        int(details[_TEAM]),
        details[_CONTROL] == _HUMAN,
        ReplayResult(details[_RESULT]),
        extra.get("SelectedRace") == "Rand",
        None if apm is None else float(apm),
        mmr if 0 < mmr < _MOST_FIGURE else None,  # An unplaced player shows -36400.
    )
