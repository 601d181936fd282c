"""What the bot said that it had in mind: each unit's job, its fight estimates, its belief and its operations."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from .decisions import finite
from .kinds import family
from .tracks import Numbering, UnitIndex


class Estimate(NamedTuple):
    """What the bot's fight estimate said of one encounter."""

    loop: int
    place: complex
    odds: float
    own_value: int
    enemy_value: int
    left: tuple[float, ...] = ()
    """By the fight model, the share of each side that survives a fight to the end."""

    def page_data(self) -> dict[str, Any]:
        values = [self.own_value, self.enemy_value]
        return {"loop": self.loop, "odds": self.odds, "values": values, "left": list(self.left)}


class Belief(NamedTuple):
    loop: int
    figures: dict[str, float]
    units: dict[str, int]
    """The fighters that it had seen, and not seen die."""
    threats: list[str]


class Explanations:
    def __init__(self, index: UnitIndex, origin: tuple[int, int]) -> None:
        self.estimates: list[Estimate] = []
        self.beliefs: list[Belief] = []
        self.errors: dict[str, tuple[int, int]] = {}
        """For each part of the bot that raised, the loop by which it first had, and how often it did."""
        self._index = index
        self._origin = origin
        self._jobs: Numbering[tuple[str, ...]] = Numbering()
        """A role, an operation, a behaviour and a mission's mode."""
        self._rows: list[tuple[int, ...]] = []
        """A unit's number, the loop, the job and the mission's target."""
        self._operations: list[dict[str, Any]] = []

    def add(self, told: Mapping[str, Any]) -> None:
        loop, (left, bottom) = int(told["loop"]), self._origin
        for tag, *job, x, y in told["units"]:
            number, job_number = self._index.numbers[tag], self._jobs[tuple(map(str, job))]
            self._rows.append((number, loop, job_number, max(0, int(x) - left), max(0, int(y) - bottom)))
        for fight in told.get("fights", ()):
            place, values = complex(fight["x"] - left, fight["y"] - bottom), (fight["own_value"], fight["enemy_value"])
            own, theirs = (round(finite(one)) for one in values)
            shares = tuple(map(finite, fight.get("left", ())))
            self.estimates.append(Estimate(loop, place, finite(fight["odds"]), own, theirs, shares))
        if enemy := told.get("enemy"):
            self._add_belief(loop, enemy)
        if "operations" in told:
            states = [[str(name), str(state)] for name, state in told["operations"].items()]
            if states != (self._operations[-1]["states"] if self._operations else []):
                self._operations.append({"loop": loop, "states": states})
        for part, count in told.get("errors", {}).items():
            self.errors[str(part)] = self.errors.get(str(part), (loop,))[0], int(count)

    def page_data(self) -> dict[str, Any]:
        """The rows of each unit are together, in order of time."""
        rows = np.array(sorted(self._rows, key=lambda row: row[0]), np.uint32).reshape(-1, 5)
        columns = dict(zip(("number", "loop", "job", "x", "y"), rows.T, strict=True))
        return {"jobs": {"names": list(self._jobs), **columns}, "operationStates": self._operations}

    def _add_belief(self, loop: int, enemy: Mapping[str, Any]) -> None:
        units: Counter[str] = Counter()
        for name, count in enemy["units"].items():
            units[family(str(name))] += int(count)
        figures = {str(name): finite(figure) for name, figure in enemy["figures"].items()}
        self.beliefs.append(Belief(loop, figures, dict(units), [str(threat) for threat in enemy["threats"]]))
