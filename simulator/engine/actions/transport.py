"""Load and unload."""

import math

from ...state.codes import OrderTask
from ...state.unit import Order, SimUnit
from .. import orders
from ..action_context import ActionContext
from ..cargo import is_nydus
from ..commands import Aim, Refusal, Result, position_of
from ..own_abilities import own_ability
from .base import Action

BOARDING_REACH = 0.3
FLYING_REACH = 1.0
PRISM_REACH = 5.0
CALL_RADIUS = 8.0
"""Of a command center's load-all."""
DROP_LOOPS = 16
NYDUS_LOOPS = 8
"""Between two passengers. Other structures empty at once."""


def _reach(carrier: SimUnit) -> float:
    if "WarpPrism" in carrier.type.counts_as:
        return PRISM_REACH
    return FLYING_REACH if carrier.stats.flying else BOARDING_REACH


def board(game: ActionContext, unit: SimUnit, carrier: SimUnit, queue: bool = False) -> None:
    orders.give(game, unit, orders.approach(own_ability(unit.type.name, "MOVE"), carrier, _reach(carrier)), queue)


class Load(Action):
    single = True

    def fits(self, unit: SimUnit) -> bool:
        return unit.cargo_used < unit.stats.cargo_space and not unit.hallucination

    def check(self, unit: SimUnit, aim: Aim, queue: bool) -> Refusal:
        return self.game.cargo.check(unit, aim) if isinstance(aim, SimUnit) else Result.MustTargetUnit

    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        """A transport flies to its passenger. One that cannot move calls it over."""
        assert isinstance(aim, SimUnit)
        if unit.stats.speed:
            orders.give(self.game, unit, orders.approach(self.ability.id, aim, _reach(unit)), queue)
        else:
            board(self.game, aim, unit)

    def arrive(self, unit: SimUnit, order: Order) -> None:
        passenger = orders.aim_of(self.game, order)
        if refusal := self.check(unit, passenger, False):
            orders.fail(self.game, unit, refusal)
        elif isinstance(passenger, SimUnit):
            orders.pop(self.game, unit)
            self.game.cargo.load(unit, passenger)


class LoadAll(Load):
    single = False

    def check(self, unit: SimUnit, aim: Aim, queue: bool) -> Refusal:
        return None if self._workers(unit) else Result.LoadAllNoTargetsFound

    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        for worker in self._workers(unit)[: unit.stats.cargo_space - unit.cargo_used]:
            board(self.game, worker, unit)

    def _workers(self, hall: SimUnit) -> list[SimUnit]:
        near = self.game.units_near(hall.position, CALL_RADIUS)
        workers = [unit for unit in near if not self.game.cargo.check(hall, unit)]
        return sorted(workers, key=lambda worker: math.dist(worker.position, hall.position))


class Unload(Action):
    """Where the carrier is, leaving its orders alone, or at the point that it flies to first."""

    def fits(self, unit: SimUnit) -> bool:
        in_place = self.ability.generic == "UNLOADALL"
        return bool(self.game.cargo.aboard(unit)) and (unit.stats.structure or not in_place)

    def start(self, unit: SimUnit, aim: Aim, queue: bool) -> None:
        if aim is None or aim is unit:
            self._begin(unit, while_ordered=False)
        else:
            reach = 0.1 if unit.stats.speed else PRISM_REACH
            order = orders.approach(self.ability.id, position_of(aim), reach - unit.stats.radius)
            orders.give(self.game, unit, order, queue)

    def arrive(self, unit: SimUnit, order: Order) -> None:
        order.task, order.loops = OrderTask.CHANNEL, DROP_LOOPS * max(unit.passenger_count - 1, 0) + 1
        if not self._begin(unit, while_ordered=True):
            orders.fail(self.game, unit, Result.CantUnloadUnitsThere)

    def _begin(self, unit: SimUnit, while_ordered: bool) -> bool:
        return (self.ability.id, unit.tag) in self.game.cargo.unloading or self._next(unit.tag, while_ordered)

    def _next(self, tag: int, while_ordered: bool) -> bool:
        unit, cargo = self.game.find(tag), self.game.cargo
        cargo.unloading.discard((self.ability.id, tag))
        if unit is None or (while_ordered and not (unit.order_count and unit.orders[0].ability == self.ability.id)):
            return False
        unloaded = cargo.unload_next(unit)
        while unit.stats.structure and not is_nydus(unit) and cargo.unload_next(unit):
            pass
        if cargo.aboard(unit) and (unloaded or not while_ordered):
            cargo.unloading.add((self.ability.id, tag))
            self.game.after(NYDUS_LOOPS if is_nydus(unit) else DROP_LOOPS, self._next, tag, while_ordered)
        return unloaded
