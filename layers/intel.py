"""Signs of the enemy's plans that both the strategy and the scouts go by."""

import cmath

from ..gamedata.units import Race
from .geometry import Point, near_any, within
from .terrain import Base
from .unit import Unit
from .view import View

CLOAK_SIGNS = {"DarkShrine", "DarkTemplar", "Mothership", "Banshee", "Ghost", "LurkerDenMP", "LurkerMP"}
FIRST_PRODUCERS = {"Barracks", "Gateway", "WarpGate"}
PROXIES = FIRST_PRODUCERS | {"Bunker", "Factory", "RoboticsFacility", "Hatchery"}
RING_RADIUS = 11


def is_on_our_half(view: View, unit: Unit) -> bool:
    return abs(unit.pos - view.terrain.home.pos) < 1.3 * abs(unit.pos - view.memory.enemy_start.pos)


def proxies(view: View) -> list[Unit]:
    """The enemy's makers of walkers on our half, or bunkers. A stolen geyser or a blocked base is no attack."""
    if view.build_seconds > view.settings.strategic.threats.all_in_ends_seconds:
        return []
    return [unit for unit in view.enemy_structures if unit.kind.name in PROXIES and is_on_our_half(view, unit)]


def rushed_towers(view: View) -> list[Unit]:
    """The enemy's finished towers at our first two bases."""
    towers = [unit for unit in view.enemy_defences if unit.kind.ground_range >= 0]
    return near_any(towers, view.terrain.bases[:2], view.settings.strategic.threats.tower_radius) if towers else []


def is_hiding_producers(view: View) -> bool:
    """Whether the enemy's main has been seen without the barracks, gateway or forge that it should have by now."""
    start = view.memory.enemy_start.pos
    names = {unit.kind.name for unit in within(view.enemy_structures, start, 35)}
    was_circled = all(view.has_seen(place) for place in ring(view, start))
    is_due = view.memory.enemy_race != Race.ZERG and 70 < view.build_seconds < 180
    # One who has made nothing at all is not playing.
    workers = sum(unit.kind.is_worker for unit in view.memory.enemy_units.values())
    has_begun = len(names) > 1 or workers > view.starting_workers
    return (
        is_due
        and was_circled
        and has_begun
        and names.isdisjoint({*FIRST_PRODUCERS, "Forge"})
        and len(view.enemy_bases) < 2
    )


def ring(view: View, townhall: Point, radius: float = RING_RADIUS) -> list[Point]:
    """The places from which a scout sees all of a main."""
    circle = (townhall + cmath.rect(radius, cmath.tau * eighth / 8) for eighth in range(8))
    return [place for place in circle if view.terrain.can_walk(place)]


def has_expanded(view: View) -> bool:
    """Whether the enemy is known to have the bases of an economic opening: two, or three for Zerg."""
    return len(view.enemy_townhalls) > 1 + (view.memory.enemy_race == Race.ZERG)


def pulled_workers(view: View) -> list[Unit]:
    """The enemy's workers that were last seen far from its bases, early in the game."""
    settings = view.settings.strategic.threats
    if view.build_seconds > settings.rush_ends_seconds:
        return view.worker_mob
    homes = [view.memory.enemy_start.pos, *(hall.pos for hall in view.enemy_townhalls)]
    workers = [unit for unit in view.memory.enemy_units.values() if unit.kind.is_worker]
    return [unit for unit in workers if min(abs(unit.pos - home) for home in homes) > settings.pulled_cells]


def next_bases(view: View) -> list[Base]:
    """The nearest free ones on our side of the map. The enemy's own bases are the army's business."""
    terrain, to_enemy, settings = view.terrain, view.to_enemy, view.settings.reactive.clearing
    free = [base for base in terrain.bases if base not in view.bases and view.memory.mineral_fields[base]]
    share = settings.own_side_share
    return [one for one in free if terrain.to_home.length(one.pos) < share * to_enemy.length(one.pos)][: settings.bases]
