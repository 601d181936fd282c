"""Running totals of a record's events, at a cost that depends on the new events and not on the length of the game.

Each event posts amounts to accounts, at once or later: a window of time is a posting, and its opposite when the window
has passed. A whole replay and one step of a live game are settled by the same call.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

import numpy as np
from numpy.typing import NDArray

from .catalog import OF_RACE, THINGS, Thing
from .columns import FIGHTS, MOMENTS, RECENT_START_LOOPS, WINDOWS
from .record import Kind, Record

Numbers = NDArray[np.int64]

HOME_RANGE = 55
"""Cells from the start location. It takes in three or four bases on a ladder map."""
ALERT_LOOPS = 224
BURST_LOOPS = 96
NEVER = 2**40

SLOTS = max(map(len, OF_RACE.values()))
"""A book by thing has an account for each thing of the player's race, or of the enemy's."""
_DATED = {"finished": SLOTS, "started": SLOTS, "moments": len(MOMENTS)}
_BY_THING = ("own", "placed", "lost", "killed", "met", "seen", "queue", "recent", "last", "unreported")
_SIZES = _DATED | dict.fromkeys(_BY_THING, SLOTS) | {"alerts": 2}
_SIZES |= {"bursts": len(MOMENTS), "fights": len(WINDOWS) * len(FIGHTS)}
_ENDS = np.cumsum(list(_SIZES.values())).tolist()
BOOKS = {book: slice(end - size, end) for (book, size), end in zip(_SIZES.items(), _ENDS, strict=True)}
"""Where each book's accounts are. The first few also keep the loop of their latest posting."""
ACCOUNTS, _DATED_ACCOUNTS = _ENDS[-1], sum(_DATED.values())


class Clock(IntEnum):
    """What a row must have reached for a posting to count in it."""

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
}
_FIGHTS = {Kind.LOST: "lost_{}", Kind.KILLED: "killed_{}"}
_FIGHTS |= {Kind.OWN_FIGHTING: "own_fighting", Kind.ENEMY_FIGHTING: "enemy_fighting"}
_MOMENTS = {(Kind.APPEARED, "Larva"): "larva", (Kind.LOST, ""): "loss", (Kind.KILLED, ""): "kill"}
_MOMENTS |= {(Kind.PLACED, "CreepTumor"): "chore", (Kind.APPEARED, "MULE"): "chore"}
_ALERTS = (Kind.NUKE_ALERT, Kind.NYDUS_ALERT)
_SLOT = {thing.name: slot for things in OF_RACE.values() for slot, thing in enumerate(things)}

Posting = tuple[str, int, int, Clock, int]
"""A book, an account in it, an amount, a clock, and a delay on that clock."""


def _postings(kind: Kind, thing: Thing, place: str) -> Iterator[Posting]:
    def window(book: str, account: int, amount: int, loops: int) -> list[Posting]:
        return [(book, account, amount, Clock.LOOP, 0), (book, account, -amount, Clock.LOOP, loops)]

    slot = _SLOT[thing.name]
    for book, amount in _COUNTS.get(kind, {}).items():
        yield book, slot, amount, Clock.LOOP, 0
    if kind is Kind.STARTED:
        yield from ((book, slot, 1, Clock.START, 0) for book in ("started", "queue", "recent", "last", "unreported"))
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
    if moment := _MOMENTS.get((kind, thing.name)) or _MOMENTS.get((kind, "")):
        yield "moments", MOMENTS.index(moment), 1, Clock.LOOP, 0
        yield from window("bursts", MOMENTS.index(moment), 1, BURST_LOOPS)


_MOST_POSTINGS = 9
_DUE, _LOOP, _ACCOUNT, _AMOUNT, _BY_START = range(5)
"""The fields of a posting in an array. The clocks are laid end to end, NEVER apart, so that one search settles all."""
_CLOCK_ZEROS = NEVER * np.arange(len(Clock))[:, None]


@cache
def _rules() -> tuple[Numbers, NDArray[np.bool_]]:
    """The postings of an event at loop 0, by kind, thing and whether it is away from home, and which are real."""
    rules = np.zeros((len(Kind), len(THINGS), 2, _MOST_POSTINGS, 5), np.int64)
    for kind in Kind:
        for number, thing in enumerate(THINGS):
            for away, place in enumerate(("at_home", "away")):
                for at, (book, account, amount, clock, delay) in enumerate(_postings(kind, thing, place)):
                    posting = clock * NEVER + delay, delay, BOOKS[book].start + account, amount, clock is Clock.START
                    rules[kind, number, away, at] = posting
    by_code = rules.reshape(-1, *rules.shape[-2:])
    return by_code, by_code[..., _AMOUNT] != 0


@dataclass(frozen=True)
class Balances:
    """The accounts at some moments, a row for each."""

    totals: NDArray[np.float32]
    latest: Numbers
    """The loop of the latest posting to each of the dated accounts, or -NEVER."""
    next_finishes: Numbers
    """The loop of the next posting to each account of `finished`. It may be of a start that the row does not know."""


class Ledger:
    def __init__(self, home: tuple[int, int]) -> None:
        across, down = ((np.arange(256, dtype=np.int32) - at) ** 2 for at in home)
        self._is_away = (across[:, None] + down > HOME_RANGE**2).view(np.uint8)
        self._rules, self._is_used = _rules()
        self._events_read = self._starts_read = 0
        self._pending = np.empty((0, 5), np.int64)
        self._totals, self._latest = np.zeros(ACCOUNTS, np.float32), np.full(_DATED_ACCOUNTS + 1, -NEVER)

    def settle(self, record: Record, loops: Numbers, starts: Numbers | None, reports: Numbers) -> Balances:
        """The balances at these readings of the three clocks, none of which may go back, within a call or between two.

        The record must be that of the last call, or a continuation of it.
        """
        postings, count = self._pending, len(loops)
        if len(record.events) > self._events_read:
            postings = np.concatenate([postings, self._read(record.events[self._events_read :])])
        readings = np.empty((len(Clock), count + 1), np.int64)
        readings[:, :count] = loops, self._starts_until(postings, loops) if starts is None else starts, reports
        readings[:, count] = NEVER // 2  # A last, extra row takes what is not yet due.
        rows = (readings + _CLOCK_ZEROS).ravel().searchsorted(postings[:, _DUE]) % (count + 1)
        self._pending = postings.compress(rows == count, axis=0)

        accounts, dates = postings[:, _ACCOUNT], postings[:, _LOOP]
        totals = np.zeros((count + 1, ACCOUNTS), np.float32)  # Exact up to 16 million, far above any account.
        # The extra column of these two takes the postings of all other accounts.
        latest = np.full((count + 1, _DATED_ACCOUNTS + 1), -NEVER)
        soonest = np.full((count + 1, SLOTS + 1), NEVER)
        totals[0], latest[0] = self._totals, self._latest
        np.add.at(totals.ravel(), rows * ACCOUNTS + accounts, postings[:, _AMOUNT].astype(np.float32))
        np.maximum.at(latest.ravel(), rows * latest.shape[1] + np.minimum(accounts, _DATED_ACCOUNTS), dates)
        np.minimum.at(soonest.ravel(), rows * soonest.shape[1] + np.minimum(accounts, SLOTS), dates)
        for row in range(1, count):  # NumPy's own accumulation is several times slower down a wide table.
            totals[row] += totals[row - 1]
            np.maximum(latest[row], latest[row - 1], out=latest[row])
        self._totals, self._latest = totals[count - 1], latest[count - 1]
        next_finishes = np.minimum.accumulate(soonest[:0:-1, :SLOTS])[::-1]
        return Balances(np.maximum(totals[:count], 0), latest[:count], next_finishes)

    def _read(self, events: NDArray[np.void]) -> Numbers:
        kinds = events["kind"].astype(np.intp)
        codes = (kinds * len(THINGS) + events["thing"]) * 2 + self._is_away[events["x"], events["y"]]
        numbers = (kinds == Kind.STARTED.value).cumsum() + self._starts_read
        self._events_read += len(events)
        self._starts_read = numbers[-1]
        event, nth = self._is_used.take(codes, axis=0).nonzero()
        postings, loops = self._rules[codes[event], nth], events["loop"][event]
        postings[:, _DUE] += np.where(postings[:, _BY_START], numbers[event], loops)
        postings[:, _LOOP] += loops
        return postings

    def _starts_until(self, postings: Numbers, loops: Numbers) -> Numbers:
        accounts, book = postings[:, _ACCOUNT], BOOKS["started"]
        unsettled = postings[(book.start <= accounts) & (accounts < book.stop), _LOOP]
        return self._starts_read - len(unsettled) + unsettled.searchsorted(loops, "right")
