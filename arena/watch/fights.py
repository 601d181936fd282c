"""Finds a game's losses, and the fights that they make up. A fight is a run of losses close in time and place."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

from ...gamedata.clock import LOOPS_PER_SECOND
from .explanations import Estimate
from .positions import BOT, OPPONENT, Positions, SeenUnit

LULL_LOOPS = 8 * LOOPS_PER_SECOND
"""A longer pause between two losses ends a fight."""
REACH_CELLS = 16
"""Losses this close together are of one fight, and a unit this close to a loss took part."""
LEAST_VALUE = 150
"""Less than this, such as one scout, is no fight."""
APPROACH_LOOPS = 67
"""A fight is shown from this long before its first loss."""
ABSENCES_LOOPS = (1, 48)
"""A unit that dies is looked for just before, and else as long before as a worker stays in a gas building."""
SAMPLE_LOOPS = 24
IN_EARNEST = 0.1
"""The estimate that counts is the last one before this share of a fight's losses, and not the one for a vanguard."""

Tally = list[tuple[str, int]]


class Loss(NamedTuple):
    loop: int
    unit: SeenUnit

    @property
    def value(self) -> int:
        return self.unit.kind["value"]

    def page_data(self) -> dict[str, Any]:
        return {"loop": self.loop, "side": self.unit.side, "name": _name(self.unit), "value": self.value}


@dataclass
class Fight:
    losses: list[Loss]
    """In order of time."""
    armies: list[list[SeenUnit]] = field(default_factory=list)
    """For each side, the fighters and defences that took part at any time."""
    undetected: set[str] = field(default_factory=set)
    estimate: Estimate | None = None

    @property
    def start(self) -> int:
        return max(0, self.losses[0].loop - APPROACH_LOOPS)

    @property
    def end(self) -> int:
        return self.losses[-1].loop

    @property
    def opening(self) -> Loss:
        """The loss with which it began in earnest."""
        sums = list(accumulate(loss.value for loss in self.losses))
        return next(loss for loss, so_far in zip(self.losses, sums, strict=True) if so_far >= IN_EARNEST * sums[-1])

    @property
    def place(self) -> complex:
        return self.opening.unit.place

    def lost(self, side: int) -> list[SeenUnit]:
        return [loss.unit for loss in self.losses if loss.unit.side == side]

    def page_data(self) -> dict[str, Any]:
        sides = [
            {
                "army": tally(self.armies[side]),
                "armyValue": value(self.armies[side]),
                "lost": tally(self.lost(side)),
                "lostValue": value(self.lost(side)),
            }
            for side in (BOT, OPPONENT)
        ]
        return {
            "start": self.start,
            "end": self.end,
            "place": [self.place.real, self.place.imag],
            "sides": sides,
            "undetected": sorted(self.undetected),
            "estimate": self.estimate and self.estimate.page_data(),
        }


def value(units: Iterable[SeenUnit]) -> int:
    return sum(unit.kind["value"] for unit in units)


def tally(units: Sequence[SeenUnit]) -> Tally:
    """How many there are of each kind, the costliest kind first."""
    worth: Counter[str] = Counter()
    for unit in units:
        worth[_name(unit)] += unit.kind["value"]
    counts = Counter(map(_name, units))
    return [(name, counts[name]) for name, _ in worth.most_common()]


def find_losses(positions: Positions, deaths: Mapping[int, int]) -> list[Loss]:
    """`deaths` has the loop for a unit's number. One that left the map long before, as a builder does, is none."""

    @lru_cache(maxsize=16)
    def living(loop: int) -> dict[int, SeenUnit]:
        return {unit.number: unit for side in (BOT, OPPONENT) for unit in positions.at(loop, side)}

    losses = []
    for number, loop in sorted(deaths.items(), key=lambda death: death[1]):
        unit = next(filter(None, (living(loop - loops).get(number) for loops in ABSENCES_LOOPS)), None)
        if unit and unit.kind["value"] and not unit.is_spent:
            losses.append(Loss(loop, unit))
    return losses


def find_fights(losses: Sequence[Loss], positions: Positions, estimates: Sequence[Estimate]) -> list[Fight]:
    lull_loops = max(LULL_LOOPS, 1.5 * positions.spacing_loops)
    fights = [Fight(run) for run in _runs(losses, lull_loops) if sum(loss.value for loss in run) >= LEAST_VALUE]
    for fight in fights:
        _note_armies(fight, positions)
        fight.estimate = _estimate(fight, estimates)
    return sorted(fights, key=lambda fight: fight.start)


def _runs(losses: Sequence[Loss], lull_loops: float) -> list[list[Loss]]:
    runs: list[list[Loss]] = []
    for loss in losses:
        joined = [run for run in runs if _goes_on(run, loss, lull_loops)]
        runs = [run for run in runs if not any(run is other for other in joined)]
        runs.append([*sorted((each for run in joined for each in run), key=lambda each: each.loop), loss])
    return runs


def _goes_on(run: list[Loss], loss: Loss, lull_loops: float) -> bool:
    for earlier in reversed(run):
        if loss.loop - earlier.loop > lull_loops:
            break
        if abs(loss.unit.place - earlier.unit.place) <= REACH_CELLS:
            return True
    return False


def _note_armies(fight: Fight, positions: Positions) -> None:
    places: dict[int, set[complex]] = {}
    for loss in fight.losses:
        places.setdefault((loss.loop - 1) // SAMPLE_LOOPS * SAMPLE_LOOPS, set()).add(loss.unit.place)
    present: dict[int, SeenUnit] = {}
    for loop, where in places.items():

        def is_near(unit: SeenUnit, where: set[complex] = where) -> bool:
            return any(abs(unit.place - place) <= REACH_CELLS for place in where)

        for side in (BOT, OPPONENT):
            present |= {unit.number: unit for unit in positions.at(loop, side) if _fights(unit) and is_near(unit)}
        hidden = positions.undetected(loop)
        fight.undetected |= {_name(unit) for unit in hidden if _fights(unit) and is_near(unit)} - {"Observer"}
    present |= {loss.unit.number: loss.unit for loss in fight.losses if _fights(loss.unit)}
    fight.armies = [[unit for unit in present.values() if unit.side == side] for side in (BOT, OPPONENT)]


def _estimate(fight: Fight, estimates: Sequence[Estimate]) -> Estimate | None:
    opening = fight.opening
    during = (each for each in estimates if opening.loop - LULL_LOOPS <= each.loop <= fight.end)
    near = [each for each in during if abs(each.place - fight.place) <= 1.5 * REACH_CELLS]
    # The last before it began or else the first after, and of those at one loop the one about most enemies.
    return min(
        near, key=lambda one: (one.loop >= opening.loop, abs(one.loop - opening.loop), -one.enemy_value), default=None
    )


def _fights(unit: SeenUnit) -> bool:
    return unit.is_finished and bool(unit.kind.get("isArmy") or unit.kind.get("isDefence"))


def _name(unit: SeenUnit) -> str:
    return unit.kind["family"] + " (unfinished)" * (not unit.is_finished)
