"""Running totals of a record's events, at a cost that depends on the new events and not on the length of the game.

Each event adds amounts to counters, at once or later: a window of time is an increment, and its opposite when the
window has passed. A whole replay and one step of a live game go through the same call.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from .catalog import OF_RACE, THINGS, Thing
from .columns import FIGHTS, MOMENTS, RECENT_START_LOOPS, WINDOWS
from .record import SIGHTING_LOOPS, SITES, Kind, PlayerRecord

Numbers = NDArray[np.int64]

HOME_RANGE = 55
"""Cells from the start location. It takes in three or four bases on a ladder map."""
ALERT_LOOPS = 224
BURST_LOOPS = 96
NEVER = 2**40

SLOTS = max(map(len, OF_RACE.values()))
"""A group by thing has a counter for each thing of the player's race, or of the enemy's."""
_DATED = {"finished": SLOTS, "started": SLOTS, "moments": len(MOMENTS), "looks": SITES + 1}
"""The last of the looks is at the enemy's army."""
_BY_THING = ("own", "placed", "lost", "killed", "met", "seen", "queue", "recent", "last", "unreported")
_SIZES = _DATED | dict.fromkeys((*_BY_THING, "spotted", "sighted"), SLOTS) | {"alerts": 2, "sight": 2, "new_supply": 1}
_SIZES |= {"bursts": len(MOMENTS), "fights": len(WINDOWS) * len(FIGHTS)}
_ENDS = np.cumsum(list(_SIZES.values())).tolist()
GROUPS = {group: slice(end - size, end) for (group, size), end in zip(_SIZES.items(), _ENDS, strict=True)}
"""Where each group's counters are. The first few also keep the loop of their latest increment."""
COUNTERS, _DATED_COUNTERS = _ENDS[-1], sum(_DATED.values())


class Clock(IntEnum):
    """What a row must have reached for an increment to count in it."""

    LOOP = 0
    START = 1
    """The number of starts that the row knows, which tells apart the starts of one loop."""
    REPORT = 2
    """The loop of the latest report of the economy."""


_COUNTS = {
    Kind.APPEARED: {"own": 1},
    Kind.GONE: {"own": -1},
    Kind.LOST: {"own": -1, "lost": 1},
    Kind.PLACED: {"placed": 1},
    Kind.UNPLACED: {"placed": -1},
    Kind.ENDED: {"queue": -1},
    Kind.KILLED: {"killed": 1},
    Kind.MET: {"met": 1},
    Kind.FORGOTTEN: {"met": -1},
    Kind.SEEN: {"seen": 1},
    Kind.UNSEEN: {"seen": -1},
    Kind.SPOTTED: {"spotted": 1},
    Kind.UNSPOTTED: {"spotted": -1},
}
_FIGHTS = {Kind.LOST: "lost_{}", Kind.KILLED: "killed_{}"}
_FIGHTS |= {Kind.OWN_FIGHTING: "own_fighting", Kind.ENEMY_FIGHTING: "enemy_fighting"}
_MOMENTS = {(Kind.APPEARED, "Larva"): "larva", (Kind.LOST, ""): "loss", (Kind.KILLED, ""): "kill"}
_MOMENTS |= {(Kind.PLACED, "CreepTumor"): "chore", (Kind.APPEARED, "MULE"): "chore"}
_ALERTS = (Kind.NUKE_ALERT, Kind.NYDUS_ALERT)
_SIGHT = (Kind.HAS_SIGHT, Kind.ENEMY_CHEATS)
_SLOT = {thing.name: slot for things in OF_RACE.values() for slot, thing in enumerate(things)}

Increment = tuple[str, int, int, Clock, int]
"""A group, a counter in it, an amount, a clock, and a delay on that clock."""


def _increments(kind: Kind, thing: Thing, place: str) -> Iterator[Increment]:
    def window(group: str, counter: int, amount: int, loops: int) -> list[Increment]:
        return [(group, counter, amount, Clock.LOOP, 0), (group, counter, -amount, Clock.LOOP, loops)]

    slot = _SLOT[thing.name]
    for group, amount in _COUNTS.get(kind, {}).items():
        yield group, slot, amount, Clock.LOOP, 0
    if kind is Kind.STARTED:
        yield from ((group, slot, 1, Clock.START, 0) for group in ("started", "queue", "recent", "last", "unreported"))
        yield "finished", slot, 1, Clock.LOOP, thing.loops
        yield "recent", slot, -1, Clock.LOOP, RECENT_START_LOOPS
        yield "last", slot, -1, Clock.START, 1
        yield "unreported", slot, -1, Clock.REPORT, 0
    if kind in _FIGHTS:
        for at, loops in enumerate(WINDOWS):
            yield from window(
                "fights", at * len(FIGHTS) + FIGHTS.index(_FIGHTS[kind].format(place)), thing.value, loops
            )
    if kind in _ALERTS:
        yield from window("alerts", _ALERTS.index(kind), 1, ALERT_LOOPS)
    if kind in _SIGHT:
        yield "sight", _SIGHT.index(kind), 1, Clock.LOOP, 0
    if kind is Kind.SIGHTED:
        yield from window("sighted", slot, 1, SIGHTING_LOOPS)
    if kind is Kind.LOOKED or (kind is Kind.SIGHTED and thing.is_army):
        yield "looks", min(slot, SITES) if kind is Kind.LOOKED else SITES, 1, Clock.LOOP, 0
    if provided := _COUNTS.get(kind, {}).get("own", 0) * thing.supply_provided:
        yield from (("new_supply", 0, provided, Clock.LOOP, 0), ("new_supply", 0, -provided, Clock.REPORT, 0))
    if moment := _MOMENTS.get((kind, thing.name)) or _MOMENTS.get((kind, "")):
        yield "moments", MOMENTS.index(moment), 1, Clock.LOOP, 0
        yield from window("bursts", MOMENTS.index(moment), 1, BURST_LOOPS)


_MOST_INCREMENTS = 11
_DUE, _LOOP, _COUNTER, _AMOUNT, _BY_START = range(5)
"""The fields of an increment in an array. The clocks are laid end to end, NEVER apart, so one search places all."""
_CLOCK_ZEROS = NEVER * np.arange(len(Clock))[:, None]


@cache
def _rules() -> tuple[Numbers, NDArray[np.bool_]]:
    """The increments of an event at loop 0, by kind, thing and whether it is away from home, and which are real."""
    rules = np.zeros((len(Kind), len(THINGS), 2, _MOST_INCREMENTS, 5), np.int64)
    for kind in Kind:
        for away, place in enumerate(("at_home", "away") if kind in _FIGHTS else ("at_home",)):
            rows = [
                (number, at, clock * NEVER + delay, delay, GROUPS[group].start + counter, amount, clock is Clock.START)
                for number, thing in enumerate(THINGS)
                for at, (group, counter, amount, clock, delay) in enumerate(_increments(kind, thing, place))
            ]
            table = np.array(rows, np.int64).reshape(-1, 7)
            rules[kind, table[:, 0], away:, table[:, 1]] = table[:, None, 2:]
    by_code = rules.reshape(-1, *rules.shape[-2:])
    return by_code, by_code[..., _AMOUNT] != 0


@lru_cache(maxsize=8)
def _is_away(home: tuple[int, int]) -> NDArray[np.uint8]:
    """By x and y, 1 for a cell that is beyond HOME_RANGE."""
    across, down = ((np.arange(256, dtype=np.int32) - at) ** 2 for at in home)
    return (across[:, None] + down > HOME_RANGE**2).view(np.uint8)


@dataclass(frozen=True)
class Counts:
    """The counters at some moments, a row for each."""

    totals: NDArray[np.float32]
    latest: Numbers
    """The loop of the latest increment to each of the dated counters, or -NEVER."""
    next_finishes: Numbers
    """The loop of the next increment to each counter of `finished`. It may be of a start that the row does not know."""
    new_supply: NDArray[np.float32]
    """What has been provided, or if negative lost, since the latest report."""


class Counters:
    def __init__(self, home: tuple[int, int]) -> None:
        self._home = home
        self._events_read = self._starts_read = 0
        self._pending = np.empty((0, 5), np.int64)
        self._totals, self._latest = np.zeros(COUNTERS, np.float32), np.full(_DATED_COUNTERS + 1, -NEVER)

    def advance(self, record: PlayerRecord, loops: Numbers, starts: Numbers | None, reports: Numbers) -> Counts:
        """The counts at these readings of the three clocks, none of which may go back, within a call or between two.

        The record must be that of the last call, or a continuation of it.
        """
        increments, count = self._pending, len(loops)
        if len(record.events) > self._events_read:
            increments = np.concatenate([increments, self._read(record.events[self._events_read :])])
        readings = np.empty((len(Clock), count + 1), np.int64)
        readings[:, :count] = loops, self._starts_until(increments, loops) if starts is None else starts, reports
        readings[:, count] = NEVER // 2  # A last, extra row takes what is not yet due.
        rows = (readings + _CLOCK_ZEROS).ravel().searchsorted(increments[:, _DUE]) % (count + 1)
        self._pending = increments.compress(rows == count, axis=0)

        counters, dates = increments[:, _COUNTER], increments[:, _LOOP]
        totals = np.zeros((count + 1, COUNTERS), np.float32)  # Exact up to 16 million, far above any counter.
        # The extra column of these two takes the increments of all other counters.
        latest = np.full((count + 1, _DATED_COUNTERS + 1), -NEVER)
        soonest = np.full((count + 1, SLOTS + 1), NEVER)
        totals[0], latest[0] = self._totals, self._latest
        np.add.at(totals.ravel(), rows * COUNTERS + counters, increments[:, _AMOUNT].astype(np.float32))
        np.maximum.at(latest.ravel(), rows * latest.shape[1] + np.minimum(counters, _DATED_COUNTERS), dates)
        np.minimum.at(soonest.ravel(), rows * soonest.shape[1] + np.minimum(counters, SLOTS), dates)
        for row in range(1, count):  # NumPy's own accumulation is several times slower down a wide table.
            totals[row] += totals[row - 1]
            np.maximum(latest[row], latest[row - 1], out=latest[row])
        self._totals, self._latest = totals[count - 1], latest[count - 1]
        next_finishes = np.minimum.accumulate(soonest[:0:-1, :SLOTS])[::-1]
        new_supply = totals[:count, GROUPS["new_supply"]]
        return Counts(np.maximum(totals[:count], 0), latest[:count], next_finishes, new_supply)

    def _read(self, events: NDArray[np.void]) -> Numbers:
        kinds = events["kind"].astype(np.intp)
        codes = (kinds * len(THINGS) + events["thing"]) * 2 + _is_away(self._home)[events["x"], events["y"]]
        numbers = (kinds == Kind.STARTED.value).cumsum() + self._starts_read
        self._events_read += len(events)
        self._starts_read = int(numbers[-1])
        rules, is_used = _rules()
        event, nth = is_used.take(codes, axis=0).nonzero()
        increments, loops = rules[codes[event], nth], events["loop"][event]
        increments[:, _DUE] += np.where(increments[:, _BY_START], numbers[event], loops)
        increments[:, _LOOP] += loops
        return increments

    def _starts_until(self, increments: Numbers, loops: Numbers) -> Numbers:
        counters, group = increments[:, _COUNTER], GROUPS["started"]
        waiting = increments[(group.start <= counters) & (counters < group.stop), _LOOP]
        return self._starts_read - len(waiting) + waiting.searchsorted(loops, "right")
