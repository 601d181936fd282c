"""What the computer has, and what it has ordered."""

from collections import Counter, defaultdict
from functools import cached_property

from ...gamedata.abilities import ABILITIES
from ...gamedata.production import RECIPES, Method, Recipe
from ...gamedata.units import UNITS
from ..engine.player import Player
from ..state.codes import Task
from ..state.unit import Order, Unit
from .group import Group
from .kinds import KINDS, Role

RECIPE_OF_ORDER = {ABILITIES[each.ability].id: each for each in RECIPES if each.method is not Method.MODE}


class Census:
    """Good until the game next steps."""

    def __init__(self, player: Player) -> None:
        self.by_type: dict[int, list[Unit]] = defaultdict(list)
        for unit in player.units.values():
            self.by_type[unit.type_id].append(unit)

    def named(self, name: str) -> list[Unit]:
        return self.by_type.get(UNITS[name].id, [])

    @cached_property
    def workers(self) -> list[Unit]:
        """With those inside gas buildings."""
        return self._of_role(Role.WORKER)

    @cached_property
    def soldiers(self) -> Group:
        return Group([unit for unit in self._of_role(Role.SOLDIER) if unit.build_progress >= 1 and not unit.hidden])

    @cached_property
    def structures(self) -> Group:
        return Group(self._of_role(Role.STRUCTURE))

    @cached_property
    def townhalls(self) -> list[Unit]:
        """With the unfinished."""
        return [unit for unit in self.structures if KINDS[unit.type_id].unit.is_townhall]

    @cached_property
    def orders(self) -> list[tuple[Recipe, Order]]:
        """What is paid for and does not stand on the map yet."""
        found = []
        for unit in (*self.workers, *self.structures, *self._of_role(Role.OTHER)):
            for index in range(unit.order_count):
                order = unit.orders[index]
                recipe = RECIPE_OF_ORDER.get(order.ability)
                if recipe and order.task != Task.CONSTRUCT and recipe.method is not Method.ADDON:
                    found.append((recipe, order))
        return found

    @cached_property
    def counts(self) -> Counter[str]:
        """How many count as each name, with the unfinished and the ordered."""
        counts: Counter[str] = Counter()
        for type_id, units in self.by_type.items():
            for name in KINDS[type_id].counts_as:
                counts[name] += len(units)
        for recipe, _ in self.orders:
            counts[recipe.product] += recipe.count
        return counts

    @cached_property
    def army_value(self) -> int:
        """With what is in production."""
        coming = [(KINDS[UNITS[recipe.product].id], recipe.count) for recipe, _ in self.orders]
        present = [(KINDS[type_id], len(units)) for type_id, units in self.by_type.items()]
        return sum(kind.value * count for kind, count in coming + present if kind.role is Role.SOLDIER)

    def _of_role(self, role: Role) -> list[Unit]:
        return [unit for type_id, units in self.by_type.items() if KINDS[type_id].role is role for unit in units]
