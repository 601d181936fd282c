"""Guards: a few units detached against each raid, so that the squads need not turn for it."""

from dataclasses import dataclass

from ...gamedata.clock import LOOPS_PER_SECOND
from ..geometry import Point, centre, clusters, near_any, nearest, within
from ..goals import Goal, Mission, Mode, Stance
from ..roles import Role
from ..unit import Unit, value
from ..view import HOME_RADIUS, View
from .squads import can_hit, with_support

LARGEST_DROP = 20
"""Two medivacs and their marines."""


@dataclass
class Watch:
    """On a mineral line that flyers or a drop have raided, and will come back to."""

    raiders: list[Unit]
    until_loop: float


class Guards:
    def __init__(self) -> None:
        self._watches: dict[Point, Watch] = {}

    def missions(self, view: View, goal: Goal, army: list[Unit]) -> list[Mission]:
        """Each of the army's units is in at most one."""
        if not view.intruders and not self._watches:
            view.roles.dismiss(Role.GUARD)
            return []
        missions, whole, settings = [], value(army), view.settings.tactical
        spare, is_needed = {unit.tag: unit for unit in army}, False
        raids = clusters(view.intruders, HOME_RADIUS) if any(foe.is_hidden for foe in view.intruders) else view.raids
        for raid in sorted(raids, key=value, reverse=True):
            foes = list({foe.tag: foe for foe in raid + with_support(view, raid)}.values())
            self._watch(view, foes)
            if value(foes) >= settings.small_raid_share * whole:
                is_needed = is_needed or value(raid) >= settings.small_raid_share * whole
                continue
            place = nearest(raid, centre(raid)).pos
            guards = self._choose(view, list(spare.values()), foes, place)
            if guards and value(spare.values()) - value(guards) >= (1 - settings.most_guards_share) * whole:
                missions.append(Mission(tuple(spare.pop(unit.tag).tag for unit in guards), Mode.FIGHT, place))
        self._watches = {line: watch for line, watch in self._watches.items() if view.loop < watch.until_loop}
        most_share = settings.pressing_watch_share if goal.stance == Stance.PRESS else settings.most_guards_share
        for line, watch in self._watches.items() if not is_needed else ():
            guards = _sentries(view, list(spare.values()), watch.raiders, line)
            if guards and value(spare.values()) - value(guards) >= (1 - most_share) * whole:
                missions.append(Mission(tuple(spare.pop(unit.tag).tag for unit in guards), Mode.HOLD, line))
        view.roles.reassign(Role.GUARD, (tag for mission in missions for tag in mission.tags))
        return missions

    def _choose(self, view: View, army: list[Unit], foes: list[Unit], place: Point) -> list[Unit]:
        """Those that get there first and can hit the raid, with a detector if it is cloaked."""
        settings = view.settings.tactical
        near = [unit for unit in within(army, place, 1.5 * settings.answer_distance) if unit.kind.speed]
        kept = dict.fromkeys(view.roles.tags(Role.GUARD), settings.kept_guard_cells)
        near.sort(key=lambda unit: (abs(unit.pos - place) - kept.get(unit.tag, 0)) / unit.kind.speed)
        is_cloaked = any(foe.is_cloaked for foe in foes)
        detectors = [unit for unit in near if unit.kind.type.detection][:is_cloaked]
        can_reveal = detectors or any(orbital.energy >= 50 for orbital in view.named("OrbitalCommand"))
        if not (can_reveal or can_hit(near, foes)):
            return []
        visible = [foe for foe in foes if not foe.is_hidden]
        guards, at_home = list[Unit](), near_any(view.defenders, foes, settings.defence_radius)
        for unit in near:
            if any(unit.range_against(foe) >= 0 for foe in (foes if can_reveal else visible)):
                guards.append(unit)
                is_worth_enough = value(guards) > settings.guard_value_factor * value(foes)
                if is_worth_enough and view.odds(guards + at_home, visible) > settings.guard_odds:
                    break
        return guards + detectors if guards and view.odds(guards + at_home, visible) > settings.least_guard_odds else []

    def _watch(self, view: View, foes: list[Unit]) -> None:
        flyers = [foe for foe in foes if foe.kind.is_flying and foe.kind.is_army]
        is_drop = any(foe.kind.is_transport for foe in flyers) and len(foes) <= LARGEST_DROP
        raiders = [foe for foe in (foes if is_drop else flyers) if foe.kind.ground_range >= 0]
        if 2 * value(raiders) > value(foes) and (bases := near_any(list(view.bases), raiders, HOME_RADIUS)):
            line = nearest(bases, centre(raiders)).mineral_line
            if line in self._watches and value(raiders) < value(self._watches[line].raiders):
                raiders = self._watches[line].raiders
            self._watches[line] = Watch(raiders, view.loop + view.settings.tactical.watch_seconds * LOOPS_PER_SECOND)


def _sentries(view: View, army: list[Unit], raiders: list[Unit], line: Point) -> list[Unit]:
    """The fewest of the nearest that would hold the line with its towers, or none if all would not."""
    settings, guards = view.settings.tactical, list[Unit]()
    kept = dict.fromkeys(view.roles.tags(Role.GUARD), settings.kept_guard_cells)
    able = [unit for unit in within(army, line, settings.answer_distance) if unit.range_against(raiders[0]) >= 0]
    at_home, seen = within(view.defenders, line, settings.defence_radius), [one for one in raiders if not one.is_hidden]
    for unit in sorted(able, key=lambda unit: abs(unit.pos - line) - kept.get(unit.tag, 0)):
        guards.append(unit)
        if view.odds(guards + at_home, seen) > settings.watch_odds and len(guards) > 1:
            return guards
    return []
