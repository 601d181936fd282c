"""What the actions that follow a row of production.csv share."""

from ....gamedata.abilities import Ability
from ....gamedata.units import UNITS
from ...state.codes import NOBODY, OrderTask
from ...state.unit import Order, SimUnit
from .. import bank, orders
from ..action_context import ActionContext
from ..commands import Refusal
from .base import Costly


class Make(Costly):
    takes_supply_at_once = True

    def __init__(self, game: ActionContext, ability: Ability) -> None:
        super().__init__(game, ability)
        self.recipe = game.patch.production[ability.name]
        self.product = UNITS[self.recipe.product]
        self.requires = self.recipe.requires

    def fits(self, unit: SimUnit) -> bool:
        if unit.hallucination or unit.garrisoned or orders.is_locked(unit):
            return False
        player = self.owner(unit)
        if self.recipe.needs_techlab and not player.ignores_tech:
            addon = self.game.slots[unit.addon]
            if unit.addon == NOBODY or not addon.is_ready or "techlab" not in addon.type.traits:
                return False
        return player.has(self.requires)

    def afford(self, unit: SimUnit) -> Refusal:
        recipe = self.recipe
        supply = recipe.supply * self.takes_supply_at_once
        return bank.afford(self.owner(unit), recipe.minerals, recipe.vespene, supply) or super().afford(unit)

    def pay(self, unit: SimUnit, order: Order | None = None) -> tuple[float, float]:
        """An order keeps the price, to be refunded if it is dropped."""
        price = bank.pay(self.owner(unit), self.recipe.minerals, self.recipe.vespene)
        if order is not None:
            order.minerals, order.vespene = price
        return price

    def production_order(self, unit: SimUnit) -> Order:
        """Paid for, and with its supply if that is taken at once."""
        order = orders.order_at(OrderTask.PRODUCE, self.ability.id, None)
        order.loops, order.supply = self.recipe.loops, self.recipe.supply
        self.pay(unit, order)
        if self.takes_supply_at_once:
            order.started = order.locked = True
            self.owner(unit).account.supply_used += order.supply
        return order


def is_producing(unit: SimUnit) -> bool:
    return unit.order_count > 0 and unit.orders[0].task == OrderTask.PRODUCE
