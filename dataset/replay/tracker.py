"""Tracker events as NumPy tables, one for each kind of event."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..record import USES
from ..skips import Reason, UnusableError
from .archive import Archive
from .scan import ABSENT, FIRST_FIELD, KIND, LOOP, STATS, Ints, scan

STREAM = "replay.tracker.events"

_UNIT = ("index", "recycle")
_PLACED = (*_UNIT, "name", "controller", "owner", "x", "y")
EVENT_FIELDS = {
    "stats": ("player", "items"),
    "born": (*_PLACED, "creator_index", "creator_recycle", "ability"),
    "died": (*_UNIT, "killer_player", "x", "y", "killer_index", "killer_recycle"),
    "owner_changed": (*_UNIT, "controller", "owner"),
    "type_changed": (*_UNIT, "name"),
    "upgraded": ("player", "name", "count"),
    "started": _PLACED,
    "done": _UNIT,
    "positions": ("first_index", "items"),
    "setup": ("player", "type", "user", "slot"),
}
"""The kinds of event in the order of their ids, and the fields of each in the order of their tags."""
_OPTIONAL = {"creator_index", "creator_recycle", "ability", "killer_player", "killer_index", "killer_recycle"}
_OPTIONAL |= {"user", "slot"}

STAT_NAMES = (
    *("minerals", "vespene", "minerals_rate", "vespene_rate", "workers"),
    *(
        f"{resource}_{state}_{use}"
        for state in ("in_progress", "current", "lost", "killed")
        for resource in ("minerals", "vespene")
        for use in USES
    ),
    *("supply_used", "supply_made", "minerals_active_forces", "vespene_active_forces"),
    *(f"{resource}_friendly_fire_{use}" for resource in ("minerals", "vespene") for use in USES),
)
"""The columns of `Tracker.stats`. Supply is in 4096ths."""

Table = dict[str, Ints]


@dataclass(frozen=True)
class Tracker:
    """A decoded stream.

    `events["born"]["x"]` is one column of one kind of event (see EVENT_FIELDS), with ABSENT where an event lacks the
    field. Each kind also has `loop`, and `order`, the event's place in the stream. A `name` or an `ability` is an
    index into `names`.
    """

    rows: Ints
    """All events in the order of the stream, as `scan` gives them."""
    items: Ints
    names: list[str]

    @cached_property
    def events(self) -> dict[str, Table]:
        events = {}
        for kind, (name, fields) in enumerate(EVENT_FIELDS.items()):
            order = np.flatnonzero(self.rows[:, KIND] == kind)
            columns = self.rows[order].T
            events[name] = {"loop": columns[LOOP], "order": order} | dict(
                zip(fields, columns[FIRST_FIELD:], strict=False)
            )
        return events

    @property
    def stats(self) -> Ints:
        """The figures of each stats event, in the order of STAT_NAMES."""
        return self.items[self.events["stats"]["items"][:, None] + 1 + np.arange(STATS)]


def decode(stream: bytes) -> Tracker:
    """The events of an unpacked tracker stream, from any build."""
    rows, items, spans, sound = scan(np.frombuffer(stream, np.uint8))
    if not sound:
        raise UnusableError(Reason.DAMAGED, f"its tracker events do not decode past event {len(rows):,}")
    tracker = Tracker(rows, items, [stream[start:end].decode(errors="replace") for start, end in spans.tolist()])
    if not _references_hold(tracker):
        raise UnusableError(Reason.DAMAGED, "a tracker event lacks a field, or has one of the wrong kind")
    return tracker


def read_tracker(archive: Archive) -> Tracker:
    stream = archive.read(STREAM)
    if not stream:
        raise UnusableError(Reason.NO_TRACKER, "only the game can read it; use --route game")
    return decode(stream)


def _references_hold(tracker: Tracker) -> bool:
    """Whether each event has the fields of its kind, and its names and items are among those that were read."""
    bounds = {"name": len(tracker.names), "items": len(tracker.items)}
    for kind, table in tracker.events.items():
        for field in EVENT_FIELDS[kind] if len(table["loop"]) else ():
            if field in bounds and not 0 <= table[field].min() <= table[field].max() < bounds[field]:
                return False
            if field not in _OPTIONAL and table[field].min() == ABSENT:
                return False
    starts = np.concatenate([tracker.events["stats"]["items"], tracker.events["positions"]["items"]])
    lengths = tracker.items[starts]
    whole = (lengths >= 0) & (starts + lengths < len(tracker.items))
    return bool(whole.all() and (lengths[: len(tracker.events["stats"]["items"])] == STATS).all())
