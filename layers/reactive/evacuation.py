"""Which bases the workers leave, and which ways between bases are closed to them."""

from ..geometry import Point, positions, within
from ..terrain import Base
from ..unit import Unit, value
from ..view import View

ARMY_IN_RAIDS = 3
"""So many times the least raid is an army, which workers cannot get at."""


def is_overrun(view: View, base: Base, rally: Point) -> bool:
    """Workers count as defenders only against a few melee units, and an army that falls back not at all."""
    settings = view.settings.reactive.mining
    army = within(enemy_army(view), base.mineral_line, settings.army_evacuate_radius)
    if base is not view.terrain.home and value(army) >= ARMY_IN_RAIDS * settings.evacuate_value:
        is_serious = value(army) > view.settings.strategic.serious_attack_share * view.army_value
        is_given_up = is_serious and abs(rally - base.pos) > settings.safe_radius
        defenders = view.defenders if is_given_up else view.army + view.defenders
        return view.odds(within(defenders, base.pos, settings.safe_radius), army) < settings.evacuate_odds
    near = within(view.dangers, base.mineral_line, settings.evacuate_radius)
    raiders = [unit for unit in near if unit.kind.ground_range >= 0]
    if not raiders or value(raiders) < settings.evacuate_value:
        return False
    is_handful = value(raiders) < ARMY_IN_RAIDS * settings.evacuate_value
    workers_fight = is_handful and all(unit.kind.is_melee for unit in raiders)
    defenders = view.army + view.defenders + (view.workers if workers_fight else [])
    return view.odds(within(defenders, base.pos, settings.safe_radius), raiders) < settings.evacuate_odds


def enemy_army(view: View) -> list[Unit]:
    """What can hit a worker, with what was seen lately, since the workers that saw it have left."""
    return [unit for unit in view.fresh_fighters if unit.kind.ground_range >= 0]


def closed_townhalls(view: View, start: Point, army: list[Unit]) -> list[Unit]:
    """Those to which the walk leads past that army."""
    settings, to_home, closed = view.settings.reactive.mining, view.terrain.to_home, []
    way_home = set(to_home.path(start))
    for townhall in view.bases.values():
        way = list(way_home.symmetric_difference(to_home.path(townhall.pos)))
        if way and abs(townhall.pos - start) > settings.evacuate_radius:
            gaps = abs(positions(army)[:, None] - way).min(axis=1).tolist()
            near = [unit for unit, gap in zip(army, gaps, strict=True) if gap < settings.evacuate_radius]
            if value(near) >= settings.evacuate_value:
                closed.append(townhall)
    return closed
