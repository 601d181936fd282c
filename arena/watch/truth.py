"""What the enemy really had, beside what the bot believed."""

from collections import Counter
from typing import Any, NamedTuple

from .explanations import Belief
from .history import PlayerHistory
from .positions import OPPONENT, Positions

ARMY_VALUE = "army value"
"""In the bot's own measure, in which gas counts for more than minerals."""


class Comparison(NamedTuple):
    belief: Belief
    figures: dict[str, float]
    """The true ones. Like the units, they are empty without the opponent's sight."""
    units: dict[str, int]

    def page_data(self) -> dict[str, Any]:
        """A row is a name, the belief, and the truth if that is known."""
        belief, missing = self.belief, 0 if self.figures else None
        names = sorted(belief.units | self.units, key=lambda name: -self.units.get(name, 0))
        return {
            "loop": belief.loop,
            "figures": [[name, figure, self.figures.get(name)] for name, figure in belief.figures.items()],
            "units": [[name, belief.units.get(name, 0), self.units.get(name, missing)] for name in names],
            "threats": belief.threats,
        }


def compare(belief: Belief, positions: Positions, opponent: PlayerHistory | None) -> Comparison:
    if opponent is None:
        return Comparison(belief, {}, {})
    units = positions.at(belief.loop, OPPONENT)
    army = [unit for unit in units if unit.kind.get("isArmy") and unit.is_finished]
    figures: dict[str, float] = {
        ARMY_VALUE: sum(unit.kind["valueToBot"] for unit in army),
        "workers": int(opponent.figures["workers"][opponent.frame_at(belief.loop)]),
        "bases": sum(unit.kind.get("isBase", False) for unit in units),
    }
    return Comparison(belief, figures, Counter(unit.kind["family"] for unit in army))
