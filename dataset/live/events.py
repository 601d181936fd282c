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
    known_place: complex
    seen_loop: int
    unit_type: int = 0
    vitals: float = 0.0
    """Health and shields."""
    hurt: bool = False
    """Since the last report of fights."""
    fired: bool = False
    """Likewise. The API shows this only for the player's own."""
    message: raw_pb2.Unit | None = None
    """A later sighting than `known_place`. A position is the slowest field to read, and few are ever needed."""

    @classmethod
    def of(cls, unit: raw_pb2.Unit, thing: int, loop: int) -> "Tracked":
        return cls(thing, unit.build_progress >= 1, position(unit), loop)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        state = self.unit_type, self.vitals, self.hurt, self.fired
        return Tracked, (self.thing, self.finished, self.place(), self.seen_loop, *state)

    def place(self) -> complex:
        """Where it was last seen. This lets go of the message."""
        if self.message is not None:
            self.known_place, self.message = position(self.message), None
        return self.known_place

    def distance(self, other: "Tracked") -> float:
        return abs(self.place() - other.place())


def position(unit: raw_pb2.Unit) -> complex:
    point = unit.pos
    return complex(point.x, point.y)


class EventLog:
    """Events are noted in any order between two looks, and put in order at the second."""

    def __init__(self) -> None:
        self.loop = 0
        """The loop of the look that is being taken."""
        self.committed_loop = 0
        self._noted: list[tuple[int, int, int, int, int]] = []
        self._events = np.empty(4096, EVENT)
        self._count = 0

    @property
    def events(self) -> NDArray[np.void]:
        return self._events[: self._count]

    def note(self, kind: Kind, thing: int, at: Tracked | None = None, loop: float | None = None) -> None:
        """`loop` dates it back, but never to before the last look: what a record has said stays as it was."""
        when = self.loop if loop is None else max(round(loop), min(self.committed_loop + 1, self.loop))
        place = at.place() if at else 0j
        x, y = min(max(int(place.real), 0), _MOST_CELL), min(max(int(place.imag), 0), _MOST_CELL)
        self._noted.append((when, kind, thing, x, y))

    def commit(self) -> None:
        if self._noted:
            end = self._count + len(self._noted)
            if end > len(self._events):
                self._events = np.resize(self._events, 2 * end)
            self._events[self._count : end] = sorted(self._noted, key=itemgetter(0))
            self._count, self._noted = end, []
        self.committed_loop = self.loop
