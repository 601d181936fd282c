"""The first look at the enemy, by a worker."""

import cmath

from layers.geometry import Point, within
from layers.reactive.scene import Scene
from layers.view import View

JOB = "scout"
LEAVES_SECONDS, RETURNS_SECONDS = 50, 170
CIRCLE_RADIUS = 11
STALE_SECONDS = 20


class WorkerScout:
    def __init__(self) -> None:
        self._has_left = False

    def __call__(self, scene: Scene) -> None:
        view, roster = scene.view, scene.roster
        if (
            not self._has_left
            and LEAVES_SECONDS <= view.seconds < RETURNS_SECONDS
            and view.worker_count >= 14
            and not view.worker_mob
        ):
            self._has_left = roster.hire(view, JOB, view.memory.enemy_start.pos) is not None
        for scout in roster.staff(view, JOB):
            if view.seconds > RETURNS_SECONDS or scout.life_share < 0.5 or within(view.dangers, scout.pos, 8):
                roster.release(scout.tag)
            elif not scout.is_doing("MOVE") or abs(scout.pos - view.memory.enemy_start.pos) < 45:
                scene.commands.move(scout, _next_look(view, scout.pos))


def _next_look(view: View, scout: Point) -> Point:
    """The nearest place that has been out of sight for a while: round the enemy's townhall, or its natural."""
    start = view.memory.enemy_start
    if not view.has_seen(start.pos):
        return start.pos
    circle = [start.pos + cmath.rect(CIRCLE_RADIUS, cmath.tau * eighth / 8) for eighth in range(8)]
    natural = view.terrain.natural_of(start).pos
    places = [place for place in circle if view.terrain.can_walk(place) and not view.has_seen(place)]
    places = places or [place for place in (start.pos, natural) if view.seconds_unseen(place) > STALE_SECONDS]
    waiting_spot = view.terrain.to_home.ahead(natural, 7)
    return min(places, key=lambda place: abs(place - scout), default=waiting_spot)
