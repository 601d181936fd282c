"""Cannons and bunkers that creep to the enemy's townhall, each placed where a finished one covers it."""

import numpy as np

from ...layers.commands import SETTLE_LOOPS
from ...layers.geometry import Point, box, corner_of, nearest, positions, squares, within
from ...layers.reactive.layout import Layout
from ...layers.reactive.placement import Sites
from ...layers.reactive.scene import Scene
from ...layers.unit import Unit
from ...layers.view import View
from .build import Build
from .places import Places

SIEGE_RADIUS = 50
"""Our structures this close to the enemy's start are the siege's."""

COVER_CELLS = 6
STAND_OFF = 7
"""From the middle of the townhall, which a tower reaches from there."""

ORDER_LOOPS = 110
"""A site that has not been begun by then is given up."""

MOST_LOSSES = 4
RICH_MINERALS = 250
MARINES_A_BUNKER = 4


class Siege:
    def __init__(self, build: Build, layout: Layout) -> None:
        self._build, self._layout = build, layout
        self._tried: dict[Point, int] = {}
        self._order: tuple[int, Point, int] | None = None
        """The builder, the site and the loop."""

    def builder(self, view: View) -> int | None:
        """The tag of the worker that is on its way to a site."""
        if self._order:
            tag, site, loop = self._order
            has_stopped = tag not in view.own or (view.loop > loop + SETTLE_LOOPS and not view.own[tag].orders)
            if has_stopped or view.loop > loop + ORDER_LOOPS or within(view.structures, site, 0.5):
                self._order = None
        return self._order[0] if self._order else None

    def start(self, view: View, places: Places) -> Point:
        has_failed = len(self._tried) - len(_standing(view, self._build.tower)) > MOST_LOSSES
        return places.sieges[has_failed]

    def front(self, view: View, start: Point) -> Point:
        """The foremost finished tower."""
        towers = [unit for unit in _standing(view, self._build.tower) if unit.is_ready]
        return nearest(towers, _goal(view, start)).pos if towers else start

    def build(self, scene: Scene, start: Point, crew: list[Unit]) -> bool:
        """Says whether the money is spoken for, so that nothing else may be bought in this step."""
        view = scene.view
        if self.builder(view):
            return bool(self._order and view.loop < self._order[2] + 8)
        front = self.front(view, start)
        if not (crew := within(crew, front, 14)):
            return False
        for name in self._wanted(view):
            if (site := self._site(scene, name, start)) is None:
                continue
            recipe, worker = view.prices[name][0], nearest(crew, site)
            if view.minerals >= recipe.minerals:
                scene.commands.give(worker, recipe.ability, site)
                self._order, self._tried[site] = (worker.tag, site, view.loop), view.loop
            return True
        return False

    def _wanted(self, view: View) -> list[str]:
        name = self._build.tower
        towers, needs = _standing(view, name), view.prices[name][0].requires
        may_start = view.tech.issuperset(needs)
        has_room = sum(not unit.is_ready for unit in towers) < self._build.towers + (view.minerals > RICH_MINERALS)
        if name == "Bunker":
            has_crew = MARINES_A_BUNKER * (len(towers) - self._build.towers + 1) < view.counts["Marine"]
            return [name] * (may_start and has_room and has_crew)
        pylons = _standing(view, "Pylon")
        is_due = all(view.counts[each] for each in needs) and 2.5 * len(pylons) <= len(towers)
        is_dark = may_start and has_room and all(unit.is_ready for unit in pylons)
        return ["Pylon"] * is_due + [name] * (may_start and has_room) + ["Pylon"] * is_dark

    def _site(self, scene: Scene, name: str, start: Point) -> Point | None:
        view, kind = scene.view, scene.view.kind(name)
        front, goal, ground = self.front(view, start), _goal(view, start), Sites(scene, self._layout, [])
        area, terrain = box(front, 2 * COVER_CELLS + 4), view.terrain
        in_sight = view.memory.seen_loops[area] >= view.loop - 70
        free = terrain.buildable[area] & in_sight & ~ground.occupied[area] & ~view.creep[area]
        sites = corner_of(area) + squares(free, kind.type.footprint)
        sites = sites[np.abs(sites - front) <= (4 if front == start else COVER_CELLS)]
        cost = np.abs(np.abs(sites - goal) - STAND_OFF) + 3 * (name == "Pylon") * (np.abs(sites - goal) < 10)
        if name == "Pylon" and front == start:
            cost = np.abs(sites - start)
        if len(sites) and (towers := [one for one in view.enemy_defences if one.kind.ground_range >= 0]):
            cost += 20 * (np.abs(sites[:, None] - positions(towers)).min(axis=1) < 8.5)
        for site in sites[cost.argsort(kind="stable")].tolist():
            has_failed = any(abs(site - at) < 1.5 and view.loop < loop + 600 for at, loop in self._tried.items())
            if not has_failed and ("needs_power" not in kind.type.traits or ground.is_powered(site)):
                return site
        return None


def _standing(view: View, name: str) -> list[Unit]:
    return within(view.named(name), view.memory.enemy_start.pos, SIEGE_RADIUS)


def _goal(view: View, start: Point) -> Point:
    targets = [unit for unit in view.enemy_townhalls if not unit.kind.is_flying]
    return nearest(targets, start).pos if targets else view.memory.enemy_start.pos
