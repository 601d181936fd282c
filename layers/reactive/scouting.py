"""Early looks at the enemy: a worker scout, a watch on the enemy's scout, and a picket at its door."""

import math

from ..geometry import Point, nearest, within
from ..goals import Stance
from ..intel import is_hiding_producers, ring
from ..roles import Role
from ..view import View
from .scene import Scene

LEAVES_SECONDS, RETURNS_SECONDS = 45, 170
STALE_SECONDS = 20
HIDEOUTS = 6
"""How many of the bases nearest to home are searched for a proxy."""

SHADOW_ENDS_SECONDS = 170
SHADOW_RADIUS = 24
LINGER_SECONDS = 8
PICKET_SECONDS = 170
PICKET_PAUSE_SECONDS = 50
"""After a picket is lost."""

PICKET_CELLS = 26
"""From the enemy's natural, along its way to us."""


class WorkerScout:
    def __init__(self) -> None:
        self._has_left = False

    def __call__(self, scene: Scene) -> None:
        view, roles = scene.view, scene.roles
        if (
            not self._has_left
            and LEAVES_SECONDS <= view.seconds < RETURNS_SECONDS
            and view.worker_count >= 14
            and not view.worker_mob
        ):
            self._has_left = scene.hire(Role.WORKER_SCOUT, view.memory.enemy_start.pos) is not None
        for scout in roles.units(Role.WORKER_SCOUT):
            if view.seconds > RETURNS_SECONDS or scout.life_share < 0.5 or within(view.dangers, scout.pos, 8):
                roles.unassign(scout.tag)
            elif not scout.is_doing("MOVE") or abs(scout.pos - view.memory.enemy_start.pos) < 45:
                scene.commands.move(scout, _next_look(view, scout.pos))


def _next_look(view: View, scout: Point) -> Point:
    """The nearest place that has been out of sight for a while: round the enemy's townhall, or its natural."""
    start, terrain = view.memory.enemy_start, view.terrain
    if not view.has_seen(start.pos):
        return start.pos
    natural = terrain.natural_of(start).pos
    places = [place for place in ring(view, start.pos) if not view.has_seen(place)]
    if not places and is_hiding_producers(view):
        hideouts = [base.pos for base in terrain.bases[1:HIDEOUTS] if terrain.can_reach(base.pos)]
        places = [place for place in hideouts if not view.has_seen(place) or view.seconds_unseen(place) > 60]
    places = places or [place for place in (start.pos, natural) if view.seconds_unseen(place) > STALE_SECONDS]
    return min(places, key=lambda place: abs(place - scout), default=terrain.to_home.ahead(natural, 7))


class Shadow:
    """Follows a probe that lingers in our main, so that no cannon goes up unseen."""

    def __init__(self) -> None:
        self._first_seen_seconds = math.inf

    def __call__(self, scene: Scene) -> None:
        view, roles = scene.view, scene.roles
        shadows = roles.units(Role.SCOUT_FOLLOWER)
        is_watchful = view.seconds < SHADOW_ENDS_SECONDS and not view.worker_mob
        near = within(view.enemies, view.terrain.home.pos, SHADOW_RADIUS) if is_watchful else []
        probes = [unit for unit in near if unit.kind.name == "Probe" and not within(view.enemy_defences, unit.pos, 10)]
        if probes:
            self._first_seen_seconds = min(self._first_seen_seconds, view.seconds)
            if not shadows and view.seconds > self._first_seen_seconds + LINGER_SECONDS:
                scene.hire(Role.SCOUT_FOLLOWER, probes[0].pos)
        for shadow in roles.units(Role.SCOUT_FOLLOWER):
            if probes and shadow.life_share > 0.4:
                scene.commands.attack(shadow, nearest(probes, shadow.pos))
            else:
                roles.unassign(shadow.tag)


class Picket:
    """One cheap unit where the enemy's army has to pass. One that flies unseen looks over the enemy's main first."""

    def __init__(self) -> None:
        self._next_seconds: float = PICKET_SECONDS

    def __call__(self, scene: Scene) -> None:
        view, roles, start = scene.view, scene.roles, scene.view.memory.enemy_start
        pickets = roles.units(Role.PICKET)
        spare = [unit for unit in view.named(view.race.picket) if unit.is_ready and unit.tag not in roles.busy]
        is_detector = any(unit.kind.type.detection for unit in pickets + spare)
        least_at_home = int("cloak" in scene.goal.threats) if is_detector else 3
        if scene.goal.stance == Stance.PRESS or view.is_attacked or len(spare) + len(pickets) <= least_at_home:
            roles.dismiss(Role.PICKET)
            return
        post = view.terrain.to_home.ahead(view.terrain.natural_of(start).pos, 10 if is_detector else PICKET_CELLS)
        if not pickets and not view.dangers and view.seconds >= self._next_seconds:
            pickets = [nearest(spare, post)]
            roles.assign(pickets[0].tag, Role.PICKET)
        for picket in pickets:
            self._next_seconds = view.seconds + PICKET_PAUSE_SECONDS
            near = within(view.enemies, picket.pos, 12 if is_detector else 8)
            if any(unit.kind.type.detection if is_detector else unit.kind.is_army for unit in near):
                scene.commands.move(picket, view.terrain.to_home.ahead(picket.pos, 12))
            elif is_detector and view.seconds_unseen(start.pos) > 150 and picket.life_share == 1:
                scene.commands.move(picket, start.pos)
            elif abs(picket.pos - post) > 3 and not picket.orders:
                scene.commands.move(picket, post)
