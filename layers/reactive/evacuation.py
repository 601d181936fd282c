"""Which bases the workers leave, and which ways between bases are closed to them."""

from ..geometry import Point, near_any, positions, within
from ..terrain import Base
from ..unit import Unit, value
from ..view import View

ARMY_IN_RAIDS = 3
"""So many times the least raid is an army, which workers cannot get at."""


def is_overrun(view: View, base: Base, rally: Point) -> bool:
    """Workers count as defenders only against a few melee units, and an army that falls back not at all."""
    settings = view.settings.reactive.mining
    if base is not view.terrain.home and _is_left_to_the_enemy(view, base, rally):
        return True
    army = within(enemy_army(view), base.mineral_line, settings.army_evacuate_radius)
    if base is not view.terrain.home and value(army) >= ARMY_IN_RAIDS * settings.evacuate_value:
        is_serious = value(army) > view.settings.strategic.serious_attack_share * view.army_value
        is_given_up = is_serious and abs(rally - base.pos) > settings.safe_radius
        defenders = view.defenders if is_given_up else view.army + view.defenders
        return view.odds(within(defenders, base.pos, settings.safe_radius), army) < settings.evacuate_odds
    near = within(view.dangers, base.pos, settings.evacuate_radius + 2)
    raiders = [unit for unit in near if unit.kind.ground_range >= 0 and not _can_follow(view, unit)]
    if value(raiders) < settings.evacuate_value:
        return False
    is_in_line = bool(within(raiders, base.mineral_line, settings.evacuate_radius))
    if not is_in_line and not near_any(raiders, view.workers, settings.worker_danger_radius):
        return False
    is_handful = value(raiders) < ARMY_IN_RAIDS * settings.evacuate_value
    workers_fight = is_handful and all(unit.kind.is_melee for unit in raiders)
    defenders = view.army + view.defenders + (view.workers if workers_fight else [])
    return view.odds(near_any(defenders, raiders, settings.helping_radius), raiders) < settings.evacuate_odds


def _is_left_to_the_enemy(view: View, base: Base, rally: Point) -> bool:
    """Whether our army waits in the main for a larger one, whose walkers are at this base's door."""
    settings, to_home = view.settings.reactive.mining, view.terrain.to_home
    inside = to_home.length(base.pos) - settings.helping_radius
    if to_home.length(rally) > inside or view.enemy_army_value < view.army_value:
        return False
    near = within(enemy_army(view), base.pos, settings.siege_radius)
    walkers = [unit for unit in near if not unit.kind.is_flying and to_home.length(unit.pos) > inside]
    guards = within(view.army + view.defenders, base.pos, settings.safe_radius)
    return value(walkers) >= settings.evacuate_value and view.odds(guards, walkers) < settings.evacuate_odds


def _can_follow(view: View, enemy: Unit) -> bool:
    """Workers that run from a fast flyer stop mining, and die all the same."""
    return enemy.kind.is_flying and enemy.kind.speed > 0.95 * view.kind(view.race.worker).speed


def enemy_army(view: View) -> list[Unit]:
    """What can hit a worker, with what was seen lately, since the workers that saw it have left."""
    return [unit for unit in view.fresh_fighters if unit.kind.ground_range >= 0]


def closed_townhalls(view: View, start: Point, army: list[Unit]) -> list[Unit]:
    """Those to which the walk leads past that army."""
    settings, to_home, closed = view.settings.reactive.mining, view.terrain.to_home, []
    for townhall in view.bases.values():
        way = to_home.between(start, townhall.pos)
        if way and abs(townhall.pos - start) > settings.evacuate_radius:
            gaps = abs(positions(army)[:, None] - way).min(axis=1).tolist()
            near = [unit for unit, gap in zip(army, gaps, strict=True) if gap < settings.evacuate_radius]
            if value(near) >= settings.evacuate_value:
                closed.append(townhall)
    return closed
