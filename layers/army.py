"""What every layer asks about a group of units: where it stands, and what may be behind it."""

from .geometry import Point, nearest
from .unit import Unit, value
from .view import View

VANGUARD_TIMES = 4
"""The enemies that we have met may have up to this many times their value behind them."""


def anchor(units: list[Unit]) -> Point:
    """Where the most central of them stands. Unlike their centre, that is a place that can be walked to."""
    if len(units) == 1:
        return units[0].pos
    walkers = [unit for unit in units if not unit.kind.is_flying] or units
    # The shooters set the pace, or at least not the zerglings. A tail of reinforcements does not drag a median back.
    body = [unit for unit in walkers if not unit.kind.is_melee]
    body = body if 3 * value(body) > value(walkers) else [unit for unit in walkers if unit.kind.value > 30] or walkers
    xs, ys = sorted([unit.pos.real for unit in body]), sorted([unit.pos.imag for unit in body])
    return nearest(body, complex(xs[len(xs) // 2], ys[len(ys) // 2])).pos


def backing(view: View, foes: list[Unit], enemy_army_value: float, unseen_share: float) -> float:
    """How many times as strong as they look the foes may be, with that share of their unseen army behind them."""
    met = value(foe for foe in foes if foe.kind.is_army and not foe.kind.is_flying)  # Flyers often come alone.
    located = value(unit for unit in view.fresh_fighters if not unit.kind.is_structure)
    unseen = max(enemy_army_value, view.enemy_army_value, located) - located
    return 1 + unseen_share * min(unseen, VANGUARD_TIMES * met) / max(1, value(foes))
