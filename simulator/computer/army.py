"""Gathers the army, sends it out in waves, and calls it back."""

import math

import numpy as np

from ...gamedata.clock import LOOPS_PER_SECOND
from ..state.unit import SimUnit
from .defence import Defence
from .group import UnitGroup, place_of, point_of, towards
from .kinds import KINDS, WORKER_STRENGTH
from .levels import Skill
from .scouting import Scouting
from .state import SERIOUS_THREAT, ComputerState

STAYS_HOME = {type_id for type_id, kind in KINDS.items() if kind.name == "Queen"}
RALLY_STEPS = 9
BODY_RADIUS = 12
FIGHT_RADIUS = 16
LEAD = 7
"""How far a unit may run ahead of its wave."""
FULL_SUPPLY = 185
WAVE_GROWTH = 1.35
LARGEST_WAVE = 7000
NEARLY_ALL = 0.8
"""A level that is held to a pace attacks with this much of the army that it is allowed."""
SPENT_SHARE = 0.2
"""A wave that is down to this much of its strength goes home."""
EDGE = 1.25
STRIKE_VALUE = 1200
LOSING_ODDS = 1.4
RETREAT_LOOPS = 200
REST_LOOPS = 670
PATIENCE_LOOPS = 4000
"""After this long at home it attacks with what it has."""
REINFORCEMENTS = 700
STUCK_LOOPS = 670


class Army:
    def __init__(self, state: ComputerState) -> None:
        self._state = state
        self._defence = Defence(state)
        self._scouting = Scouting(state)
        style, level = state.build.style, state.level
        seconds = level.first_wave_seconds * style.wave_time_factor * state.random.uniform(0.95, 1.1)
        self._first_loop = (seconds + state.late_seconds) * LOOPS_PER_SECOND
        self._wanted = level.first_wave_value * style.wave_value_factor
        self._wave: set[int] = set()
        self._launched = 0.0
        self._home_loop = 0
        self._rallies: dict[complex, complex] = {}
        self._progress = (0j, 0)
        self.rally = state.terrain.home
        self.retreating = False

    def act(self) -> None:
        state = self._state
        self._scouting.act()
        self._choose_rally()
        soldiers = [unit for unit in state.own.soldiers if unit.tag not in state.reserved]
        wave = UnitGroup([unit for unit in soldiers if unit.tag in self._wave])
        guards = UnitGroup([unit for unit in soldiers if unit.tag not in self._wave])
        if self._wave and self._must_return(wave, guards):
            self._wave, self._home_loop = set(), state.game.loop
            self._wanted = min(max(self._wanted, self._launched) * WAVE_GROWTH, LARGEST_WAVE)
            wave, guards = UnitGroup([]), UnitGroup(soldiers)
        self.retreating = self._home_loop > 0 and state.game.loop < self._home_loop + RETREAT_LOOPS and not wave
        if self.retreating:
            away = abs(guards.places - self.rally) > 2 * FIGHT_RADIUS
            state.send(guards.where(away), self.rally, fight=False)
            guards = guards.where(~away)
        spare = self._defence.act(guards)
        homebound = [unit for unit in spare if unit.type_id in STAYS_HOME]
        state.send([unit for unit in homebound if _has_strayed(state, unit)], state.terrain.home)
        reserve = UnitGroup([unit for unit in spare if unit.type_id not in STAYS_HOME]) if homebound else spare
        if self._joins(reserve, wave):
            self._wave |= {unit.tag for unit in reserve}
            wave = UnitGroup(wave.units + reserve.units)
            self._launched = max(self._launched if len(wave) > len(reserve) else 0, wave.strength)
        else:
            state.send(reserve, self.rally, slack=3 + len(reserve) ** 0.5)
        if wave:
            self._advance(wave)

    def _choose_rally(self) -> None:
        """In front of the natural, or of the main before that."""
        terrain = self._state.terrain
        natural = terrain.bases[1:2]
        front = next((base.place for base, _ in self._state.held_bases() if base in natural), terrain.home)
        if front not in self._rallies:
            self._rallies[front] = terrain.towards_enemy(front, RALLY_STEPS)
        self.rally = self._rallies[front]

    def _joins(self, reserve: UnitGroup, wave: UnitGroup) -> bool:
        state = self._state
        if not reserve:
            return False
        safe = state.intruders.strength < SERIOUS_THREAT
        if wave:
            return safe and state.can(Skill.PATROLS) and reserve.strength >= max(REINFORCEMENTS, wave.strength / 5)
        rested = state.game.loop - self._home_loop
        if rested < REST_LOOPS:
            return False
        # With the whole enemy army in view, it waits for an edge and strikes as soon as it has a large one.
        edge = EDGE if state.can(Skill.SEES_ALL) else 1
        if safe and state.can(Skill.SEES_ALL) and reserve.strength > edge**2 * state.intel.army.value + STRIKE_VALUE:
            return True
        if state.game.loop < self._first_loop:
            return False
        waited = min(rested, state.game.loop - self._first_loop) >= PATIENCE_LOOPS
        if state.player.account.supply_used >= FULL_SUPPLY or waited:
            return True
        allowed = NEARLY_ALL * state.level.army_at(state.seconds) if state.level.is_bounded(state.seconds) else math.inf
        outmatched = state.can(Skill.RETREATS) and edge * state.intel.army.value > reserve.strength
        return safe and reserve.strength >= min(self._wanted, allowed) and not outmatched

    def _must_return(self, wave: UnitGroup, guards: UnitGroup) -> bool:
        state = self._state
        if not any(kind.hits_ground or kind.hits_air for kind in wave.kinds):
            return True
        if not state.intel.targets:
            return False
        body = wave.densest_place(BODY_RADIUS)
        overrun = state.intruders.strength > max(guards.strength, wave.strength / 3)
        if overrun and not state.intel.targets.near(body, FIGHT_RADIUS):
            return True
        if not state.can(Skill.RETREATS):
            return False
        enemies = state.intel.targets.near(body, FIGHT_RADIUS + 4)
        opposed = sum(kind.strength for kind in enemies.kinds if not kind.unit.is_worker)
        ours = wave.near(body, FIGHT_RADIUS + 4).strength
        if state.player.account.supply_used >= FULL_SUPPLY:
            return False
        return opposed > LOSING_ODDS * ours or (wave.strength < SPENT_SHARE * self._launched and opposed > ours / 2)

    def _advance(self, wave: UnitGroup) -> None:
        state = self._state
        body = wave.densest_place(BODY_RADIUS)
        armed = np.array([kind.hits_ground or kind.hits_air for kind in wave.kinds])
        state.send(wave.where(~armed), place_of(wave.where(armed).nearest(body)[0]) if armed.any() else body)
        fighters = wave.where(armed)
        goal = self._goal(fighters, body)
        if goal is None:
            self._scouting.search(fighters)
            return
        if self._is_stuck(body, fighters):
            self._break_through(fighters, body, goal)
        elif state.can(Skill.RETREATS) and not state.intel.targets.near(body, FIGHT_RADIUS):
            ahead = [unit for unit in fighters.near(body, 3 * FIGHT_RADIUS) if self._leads(place_of(unit), body, goal)]
            state.send(ahead, body)
            fighters = UnitGroup([unit for unit in fighters if unit not in ahead]) if ahead else fighters
        state.send(fighters, goal)

    def _goal(self, fighters: UnitGroup, body: complex) -> complex | None:
        """An army close by, or else the nearest structure that it knows of, or else an unexplored start."""
        intel = self._state.intel
        hits_air = any(kind.hits_air for kind in fighters.kinds)
        enemies = intel.targets.near(body, FIGHT_RADIUS)
        enemies = enemies.where((enemies.strengths > WORKER_STRENGTH) & ~enemies.flying)
        if enemies:
            return place_of(enemies.nearest(body)[0])
        known = [seen for seen in intel.structures.values() if hits_air or not seen.kind.flying]
        if known:
            return min(known, key=lambda seen: (seen.kind.flying, abs(seen.place - body))).place
        return next((start for start in self._state.terrain.enemy_starts if not intel.is_explored(start)), None)

    def _leads(self, place: complex, body: complex, goal: complex) -> bool:
        walk = self._state.terrain.walk
        return abs(place - goal) < abs(body - goal) and walk(place) - walk(body) > LEAD and abs(place - body) > LEAD

    def _is_stuck(self, body: complex, fighters: UnitGroup) -> bool:
        loop = self._state.game.loop
        where, since = self._progress
        if abs(body - where) > BODY_RADIUS or any(unit.fired_loop > since for unit in fighters):
            self._progress = body, loop
            return False
        return loop - since > STUCK_LOOPS

    def _break_through(self, fighters: UnitGroup, body: complex, goal: complex) -> None:
        """Shoots at rocks in its way. With none, the goal cannot be reached, and is given up."""
        state = self._state
        ahead = towards(body, goal, BODY_RADIUS / 2)
        near = state.game.units_near(point_of(ahead), BODY_RADIUS)
        seen = [each for each in near if each.seen[state.player.id] and "destructible" in each.type.traits]
        rocks = [each for each in seen if "walkable" not in each.type.traits]
        if rocks:
            state.order("ATTACK", fighters, UnitGroup(rocks).nearest(ahead)[0])
        else:
            state.intel.structures = {tag: seen for tag, seen in state.intel.structures.items() if seen.place != goal}
        self._progress = body, state.game.loop


def _has_strayed(state: ComputerState, unit: SimUnit) -> bool:
    return all(abs(place_of(unit) - place_of(hall)) > FIGHT_RADIUS for hall in state.own.townhalls)
