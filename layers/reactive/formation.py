"""Arcs: a party that waits for the enemy, or is about to attack it, stands so that all can shoot at once."""

import cmath
import math

from ..geometry import Point, cell, nearest, within
from ..goals import Mission, Mode
from ..matchups import FEARED_RANGE, indices
from ..terrain import SAME_LEVEL
from ..unit import Unit, value
from ..view import View
from .contact import Party

FEWEST_UNITS = 6
SPACING = 1.7
HALF_ANGLE = math.radians(65)
MOST_ROWS = 9

HOLD_RADIUS = 6
"""A party that holds a place bends round a point this far along the enemy's way to it."""

STANDOFF = 3.0
"""An attack forms up this far outside the enemy's range."""

NOTICE = 8
"""It begins to when its first unit is this far from the arc."""

FORMING_LOOPS = 64
REST_LOOPS = 240
"""Once an attack has formed up or been fired on, it goes in, and does not form up again for this long."""

WORTHY_SHARE = 0.3
"""An enemy worth less than this share of the party is simply overrun."""


class Formations:
    def __init__(self) -> None:
        self._began_loops: dict[int, int] = {}
        """By tag, when each unit last began to form up."""

    def posts(self, view: View, mission: Mission, party: Party) -> dict[int, Point]:
        walkers = [unit for unit in party.units if not unit.kind.is_flying]
        if len(walkers) < FEWEST_UNITS:
            return {}
        if mission.mode == Mode.HOLD:
            focus = view.terrain.to_enemy_starts[view.memory.enemy_start].ahead(mission.target, HOLD_RADIUS)
            return arc(view, walkers, focus, mission.target)
        return self._before_attack(view, party, walkers) if mission.mode == Mode.FIGHT else {}

    def _before_attack(self, view: View, party: Party, walkers: list[Unit]) -> dict[int, Point]:
        foes = [foe for foe in within(view.fresh_fighters, party.anchor, 30) if foe.kind.ground_range >= 0]
        if value(foes) < WORTHY_SHARE * value(party.units):
            return {}
        began = max(self._began_loops.get(unit.tag, -REST_LOOPS) for unit in walkers)
        if any(fighter.target or fighter.exposure > 0 for fighter in party.engaged):
            self._began_loops = self._mark(view, walkers, view.loop - FORMING_LOOPS)
            return {}
        if began + FORMING_LOOPS <= view.loop < began + REST_LOOPS:
            return {}
        reaches = FEARED_RANGE[indices(foes), walkers[0].kind.index].tolist()
        inside = max(reach - abs(foe.pos - party.anchor) for foe, reach in zip(foes, reaches, strict=True))
        focus = nearest(foes, party.anchor).pos
        radius = max(inside + abs(focus - party.anchor), 4) + STANDOFF
        if abs(nearest(walkers, focus).pos - focus) > radius + NOTICE:
            return {}
        if view.loop >= began + REST_LOOPS:
            self._began_loops = self._mark(view, walkers, view.loop)
        return arc(view, walkers, focus, focus + cmath.rect(radius, cmath.phase(party.anchor - focus)))

    def _mark(self, view: View, units: list[Unit], loop: int) -> dict[int, int]:
        return {tag: at for tag, at in self._began_loops.items() if tag in view.own} | {one.tag: loop for one in units}


def arc(view: View, units: list[Unit], focus: Point, middle: Point) -> dict[int, Point]:
    """Posts in rows round the focus, the first row through `middle`. Short weapons stand in front."""
    terrain, facing = view.terrain, middle - focus
    if not terrain.can_walk(middle) or not facing:
        return {}
    level, walk = terrain.height[cell(middle)], terrain.to_home.length(middle)
    structures = within(view.structures, middle, 25)
    waiting = sorted(units, key=lambda unit: (unit.kind.ground_range if unit.kind.is_armed else 7, unit.tag))
    posts: dict[int, Point] = {}
    for row in range(MOST_ROWS):
        radius = abs(facing) + row * SPACING
        half = int(HALF_ANGLE * radius / SPACING)
        turns = sorted(range(-half, half + 1), key=abs)
        places = [focus + facing * cmath.rect(radius / abs(facing), turn * SPACING / radius) for turn in turns]
        places = [
            place
            for place in places
            if terrain.can_walk(place)
            and abs(terrain.height[cell(place)] - level) < SAME_LEVEL
            and not abs(terrain.to_home.length(place) - walk) > 1.5 * abs(place - middle) + 2
            and not any(abs(place - structure.pos) < structure.kind.type.radius + 1 for structure in structures)
        ][: len(waiting)]
        placed, waiting = waiting[: len(places)], waiting[len(places) :]
        placed.sort(key=lambda unit: cmath.phase((unit.pos - focus) / facing))
        places.sort(key=lambda place: cmath.phase((place - focus) / facing))
        posts |= {unit.tag: place for unit, place in zip(placed, places, strict=True)}
        if not waiting:
            break
    return posts
