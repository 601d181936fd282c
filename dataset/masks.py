"""Scouting for a replay, which holds the opponent's true state and not what the player saw of it.

A mask is how much one real player saw, and when. It is taken from a game with true sight, and laid over another.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ..gamedata.units import UNITS
from .catalog import THINGS
from .record import EVENT, SIGHTING_LOOPS, SITES, STAT_LOOPS, Kind, PlayerRecord

Events = NDArray[np.void]
ARMY, WORKERS, STRUCTURES, TOWNHALLS, UNSEEN = range(5)
"""Scouting finds each of these at a pace of its own."""
MOST_SHARE = 0.995


def _sort_of(number: int) -> int:
    thing = THINGS[number]
    if thing.is_research or thing.is_brood or thing.name == "MULE":
        return UNSEEN
    if thing.is_structure:
        return TOWNHALLS if UNITS[thing.name].is_townhall else STRUCTURES
    return WORKERS if thing.is_worker else ARMY


_SORTS = np.array([_sort_of(number) for number in range(len(THINGS))])
_BIRTHS, _ENDS = [Kind.APPEARED], [Kind.GONE, Kind.LOST]


@dataclass(frozen=True)
class ScoutingMask:
    """Each has a row for each report of the economy."""

    found: NDArray[np.float64]
    """The share of the unknown army, workers and structures that came into sight."""
    seen_again: NDArray[np.float64]
    """The share of the known army and workers that did."""
    looks: NDArray[np.bool_]
    """At each of the sites."""

    @classmethod
    def of(cls, record: PlayerRecord, opponent: PlayerRecord) -> "ScoutingMask":
        """`record` must have true sight."""
        rows = record.loops // STAT_LOOPS + 2
        spotted, sighted = (_by_row(record, [kind], rows) for kind in (Kind.SPOTTED, Kind.SIGHTED))
        known = (spotted - _by_row(record, [Kind.UNSPOTTED], rows)).cumsum(axis=0)
        alive = (_by_row(opponent, _BIRTHS, rows) - _by_row(opponent, _ENDS, rows)).cumsum(axis=0)
        looked, looks = record.of_kind(Kind.LOOKED), np.zeros((rows, SITES), bool)
        looks[looked["loop"] // STAT_LOOPS, looked["thing"]] = True
        found = spotted / np.maximum(np.maximum(alive - known, 0) + spotted, 1)
        seen_again = np.maximum(sighted - spotted, 0) / np.maximum(known, 1)
        return cls(found.clip(0, MOST_SHARE), seen_again, looks)

    def rows_for(self, loops: int) -> NDArray[np.int64]:
        """A longer game has the mask's second half again and again."""
        rows, half = np.arange(loops // STAT_LOOPS + 1), len(self.looks) // 2
        return np.where(rows < half, rows, half + (rows - half) % (len(self.looks) - half))


def with_scouting(
    record: PlayerRecord, opponent: PlayerRecord, mask: ScoutingMask, random: np.random.Generator
) -> PlayerRecord:
    """The record of a player who, besides its real fights, saw of its opponent what the mask lets through."""
    rows = mask.rows_for(record.loops)
    added = [
        _events(Kind.HAS_SIGHT, np.zeros(1, int), 0),
        *_units_seen(opponent, mask.found[rows], mask.seen_again[rows], random),
        *_townhalls_seen(opponent, mask.looks[rows]),
    ]
    events = np.concatenate([record.events, *(each[each["loop"] <= record.loops] for each in added)])
    return replace(record, events=events[events["loop"].argsort(kind="stable")])


def _by_row(record: PlayerRecord, kinds: list[Kind], rows: int) -> NDArray[np.float64]:
    """How many such events each row has, of the army, the workers and the structures."""
    events = record.events[np.isin(record.events["kind"], kinds)]
    counts = np.zeros((rows, UNSEEN + 1))
    np.add.at(counts, (np.minimum(events["loop"] // STAT_LOOPS, rows - 1), _SORTS[events["thing"]]), 1)
    return counts[:, :TOWNHALLS]


def _events(kind: Kind, loops: NDArray[np.integer], things: NDArray[np.integer] | int) -> Events:
    events = np.zeros(len(loops), EVENT)
    events["loop"], events["kind"], events["thing"] = loops, kind, things
    return events


def _lives(opponent: PlayerRecord) -> tuple[NDArray[np.uint8], NDArray[np.int64], NDArray[np.int64]]:
    """The thing, birth and end of each unit but the townhalls. A record has no tags, so the oldest dies first."""
    events = opponent.events[_SORTS[opponent.events["thing"]] < TOWNHALLS]
    births, ends = (events[np.isin(events["kind"], kinds)] for kinds in (_BIRTHS, _ENDS))
    end_loops = np.full(len(births), opponent.loops + 1, np.int64)
    for thing in np.unique(ends["thing"]):
        born, loops = np.flatnonzero(births["thing"] == thing), ends["loop"][ends["thing"] == thing]
        end_loops[born[: len(loops)]] = loops[: len(born)]
    return births["thing"], births["loop"].astype(np.int64), end_loops


def _units_seen(
    opponent: PlayerRecord, found: NDArray[np.float64], seen_again: NDArray[np.float64], random: np.random.Generator
) -> list[Events]:
    things, births, ends = _lives(opponent)
    sorts, row_ends = _SORTS[things], np.arange(1, len(found) + 1) * STAT_LOOPS
    is_alive = (births[:, None] < row_ends) & (row_ends < ends[:, None])
    draws = random.random(is_alive.shape)
    times_found = (is_alive & (draws < found.T[sorts])).cumsum(axis=1)
    is_known = is_alive & (times_found > 0)
    is_new = is_known & (is_known.cumsum(axis=1) == 1)
    is_sighted = (is_new | (is_known & (random.random(draws.shape) < seen_again.T[sorts]))) & (sorts < STRUCTURES)[
        :, None
    ]
    for lag in range(1, SIGHTING_LOOPS // STAT_LOOPS):
        is_sighted[:, lag:] &= ~is_sighted[:, :-lag]
    (spotted, spotted_rows), (sighted, sighted_rows) = is_new.nonzero(), is_sighted.nonzero()
    return [
        _events(Kind.SPOTTED, row_ends[spotted_rows], things[spotted]),
        _events(Kind.UNSPOTTED, ends[spotted], things[spotted]),
        _events(Kind.SIGHTED, row_ends[sighted_rows], things[sighted]),
    ]


def _townhalls_seen(opponent: PlayerRecord, looks: NDArray[np.bool_]) -> list[Events]:
    """What happens at a site shows at the next look there. Whoever destroys a townhall is looking at it."""
    halls = opponent.events[_SORTS[opponent.events["thing"]] == TOWNHALLS]
    is_start = np.isin(halls["kind"], [*_BIRTHS, Kind.PLACED])
    is_end = np.isin(halls["kind"], [*_ENDS, Kind.UNPLACED])
    distances = np.hypot(halls["x"] - float(opponent.home[0]), halls["y"] - float(opponent.home[1]))
    ranks = np.minimum(np.unique(distances[is_start]).searchsorted(distances), SITES - 1)
    events = []
    for rank in range(SITES):
        is_here = ranks == rank
        razed = halls["loop"][is_here & (halls["kind"] == Kind.LOST)]
        loops = np.union1d((np.flatnonzero(looks[:, rank]) + 1) * STAT_LOOPS, razed)
        shown = np.append(loops, opponent.loops + 1)[loops.searchsorted(halls["loop"])]
        events.append(_events(Kind.LOOKED, loops, rank))
        for kind, is_such in ((Kind.SPOTTED, is_start), (Kind.UNSPOTTED, is_end)):
            events.append(_events(kind, shown[is_here & is_such], halls["thing"][is_here & is_such]))
    return events
