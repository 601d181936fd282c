"""Finds the enemy: its start, its expansions, and at the end its last structures."""

import math

from ..state.unit import SimUnit
from .group import UnitGroup, place_of
from .kinds import KINDS
from .levels import Skill
from .mining import spare_workers
from .state import ComputerState

FIRST_SCOUT_SECONDS = 75
PATROL_SECONDS = (330, 120)
"""When the first patrol leaves, and how long after it each next one."""
PATROL_STOPS = 4
DEAREST_SCOUT = 125


class Scouting:
    def __init__(self, state: ComputerState) -> None:
        self._state = state
        self._scout = 0
        self._route: list[complex] = []
        self._next_seconds = FIRST_SCOUT_SECONDS * state.level.tech_lag
        self._seen_loops = dict.fromkeys((base.place for base in state.terrain.all_bases), 0)
        self._unsearched: list[complex] = []

    def act(self) -> None:
        state = self._state
        if state.can(Skill.SEES_ALL):
            return
        if self._scout:
            self._follow_route()
        elif state.seconds >= self._next_seconds and not state.intruders:
            self._set_out()

    def search(self, fighters: UnitGroup) -> None:
        """Spreads the idle over the bases, and then over every part of the map."""
        state = self._state
        self._unsearched = [place for place in self._unsearched if not state.intel.is_visible(place)]
        for unit in fighters:
            if unit.order_count:
                continue
            self._unsearched = self._unsearched or [*self._seen_loops, *state.terrain.search_grid()]
            is_base = self._unsearched[0] in self._seen_loops
            places = [each for each in self._unsearched if (each in self._seen_loops) == is_base]
            if unit.stats.flying:
                places = [each for each in self._unsearched if math.isinf(state.terrain.walk(each))] or places
            place = min(places, key=lambda each: abs(each - place_of(unit)))
            self._unsearched.remove(place)
            state.send([unit], place)

    def _set_out(self) -> None:
        state = self._state
        starts = [start for start in state.terrain.enemy_starts if not state.intel.is_explored(start)]
        if state.seconds < PATROL_SECONDS[0]:
            self._route, candidates = starts, spare_workers(state)
        else:
            self._route, candidates = self._patrol_route(), self._cheap_soldiers()
        first, interval = PATROL_SECONDS
        self._next_seconds = max(first, state.seconds + interval) if state.can(Skill.PATROLS) else math.inf
        if self._route and candidates:
            self._scout = UnitGroup(candidates).nearest(self._route[0])[0].tag
            state.reserved.add(self._scout)

    def _patrol_route(self) -> list[complex]:
        """The bases that the enemy would take next, those longest unseen first."""
        state = self._state
        known = [seen.place for seen in state.intel.structures.values()] or state.terrain.enemy_starts
        free = [base.place for base in state.terrain.bases if all(abs(base.place - each) > 12 for each in known)]
        free = [place for place in free if known and not state.intel.is_visible(place)]
        free.sort(key=lambda place: (self._seen_loops[place], min(abs(place - each) for each in known)))
        return sorted(free[:PATROL_STOPS], key=state.terrain.walk)

    def _cheap_soldiers(self) -> list[SimUnit]:
        idle = [unit for unit in self._state.own.soldiers if not unit.order_count and KINDS[unit.type_id].hits_ground]
        return [unit for unit in idle if KINDS[unit.type_id].value <= DEAREST_SCOUT]

    def _follow_route(self) -> None:
        state = self._state
        scout = state.player.units.get(self._scout)
        if self._route and state.intel.is_visible(self._route[0]):
            self._seen_loops[self._route.pop(0)] = state.game.loop
        found = scout is not None and scout.stats.worker and state.intel.structures and scout.hurt_loop > 0
        if scout is not None and self._route and not found:
            state.send([scout], self._route[0], fight=False)
            return
        if scout is not None:
            state.send([scout], state.terrain.home, fight=False)
        state.reserved.discard(self._scout)
        self._scout = 0
