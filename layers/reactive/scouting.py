"""Early looks at the enemy: a worker scout, a watch on the enemy's scout, and a picket at its door."""

import math

from ..geometry import Point, cell, nearest, within
from ..goals import Stance
from ..intel import has_expanded, ring
from ..kinds import KINDS
from ..roles import Role
from ..view import View
from .scene import Scene


class WorkerScout:
    """Looks over the enemy's main, and then watches its natural until it has expanded as usual."""

    def __init__(self) -> None:
        self._next_seconds = 0.0

    def __call__(self, scene: Scene) -> None:
        view, roles, settings = scene.view, scene.roles, scene.settings.scouting
        if not _has_more_to_see(scene):
            roles.dismiss(Role.WORKER_SCOUT)
            return
        if view.seconds >= self._next_seconds and not roles.tags(Role.WORKER_SCOUT) and not view.is_attacked:
            scene.hire(Role.WORKER_SCOUT, view.memory.enemy_start.pos)
        for scout in roles.units(Role.WORKER_SCOUT):
            self._next_seconds = view.seconds + settings.scout_pause_seconds
            if scout.life_share < 0.4:
                roles.unassign(scout.tag)
            elif within([unit for unit in view.dangers if unit.kind.ground_range >= 0], scout.pos, 10):
                scene.commands.move(scout, view.terrain.to_home.ahead(scout.pos, 12))
            else:
                scene.commands.move(scout, _next_look(view, scout.pos))


def _has_more_to_see(scene: Scene) -> bool:
    view, settings = scene.view, scene.settings.scouting
    seconds = view.build_seconds
    if view.worker_mob or view.worker_count < settings.fewest_workers or seconds < settings.leaves_seconds:
        return False
    if "rush" in scene.goal.threats and seconds < settings.rush_recall_seconds:
        return False
    return seconds < (settings.returns_seconds if has_expanded(view) else settings.watch_ends_seconds)


def _next_look(view: View, scout: Point) -> Point:
    """The nearest place that has been out of sight for a while: round the enemy's townhall, or its natural."""
    start, terrain, settings = view.memory.enemy_start, view.terrain, view.settings.reactive.scouting
    if not view.has_seen(start.pos) and not view.enemy_army:
        return start.pos
    natural, places = terrain.natural_of(start).pos, list[Point]()
    may_enter = view.build_seconds < settings.returns_seconds and not view.enemy_army
    if may_enter:
        places = [place for place in ring(view, start.pos) if not view.has_seen(place)]
    watched = [start.pos, natural] if may_enter else [natural]
    if len(view.enemy_townhalls) > 1 and not has_expanded(view):
        watched = [base.pos for base in terrain.bases_by_walk(start)[2:4] if base in terrain.reachable_bases]
        watched.append(terrain.natural_of(start).mineral_line)
    places = places or [one for one in watched if view.seconds_unseen(one) > settings.stale_seconds]
    return min(
        places, key=lambda place: abs(place - scout), default=terrain.to_home.ahead(natural, settings.door_cells)
    )


class ScoutFollower:
    """Follows a probe that lingers in our main, so that no cannon goes up unseen."""

    def __init__(self) -> None:
        self._first_seen_seconds = math.inf

    def __call__(self, scene: Scene) -> None:
        view, roles, settings = scene.view, scene.roles, scene.settings.scouting
        followers = roles.units(Role.SCOUT_FOLLOWER)
        is_watchful = view.build_seconds < settings.follow_until_seconds and not view.worker_mob
        near = within(view.enemies, view.terrain.home.pos, settings.follow_radius) if is_watchful else []
        probes = [unit for unit in near if unit.kind.name == "Probe" and not within(view.enemy_defences, unit.pos, 10)]
        if probes:
            self._first_seen_seconds = min(self._first_seen_seconds, view.seconds)
            if not followers and view.seconds > self._first_seen_seconds + settings.linger_seconds:
                scene.hire(Role.SCOUT_FOLLOWER, probes[0].pos)
        for follower in roles.units(Role.SCOUT_FOLLOWER):
            if probes and follower.life_share > 0.4:
                scene.commands.attack(follower, nearest(probes, follower.pos))
            else:
                roles.unassign(follower.tag)


class HomeScout:
    """Looks over the corners of our first two bases for cannons, once a forge or a probe has given cause."""

    def __call__(self, scene: Scene) -> None:
        view, roles, settings = scene.view, scene.roles, scene.settings.scouting
        first, last = settings.home_scout_seconds
        is_due = first < view.build_seconds < last and not scene.goal.threats & {"rush", "towers"}
        places = _unwatched_corners(view) if is_due and _fears_cannons(view) else []
        if not places:
            roles.dismiss(Role.HOME_SCOUT)
        elif scouts := roles.units(Role.HOME_SCOUT):
            scene.commands.move(scouts[0], min(places, key=lambda place: abs(place - scouts[0].pos)))
        elif not roles.tags(Role.HOME_SCOUT):
            scene.hire(Role.HOME_SCOUT, places[0])


def _fears_cannons(view: View) -> bool:
    """A probe that we have lost sight of at home, or a forge before the enemy's second base."""
    probes = [unit for unit in view.memory.enemy_units.values() if unit.kind.name == "Probe"]
    is_lost = any(unit.seen_loop < view.loop - 45 for unit in within(probes, view.terrain.home.pos, 30))
    return is_lost or ("Forge" in view.memory.enemy_kinds and len(view.enemy_townhalls) < 2)


def _unwatched_corners(view: View) -> list[Point]:
    terrain, stale = view.terrain, view.settings.reactive.scouting.stale_corner_seconds
    corners = [
        place
        for base, radius in zip(terrain.bases, (16, 11), strict=False)
        for place in ring(view, base.pos, radius)
        if terrain.height[cell(place)] == terrain.height[cell(base.pos)] and terrain.can_reach(place)
    ]
    return [place for place in corners if not view.has_seen(place) or view.seconds_unseen(place) > stale]


class Picket:
    """One cheap unit where the enemy's army has to pass. One that flies unseen looks over the enemy's main first."""

    def __init__(self) -> None:
        self._next_seconds = 0.0

    def __call__(self, scene: Scene) -> None:
        view, roles, start = scene.view, scene.roles, scene.view.memory.enemy_start
        settings = scene.settings.scouting
        if view.build_seconds < settings.picket_seconds:
            return
        # One that was posted just as it was told to morph is no picket.
        pickets = [unit for unit in roles.units(Role.PICKET) if view.race.picket in unit.kind.counts_as]
        roles.reassign(Role.PICKET, [unit.tag for unit in pickets])
        spare = [unit for unit in scene.free(view.named(view.race.picket)) if unit.is_ready]
        is_detector = bool(KINDS[view.race.picket].type.detection)
        least_at_home = int("cloak" in scene.goal.threats) if is_detector else 3 - 2 * view.race.shares_larvae
        if scene.goal.stance == Stance.PRESS or view.is_attacked or len(spare) + len(pickets) <= least_at_home:
            roles.dismiss(Role.PICKET)
            return
        cells = 10 if is_detector else settings.picket_cells
        natural = view.terrain.natural_of(start)
        post = view.terrain.to_home.ahead(natural.pos, cells)
        if not pickets and not view.dangers and view.seconds >= self._next_seconds:
            pickets = [nearest(spare, post)]
            roles.assign(pickets[0].tag, Role.PICKET)
        for picket in pickets:
            self._next_seconds = view.seconds + settings.picket_pause_seconds
            near = within(view.enemies, picket.pos, 12 if is_detector else 8)
            if any(unit.kind.type.detection if is_detector else unit.kind.is_army for unit in near):
                scene.commands.move(picket, view.terrain.to_home.ahead(picket.pos, 12))
            elif is_detector and view.seconds_unseen(start.pos) > 150 and picket.life_share == 1:
                scene.commands.move(picket, start.pos)
            elif not has_expanded(view) and view.seconds_unseen(natural.mineral_line) > settings.stale_natural_seconds:
                scene.commands.move(picket, natural.mineral_line)
            elif abs(picket.pos - post) > 3 and not picket.orders:
                scene.commands.move(picket, post)
