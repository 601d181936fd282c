"""Clears whatever denies our next bases: a structure, a tower, a unit on the site or under it, or creep."""

import math

import numpy as np

from ...gamedata.clock import LOOPS_PER_SECOND
from ..geometry import Point, box, corner_of, nearest, within
from ..goals import Goal, Mission, Mode, Stance
from ..intel import next_bases
from ..roles import Role
from ..unit import Unit, value
from ..view import View

SITE_RADIUS = 4
"""What stands this near to a townhall's place, edge to centre, is in its way."""

CREEP_RADIUS = 14
"""A tumour or a hatchery this near can cover a part of the place."""


class Clearing:
    def __init__(self) -> None:
        self._next_loop = 0.0
        self._creep_loops: dict[Point, int] = {}
        """When each site was last under suspicion."""

    def missions(self, view: View, goal: Goal, army: list[Unit]) -> list[Mission]:
        """For the nearest base that is denied, if there are units enough to spare."""
        if view.loop < self._next_loop:
            return []
        sites = [base.pos for base in next_bases(view)]
        self._review_suspects(view, sites)
        missions = []
        if not goal.is_all_in and goal.stance != Stance.DEFEND and not view.is_attacked:
            missions = [mission for site in sites if (mission := _mission(view, goal, army, site))][:1]
        view.roles.reassign(Role.CLEARER, (tag for mission in missions for tag in mission.tags))
        pause_loops = view.settings.reactive.clearing.check_seconds * LOOPS_PER_SECOND
        self._next_loop = 0 if missions else view.loop + pause_loops
        return missions

    def _review_suspects(self, view: View, sites: list[Point]) -> None:
        """Creep with no source in sight is a sign of a tumour. A detector at the place settles it, as a scan does."""
        suspects, settings = view.memory.suspect_sites, view.settings.reactive.clearing
        for site in sites:
            is_due = view.loop > self._creep_loops.get(site, -math.inf) + settings.creep_seconds * LOOPS_PER_SECOND
            if is_due and _is_under_creep(view, site) and not _blockers(view, site):
                rows, columns = np.nonzero(view.creep[area := box(site, CREEP_RADIUS + 1)])
                suspects[site] = corner_of(area) + complex(columns.mean(), rows.mean())
        for site, place in list(suspects.items()):
            self._creep_loops[site] = view.loop
            is_searched = any(unit.kind.type.detection for unit in within(view.army, place, settings.search_radius))
            if is_searched or site not in sites:
                del suspects[site]


def _mission(view: View, goal: Goal, army: list[Unit], site: Point) -> Mission | None:
    blockers = _blockers(view, site)
    blocker = nearest(blockers, site) if blockers else None
    if (target := blocker.pos if blocker else view.memory.suspect_sites.get(site)) is None:
        return None
    if goal.stance == Stance.PRESS:
        army = within(army, target, view.settings.tactical.answer_distance)
    is_hidden = blocker is None or blocker.is_cloaked
    if blocker and is_hidden and not (blocker.is_visible and blocker.seen_loop == view.loop):
        view.memory.suspect_sites[site] = target
    eyes = _detector(view, army, target) if is_hidden else []
    if is_hidden and not eyes and not view.named("OrbitalCommand"):
        return None
    able = [unit for unit in army if (unit.range_against(blocker) if blocker else unit.kind.ground_range) >= 0]
    fighters = _enough(view, able, target)
    if not fighters and blocker:
        return None
    tags = tuple(dict.fromkeys(unit.tag for unit in fighters + eyes))
    return Mission(tags, Mode.FIGHT, target) if tags else None


def _is_under_creep(view: View, site: Point) -> bool:
    minds_creep = "creep_source" not in view.kind(view.race.townhall).type.traits
    return minds_creep and view.has_seen(site) and bool(view.creep[box(site, 5)].any())


def _blockers(view: View, site: Point) -> list[Unit]:
    """With a unit that was last seen on the place, and has not been seen to leave."""
    seen_loop = view.loop - (view.seconds_unseen(site) + 2) * LOOPS_PER_SECOND
    moving = [unit for unit in view.memory.enemy_units.values() if unit.seen_loop >= seen_loop]
    structures = [unit for unit in view.enemies if unit.kind.is_structure]
    near, has_creep = within(moving + structures, site, CREEP_RADIUS + 3), _is_under_creep(view, site)
    return [one for one in near if abs(one.pos - site) - one.kind.type.radius < _denies_within(view, one, has_creep)]


def _denies_within(view: View, unit: Unit, has_creep: bool) -> float:
    if unit.kind.is_flying:
        return SITE_RADIUS if has_creep and "Overlord" in unit.kind.counts_as else -math.inf
    if has_creep and "creep_source" in unit.kind.type.traits:
        return CREEP_RADIUS
    is_tower = unit.kind.ground_range >= 0 and not unit.kind.speed
    return view.settings.reactive.production.danger_radius if is_tower else SITE_RADIUS


def _detector(view: View, army: list[Unit], place: Point) -> list[Unit]:
    """The picket is borrowed, since it is often the only one."""
    detectors = [unit for unit in army + view.roles.units(Role.PICKET) if unit.kind.type.detection and unit.kind.speed]
    return [nearest(detectors, place)] if detectors else []


def _enough(view: View, army: list[Unit], place: Point) -> list[Unit]:
    """The nearest units, until they are safe from what guards the place. None if the whole army is not."""
    settings = view.settings.tactical
    foes = within(view.fresh_fighters, place, settings.contact_radius)
    kept = dict.fromkeys(view.roles.tags(Role.CLEARER), settings.kept_guard_cells)
    needed = view.settings.reactive.clearing.least_value + settings.guard_value_factor * value(foes)
    if value(unit for unit in foes if unit.kind.speed) > settings.small_raid_share * max(needed, view.army_value):
        return []  # The squads decide on a fight with an army.
    visible, chosen = [unit for unit in foes if not unit.is_hidden], list[Unit]()
    for unit in sorted(army, key=lambda unit: abs(unit.pos - place) - kept.get(unit.tag, 0)):
        chosen.append(unit)
        if value(chosen) >= needed and view.odds(chosen, visible) > settings.guard_odds:
            break
    return chosen if view.odds(chosen, visible) > settings.guard_odds else []
