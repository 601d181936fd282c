"""What the kernels report at the end of a loop, and who deals with it."""

from ..state.codes import NOBODY, EventKind, OrderTask, Resource
from ..state.unit import SimUnit
from . import orders
from .action_context import ActionContext
from .actions.catalog import Catalog
from .commands import Result

DIED = int(EventKind.DIED)


def handle(game: ActionContext, actions: Catalog) -> None:
    """Dealing with one event may raise others, which wait for the next call."""
    world, slots = game.world, game.slots
    events = [(event.kind, event.slot, event.tag, event.other) for event in world.events[: world.event_count]]
    world.event_count = 0
    for kind, slot, tag, other in events:
        unit = slots[slot]
        if kind == DIED:
            game.roster.take_out(unit, None if other == NOBODY else slots[other])
        elif kind == EventKind.HIT:
            game.spells.on_hit(unit, slots[other])
        elif kind == EventKind.SIGHTED:
            game.ground.share(unit)
        elif unit.alive and unit.tag == tag:
            _handle(game, actions, kind, unit, other)


def _handle(game: ActionContext, actions: Catalog, kind: int, unit: SimUnit, other: int) -> None:
    slots = game.slots
    approaching = unit.order_count > 0 and unit.orders[0].task == OrderTask.APPROACH
    if kind == EventKind.ARRIVED and approaching:
        actions[unit.orders[0].ability].arrive(unit, unit.orders[0])
    elif kind == EventKind.FAILED and approaching:
        orders.fail(game, unit, Result.CouldntReachTarget)
    elif kind == EventKind.FINISHED:
        _finish(game, actions, unit)
    elif kind == EventKind.BUILT:
        game.construction.on_built(unit)
    elif kind == EventKind.EXHAUSTED:
        _exhaust(game, unit, slots[other])
    elif kind == EventKind.DRAINED:
        game.spells.on_drained(unit)
    elif kind == EventKind.HURT:
        game.spells.on_hurt(unit, None if other == NOBODY else slots[other])


def _finish(game: ActionContext, actions: Catalog, unit: SimUnit) -> None:
    """A reactor can finish two items in one loop, so the item is found again, and not taken from the event."""
    for index, order in enumerate(orders.listed(unit)):
        if order.task in (OrderTask.PRODUCE, OrderTask.CHANNEL) and order.progress >= order.loops:
            done = type(order).from_buffer_copy(order)
            orders.pop(game, unit, index)
            if done.ability:
                actions[done.ability].finish(unit, done)
            return


def _exhaust(game: ActionContext, resource: SimUnit, worker: SimUnit) -> None:
    minerals = resource.stats.holds == Resource.MINERALS
    game.players[worker.owner].alerts.append("MineralsExhausted" if minerals else "VespeneExhausted")
    resource.ideal_harvesters = 0
    if minerals:
        game.roster.remove(resource)
