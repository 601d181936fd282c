"""Carries out the tactical layer's missions, unit by unit."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from layers.faults import Faults, name_of
from layers.geometry import Point, positions
from layers.goals import Mission, Mode
from layers.reactive.contact import Fighter, find_contacts
from layers.reactive.micro import USUAL, Behaviour, dodge
from layers.reactive.scene import Scene
from layers.tactical.squads import anchor
from layers.terrain import Routes
from layers.unit import Unit, supply
from layers.view import View

MARCH_LOOPS = 16
"""A unit with no enemy near is looked at only this often."""

SHORT_LEASH = 3
"""For fast melee units, which would otherwise meet the enemy alone."""

ROUTE_LOOPS = 90
WAYPOINT_CELLS = 12
DANGER_COST = 30
"""A step within an enemy's reach costs as much as this many outside it."""


class Combat:
    def __init__(self, behaviours: Mapping[str, tuple[Behaviour, ...]], faults: Faults) -> None:
        self._behaviours = behaviours
        self._faults = faults
        self._marched_loop = -MARCH_LOOPS
        self._routes: dict[Point, tuple[int, Routes]] = {}

    def __call__(self, scene: Scene, missions: list[Mission]) -> None:
        view = scene.view
        marches = view.loop >= self._marched_loop + MARCH_LOOPS
        if marches:
            self._marched_loop = view.loop
        elif not view.enemies:
            return
        fighters = [fighter for mission in missions for fighter in self._fighters(scene, mission)]
        find_contacts(view, fighters)
        first = (dodge,) if view.hazards else ()
        for fighter in fighters:
            if marches or fighter.is_near_enemy:
                for behaviour in (*first, *self._behaviours.get(fighter.unit.kind.name, ()), *USUAL):
                    try:
                        if behaviour(fighter, scene):
                            break
                    except Exception:
                        self._faults.note(name_of(behaviour))

    def _fighters(self, scene: Scene, mission: Mission) -> list[Fighter]:
        view, jobs, busy_until = scene.view, scene.roster.jobs, scene.roster.busy_until
        units = [view.own[tag] for tag in mission.tags if tag in view.own and tag not in jobs]
        units = [unit for unit in units if unit.kind.is_army and view.loop >= busy_until.get(unit.tag, 0)]
        if not units:
            return []
        middle, leash = anchor(units), 4 + 0.6 * math.sqrt(supply(units))
        if mission.mode in (Mode.SCOUT, Mode.FLEE) and not all(unit.kind.is_flying for unit in units):
            mission = replace(mission, target=self._safe_waypoint(view, middle, mission))
        too_fast = 1.2 * sum(unit.kind.speed for unit in units) / len(units) if mission.mode == Mode.FIGHT else math.inf
        return [
            Fighter(unit, mission, middle, SHORT_LEASH if unit.kind.is_melee and unit.kind.speed > too_fast else leash)
            for unit in units
        ]

    def _safe_waypoint(self, view: View, start: Point, mission: Mission) -> Point:
        """A scout avoids every enemy that we know of, and a retreat those that stand near its way just now."""
        goal, way = mission.target, abs(mission.target - start)
        if mission.mode == Mode.SCOUT:
            enemies = view.enemy_army + view.enemy_defences
        else:
            enemies = view.fresh_fighters
            if way < WAYPOINT_CELLS or all(abs(enemy.pos - goal) > way for enemy in enemies):
                return goal
        self._routes = {end: kept for end, kept in self._routes.items() if view.loop < kept[0] + ROUTE_LOOPS}
        if goal not in self._routes:
            self._routes[goal] = view.loop, safe_routes(view, goal, enemies)
        return self._routes[goal][1].ahead(start, WAYPOINT_CELLS)


def safe_routes(view: View, goal: Point, enemies: list[Unit]) -> Routes:
    """Walks to the goal that keep out of the enemies' reach, where there is a way round."""
    ground = view.terrain.ground
    dangers = [unit for unit in enemies if unit.kind.ground_range >= 0]
    # One enemy stands for all in its square, which bounds the work.
    dangers = list({(unit.pos.real // 4, unit.pos.imag // 4): unit for unit in dangers}.values())
    is_exposed = np.zeros(len(ground.points), dtype=bool)
    for place, unit in zip(positions(dangers), dangers, strict=True):
        is_exposed |= np.abs(ground.points - place) < unit.kind.ground_range + 4
    return ground.routes_to(goal, np.where(is_exposed, DANGER_COST, 1.0))
