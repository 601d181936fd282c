"""What the bot knows of one trial: who holds each territory, and where the enemy was last seen."""

from collections.abc import Callable
from typing import NamedTuple, Self

from ....layers.geometry import Point, clusters, within
from ....layers.kinds import KINDS
from ....layers.unit import Unit
from ....layers.view import View
from ...scenarios.judge import GARRISON, TERRITORY_RADIUS
from ...scenarios.layout import ScenarioLayout

SQUAD_GAP = 14
ARRIVED = 4
"""A troop this close to a place sees whatever stands there."""


class StandIns(NamedTuple):
    """Where the tactics go in a scenario that has no territories."""

    ours: list[Point]
    """Where our groups started."""
    wanted: list[Point]
    """The place that we are to reach, or else where theirs started."""

    @classmethod
    def of(cls, layout: ScenarioLayout) -> Self:
        theirs = [group.at for group in layout.theirs] or [layout.homes[1]]
        return cls([group.at for group in layout.ours], theirs if layout.goal is None else [layout.goal])


class TrialState:
    """The bot is told the territories, which are its own, the enemy's number and the time limit. It finds the rest."""

    def __init__(self, layout: ScenarioLayout, seconds: float, first: View) -> None:
        self.territories = layout.territories
        """Each with the walks to it."""
        self.stand_ins = None if layout.territories else StandIns.of(layout)
        self.enemy_territories_at_start = len(layout.their_territories)
        self.troops = len(first.army)
        self.enemy_troops = sum(group.count for group in layout.theirs if KINDS[group.type].is_army)
        near = {place: within(first.army, place, TERRITORY_RADIUS) for place in layout.our_territories}
        self.garrisons = {place: _nearest_garrison(troops, place) for place, troops in near.items() if troops}
        """Our territories. Each is ours for as long as one of the troops that were left there lives."""
        self.sightings: dict[int, Unit] = {}
        """Enemies as last seen, until a troop of ours finds the place empty."""
        self.in_sight: list[Unit] = []
        self.killed = 0
        self.view = first
        self._limit_seconds, self._began_seconds = seconds, first.seconds
        self._met: set[int] = set()

    def update(self, view: View) -> None:
        self.view = view
        self.in_sight = [unit for unit in view.enemies if unit.kind.is_army]
        in_sight = {unit.tag: unit for unit in self.in_sight}
        self._met.update(in_sight)
        self.killed += len(self._met & view.dead)
        self.garrisons = {place: tags for place, tags in self.garrisons.items() if view.own.keys() & tags}
        self.sightings = in_sight | {
            tag: unit
            for tag, unit in self.sightings.items()
            if tag not in in_sight and tag not in view.dead and not within(view.army, unit.pos, ARRIVED)
        }

    @property
    def seconds(self) -> float:
        return self.view.seconds - self._began_seconds

    @property
    def time_spent(self) -> float:
        """As a share of the limit."""
        return min(1, self.seconds / self._limit_seconds)

    @property
    def field_army(self) -> list[Unit]:
        """The troops that are in no garrison."""
        posted = {tag for tags in self.garrisons.values() for tag in tags}
        return [unit for unit in self.view.army if unit.tag not in posted]

    @property
    def squads(self) -> list[list[Unit]]:
        """The troops of the field army that stand together."""
        return clusters(army, SQUAD_GAP) if (army := self.field_army) else []

    @property
    def enemy_territories(self) -> list[Point]:
        return [place for place in self.territories if within(self.sightings.values(), place, TERRITORY_RADIUS)]

    @property
    def is_over(self) -> bool:
        """Time is up, all our troops are dead, or all the enemy's are and we hold as many territories as we can."""
        if self.time_spent == 1:
            return True
        if self.killed < self.enemy_troops:
            return not self.view.army
        return len(self.garrisons) == len(self.territories) or len(self.field_army) < GARRISON

    def walk(self, start: Point, territory: Point) -> float:
        return abs(territory - start) if self.stand_ins else self.territories[territory].length(start)

    def garrison(self, place: Point, troops: list[Unit]) -> None:
        """Leave the weakest of the troops that have reached the territory, if it is clear."""
        inside = within(troops, place, TERRITORY_RADIUS)
        is_clear = within(inside, place, ARRIVED) and not within(self.sightings.values(), place, TERRITORY_RADIUS)
        if is_clear and len(inside) >= GARRISON:
            self.garrisons[place] = _first(inside, lambda unit: unit.life)


def _nearest_garrison(troops: list[Unit], place: Point) -> tuple[int, ...]:
    return _first(troops, lambda unit: abs(unit.pos - place))


def _first(troops: list[Unit], rank: Callable[[Unit], float]) -> tuple[int, ...]:
    return tuple(unit.tag for unit in sorted(troops, key=rank)[:GARRISON])
