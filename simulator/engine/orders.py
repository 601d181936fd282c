"""A unit's queue of orders."""

from ...gamedata.abilities import ABILITIES
from ...gamedata.upgrades import UPGRADES_BY_ABILITY
from ..state.codes import MAX_ORDERS, NOBODY, OrderTask
from ..state.unit import Order, SimUnit
from . import bank, fog
from .commands import Aim
from .core import GameCore
from .player import Failure

RESEARCHED_BY = {ABILITIES[ability].id: upgrade.name for ability, upgrade in UPGRADES_BY_ABILITY.items()}
ANYWHERE = 1e9
"""The reach of an order that only waits for its turn."""


def order_at(task: int, ability: int, aim: Aim) -> Order:
    order = Order(task, ability, NOBODY)
    if isinstance(aim, SimUnit):
        order.target, order.target_tag, order.x, order.y = aim.slot, aim.tag, aim.x, aim.y
    elif aim is not None:
        order.has_point = True
        order.x, order.y = aim
    return order


def approach(ability: int, aim: Aim, reach: float) -> Order:
    order = order_at(OrderTask.APPROACH, ability, aim)
    order.reach = ANYWHERE if aim is None else reach
    return order


def aim_of(game: GameCore, order: Order) -> Aim:
    """None also for a target that has died."""
    if order.target_tag:
        return game.find(order.target_tag)
    return (order.x, order.y) if order.has_point else None


def listed(unit: SimUnit) -> list[Order]:
    return unit.orders[: unit.order_count]


def is_locked(unit: SimUnit) -> bool:
    """Whether it is changing form or otherwise cannot be interrupted."""
    return unit.order_count > 0 and unit.orders[0].locked


def give(game: GameCore, unit: SimUnit, order: Order, queue: bool = False) -> None:
    """Replace the unit's orders, or add to them. Repeating its present order only clears those behind it."""
    if order.target_tag:
        order.x, order.y = fog.known_position(game.slots[order.target], unit.owner)
    if unit.order_count:
        first = unit.orders[0]
        if not queue:
            if first.ability == order.ability and _repeats(order, first):
                clear(game, unit, keep=1)
                return
            clear(game, unit)
        elif first.automatic:
            pop(game, unit)
    insert(game, unit, unit.order_count, order)


def insert(game: GameCore, unit: SimUnit, index: int, order: Order) -> None:
    """A full queue loses its last order."""
    if unit.order_count == MAX_ORDERS:
        drop(game, unit, MAX_ORDERS - 1)
    count, queue = unit.order_count, unit.orders
    index = min(index, count)
    for place in range(count, index, -1):
        queue[place] = queue[place - 1]
    queue[index] = order
    unit.order_count = count + 1
    if index == 0:
        game.kernels.restart(unit.slot)


def push_front(game: GameCore, unit: SimUnit, order: Order) -> None:
    insert(game, unit, 0, order)


def queued(unit: SimUnit) -> int:
    return sum(order.task == OrderTask.PRODUCE for order in listed(unit))


def enqueue(game: GameCore, unit: SimUnit, order: Order) -> None:
    order.shows_progress = True
    insert(game, unit, queued(unit), order)


def pop(game: GameCore, unit: SimUnit, index: int = 0) -> None:
    """Take out an order that has been carried out. The supply that it held is freed, and its price stays paid."""
    queue = unit.orders
    if queue[index].supply and queue[index].started:
        game.world.accounts[unit.owner].supply_used -= queue[index].supply
    unit.order_count -= 1
    for place in range(index, unit.order_count):
        queue[place] = queue[place + 1]
    if index == 0:
        game.kernels.restart(unit.slot)


def drop(game: GameCore, unit: SimUnit, index: int = 0, refund: float = 1) -> None:
    """Take out an order that will not be carried out, and give back this share of its price."""
    order = unit.orders[index]
    if order.minerals or order.vespene:
        bank.refund(game.players[unit.owner], order.minerals, order.vespene, refund)
    if order.task == OrderTask.PRODUCE and order.ability in RESEARCHED_BY:
        game.players[unit.owner].researching.discard(RESEARCHED_BY[order.ability])
    pop(game, unit, index)


def fail(game: GameCore, unit: SimUnit, result: int) -> None:
    """Drop the first order, and tell its player why."""
    if player := game.players.get(unit.owner):
        player.failures.append(Failure(unit.tag, unit.orders[0].ability, result))
    drop(game, unit)


def clear(game: GameCore, unit: SimUnit, keep: int = 0) -> None:
    """Drop what a new command replaces: not production, nor a change of form, nor a trip inside a gas building."""
    if unit.hidden and unit.harvest_loops:
        keep = 1
    for index in range(unit.order_count - 1, keep - 1, -1):
        order = unit.orders[index]
        if not order.locked and order.task != OrderTask.PRODUCE:
            drop(game, unit, index)


def _repeats(order: Order, first: Order) -> bool:
    if order.task != first.task or order.target_tag != first.target_tag or order.minerals or first.automatic:
        return False
    return order.target_tag != 0 or (order.x == first.x and order.y == first.y)
