"""The paper's four tactics. Each turns a squad into missions for the reactive layer."""

from collections.abc import Callable, Sequence

from ...gamedata.units import Race
from ..fight import is_kited
from ..geometry import Point, centre, nearest, towards, within
from ..goals import Mission, Mode, Stance
from ..terrain import Base
from ..unit import Unit, value
from ..view import View
from .hunt import search
from .operations.operation import Operation
from .squads import ATTACK, CONQUER, EXPLORE, RETREAT, Squad, can_hit

Tactic = Callable[[Squad], Sequence[Mission | Operation]]


def attack(squad: Squad) -> list[Mission]:
    """Fight the enemy in contact, or the one at home, or else march on the nearest of its structures."""
    view, settings = squad.view, squad.settings
    foes = _hittable(squad, [foe for foe in squad.foes if view.loop - foe.seen_loop < settings.just_seen_loops])
    # Flyers lead walkers a dance, and are shot only as they come close.
    foes = [foe for foe in foes if not foe.kind.is_flying or foe in squad.intruders or _can_catch(squad, foe)]
    if squad.goal.stance == Stance.PRESS and not squad.intruders and within(view.enemy_townhalls, squad.pos, 25):
        kinds = {unit.kind: unit for unit in squad.units if unit.kind.is_armed}.values()
        foes = [foe for foe in foes if not all(is_kited(unit, foe) for unit in kinds if unit.kind.type.supply >= 1)]
    # Strays are not worth turning an army for, least of all from the enemy's workers.
    if value(foes) > settings.stray_share * (1 + bool(within(view.enemy_bases, squad.pos, 30))) * squad.value:
        target = nearest(foes, squad.pos).pos
    elif squad.intruders:
        target = nearest(squad.intruders, centre(squad.intruders)).pos
    elif squad.main and not view.is_hunting and not _is_vanguard(squad):
        if _is_ahead(squad, squad.main):
            return [Mission(squad.tags, Mode.HOLD, squad.pos)]
        target = squad.main.pos
    elif squad.foes and squad.goal.stance != Stance.PRESS:
        target = nearest(squad.foes, squad.pos).pos
    elif _had_better_gather(squad):
        return [Mission(squad.tags, Mode.HOLD, squad.pos)]
    elif (objective := _objective(squad)) is not None:
        target = objective
    else:
        return explore(squad)
    return [Mission(squad.tags, Mode.FIGHT, target)]


def explore(squad: Squad) -> list[Mission]:
    """Send one fast unit to the base that we know least about. With no enemy left to find there, search the map."""
    view = squad.view
    if view.is_hunting:
        return search(squad)
    scout = max(squad.units, key=lambda unit: (not unit.kind.is_flying, unit.kind.speed / unit.kind.value))
    missions = retreat(squad)
    if scout.kind.speed and (base := least_known_base(view)):
        missions.append(Mission((scout.tag,), Mode.SCOUT, base.pos, is_routine=True))
    return missions


def retreat(squad: Squad) -> list[Mission]:
    """Go back to the rally, and stand there. Followed there or cut off from it, fight with everything."""
    if squad.is_cornered and squad.local_odds > squad.settings.hopeless_odds:
        return [Mission(squad.tags, Mode.FIGHT, nearest(squad.foes, squad.pos).pos)]
    if squad.is_cut_off:
        closest = nearest(squad.foes, squad.pos).pos
        if squad.local_odds > squad.settings.break_through_odds:
            return [Mission(squad.tags, Mode.FIGHT, closest)]
        return [Mission(squad.tags, Mode.FLEE, _away_from(squad, closest))]
    return [Mission(squad.tags, Mode.HOLD if squad.is_at_rally else Mode.FLEE, squad.goal.rally)]


def _away_from(squad: Squad, danger: Point) -> Point:
    """The nearest base that lies farther from it than the squad does."""
    view = squad.view
    bases = [base.pos for base in view.terrain.reachable_bases if base not in view.enemy_bases]
    clear = [place for place in bases if abs(place - danger) > abs(place - squad.pos) + 0.5 * abs(squad.pos - danger)]
    return min(clear, key=lambda place: (abs(place - squad.pos), place.real), default=squad.goal.rally)


def conquer(squad: Squad) -> list[Mission]:
    """Take the nearest territory: when pressing, one of the enemy's, and otherwise the site of our next base."""
    view = squad.view
    held = [base for base in view.enemy_bases if base in view.terrain.reachable_bases]
    free = [base for base in view.terrain.bases if base not in view.bases and base in view.terrain.reachable_bases]
    if squad.goal.stance == Stance.PRESS and held:
        return [Mission(squad.tags, Mode.FIGHT, nearest(held, squad.pos).pos)]
    if not free:
        return retreat(squad)
    # In front of the site, so as not to stand in the builder's way.
    guard_post = view.to_enemy.ahead(free[0].pos, 7)
    return [Mission(squad.tags, Mode.FIGHT, free[0].pos if free[0] in held else guard_post)]


TACTICS: dict[str, Tactic] = {ATTACK: attack, EXPLORE: explore, RETREAT: retreat, CONQUER: conquer}
"""Attack, Explore, Retreat and Conquer: by name, functions from a `Squad` to its missions."""


def least_known_base(view: View) -> Base | None:
    """Of the enemy's bases and the two that it would take next, the one longest out of sight."""
    by_walk, reachable = view.terrain.bases_by_walk(view.memory.enemy_start), view.terrain.reachable_bases
    likely = [base for base in by_walk if base not in view.bases and base in reachable][: len(view.enemy_bases) + 2]
    return max(likely, key=lambda base: view.seconds_unseen(base.pos), default=None)


def _hittable(squad: Squad, enemies: list[Unit]) -> list[Unit]:
    """Those that some unit of the squad can hit."""
    one_of_each = list({unit.kind: unit for unit in squad.units}.values()) if enemies else []
    return [enemy for enemy in enemies if can_hit(one_of_each, [enemy])]


def _is_vanguard(squad: Squad) -> bool:
    """Whether it is in an enemy base already. It does not walk back from there to meet a larger squad behind it."""
    at_a_base = within(squad.view.enemy_bases, squad.pos, squad.settings.near_workers_radius)
    is_behind = squad.main is not None and not within(squad.view.enemy_bases, squad.main.pos, 30)
    return squad.goal.stance == Stance.PRESS and bool(at_a_base) and is_behind


def _is_ahead(squad: Squad, main: Squad) -> bool:
    """Whether the main squad is on its way to it. Walking back would cost the attack that walk twice."""
    to_enemy, settings = squad.view.to_enemy, squad.settings
    is_coming = squad.goal.stance == Stance.PRESS and main.tactic in (ATTACK, CONQUER) and not main.foes
    is_large = squad.value >= settings.smallest_squad_share * main.value
    return is_coming and is_large and to_enemy.length(squad.pos) + settings.join_gap < to_enemy.length(main.pos)


def _had_better_gather(squad: Squad) -> bool:
    """Whether much of the army is still on its way, and would be missed in the fight that lies ahead."""
    view, goal, settings = squad.view, squad.goal, squad.settings
    if goal.is_all_in:
        return False  # The enemy gains more from the wait.
    is_short = squad.following_value > settings.worth_waiting_for_share * squad.value
    is_needed = squad.value < settings.safe_lead * max(goal.enemy_army_value, view.enemy_army_value)
    is_forward = abs(squad.pos - view.memory.enemy_start.pos) < abs(squad.pos - view.terrain.home.pos)
    return is_short and is_needed and is_forward and not within(view.enemy_structures, squad.pos, 12)


def _can_catch(squad: Squad, flyer: Unit) -> bool:
    """Whether it is near, or is a slow one that would shell us from afar, or we have flyers to send."""
    has_wings = any(unit.kind.is_flying and unit.kind.air_range >= 0 for unit in squad.units)
    is_artillery = flyer.kind.ground_range >= squad.settings.artillery_range
    return has_wings or is_artillery or abs(flyer.pos - squad.pos) < squad.settings.close_flyer_radius


def _objective(squad: Squad) -> Point | None:
    """Workers, then bases, then any structure. What stands in the way is destroyed on the way."""
    view = squad.view
    radius = squad.settings.near_workers_radius
    workers = [unit for unit in within(view.enemies, squad.pos, radius) if unit.kind.is_worker]
    if len(workers) >= 3 and view.terrain.can_reach(centre(workers)):
        return nearest(workers, centre(workers)).pos
    if bases := [base for base in view.enemy_bases if base in view.terrain.reachable_bases]:
        # A timing attack has no time for an outlying base, unless going there draws tanks out of their siege.
        if squad.goal.is_all_in and view.memory.enemy_race != Race.TERRAN:
            start = view.memory.enemy_start
            bases = [base for base in bases if base in (start, view.terrain.natural_of(start))] or bases
        if close := within(bases, squad.pos, radius):
            return towards(close[0].pos, close[0].mineral_line, 4)
        return min(bases, key=lambda base: abs(base.pos - squad.pos) + view.terrain.to_home.length(base.pos)).pos
    structures = _hittable(squad, view.enemy_structures)
    grounded = [unit for unit in structures if not unit.kind.is_flying and view.terrain.can_reach(unit.pos)]
    return nearest(grounded, squad.pos).pos if grounded else None
