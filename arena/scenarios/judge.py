"""Judges a scenario's end and its score, from the observations that the players get anyway."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from s2clientprotocol import raw_pb2
from s2clientprotocol import sc2api_pb2 as api

from ...gamedata.clock import LOOPS_PER_SECOND
from ...gamedata.units import UNITS
from ...layers.geometry import Point, within
from ...layers.kinds import UnitKind
from .debug_tools import set_vital
from .layout import ScenarioLayout
from .result import ScenarioResult, UnitCounts
from .scenario import Scenario

TERRITORY_RADIUS = 9
"""A territory is clear when no enemy stands this close to its middle."""
GARRISON = 2
"""Conquering a territory takes this many troops."""
REACHED = 3
TOWNHALL_RADIUS = UNITS["CommandCenter"].radius
SHORTEST_SECONDS = 50 * 16 / LOOPS_PER_SECOND
"""The paper's 50 units of time, each a second at Normal speed. A shorter trial counts as this long."""


def speed(seconds: float) -> float:
    return SHORTEST_SECONDS / max(seconds, SHORTEST_SECONDS)


class Counted(NamedTuple):
    """A unit, or a passenger at the place of its transport."""

    tag: int
    kind: UnitKind
    pos: Point
    life: float
    most_life: float


class Judge:
    def __init__(
        self,
        scenario: Scenario,
        layout: ScenarioLayout,
        first: Sequence[api.Observation],
        player_ids: tuple[int, int],
        ignored: Collection[int],
        kinds: Mapping[int, UnitKind],
    ) -> None:
        """`first` has an observation that shows each side. The `ignored` townhalls only keep the game going."""
        self._scenario, self._layout, self._kinds = scenario, layout, kinds
        self._player_ids, self._ignored = player_ids, ignored
        self.start_loop = self._loop = first[0].game_loop
        self._hurt_townhalls: dict[int, float] = {}
        """The full life of each, by tag."""
        self._forces = self._at_start = [self._census(first[side], side) for side in (0, 1)]
        self._their_sights = first[1], first[1]
        self._dead: set[int] = set()
        self._held = set(layout.our_territories)

    def see_theirs(self, observation: api.Observation) -> None:
        """The opponent's own, or for the computer ours through the fog."""
        earlier, last = self._their_sights
        self._their_sights = last if last.game_loop < observation.game_loop else earlier, observation

    def see_ours(self, observation: api.Observation) -> str | None:
        """The result, if the scenario is over."""
        self._loop, sights = observation.game_loop, self._their_sights
        self._dead.update(observation.raw_data.event.dead_units)
        # Whether the opponent has yet observed this very loop is a race, so its last earlier sight is used.
        sight = sights[-1] if sights[-1].game_loop < self._loop else sights[0]
        ours, theirs = self._forces = [self._census(observation, 0), self._census(sight, 1)]
        theirs[:] = [unit for unit in theirs if unit.tag not in self._dead]
        spare = len(ours)
        for place in self._layout.territories:
            present = len(within(ours, place, TERRITORY_RADIUS))
            if present >= GARRISON and not within(theirs, place, TERRITORY_RADIUS):
                self._held.add(place)
            elif not present:
                self._held.discard(place)
            spare -= min(present, GARRISON) * (place in self._held)
        return self._verdict(can_conquer=spare >= GARRISON and len(self._held) < len(self._layout.territories))

    def repairs(self) -> api.RequestDebug | None:
        """Send this after `see_ours`. Otherwise razing a townhall that is no part of the scenario would end it."""
        hurt, self._hurt_townhalls = self._hurt_townhalls, {}
        return api.RequestDebug(debug=[set_vital(tag, "life", life) for tag, life in hurt.items()]) if hurt else None

    def result(self, verdict: str, seconds: float | None = None) -> ScenarioResult:
        """As things stood at our last observation."""
        seconds = self._seconds if seconds is None else seconds
        (ours, theirs), (our_start, their_start) = self._forces, self._at_start
        measures = {
            "won": float(verdict == "victory"),
            "value": self._share(0, _value),
            "enemy_value": self._share(1, _value),
            "life": self._share(0, _life),
            "enemy_life": self._share(1, _life),
            "health": sum(unit.life / (unit.most_life or 1) for unit in ours) / max(1, len(ours)),
            "troops": self._share(0, len),
            "killed": max(0.0, 1 - self._share(1, len)) if their_start else 0.0,
            "own_territories": len(self._held) / max(1, len(self._layout.territories)),
            "time": min(1.0, seconds / self._scenario.seconds),
            "speed": speed(seconds),
        }
        lost, killed = _gone(our_start, ours), _gone(their_start, theirs)
        score = self._scenario.score_of(measures)
        return ScenarioResult(verdict, score, round(seconds, 2), _counts(ours), _counts(theirs), lost, killed, measures)

    @property
    def _seconds(self) -> float:
        return (self._loop - self.start_loop) / LOOPS_PER_SECOND

    def _verdict(self, *, can_conquer: bool) -> str | None:
        scenario, goal = self._scenario, self._layout.goal
        have_lost, have_won = map(self._is_beaten, (0, 1))
        is_late = self._seconds >= scenario.seconds
        if have_lost:
            return "tie" if have_won else "defeat"
        if goal is not None:
            blocked = TOWNHALL_RADIUS if goal in self._layout.homes else 0  # No unit can walk to the middle of one.
            have_won = bool(within(self._forces[0], goal, REACHED + blocked))
        if have_won and (is_late or goal is not None or not can_conquer):
            return "victory"
        return scenario.timeout if is_late else None

    def _is_beaten(self, side: int) -> bool:
        """A side that began with nothing cannot be."""
        start, now = self._at_start[side], self._forces[side]
        return bool(start) and (not now or 0 < _value(now) <= self._scenario.routed_at * _value(start))

    def _share(self, side: int, total: Callable[[list[Counted]], float]) -> float:
        start = total(self._at_start[side])
        return total(self._forces[side]) / start if start else 0.0

    def _census(self, observation: api.Observation, side: int) -> list[Counted]:
        """Without larvae, hallucinations and what is summoned, unless the scenario itself gave it."""
        counted, owner = [], self._player_ids[side]
        given = {group.type for group in (self._layout.theirs if side else self._layout.ours)}
        for unit in observation.raw_data.units:
            if unit.owner == owner and unit.tag and not unit.is_hallucination:
                if unit.tag in self._ignored and unit.health < unit.health_max:
                    self._hurt_townhalls[unit.tag] = unit.health_max
                here = complex(unit.pos.x, unit.pos.y)
                aboard: list[raw_pb2.Unit | raw_pb2.PassengerUnit] = [unit, *unit.passengers]
                for one in aboard:
                    kind = self._kinds.get(one.unit_type)
                    if kind and (kind.value or kind.name in given) and one.tag not in self._ignored:
                        life = one.health + one.shield, one.health_max + one.shield_max
                        counted.append(Counted(one.tag, kind, here, *life))
        return counted


def _value(units: list[Counted]) -> float:
    return sum(unit.kind.value for unit in units)


def _life(units: list[Counted]) -> float:
    return sum(unit.life for unit in units)


def _counts(units: list[Counted]) -> UnitCounts:
    return UnitCounts(Counter(unit.kind.type.unit_alias or unit.kind.name for unit in units))


def _gone(start: list[Counted], now: list[Counted]) -> UnitCounts:
    left = {unit.tag for unit in now}
    return _counts([unit for unit in start if unit.tag not in left])
