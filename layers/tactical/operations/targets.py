"""Where each kind of operation may go now. An empty list means that this is not the time for it."""

from collections.abc import Callable

from ....gamedata.clock import LOOPS_PER_SECOND
from ...geometry import Point, box, cell, near_any, towards, within
from ...goals import Stance
from ...terrain import SAME_LEVEL, Base
from ...unit import value
from ...view import View
from ..squads import Squad
from .prospects import Outlook

Targets = Callable[[Outlook], list[Point]]

LINE_CELLS = 4.5
"""From a townhall to where its workers are."""

POST_CELLS = 4
"""A post lies this far behind the slope or the narrows that it holds."""

CHOKE_SIDE = 11
OPEN_SHARE = 0.6
"""With less of a square of that side walkable, the way is a choke."""


def mineral_lines(outlook: Outlook) -> list[Point]:
    """Those farthest from the enemy's army."""
    view = outlook.view
    rising = view.terrain.bases_near(
        [hall for hall in view.enemy_townhalls if hall.is_visible and not hall.is_ready], 6
    )
    return _farthest(outlook, [base for base in outlook.enemy_bases if base not in rising])


def open_mineral_lines(outlook: Outlook) -> list[Point]:
    """For walkers. A main base lies behind a ramp that is easily closed, so it counts only if it is the only one."""
    start = outlook.view.memory.enemy_start
    bases = [base for base in outlook.enemy_bases if base in outlook.view.terrain.reachable_bases]
    bases = [base for base in bases if base is not start] or bases
    outermost = sorted(bases, key=lambda base: -abs(base.pos - start.pos))
    return _farthest(outlook, outermost[: outlook.view.settings.tactical.operations.most_targets])


def outlying_mineral_lines(outlook: Outlook) -> list[Point]:
    """Beyond the natural, while our army stays at home."""
    view, start = outlook.view, outlook.view.memory.enemy_start
    bases = [base for base in view.enemy_bases if base in view.terrain.reachable_bases]
    outlying = [base for base in bases if base not in (start, view.terrain.natural_of(start))]
    return _farthest(outlook, outlying) if outlook.goal.stance == Stance.GROW else []


def behind_their_army(outlook: Outlook) -> list[Point]:
    """While most of the enemy's army is known to be on our side of the map."""
    is_out = outlook.view.advance(outlook.enemy_place) < 0.5
    return open_mineral_lines(outlook) if is_out else []


def beside_our_attack(outlook: Outlook) -> list[Point]:
    """While the main squad is on its way to attack, the bases other than the one nearest to it."""
    main, settings = outlook.squads[0], outlook.view.settings.tactical.operations
    if outlook.goal.stance != Stance.PRESS or outlook.view.advance(main.pos) < settings.prong_advance:
        return []
    lines = sorted(open_mineral_lines(outlook), key=lambda line: abs(line - main.pos))
    return [line for line in lines[1:] if abs(line - lines[0]) > 2 * settings.target_radius]


def new_bases(outlook: Outlook) -> list[Point]:
    """Those beyond the natural that were unfinished when we last saw them, or that had no workers yet."""
    view, start = outlook.view, outlook.view.memory.enemy_start
    radius, new = view.settings.tactical.operations.target_radius, []
    for base, hall in view.terrain.bases_near(view.enemy_townhalls, 6).items():
        if base in view.terrain.reachable_bases and base not in (start, view.terrain.natural_of(start)):
            workers = [
                unit for unit in within(view.memory.enemy_units.values(), base.pos, radius) if unit.kind.is_worker
            ]
            if not hall.is_ready or len(workers) < 4:
                new.append(hall.pos)
    return new


def strong_posts(outlook: Outlook) -> list[Point]:
    """While an army comes for the waiting main squad: high ground or a choke on its way, close to the rally."""
    view, main, settings = outlook.view, outlook.squads[0], outlook.view.settings.tactical.operations
    if outlook.goal.stance == Stance.PRESS or main.foes or view.is_attacked:
        return []
    if not is_approached(main, settings.decision_seconds):
        return []
    rally, height, reach = outlook.goal.rally, view.terrain.height, settings.post_reach
    road = view.terrain.to_home.path(rally, reach // 2)[::-1] + view.to_enemy.path(rally, reach + 2 * POST_CELLS)[1:]
    strengths = {}
    for post, narrows, below in zip(road, road[POST_CELLS:], road[2 * POST_CELLS :], strict=False):
        is_above = height[cell(post)] > height[cell(below)] + SAME_LEVEL and height[cell(post)] >= height[cell(narrows)]
        tightness = max(0, OPEN_SHARE - view.terrain.walkable[box(narrows, CHOKE_SIDE)].mean())
        if (is_above or tightness) and abs(post - main.pos) < abs(post - outlook.enemy_place):
            strengths[post] = height[cell(post)] / 1000 + is_above + tightness
    return [max(strengths, key=strengths.__getitem__)] if strengths else []


def is_approached(squad: Squad, seconds: float) -> bool:
    """Whether a good part of an army of the enemy's has been seen on its way here, in those last seconds."""
    view, settings = squad.view, squad.settings.operations
    since = view.loop - seconds * LOOPS_PER_SECOND
    army = [one for one in view.enemy_army if one.seen_loop > since and one.kind.is_army and not one.kind.is_flying]
    return value(near_any(army, squad.units, settings.approach_radius)) > settings.approach_share * squad.value


def is_left_alone(squad: Squad) -> bool:
    return squad.goal.stance == Stance.PRESS or not is_approached(squad, squad.settings.operations.approach_seconds)


def landing_site(view: View, line: Point) -> Point:
    """Beside the workers, on their level, and out of the reach of what shoots flyers, where that can be had."""
    terrain, base = view.terrain, min(view.terrain.bases, key=lambda base: abs(base.pos - line))
    outward = towards(0j, line - base.pos or 1, 8)
    sites = [base.pos + outward * turn for turn in (1.3, 0.5 + 1j, 0.5 - 1j, 1j, -1j)]
    level = terrain.height[cell(base.pos)]
    sites = [one for one in sites if terrain.can_walk(one) and abs(terrain.height[cell(one)] - level) < SAME_LEVEL]
    towers = [tower for tower in within(view.enemy_defences, line, 20) if tower.kind.air_range >= 0]
    front = terrain.to_home.ahead(base.pos, 15)
    return min(sites, key=lambda site: (len(within(towers, site, 9)), -abs(site - front)), default=line)


def _farthest(outlook: Outlook, bases: list[Base]) -> list[Point]:
    lines = [towards(base.pos, base.mineral_line, LINE_CELLS) for base in bases]
    lines.sort(key=lambda line: -abs(line - outlook.enemy_place))
    return lines[: outlook.view.settings.tactical.operations.most_targets]
