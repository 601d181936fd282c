"""Units that are away from their squads on a mission to scout or to search."""

from dataclasses import replace

from ...gamedata.clock import LOOPS_PER_SECOND
from ..goals import Mission, Mode
from ..roles import Role
from ..view import View

SAME_PLACE_CELLS = 5


class Explorers:
    def __init__(self) -> None:
        self._missions: dict[Mission, float] = {}
        """Each with the loop at which it is given up."""
        self._next_scout_loop = 0.0

    def review(self, view: View) -> None:
        """End the missions that are done, too late, or have lost their units."""
        going_on = {}
        for mission, end_loop in self._missions.items():
            tags = tuple(tag for tag in mission.tags if tag in view.own and view.roles.has(tag, Role.EXPLORER))
            is_needed = view.seconds_unseen(mission.target) > 2 and (mission.mode == Mode.SCOUT or view.is_hunting)
            if tags and is_needed and view.loop < end_loop:
                going_on[replace(mission, tags=tags)] = end_loop
        self._missions = going_on
        view.roles.reassign(Role.EXPLORER, (tag for mission in going_on for tag in mission.tags))

    def send(self, view: View, missions: list[Mission]) -> list[Mission]:
        """Start those of the missions that explore, and give all that now stand.

        A tactic asks for its scouts again and again while they are away.
        """
        settings = view.settings.tactical
        seconds = {Mode.SCOUT: settings.scout_seconds, Mode.SEARCH: settings.search_seconds}
        scouted = [one.target for one in self._missions if one.mode == Mode.SCOUT and not one.is_routine]
        for mission in (one for one in missions if one.mode in seconds):
            if mission.is_routine:
                if view.loop < self._next_scout_loop:
                    continue
                self._next_scout_loop = view.loop + settings.scout_every_seconds * LOOPS_PER_SECOND
            elif mission.mode == Mode.SCOUT and any(abs(mission.target - at) < SAME_PLACE_CELLS for at in scouted):
                continue
            self._missions[mission] = view.loop + seconds[mission.mode] * LOOPS_PER_SECOND
            for tag in mission.tags:
                if tag not in view.roles.busy:
                    view.roles.assign(tag, Role.EXPLORER)
        staying = [mission for mission in missions if mission.mode not in seconds]
        if away := set(view.roles.tags(Role.EXPLORER)):
            staying = [replace(one, tags=tuple(tag for tag in one.tags if tag not in away)) for one in staying]
        return staying + list(self._missions)
