"""The growing list of a live record's events, and a unit as it was last seen."""

from dataclasses import dataclass
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray
from s2clientprotocol import raw_pb2

from ..record import EVENT, Kind

_MOST_CELL = 255


@dataclass(slots=True)
class Tracked:
    thing: int
    finished: bool
    x: float
    y: float
    vitals: float
    seen_loop: int
    hurt: bool = False
    """Since the last report of fights."""
    fired: bool = False
    """Likewise. The API shows this only for the player's own."""

    @classmethod
    def of(cls, unit: raw_pb2.Unit, thing: int, loop: int) -> "Tracked":
        return cls(thing, unit.build_progress >= 1, unit.pos.x, unit.pos.y, unit.health + unit.shield, loop)

    def follow(self, unit: raw_pb2.Unit, loop: int, *, moves: bool) -> None:
        vitals = unit.health + unit.shield
        if vitals < self.vitals:
            self.hurt = True
        if moves:
            place = unit.pos
            self.x, self.y = place.x, place.y
        self.vitals, self.seen_loop = vitals, loop

    def distance(self, other: "Tracked") -> float:
        return abs(complex(self.x - other.x, self.y - other.y))


class Journal:
    """Events are noted in any order between two looks, and put in order at the second."""

    def __init__(self) -> None:
        self.loop = 0
        """The loop of the look that is being taken."""
        self.settled_loop = 0
        self._noted: list[tuple[int, int, int, int, int]] = []
        self._events = np.empty(4096, EVENT)
        self._count = 0

    @property
    def events(self) -> NDArray[np.void]:
        return self._events[: self._count]

    def note(self, kind: Kind, thing: int, at: Tracked | None = None, loop: float | None = None) -> None:
        """`loop` dates it back, but never to before the last look: what a record has said stays as it was."""
        when = self.loop if loop is None else max(round(loop), min(self.settled_loop + 1, self.loop))
        x, y = (min(max(int(part), 0), _MOST_CELL) for part in (at.x, at.y)) if at else (0, 0)
        self._noted.append((when, kind, thing, x, y))

    def settle(self) -> None:
        if self._noted:
            end = self._count + len(self._noted)
            if end > len(self._events):
                self._events = np.resize(self._events, 2 * end)
            self._events[self._count : end] = sorted(self._noted, key=itemgetter(0))
            self._count, self._noted = end, []
        self.settled_loop = self.loop
