"""What a possible operation looks like from here. Every feature is in [0, 1] on any map."""

import math
from dataclasses import dataclass

from ....gamedata.clock import LOOPS_PER_SECOND
from ...cached import cached_property
from ...fight import weighted
from ...geometry import Point, centre, within
from ...goals import Goal, Stance
from ...matchups import USUAL_SPEED
from ...terrain import Base
from ...unit import Unit, value
from ...view import View
from ..squads import Squad
from .progress import guards_of

FULL_MINERAL_LINE = 22
LARGEST_VALUE = 3000
LONGEST_TRIP_SECONDS = 90
STALEST_SECONDS = 180
LATEST_SECONDS = 1200


@dataclass(eq=False)
class Outlook:
    """One decision: what all its possible operations share."""

    view: View
    goal: Goal
    squads: list[Squad]
    """Those whose units may be taken, the largest first."""

    @cached_property
    def free(self) -> list[Unit]:
        """Fit, and in no fight."""
        fit = self.view.settings.tactical.operations.fit_life_share
        fighting = {unit for squad in self.squads if squad.foes for unit in squad.units}
        return [unit for unit in self.army if unit.kind.speed and unit.life_share >= fit and unit not in fighting]

    @cached_property
    def army(self) -> list[Unit]:
        held = self.view.roles.on_operation
        return [unit for squad in self.squads for unit in squad.units if unit.tag not in held]

    @cached_property
    def army_value(self) -> float:
        return max(1, value(self.army))

    @cached_property
    def enemy_value(self) -> float:
        """With what has not been seen."""
        return max(1, self.goal.enemy_army_value, self.view.enemy_army_value)

    @cached_property
    def located(self) -> list[Unit]:
        """The part of the enemy's army whose place we know."""
        return [unit for unit in self.view.fresh_fighters if unit.kind.is_army]

    @cached_property
    def interceptor_value(self) -> float:
        """Of the enemy's flyers that shoot at flyers."""
        return value(unit for unit in self.view.enemy_army if unit.kind.is_flying and unit.kind.air_range >= 0)

    @cached_property
    def enemy_place(self) -> Point:
        """Where its army is, or else where an army usually waits."""
        view = self.view
        if value(self.located) > view.settings.tactical.operations.located_share * self.enemy_value:
            return centre(self.located)
        return view.terrain.to_home.ahead(view.terrain.natural_of(view.memory.enemy_start).pos, 8)

    @cached_property
    def enemy_bases(self) -> list[Base]:
        """Those that we know of, and the natural if it is likely to have been taken since we saw it."""
        view, natural = self.view, self.view.terrain.natural_of(self.view.memory.enemy_start)
        is_likely = view.seconds_unseen(natural.pos) > view.settings.tactical.stale_base_seconds
        return view.enemy_bases + [natural] * (is_likely and natural not in view.enemy_bases)

    def features(self, units: list[Unit], target: Point) -> dict[str, float]:
        view, radius = self.view, self.view.settings.tactical.operations.target_radius
        worth, across = value(units), max(1, abs(view.terrain.home.pos - view.memory.enemy_start.pos))
        guards = guards_of(units, within(view.enemy_army + view.enemy_defences, target, radius))
        workers = [unit for unit in within(view.memory.enemy_units.values(), target, radius) if unit.kind.is_worker]
        movers = [unit for unit in units if unit.kind.is_transport] or units
        pace = min(filter(None, (USUAL_SPEED[unit.kind.index] for unit in movers)), default=0)
        trip_loops = abs(centre(units) - target) / pace if pace else math.inf
        return {
            "size": min(1, worth / LARGEST_VALUE),
            "army_share": min(1, worth / self.army_value),
            "health": sum(unit.life_share for unit in units) / len(units),
            "trip": min(1, trip_loops / (LOOPS_PER_SECOND * LONGEST_TRIP_SECONDS)),
            "target_odds": view.odds(units, guards),
            "target_workers": min(1, len(workers) / FULL_MINERAL_LINE),
            "target_staleness": min(1, view.seconds_unseen(target) / STALEST_SECONDS),
            "target_advance": view.advance(target),
            "enemy_distance": min(1, abs(self.enemy_place - target) / across),
            "enemy_located": min(1, value(self.located) / self.enemy_value),
            "enemy_advance": 1 - view.advance(self.enemy_place),
            "enemy_air": min(1, self.interceptor_value / LARGEST_VALUE),
            "home_odds": weighted(0.5, max(1, self.army_value - worth) / self.enemy_value),
            "main_advance": view.advance(self.squads[0].pos),
            "is_pressing": float(self.goal.stance == Stance.PRESS),
            "game_time": min(1, view.seconds / LATEST_SECONDS),
        }
