"""The cover of our towers, in which a small army holds a larger one."""

from collections.abc import Iterable

from .geometry import Point, near_any, within
from .unit import Unit, value
from .view import View

COVER_RADIUS = 10
"""Towers this close to a place cover it."""

BATTERY_REACH = 9
"""A unit that a battery can heal shoots about this far from it."""


def towers_at(view: View, place: Point) -> list[Unit]:
    """Those that can help against walkers now."""
    towers = [unit for unit in view.defenders if unit.kind.is_structure and unit.kind.ground_range >= 0]
    return within(towers + batteries(view), place, COVER_RADIUS)


def batteries(view: View) -> list[Unit]:
    """Those with energy to heal."""
    return [unit for unit in view.named("ShieldBattery") if unit.is_working and unit.energy > 20]


def cover_at(view: View, place: Point) -> list[Unit]:
    """Its towers, if they are so much of our strength that the army does better to stay with them."""
    towers, settings = towers_at(view, place), view.settings.strategic.threats
    worth = settings.tower_worth * value(towers + view.passengers(towers))
    return towers if worth > settings.cover_share * view.army_value else []


def is_covered(towers: list[Unit], enemy: Unit) -> bool:
    """Whether a fight with that enemy would have the towers' help."""
    return any(abs(tower.pos - enemy.pos) <= _reach(tower) + enemy.kind.type.radius for tower in towers)


def is_under_fire(road: Iterable[Point], enemies: list[Unit]) -> bool:
    """Whether a walker on it would be in the range of one of them."""
    return any(abs(unit.pos - point) < unit.kind.ground_range + 2 for point in road for unit in enemies)


def cut_off_townhalls(view: View) -> list[Unit]:
    """Ours from which the way home leads past a tower of the enemy's."""
    if not (towers := near_any(view.enemy_defences, view.townhalls, 25) if view.enemy_defences else []):
        return []
    to_home, home = view.terrain.to_home, view.terrain.home
    ways = {hall: to_home.path(base.pos)[:-6:3] for base, hall in view.bases.items() if base is not home}
    return [hall for hall, way in ways.items() if is_under_fire(way, towers)]


def _reach(tower: Unit) -> float:
    return tower.kind.ground_range + tower.kind.type.radius if tower.kind.is_armed else BATTERY_REACH
