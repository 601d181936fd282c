"""The one feature function: a record to the global vector, for a replay and for a live game alike."""

from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate, pairwise, starmap
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..gamedata.clock import LOOPS_PER_SECOND
from ..gamedata.supply import MOST_SUPPLY
from ..gamedata.units import Race
from . import sums
from .catalog import RACES
from .columns import ANY, MOST_DUE_LOOPS, MOST_UNSEEN_LOOPS, MOST_WAIT_LOOPS, TRENDS, WINDOWS, Columns, possible_blocks
from .counters import COUNTERS, GROUPS, SLOTS, Counters, Numbers
from .record import STATS, USES, PlayerRecord

Figures = NDArray[np.float32]
Compute = Callable[["_Moments"], NDArray[Any]]


def _sum_of(*parts: str) -> NDArray[np.float32]:
    """Weights that add up the stats whose names hold all these words."""
    return np.array([set(parts) <= set(name.split("_")) for name in STATS], np.float32)


_STAT = {name: np.eye(len(STATS), dtype=np.float32)[at] for at, name in enumerate(STATS)}
_STAT |= {f"{state}_{use}": _sum_of(state, use) for state in ("used", "lost", "killed") for use in USES}
_STAT["income"] = _sum_of("rate")
_TRENDS = np.column_stack([_STAT[name] for name in TRENDS])
_SUPPLY_LEFT = _STAT["supply_cap"] - _STAT["supply_used"]
_BALANCES = np.column_stack([_SUPPLY_LEFT, _sum_of("killed") - _sum_of("lost")])
_RESOURCES = np.column_stack(
    [np.eye(len(STATS), dtype=np.float32)]
    + [_STAT[name] + _sum_of("used", name) + _sum_of("lost", name) for name in ("minerals", "vespene")]
)
_BANK = np.column_stack([_STAT["minerals"], _STAT["vespene"], _SUPPLY_LEFT])
_BANK_A_LOOP = np.column_stack([_STAT["minerals_rate"], _STAT["vespene_rate"], 0 * _SUPPLY_LEFT]) / (
    60 * LOOPS_PER_SECOND
)
_PARTS = (_RESOURCES, _BANK, _BANK_A_LOOP, _BALANCES, _TRENDS)
_FROM_REPORT = np.column_stack(_PARTS).astype(np.float32)
"""A report of the economy times this is those parts, side by side."""
_ENDS = [0, *accumulate(part.shape[1] for part in _PARTS)]
_RESOURCES_AT, _BANK_AT, _INCOME_AT, _BALANCES_AT, _TRENDS_AT = starmap(slice, pairwise(_ENDS))
_LOOKS_BACK = np.array((0, *WINDOWS))
_RACE_FLAGS = {
    (race, enemy): np.array([each is flag for each in (race, enemy) for flag in RACES], np.float32)
    for race in Race
    for enemy in Race
}
_VALUES = sums.span("own_army_value", "met_army_value")
_HOLDINGS = sums.span("own_bases", "upgrades")
_OUTLOOK = sums.span("workers_soon", "idle_laboratories")
_UPGRADERS = sums.span("idle_upgraders", "idle_upgraders")
_SUPPLY_USED = sums.span("supply_used_now", "supply_used_now")
_SUPPLY_CAPS = sums.span("supply_cap_now", "supply_cap_soon")
_MORPHING = sums.span("morphing_supply", "morphing_supply")
_REPORTED_CAP = [STATS.index("supply_cap")]
_ARMY_AND_WORKERS = [0, 3]
"""In `sums.KNOWN_SUMS`."""
_UNREPORTED = sums.span("unreported_minerals", "unreported_supply")


def features(record: PlayerRecord, loops: ArrayLike, columns: Columns, starts: ArrayLike | None = None) -> Figures:
    """One row in [0, 1] for each loop, from what had happened up to and including that loop.

    `starts` says how many of the record's starts each row knows of, for rows between two starts in one loop.
    """
    return columns.scaled(figures(record, loops, columns, starts))


def figures(record: PlayerRecord, loops: ArrayLike, columns: Columns, starts: ArrayLike | None = None) -> Figures:
    """The same rows in their own units: minerals, counts, loops."""
    times, known = np.asarray(loops, np.int64), None if starts is None else np.asarray(starts, np.int64)
    rows = np.empty((len(times), len(columns)), np.float32)
    if len(times):
        order = np.lexsort([times] if known is None else [known, times])
        rows[order] = Follower(record, columns).figures(record, times[order], None if known is None else known[order])
    return rows


class Follower:
    """Follows one record as it grows. Each call costs what its new events and rows cost, however long the game."""

    def __init__(self, record: PlayerRecord, columns: Columns) -> None:
        self._columns, self._counters = columns, Counters(record.home)
        self._townhall_change = sums.townhall_supply_change(record)

    def figures(self, record: PlayerRecord, loops: Numbers, starts: Numbers | None = None) -> Figures:
        """At least one row. Neither `loops` nor `starts` may go back, within a call or from the last one."""
        weights = sums.weights(record.race, record.enemy_race, self._townhall_change)
        moments = _Moments(record, loops, starts, self._counters, weights)
        blocks, places = _layout(self._columns, record.race, record.enemy_race, observed=record.observed)
        parts = [moments.totals, np.zeros((len(loops), 1), np.float32), *(block(moments) for block in blocks)]
        return np.concatenate(parts, axis=1, dtype=np.float32).take(places, axis=1)


@lru_cache(maxsize=256)
def _layout(
    columns: Columns, race: Race, enemy_race: Race, *, observed: bool
) -> tuple[list[Compute], NDArray[np.intp]]:
    """The blocks to compute, and each column's place in the counters' totals, a zero and those blocks, end to end."""
    stand_ins = {"upgrade": "own", "research": "queue", "seen": "seen" if observed else "met"}
    blocks, places, width = [], dict.fromkeys(columns.names, COUNTERS), COUNTERS + 1
    for (name, owner), block in possible_blocks(race, enemy_race).items():
        if not any(column.name in places for column in block):
            continue
        if name in _COMPUTED:
            blocks.append(_COMPUTED[name])
            first, width = width, width + (len(block) if owner is ANY else SLOTS)
        else:
            first = GROUPS[stand_ins.get(name, name)].start
        for at, column in enumerate(block):
            if column.name in places:
                places[column.name] = first + (at if owner is ANY else column.place)
    return blocks, np.array(list(places.values()), np.intp)


class _Moments:
    """A record at some loops. Each method gives the block of columns of its name."""

    def __init__(
        self, record: PlayerRecord, loops: Numbers, starts: Numbers | None, counters: Counters, weights: Figures
    ) -> None:
        self._record, self._loops = record, loops[:, None]
        reports = np.maximum(
            record.stat_loops.searchsorted((self._loops - _LOOKS_BACK).astype(np.int32), "right") - 1, 0
        )
        self._reported = record.stat_loops[reports[:, 0]]
        stats = record.stats.take(reports.ravel(), axis=0).astype(np.float32).dot(_FROM_REPORT)
        stats = stats.reshape(*reports.shape, -1)
        self._stats, self._earlier_stats = stats[:, 0], stats[:, 1:]
        """From the latest report, and from the one that was the latest each of WINDOWS earlier."""
        counts = counters.advance(record, loops, starts, self._reported)
        self.totals, self._next_finishes, self._new_supply = counts.totals, counts.next_finishes, counts.new_supply
        self._ages = np.maximum(self._loops - counts.latest, 0)
        self._sums = self.totals.dot(weights)

    def frame(self) -> Numbers:
        return self._loops

    def races(self) -> Figures:
        record = self._record
        flags, own_flag = _RACE_FLAGS[record.race, record.enemy_race], _RACE_FLAGS[record.race, Race.NEUTRAL]
        return np.where(self._loops >= record.enemy_race_loop, flags, own_flag)

    def resources(self) -> Figures:
        return np.maximum(self._stats[:, _RESOURCES_AT], 0)

    def trends(self) -> Figures:
        changes = self._stats[:, None, _TRENDS_AT] - self._earlier_stats[:, :, _TRENDS_AT]
        return np.concatenate([self._stats[:, _BALANCES_AT], changes.reshape(len(changes), -1)], axis=1)

    def alerts(self) -> NDArray[np.bool_]:
        return self.totals[:, GROUPS["alerts"]] > 0

    def values(self) -> Figures:
        return self._sums[:, _VALUES]

    def holdings(self) -> Figures:
        return self._sums[:, _HOLDINGS]

    def waited(self) -> Numbers:
        return np.minimum(self._ages[:, GROUPS["started"]], MOST_WAIT_LOOPS)

    def due(self) -> Numbers:
        is_making = self.totals[:, GROUPS["started"]] > self.totals[:, GROUPS["finished"]]
        return np.where(is_making, self._next_finishes - self._loops, MOST_DUE_LOOPS)

    def done(self) -> Numbers:
        return np.minimum(self._ages[:, GROUPS["finished"]], MOST_DUE_LOOPS)

    def budget(self) -> NDArray[np.floating]:
        """The latest report's bank and free supply, moved on by income and by what was started since."""
        income = (self._loops - self._reported[:, None]) * self._stats[:, _INCOME_AT]
        since_start = np.minimum(
            self._ages[:, GROUPS["started"]].min(axis=1, keepdims=True), np.maximum(self._loops, 0)
        )
        return np.concatenate([self._stats[:, _BANK_AT] + income - self._sums[:, _UNREPORTED], since_start], axis=1)

    def outlook(self) -> Figures:
        counted, morphing = self._sums[:, _SUPPLY_CAPS], self._sums[:, _MORPHING]
        # Only the reports tell of supply drops.
        now = np.maximum(counted[:, :1] + morphing, self._stats[:, _REPORTED_CAP] + self._new_supply)
        soon = now + counted[:, 1:] - counted[:, :1] - morphing
        room = np.minimum(np.concatenate([counted, now, soon], axis=1), MOST_SUPPLY) - self._sums[:, _SUPPLY_USED]
        # Chrono boost has a replay date a forge's research too early, so that it seems to overlap the one before.
        upgraders = np.maximum(self._sums[:, _UPGRADERS], 0)
        return np.concatenate([self._sums[:, _OUTLOOK], upgraders, self._sums[:, _SUPPLY_USED], room], axis=1)

    def known(self) -> Figures:
        return np.maximum(self.totals[:, GROUPS["spotted"]], self.totals[:, GROUPS["met"]])

    def scouting(self) -> NDArray[np.floating]:
        known, weights = self.known(), sums.known_weights(self._record.enemy_race)
        sighted = np.minimum(self.totals[:, GROUPS["sighted"]], known).dot(weights[:, _ARMY_AND_WORKERS])
        ages = np.minimum(self._ages[:, GROUPS["looks"]], MOST_UNSEEN_LOOPS)
        return np.concatenate([known.dot(weights), sighted, ages, self.totals[:, GROUPS["sight"]]], axis=1)

    def rhythm(self) -> NDArray[np.floating]:
        ages = np.minimum(self._ages[:, GROUPS["moments"]], MOST_WAIT_LOOPS)
        return np.concatenate([ages, self.totals[:, GROUPS["bursts"]]], axis=1)


_COMPUTED: dict[str, Compute] = {
    "frame": _Moments.frame,
    "races": _Moments.races,
    "resources": _Moments.resources,
    "trends": _Moments.trends,
    "alerts": _Moments.alerts,
    "values": _Moments.values,
    "holdings": _Moments.holdings,
    "waited": _Moments.waited,
    "due": _Moments.due,
    "done": _Moments.done,
    "budget": _Moments.budget,
    "outlook": _Moments.outlook,
    "rhythm": _Moments.rhythm,
    "known": _Moments.known,
    "scouting": _Moments.scouting,
}
"""Every other block is a group of counters as it stands."""
