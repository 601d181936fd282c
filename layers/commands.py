"""The commands of one step."""

from typing import NamedTuple

from .geometry import Point
from .unit import Unit

Target = Unit | Point | None

SETTLE_LOOPS = 12
"""Long enough for a command to show in the observations."""


class Command(NamedTuple):
    unit: Unit
    ability: str
    ability_id: int
    target: Target
    queued: bool


class Commands(list[Command]):
    def give(self, unit: Unit, ability: str, target: Target = None, *, queued: bool = False) -> None:
        """Abilities have python-sc2's names. One that the unit's type lacks is an error."""
        if ability not in unit.kind.abilities:
            raise ValueError(f"a {unit.kind.name} has no ability {ability}")
        self.append(Command(unit, ability, unit.kind.abilities[ability], target, queued))

    def move(self, unit: Unit, target: Unit | Point) -> None:
        self.give(unit, "MOVE", target)

    def attack(self, unit: Unit, target: Unit | Point) -> None:
        self.give(unit, "ATTACK", target)
