"""The commands of one step."""

from dataclasses import dataclass

from ..common.immutable import Immutable
from .geometry import Point
from .unit import Unit

Target = Unit | Point | None

SETTLE_LOOPS = 12
"""Long enough for a command to show in the observations."""


@dataclass(slots=True)
class UnitOrder(Immutable):
    unit: Unit
    ability: str
    ability_id: int
    target: Target
    queued: bool


class Commands(list[UnitOrder]):
    """The commands of one step, which are sent when it ends."""

    def give(self, unit: Unit, ability: str, target: Target = None, *, queued: bool = False) -> None:
        """Abilities have python-sc2's names. One that the unit's type lacks is an error."""
        if (ability_id := unit.kind.abilities.get(ability)) is None:
            raise ValueError(f"a {unit.kind.name} has no ability {ability}")
        self.append(UnitOrder(unit, ability, ability_id, target, queued))

    def move(self, unit: Unit, target: Unit | Point) -> None:
        """Go to a point, or follow a unit, without firing."""
        self.give(unit, "MOVE", target)

    def attack(self, unit: Unit, target: Unit | Point) -> None:
        """Attack a unit, or attack-move to a point."""
        self.give(unit, "ATTACK", target)
