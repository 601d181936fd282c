"""Cancel and halt."""

from ....gamedata.abilities import ABILITIES_BY_ID
from ....gamedata.production import RECIPES_BY_ABILITY, Method
from ....gamedata.units import UNITS_BY_ID
from ...state.codes import NOBODY, OrderTask
from ...state.unit import SimUnit
from .. import bank, orders
from ..commands import Aim
from .base import Action


class CancelLast(Action):
    single = while_unpowered = True

    def fits(self, unit: SimUnit) -> bool:
        first = unit.orders[0]
        return unit.order_count > 0 and first.task == OrderTask.PRODUCE and first.shows_progress

    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        orders.drop(self.game, unit, orders.queued(unit) - 1)
        if "cocoon" in unit.type.traits:
            self.game.roster.remove(unit)


class NeverOffered(Action):
    """The real game takes these from its user interface alone."""

    def fits(self, unit: SimUnit) -> bool:
        return False


class CancelSite(Action):
    while_unfinished = while_unpowered = True

    def fits(self, unit: SimUnit) -> bool:
        return not unit.is_ready and unit.stats.structure

    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        self.game.construction.cancel(unit)


class CancelWork(Action):
    """Of a morph, an add-on or a rooting: whichever shares its link in abilities.csv."""

    def fits(self, unit: SimUnit) -> bool:
        work = ABILITIES_BY_ID.get(unit.orders[0].ability)
        return orders.is_locked(unit) and work is not None and work.link == self.ability.link

    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        game, order = self.game, unit.orders[0]
        recipe = RECIPES_BY_ABILITY[ABILITIES_BY_ID[order.ability].name]
        if recipe.method is Method.ADDON:
            game.construction.cancel(game.slots[unit.addon])
            return
        former = order.former_type
        orders.drop(game, unit, refund=bank.CANCEL_REFUND)
        if recipe.cocoon:
            game.roster.transform(unit, UNITS_BY_ID[former])


class Halt(Action):
    """Given to the SCV or to its site."""

    single = while_unfinished = True

    def fits(self, unit: SimUnit) -> bool:
        return self._builder(unit) is not None

    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        if builder := self._builder(unit):
            orders.clear(self.game, builder)

    def _builder(self, unit: SimUnit) -> SimUnit | None:
        builder = self.game.slots[unit.harvester] if not unit.is_ready and unit.harvester != NOBODY else unit
        order = builder.orders[0]
        at_work = builder.alive and builder.order_count > 0 and order.task == OrderTask.CONSTRUCT
        return builder if at_work and (builder is unit or order.target == unit.slot) else None
