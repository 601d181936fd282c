"""Speed mining: a harvester brakes before its goal, and one that is told to move there first does not."""

from dataclasses import dataclass
from statistics import fmean

from ..geometry import Point, towards
from ..unit import Unit
from .scene import Scene

LONGEST_TRIP_LOOPS = 170
"""A longer one was interrupted, and says nothing about speed."""


@dataclass
class Trip:
    """From a field to the townhall and back."""

    start_loop: int
    is_hurried: bool
    is_returning: bool = True
    has_moved_in: bool = False


class SpeedMining:
    """Whether it pays depends on the step size and on how late orders land, so it is first timed on alternate trips."""

    def __init__(self) -> None:
        self.is_on = True
        self._trips: dict[int, Trip] = {}
        self._timings: dict[bool, list[int]] = {True: [], False: []}
        self.is_on_trial = True

    def hurry(self, scene: Scene, worker: Unit, is_returning: bool, field: Unit, stand: Point, townhall: Unit) -> None:
        trip = self._trips.get(worker.tag)
        if trip is None or (is_returning and not trip.is_returning):
            trip = self._trips[worker.tag] = self._next_trip(trip, scene.view.loop, scene.settings.mining.trial_trips)
        if trip.is_returning != is_returning:
            trip.is_returning, trip.has_moved_in = is_returning, False
        if trip.is_hurried and not trip.has_moved_in:
            door_distance = townhall.kind.type.radius + worker.kind.type.radius
            point = towards(townhall.pos, worker.pos, door_distance) if is_returning else stand
            nearest, farthest = scene.settings.mining.braking_cells
            if nearest < abs(worker.pos - point) < farthest:
                trip.has_moved_in = True
                scene.commands.move(worker, point)
                scene.commands.give(worker, "SMART", townhall if is_returning else field, queued=True)

    def _next_trip(self, last: Trip | None, loop: int, trial_trips: int) -> Trip:
        if not self.is_on_trial:
            return Trip(loop, is_hurried=True)
        if last is None:
            return Trip(-LONGEST_TRIP_LOOPS, is_hurried=len(self._trips) % 2 == 0)
        if loop - last.start_loop < LONGEST_TRIP_LOOPS:
            self._timings[last.is_hurried].append(loop - last.start_loop)
        if min(map(len, self._timings.values())) >= trial_trips:
            self.is_on_trial, self.is_on = False, fmean(self._timings[True]) < fmean(self._timings[False])
        return Trip(loop, is_hurried=not last.is_hurried)
