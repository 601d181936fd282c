"""The one feature function: a record to the global vector, for a replay and for a live game alike."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dataset.catalog import NUMBER, OF_RACE, RACES, THINGS
from dataset.columns import (
    ANY,
    ENEMY_BLOCKS,
    FIGHTS,
    MOST_DUE_LOOPS,
    MOST_WAIT_LOOPS,
    RECENT_START_LOOPS,
    TRENDS,
    WINDOWS,
    Columns,
)
from dataset.record import STATS, USES, Kind, Record
from gamedata.clock import LOOPS_PER_SECOND

Figures = NDArray[np.float32]
Numbers = NDArray[np.int64]

HOME_RANGE = 55
"""Cells from the start location. It takes in three or four bases on a ladder map."""
ALERT_LOOPS = 224

_SLOTS = max(len(things) for things in OF_RACE.values())
_SLOT = np.array([number - NUMBER[OF_RACE[thing.race][0].name] for number, thing in enumerate(THINGS)])
_VALUE = np.array([thing.value for thing in THINGS], float)
_BUILD_LOOPS = np.array([thing.loops for thing in THINGS])
_PRICE = np.array([(thing.minerals, thing.vespene, thing.supply) for thing in THINGS], float)
_ARMY_VALUE = {
    race: np.array([thing.value * thing.is_army for thing in things] + [0] * (_SLOTS - len(things)), np.float32)
    for race, things in OF_RACE.items()
}

_TALLIES = {
    "own": ([Kind.APPEARED], [Kind.GONE, Kind.LOST]),
    "placed": ([Kind.PLACED], [Kind.UNPLACED]),
    "lost": ([Kind.LOST], []),
    "killed": ([Kind.KILLED], []),
    "met": ([Kind.MET], [Kind.FORGOTTEN]),
    "seen": ([Kind.SEEN], [Kind.UNSEEN]),
}
"""The kinds of event that raise each count, and those that lower it."""

_FIGHT = np.full((len(Kind), 2), len(FIGHTS))
_FIGHT[[Kind.LOST, Kind.KILLED, Kind.OWN_FIGHTING, Kind.ENEMY_FIGHTING]] = [(0, 1), (2, 3), (4, 4), (5, 5)]
"""The place in FIGHTS of each kind of event, at home and away."""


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


def features(record: Record, loops: ArrayLike, columns: Columns, starts: ArrayLike | None = None) -> Figures:
    """One row in [0, 1] for each loop, from what had happened up to and including that loop.

    `starts` says how many of the record's starts each row knows of, for rows between two starts in one loop.
    """
    rows = figures(record, loops, columns, starts)
    signs = np.sign(rows[:, columns.signed])
    np.sqrt(np.minimum(np.abs(rows, out=rows) / columns.caps, 1, out=rows), out=rows)
    rows[:, columns.signed] = 0.5 + 0.5 * signs * rows[:, columns.signed]
    return rows


def figures(record: Record, loops: ArrayLike, columns: Columns, starts: ArrayLike | None = None) -> Figures:
    """The same rows in their own units: minerals, counts, loops."""
    moments = _Moments(record, np.asarray(loops, np.int64), starts)
    rows = np.zeros((len(moments.loops), len(columns)), np.float32)
    for (block, race), (sources, targets) in columns.places.items():
        if race in (ANY, record.enemy_race if block in ENEMY_BLOCKS else record.race):
            rows[:, targets] = getattr(moments, block)[:, sources]
    return rows


def _totals(times: Numbers, bins: Numbers, weights: ArrayLike | None, width: int, until: Numbers) -> Figures:
    """For each of `until`, the sum in each bin of the weights whose time is not later. `times` must be in order."""
    ends = np.searchsorted(times, until, side="right")
    order = np.argsort(ends, kind="stable")
    rows = np.repeat(np.arange(len(ends) + 1) * width, np.diff(ends[order], prepend=0, append=len(times)))
    sums = np.bincount(rows + bins, weights, (len(ends) + 1) * width)[:-width].reshape(-1, width)
    totals = np.empty(sums.shape, np.float32)
    totals[order] = sums.cumsum(axis=0)
    return totals


class _Moments:
    """A record at some loops. Each attribute that is named as a block has that block's figures, a row for each loop."""

    def __init__(self, record: Record, loops: Numbers, starts: ArrayLike | None) -> None:
        self.record, self.loops, self._starts_known = record, loops, starts
        self._times, self._kinds, self._things = (
            record.events[field].astype(np.int64) for field in ("loop", "kind", "thing")
        )
        self._looks_back = (loops - np.array((0, *WINDOWS))[:, None]).ravel()

    @cached_property
    def _counts(self) -> Figures:
        """Events so far, by loop, kind and thing."""
        bins = self._kinds * _SLOTS + _SLOT[self._things]
        return _totals(self._times, bins, None, len(Kind) * _SLOTS, self.loops).reshape(-1, len(Kind), _SLOTS)

    def __getattr__(self, block: str) -> Figures:
        raising, lowering = _TALLIES["met" if block == "seen" and not self.record.observed else block]
        tally = self._counts[:, raising[0]]
        for kind in lowering:
            tally = tally - self._counts[:, kind]
        return np.maximum(tally, 0)

    @property
    def upgrade(self) -> Figures:
        return self.own

    @property
    def frame(self) -> Numbers:
        return self.loops[:, None]

    @property
    def races(self) -> NDArray[np.bool_]:
        flags = np.array([each is race for each in (self.record.race, self.record.enemy_race) for race in RACES])
        known = (self.loops >= self.record.enemy_race_loop)[:, None] | (np.arange(len(flags)) < len(RACES))
        return flags & known

    @cached_property
    def _stat_rows(self) -> Numbers:
        """The latest report: at each loop, and then one of each of WINDOWS earlier."""
        rows = np.searchsorted(self.record.stat_loops, self._looks_back, side="right") - 1
        return np.maximum(rows, 0).reshape(len(WINDOWS) + 1, -1)

    @cached_property
    def _stats(self) -> Figures:
        return self.record.stats[self._stat_rows].astype(np.float32)

    @property
    def resources(self) -> Figures:
        return np.maximum(self._stats[0] @ _RESOURCES, 0)

    @property
    def trends(self) -> Figures:
        now, *earlier = self._stats @ _TRENDS
        return np.hstack([self._stats[0] @ _BALANCES, *(now - then for then in earlier)])

    @property
    def alerts(self) -> NDArray[np.bool_]:
        ages = [self.loops[:, None] - self._times[self._kinds == kind] for kind in (Kind.NUKE_ALERT, Kind.NYDUS_ALERT)]
        return np.column_stack([((age >= 0) & (age < ALERT_LOOPS)).any(axis=1) for age in ages])

    @property
    def values(self) -> Figures:
        enemy_values = _ARMY_VALUE.get(self.record.enemy_race, np.zeros(_SLOTS, np.float32))
        return np.column_stack([self.own @ _ARMY_VALUE[self.record.race], self.met @ enemy_values])

    @property
    def fights(self) -> Figures:
        lately = slice(np.searchsorted(self._times, self._looks_back.min(initial=self.record.loops)), None)
        events, (x, y) = self.record.events[lately], self.record.home
        away = (events["x"] - float(x)) ** 2 + (events["y"] - float(y)) ** 2 > HOME_RANGE**2
        bins = _FIGHT[self._kinds[lately], away.view(np.uint8)]
        totals = _totals(self._times[lately], bins, _VALUE[self._things[lately]], len(FIGHTS) + 1, self._looks_back)
        now, *earlier = totals[:, :-1].reshape(len(WINDOWS) + 1, -1, len(FIGHTS))
        return np.hstack([now - then for then in earlier])

    @cached_property
    def _starts(self) -> tuple[Numbers, Numbers, Numbers]:
        """The loop and the thing of each start, and how many of them each row knows."""
        started = np.flatnonzero(self._kinds == Kind.STARTED.value)
        times = self._times[started]
        known = np.searchsorted(times, self.loops, side="right") if self._starts_known is None else self._starts_known
        return times, self._things[started], np.asarray(known, np.int64)

    @cached_property
    def _started(self) -> Figures:
        """Starts by thing: all that each row knows, and those of them that are not recent."""
        times, things, known = self._starts
        old = np.searchsorted(times, self.loops - RECENT_START_LOOPS, side="right")
        totals = _totals(np.arange(len(times)), _SLOT[things], None, _SLOTS, np.concatenate([known, old]) - 1)
        return totals.reshape(2, -1, _SLOTS)

    @property
    def queue(self) -> Figures:
        return np.maximum(self._started[0] - self._counts[:, Kind.ENDED], 0)

    research = queue

    @property
    def recent(self) -> Figures:
        return self._started[0] - self._started[1]

    @cached_property
    def _by_thing(self) -> tuple[Numbers, Numbers, Numbers]:
        """Each start, and its finish one build time later, sorted by thing; and where those of each thing begin."""
        times, things, _ = self._starts
        order = np.argsort(things.astype(np.uint8), kind="stable")
        counts = np.bincount(_SLOT[things], minlength=_SLOTS)
        return np.append(times[order], 0), np.append((times + _BUILD_LOOPS[things])[order], 0), counts.cumsum() - counts

    @cached_property
    def _made(self) -> tuple[Numbers, Numbers]:
        """By thing: how many starts each row knows, and how many of those should have finished."""
        times, things, _ = self._starts
        finishes = times + _BUILD_LOOPS[things]
        order = np.argsort(finishes, kind="stable")
        finished = _totals(finishes[order], _SLOT[things[order]], None, _SLOTS, self.loops)
        return self._started[0].astype(np.int64), np.minimum(finished, self._started[0]).astype(np.int64)

    @property
    def waited(self) -> Numbers:
        (starts, _, firsts), (started, _) = self._by_thing, self._made
        return np.where(started > 0, np.maximum(self.loops[:, None] - starts[firsts + started - 1], 0), MOST_WAIT_LOOPS)

    @property
    def due(self) -> Numbers:
        (_, finishes, firsts), (started, finished) = self._by_thing, self._made
        return np.where(started > finished, finishes[firsts + finished] - self.loops[:, None], MOST_DUE_LOOPS)

    @property
    def done(self) -> Numbers:
        (_, finishes, firsts), (_, finished) = self._by_thing, self._made
        return np.where(finished > 0, self.loops[:, None] - finishes[firsts + finished - 1], MOST_DUE_LOOPS)

    @property
    def last(self) -> NDArray[np.bool_]:
        _, things, known = self._starts
        return np.append(-1, _SLOT[things])[known, None] == np.arange(_SLOTS)

    @property
    def budget(self) -> Figures:
        """The latest report's bank and free supply, moved on by income and by what was started since."""
        times, things, known = self._starts
        reported = self.record.stat_loops[self._stat_rows[0]]
        spent = np.vstack([np.zeros(3), _PRICE[things].cumsum(axis=0)])
        since = spent[known] - spent[np.minimum(np.searchsorted(times, reported, side="right"), known)]
        bank = self._stats[0] @ _BANK + (self.loops - reported)[:, None] * (self._stats[0] @ _BANK_A_LOOP) - since
        return np.column_stack([bank, np.maximum(self.loops - np.append(0, times)[known], 0)])
