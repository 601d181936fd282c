"""What the computer has, and what it has ordered."""

from collections import defaultdict
from functools import cached_property

from ...gamedata.abilities import ABILITIES
from ...gamedata.production import RECIPES, Method, Recipe
from ...gamedata.units import UNITS
from ..engine.game import Game
from ..engine.player import Player
from ..state.codes import OrderTask
from ..state.unit import Order, SimUnit
from .group import UnitGroup
from .kinds import KINDS, CombatRole
from .scans import making_something, scan

RECIPE_OF_ORDER = {
    ABILITIES[each.ability].id: each for each in RECIPES if each.method not in (Method.MODE, Method.ADDON)
}
"""An add-on stands on the map from when it is ordered."""
ARMY_VALUES = {type_id: kind.value * (kind.role is CombatRole.SOLDIER) for type_id, kind in KINDS.items()}


class OwnForces:
    """Good until the game next steps."""

    def __init__(self, game: Game, player: Player) -> None:
        self._game, self._player = game, player.id
        self.by_type: dict[int, list[SimUnit]] = defaultdict(list)
        for unit in player.units.values():
            self.by_type[unit.type_id].append(unit)
        by_role: dict[CombatRole, list[SimUnit]] = defaultdict(list)
        self.townhalls: list[SimUnit] = []
        """With the unfinished."""
        for type_id, units in self.by_type.items():
            kind = KINDS[type_id]
            by_role[kind.role] += units
            if kind.is_townhall and kind.role is CombatRole.STRUCTURE:
                self.townhalls += units
        self.workers = by_role[CombatRole.WORKER]
        """With those inside gas buildings."""
        self.soldiers = UnitGroup(
            [unit for unit in by_role[CombatRole.SOLDIER] if unit.build_progress >= 1 and not unit.hidden]
        )
        self.structures = UnitGroup(by_role[CombatRole.STRUCTURE])

    def named(self, name: str) -> list[SimUnit]:
        return self.by_type.get(UNITS[name].id, [])

    @cached_property
    def orders(self) -> list[tuple[Recipe, Order]]:
        """What is paid for and does not stand on the map yet."""
        found = []
        for unit in scan(self._game, making_something, self._player):
            if KINDS[unit.type_id].role is not CombatRole.SOLDIER:
                for order in unit.orders[: unit.order_count]:
                    if (recipe := RECIPE_OF_ORDER.get(order.ability)) and order.task != OrderTask.CONSTRUCT:
                        found.append((recipe, order))
        return found

    @cached_property
    def counts(self) -> defaultdict[str, int]:
        """How many count as each name, with the unfinished and the ordered."""
        counts: defaultdict[str, int] = defaultdict(int)
        for type_id, units in self.by_type.items():
            for name in KINDS[type_id].counts_as:
                counts[name] += len(units)
        for recipe, _ in self.orders:
            counts[recipe.product] += recipe.count
        return counts

    @cached_property
    def army_value(self) -> int:
        """With what is in production."""
        coming = sum([ARMY_VALUES[UNITS[recipe.product].id] * recipe.count for recipe, _ in self.orders])
        return coming + sum([ARMY_VALUES[type_id] * len(units) for type_id, units in self.by_type.items()])
