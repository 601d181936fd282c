"""Squads: the army in the groups that it stands in, and what each of them faces."""

from dataclasses import dataclass
from functools import cached_property

from layers.fight import odds
from layers.geometry import Point, centre, near_any, nearest
from layers.goals import Goal
from layers.unit import Unit, value
from layers.view import View

CONTACT_RADIUS = 14
"""A little beyond the longest weapon."""

SUPPORT_RADIUS = 12
"""Units this close to a fight will be in it."""

ANSWER_DISTANCE = 45
"""A squad farther than this from intruders turns back only if they are a match for a good part of it."""


@dataclass(eq=False)
class Squad:
    units: list[Unit]
    view: View
    goal: Goal
    main: "Squad | None" = None
    """The largest squad, unless this is it."""
    tactic: str | None = None
    """What it has been doing."""

    @cached_property
    def pos(self) -> Point:
        return anchor(self.units)

    @cached_property
    def tags(self) -> tuple[int, ...]:
        return tuple(unit.tag for unit in self.units)

    @cached_property
    def value(self) -> float:
        return value(self.units)

    @cached_property
    def foes(self) -> list[Unit]:
        """The enemies that it is in contact with, and those that would join them."""
        return _with_support(self.view, near_any(self.view.fresh_fighters, self.units, CONTACT_RADIUS))

    @cached_property
    def intruders(self) -> list[Unit]:
        """The strongest group of enemies at our structures, if this squad should answer it."""
        groups = [group for group in self.view.raids if can_hit(self.units, group)]
        worth_it = [
            group
            for group in groups
            if value(group) >= self.value * (0.15 if abs(centre(group) - self.pos) < ANSWER_DISTANCE else 0.4)
        ]
        return max(worth_it, key=value, default=[])

    @cached_property
    def local_odds(self) -> float:
        """In the fight that it is in, or else in the one that waits at home. 1 if there is neither."""
        view = self.view
        foes = self.foes or _with_support(view, self.intruders)
        friends = near_any(view.army, self.units, SUPPORT_RADIUS) + near_any(view.defenders, foes, 9)
        return odds(friends, foes)

    @cached_property
    def overall_odds(self) -> float:
        """Against all of the enemy's army that we know of."""
        return odds(self.units, self.view.enemy_army)


def anchor(units: list[Unit]) -> Point:
    """Where the most central of them stands. Unlike their centre, that is a place that can be walked to."""
    walkers = [unit for unit in units if not unit.kind.is_flying] or units
    # The shooters set the pace, or at least not the zerglings. A tail of reinforcements does not drag a median back.
    body = [unit for unit in walkers if not unit.kind.is_melee]
    body = body if 3 * value(body) > value(walkers) else [unit for unit in walkers if unit.kind.value > 30] or walkers
    xs, ys = sorted(unit.pos.real for unit in body), sorted(unit.pos.imag for unit in body)
    return nearest(body, complex(xs[len(xs) // 2], ys[len(ys) // 2])).pos


def can_hit(units: list[Unit], enemies: list[Unit]) -> bool:
    kinds = {unit.kind: unit for unit in units}.values()
    return any(unit.range_against(enemy) >= 0 for enemy in enemies if not enemy.is_hidden for unit in kinds)


def _with_support(view: View, enemies: list[Unit]) -> list[Unit]:
    return near_any(view.fresh_fighters, enemies, SUPPORT_RADIUS)
