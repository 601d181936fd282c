"""Finds the enemy: its start, its expansions, and at the end its last structures."""

import math

from ..state.unit import Unit
from .group import Group, place_of
from .kinds import KINDS
from .levels import Skill
from .mining import spare_workers
from .seat import Seat

FIRST_SCOUT_SECONDS = 75
PATROL_SECONDS = (330, 120)
"""When the first patrol leaves, and how long after it each next one."""
PATROL_STOPS = 4
DEAREST_SCOUT = 125


class Scouting:
    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self._scout = 0
        self._route: list[complex] = []
        self._next_seconds = FIRST_SCOUT_SECONDS * seat.level.tech_lag
        self._seen_loops = dict.fromkeys((base.place for base in seat.country.all_bases), 0)
        self._unsearched: list[complex] = []

    def act(self) -> None:
        seat = self._seat
        if seat.can(Skill.SEES_ALL):
            return
        if self._scout:
            self._follow_route()
        elif seat.seconds >= self._next_seconds and not seat.intruders:
            self._set_out()

    def search(self, fighters: Group) -> None:
        """Spreads the idle over the bases, and then over every part of the map."""
        seat = self._seat
        self._unsearched = [place for place in self._unsearched if not seat.intel.is_visible(place)]
        for unit in fighters:
            if unit.order_count:
                continue
            self._unsearched = self._unsearched or [*self._seen_loops, *seat.country.lattice()]
            is_base = self._unsearched[0] in self._seen_loops
            places = [each for each in self._unsearched if (each in self._seen_loops) == is_base]
            if unit.stats.flying:
                places = [each for each in self._unsearched if math.isinf(seat.country.walk(each))] or places
            place = min(places, key=lambda each: abs(each - place_of(unit)))
            self._unsearched.remove(place)
            seat.send([unit], place)

    def _set_out(self) -> None:
        seat = self._seat
        starts = [start for start in seat.country.enemy_starts if not seat.intel.is_explored(start)]
        if seat.seconds < PATROL_SECONDS[0]:
            self._route, candidates = starts, spare_workers(seat)
        else:
            self._route, candidates = self._patrol_route(), self._cheap_soldiers()
        first, interval = PATROL_SECONDS
        self._next_seconds = max(first, seat.seconds + interval) if seat.can(Skill.PATROLS) else math.inf
        if self._route and candidates:
            self._scout = Group(candidates).nearest(self._route[0])[0].tag
            seat.errands.add(self._scout)

    def _patrol_route(self) -> list[complex]:
        """The bases that the enemy would take next, those longest unseen first."""
        seat = self._seat
        known = [seen.place for seen in seat.intel.structures.values()] or seat.country.enemy_starts
        free = [base.place for base in seat.country.bases if all(abs(base.place - each) > 12 for each in known)]
        free = [place for place in free if known and not seat.intel.is_visible(place)]
        free.sort(key=lambda place: (self._seen_loops[place], min(abs(place - each) for each in known)))
        return sorted(free[:PATROL_STOPS], key=seat.country.walk)

    def _cheap_soldiers(self) -> list[Unit]:
        idle = [unit for unit in self._seat.own.soldiers if not unit.order_count and KINDS[unit.type_id].hits_ground]
        return [unit for unit in idle if KINDS[unit.type_id].value <= DEAREST_SCOUT]

    def _follow_route(self) -> None:
        seat = self._seat
        scout = seat.player.units.get(self._scout)
        if self._route and seat.intel.is_visible(self._route[0]):
            self._seen_loops[self._route.pop(0)] = seat.game.loop
        found = scout is not None and scout.stats.worker and seat.intel.structures and scout.hurt_loop > 0
        if scout is not None and self._route and not found:
            seat.send([scout], self._route[0], fight=False)
            return
        if scout is not None:
            seat.send([scout], seat.country.home, fight=False)
        seat.errands.discard(self._scout)
        self._scout = 0
