"""Gather, return, repair, heal and recharge."""

from ...state.codes import NOBODY, OrderTask, Resource
from ...state.unit import SimUnit
from .. import orders
from ..commands import Aim, Refusal, Result
from .base import Action


class Gather(Action):
    def fits(self, unit: SimUnit) -> bool:
        return not (unit.garrisoned or unit.hallucination)

    def check(self, unit: SimUnit, aim: Aim, queue: bool) -> Refusal:
        if not isinstance(aim, SimUnit):
            return Result.MustTargetResources
        resource = self._resource(unit, aim)
        holds = resource.stats.holds
        if holds == Resource.NONE:
            return Result.MustBuildRefineryFirst if "geyser" in aim.type.traits else Result.MustTargetResources
        if holds == Resource.VESPENE:
            if resource.owner != unit.owner or unit.stats.load:
                return Result.CantHarvestThatResource
            if resource.contents == 0:
                return Result.CantTargetExhaustedResources
        return None

    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        assert isinstance(aim, SimUnit)
        resource = self._resource(unit, aim)
        orders.give(self.game, unit, orders.order_at(OrderTask.GATHER, self.ability.id, resource), queue)

    def _resource(self, worker: SimUnit, aim: SimUnit) -> SimUnit:
        """A geyser stands for the player's own building on it."""
        building = self.game.slots[aim.partner] if aim.partner != NOBODY and "geyser" in aim.type.traits else aim
        return building if building.owner == worker.owner else aim


class Return(Action):
    def fits(self, unit: SimUnit) -> bool:
        return unit.carried > 0 and not unit.garrisoned

    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        """With no aim, to the nearest town hall."""
        if aim is None and not queue and unit.order_count and unit.orders[0].task == OrderTask.RETURN:
            orders.clear(self.game, unit, keep=1)
        else:
            orders.give(self.game, unit, orders.order_at(OrderTask.RETURN, self.ability.id, aim), queue)


class Mend(Action):
    @property
    def single(self) -> bool:  # type: ignore[override]
        return self.ability.generic != "EFFECT_REPAIR"

    def check(self, unit: SimUnit, aim: Aim, queue: bool) -> Refusal:
        mending = unit.stats.mending
        if not isinstance(aim, SimUnit) or aim is unit:
            return Result.CantTargetCaster
        stats = aim.stats
        if aim.owner != unit.owner:
            return Result.MustTargetFriendlyUnits
        if not aim.is_ready:
            return Result.CantTargetUnderConstructionUnits
        if mending.shields:
            return None if aim.shields < stats.shields else Result.MustTargetUnitWithShields
        if not (mending.rate or stats.attributes & mending.attributes):
            return Result.MustTargetMechanicalUnits
        if not stats.attributes & mending.attributes or aim.health >= stats.health:
            return Result.RequiresHealTarget if mending.rate else Result.RequiresRepairTarget
        return Result.CantTargetStructures if mending.rate and stats.structure else None

    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        orders.give(self.game, unit, orders.order_at(OrderTask.MEND, self.ability.id, aim), queue)

    def toggle_autocast(self, unit: SimUnit) -> bool:
        unit.autocast = not unit.autocast
        return True


class StopMending(Action):
    def fits(self, unit: SimUnit) -> bool:
        return unit.order_count > 0 and unit.orders[0].task == OrderTask.MEND

    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        orders.clear(self.game, unit)
