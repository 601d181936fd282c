"""The one place where money is spent and reserved."""

import math

from ...gamedata.clock import LOOPS_PER_SECOND
from ...gamedata.production import Recipe
from ..view import View


class Budget:
    """One resource."""

    def __init__(self, free: float, per_loop: float) -> None:
        self.free = free
        self._per_loop = per_loop
        self._promised = 0.0
        """Future income that earlier reservations count on."""

    def loops_until(self, cost: float) -> float:
        if cost <= self.free:
            return 0
        return (cost - self.free + self._promised) / self._per_loop if self._per_loop else math.inf

    def reserve(self, cost: float, in_loops: float) -> None:
        """Keep back only what the income will not bring in time."""
        coming = max(0, self._per_loop * in_loops - self._promised)
        kept = min(self.free, max(0, cost - coming))
        self.free -= kept
        self._promised += cost - kept


class Bank:
    def __init__(self, view: View) -> None:
        self.minerals = Budget(view.minerals, view.minerals_per_loop)
        self.vespene = Budget(view.vespene, view.vespene_per_loop)
        self._longest_saving_loops = view.settings.reactive.production.longest_saving_seconds * LOOPS_PER_SECOND
        self.supply = view.supply_cap - view.supply_used

    def loops_until(self, recipe: Recipe) -> float:
        """How long until it can be paid for, after all that is reserved already."""
        if recipe.supply > max(0, self.supply):
            return math.inf
        return max(self.minerals.loops_until(recipe.minerals), self.vespene.loops_until(recipe.vespene))

    def pay(self, recipe: Recipe) -> None:
        self.minerals.free -= recipe.minerals
        self.vespene.free -= recipe.vespene
        self.supply -= recipe.supply

    def reserve(self, recipe: Recipe, in_loops: float = 0) -> None:
        """Save for a purchase that cannot be made sooner than `in_loops`, unless it is out of reach."""
        in_loops = max(in_loops, self.loops_until(recipe))
        if in_loops <= self._longest_saving_loops:
            self.minerals.reserve(recipe.minerals, in_loops)
            self.vespene.reserve(recipe.vespene, in_loops)
