"""Guards: a few units detached against each raid, so that the squads need not turn for it."""

from dataclasses import dataclass

from ...gamedata.clock import LOOPS_PER_SECOND
from ..geometry import Point, centre, clusters, near_any, nearest, within
from ..goals import Mission, Mode
from ..roles import Role
from ..unit import Unit, value
from ..view import HOME_RADIUS, View
from .squads import can_hit, with_support


@dataclass
class Watch:
    mission: Mission
    until_loop: float


class Guards:
    def __init__(self) -> None:
        self._watches: list[Watch] = []

    def missions(self, view: View, army: list[Unit]) -> list[Mission]:
        """Each of the army's units is in at most one."""
        if not view.intruders and not self._watches:
            view.roles.dismiss(Role.GUARD)
            return []
        missions, whole, settings = [], value(army), view.settings.tactical
        spare = {unit.tag: unit for unit in army}
        raids = clusters(view.intruders, HOME_RADIUS) if any(foe.is_hidden for foe in view.intruders) else view.raids
        for raid in sorted(raids, key=value, reverse=True):
            foes = list({foe.tag: foe for foe in raid + with_support(view, raid)}.values())
            if value(foes) >= settings.small_raid_share * whole:
                if value(raid) >= settings.small_raid_share * whole:
                    self._watches = []
                continue
            place = nearest(raid, centre(raid)).pos
            guards = self._choose(view, list(spare.values()), foes, place)
            if guards and value(spare.values()) - value(guards) >= (1 - settings.most_guards_share) * whole:
                missions.append(Mission(tuple(spare.pop(unit.tag).tag for unit in guards), Mode.FIGHT, place))
                self._watch(view, missions[-1], raid)
        self._watches = [watch for watch in self._watches if view.loop < watch.until_loop]
        for watch in self._watches:
            if tags := tuple(tag for tag in watch.mission.tags if spare.pop(tag, None)):
                missions.append(Mission(tags, Mode.HOLD, watch.mission.target))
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

    def _watch(self, view: View, mission: Mission, raid: list[Unit]) -> None:
        bases = within(view.bases, mission.target, 15)
        if bases and any(foe.kind.is_flying and foe.kind.ground_range >= 0 for foe in raid):
            line = nearest(bases, mission.target).mineral_line
            self._watches = [watch for watch in self._watches if watch.mission.target != line]
            until_loop = view.loop + view.settings.tactical.watch_seconds * LOOPS_PER_SECOND
            self._watches.append(Watch(Mission(mission.tags, Mode.HOLD, line), until_loop))
