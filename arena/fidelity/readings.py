"""What a scenario measures, and when two engines count as differing in it."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean, variance
from typing import NamedTuple

Cells = tuple[int, ...]
"""Some cells of the map, each as `y * 256 + x`."""
Value = float | str | Cells
CELL_ROW = 256
NEVER = "never"
"""In place of the time of something that did not happen."""
STANDARD_ERRORS = 3
"""The allowance for chance. Of some hundred figures, two standard errors would flag several in every run."""


@dataclass(frozen=True)
class Tolerance:
    """The gap that is no difference: the larger of an amount, and a share of the game's figure."""

    amount: float
    share: float
    reason: str


EXACT = Tolerance(0, 0, "a rule, with no chance in it")
ROUNDING = Tolerance(0.001, 0.001, "the simulator's tables round the game's fixed-point numbers")
REACTION = Tolerance(1, 0, "the real game's own turns vary by a loop")
DURATION = Tolerance(4, 0, "its start and its end are each seen up to 2 loops late")
WALK = Tolerance(2, 0.03, "a unit stops a little short of its point, and paths round corners differ")
INCOME = Tolerance(0, 0.05, "each worker may be a load ahead or behind when the count ends")
DAMAGE = Tolerance(1, 0.05, "a unit on the edge of an area may stand a hair inside or outside it")
FIGHT = Tolerance(8, 0.15, "each shot's delay and the order of units within a loop are random")
SHARE = Tolerance(0.1, 0, "one unit in ten more or less")
SPACING = Tolerance(0.1, 0.1, "a crowd never settles twice in the same way")
AREA = Tolerance(2, 0.03, "cells on the rim of a circle fall either way")
WHOLE_GAME = Tolerance(2, 0.1, "one game on each engine, in which small delays add up")
ARMY = Tolerance(8, 0.25, "what the bot trains follows from what it happens to scout")
REFUSALS = Tolerance(3, 0.5, "a unit can die or walk into a site between an observation and its command")


class Reading(NamedTuple):
    name: str
    value: Value
    tolerance: Tolerance = EXACT


Readings = Iterator[Reading]


@dataclass(frozen=True)
class Quantity:
    """One quantity, with its value in each repeat on each engine."""

    name: str
    game: list[Value]
    simulator: list[Value]
    tolerance: Tolerance

    @property
    def differs(self) -> bool:
        """Words differ if the engines have none in common. Figures differ beyond the tolerance and chance."""
        if not {*map(_kind, self.game)} & {*map(_kind, self.simulator)}:
            return True
        real, ours = self.game[0], self.simulator[0]
        if isinstance(real, tuple) and isinstance(ours, tuple):
            return len({*real} ^ {*ours}) > self._allowed(len(real))
        figures = numbers(self.game), numbers(self.simulator)
        if not all(figures):
            return False
        chance = math.sqrt(sum(variance(each) / len(each) for each in figures if len(each) > 1))
        real, ours = map(fmean, figures)
        return abs(real - ours) > self._allowed(real) + STANDARD_ERRORS * chance

    def _allowed(self, figure: float) -> float:
        return max(self.tolerance.amount, self.tolerance.share * abs(figure))


def quantities_of(game: Iterable[Reading], simulator: Iterable[Reading]) -> list[Quantity]:
    """In the order of measuring. What only one engine has, differs."""
    found: dict[str, Quantity] = {}
    for is_game, readings in ((True, game), (False, simulator)):
        for name, value, tolerance in readings:
            quantity = found.setdefault(name, Quantity(name, [], [], tolerance))
            (quantity.game if is_game else quantity.simulator).append(
                round(value, 4) if isinstance(value, float) else value
            )
    return list(found.values())


def numbers(values: Iterable[Value]) -> list[float]:
    return [value for value in values if isinstance(value, int | float)]


def yes_or_no(is_so: object) -> str:
    return "yes" if is_so else "no"


def _kind(value: Value) -> object:
    return value if isinstance(value, str) else isinstance(value, tuple)
