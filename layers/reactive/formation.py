"""Arcs: a group that waits for the enemy, or is about to attack it, stands so that all can shoot at once."""

import cmath
import math

from ..geometry import Point, cell, nearest, within
from ..goals import Mission, Mode
from ..matchups import FEARED_RANGE, indices
from ..terrain import SAME_LEVEL
from ..unit import Unit, value
from ..view import View
from .contact import Group

MOST_ROWS = 9
KEPT_ARCS = 3
STRUCTURES_RADIUS = 25


class Formations:
    def __init__(self) -> None:
        self._began_loops: dict[int, int] = {}
        """By tag, when each unit last began to form up."""
        self._held_rows: dict[object, list[tuple[Point, ...]]] = {}

    def posts(self, view: View, mission: Mission, group: Group) -> dict[int, Point]:
        settings = view.settings.reactive.micro
        if len(group.units) < settings.fewest_in_arc or mission.mode not in (Mode.HOLD, Mode.FIGHT):
            return {}
        walkers = [unit for unit in group.units if not unit.kind.is_flying]
        if len(walkers) < settings.fewest_in_arc:
            return {}
        if mission.mode == Mode.HOLD and group.cover:
            return {}  # The wings of an arc would stand outside it.
        if mission.mode == Mode.HOLD:
            focus = view.to_enemy.ahead(mission.target, settings.hold_arc_radius)
            return self._holding_posts(view, walkers, focus, mission.target)
        return self._before_attack(view, group, walkers)

    def _holding_posts(self, view: View, walkers: list[Unit], focus: Point, middle: Point) -> dict[int, Point]:
        """An army waits at one place for minutes, so the rows are kept until a structure there comes or goes."""
        key = focus, middle, tuple([unit.pos for unit in within(view.structures, middle, STRUCTURES_RADIUS)])
        if key not in self._held_rows:
            self._held_rows = dict(list(self._held_rows.items())[-KEPT_ARCS:]) | {key: []}
        return arc(view, walkers, focus, middle, self._held_rows[key])

    def _before_attack(self, view: View, group: Group, walkers: list[Unit]) -> dict[int, Point]:
        settings = view.settings.reactive.micro
        foes = [foe for foe in within(view.fresh_fighters, group.anchor, 30) if foe.kind.ground_range >= 0]
        if not foes or value(foes) < settings.worth_an_arc_share * value(group.units):
            return {}
        forming_loops, rest_loops = settings.forming_loops, settings.forming_rest_loops
        began = max(self._began_loops.get(unit.tag, -rest_loops) for unit in walkers)
        if any(fighter.target or fighter.exposure > 0 for fighter in group.engaged):
            self._began_loops = self._mark(view, walkers, view.loop - forming_loops)
            return {}
        if began + forming_loops <= view.loop < began + rest_loops:
            return {}
        reaches = FEARED_RANGE[indices(foes), walkers[0].kind.index].tolist()
        inside = max(reach - abs(foe.pos - group.anchor) for foe, reach in zip(foes, reaches, strict=True))
        focus = nearest(foes, group.anchor).pos
        radius = max(inside + abs(focus - group.anchor), 4) + settings.standoff
        if abs(nearest(walkers, focus).pos - focus) > radius + settings.forming_notice:
            return {}
        if view.loop >= began + rest_loops:
            self._began_loops = self._mark(view, walkers, view.loop)
        return arc(view, walkers, focus, focus + cmath.rect(radius, cmath.phase(group.anchor - focus)), [])

    def _mark(self, view: View, units: list[Unit], loop: int) -> dict[int, int]:
        return {tag: at for tag, at in self._began_loops.items() if tag in view.own} | {one.tag: loop for one in units}


def arc(view: View, units: list[Unit], focus: Point, middle: Point, rows: list[tuple[Point, ...]]) -> dict[int, Point]:
    """Posts in rows round the focus, the first row through `middle`. Short weapons stand in front.

    `rows` holds the rows that have been worked out so far, and gains those that it takes.
    """
    if not view.terrain.can_walk(middle) or not (facing := middle - focus):
        return {}
    waiting = sorted(units, key=lambda unit: (unit.kind.ground_range if unit.kind.is_armed else 7, unit.tag))
    posts: dict[int, Point] = {}
    for row in range(MOST_ROWS):
        if row == len(rows):
            rows.append(_row(view, focus, middle, row))
        places = sorted(rows[row][: len(waiting)], key=lambda place: cmath.phase((place - focus) / facing))
        placed, waiting = waiting[: len(places)], waiting[len(places) :]
        placed.sort(key=lambda unit: cmath.phase((unit.pos - focus) / facing))
        posts |= {unit.tag: place for unit, place in zip(placed, places, strict=True)}
        if not waiting:
            break
    return posts


def _row(view: View, focus: Point, middle: Point, row: int) -> tuple[Point, ...]:
    """The places that are level with `middle`, a short walk from it and clear of structures, from the middle out."""
    terrain, settings, facing = view.terrain, view.settings.reactive.micro, middle - focus
    level, walk = terrain.height.item(cell(middle)), terrain.to_home.length(middle)
    structures = within(view.structures, middle, STRUCTURES_RADIUS)
    spacing = settings.arc_spacing
    radius = abs(facing) + row * spacing
    half = int(math.radians(settings.arc_degrees / 2) * radius / spacing)
    turns = sorted(range(-half, half + 1), key=abs)
    return tuple(
        place
        for place in (focus + facing * cmath.rect(radius / abs(facing), turn * spacing / radius) for turn in turns)
        if terrain.can_walk(place)
        and abs(terrain.height.item(cell(place)) - level) < SAME_LEVEL
        and not abs(terrain.to_home.length(place) - walk) > 1.5 * abs(place - middle) + 2
        and not any(abs(place - structure.pos) < structure.kind.type.radius + 1 for structure in structures)
    )
