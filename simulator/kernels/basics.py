"""What every kernel needs: distances, random numbers, the order queue and the way back to Python."""

import math

from ..state.codes import MAX_ORDERS, MAX_UNITS, NOBODY, EventKind
from ..state.unit import Order, SimUnit
from ..state.world import MAX_EVENTS, World
from .compiler import copy, inline, kernel


@inline
def length(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)


@inline
def gap(unit: SimUnit, other: SimUnit) -> float:
    """From edge to edge."""
    return length(other.x - unit.x, other.y - unit.y) - unit.stats.radius - other.stats.radius


@inline
def uniform(world: World) -> float:
    """Uniform in [0, 1), from the high bits of Knuth's 64-bit linear congruential generator."""
    world.random_state = world.random_state * 6364136223846793005 + 1442695040888963407
    return ((world.random_state >> 33) & 0x7FFFFFFF) / 0x80000000


@kernel
def report(world: World, kind: int, unit: SimUnit, other: int) -> None:
    """Python hears of it at the end of this loop. There is always room for a death."""
    if world.event_count >= MAX_EVENTS - MAX_UNITS and kind != EventKind.DIED:
        return
    event = world.events[world.event_count]
    world.event_count += 1
    event.kind = kind
    event.slot = unit.slot
    event.tag = unit.tag
    event.other = other


@inline
def is_present(world: World, slot: int, tag: int) -> bool:
    """Whether that unit still stands on the map."""
    if slot == NOBODY:
        return False
    unit = world.units[slot]
    return unit.alive and unit.tag == tag and not unit.hidden


@inline
def aim_at(order: Order, target: SimUnit) -> None:
    order.target = target.slot
    order.target_tag = target.tag
    order.x = target.x
    order.y = target.y


@inline
def reset_order_state(unit: SimUnit) -> None:
    """Forget what belonged to the order that came first until now."""
    route = unit.route
    route.expires_loop = route.stalled_loops = 0
    route.stuck = False
    unit.crowding = 0
    unit.touching = NOBODY
    unit.harvest_loops = 0
    unit.scan_loop = unit.backswing_loop = 0


@kernel
def restart(world: World, slot: int) -> None:
    reset_order_state(world.units[slot])


@kernel
def finish_order(unit: SimUnit) -> None:
    unit.order_count -= 1
    for index in range(unit.order_count):
        copy(unit.orders[index], unit.orders[index + 1])
    reset_order_state(unit)


@kernel
def insert_auto_order(unit: SimUnit, task: int, ability: int, target: SimUnit) -> None:
    """Put an order of the unit's own choosing before its others."""
    if unit.order_count == MAX_ORDERS:
        return
    for index in range(unit.order_count, 0, -1):
        copy(unit.orders[index], unit.orders[index - 1])
    unit.order_count += 1
    order = unit.orders[0]
    order.task = task
    order.ability = ability
    order.automatic = True
    order.has_point = order.started = order.locked = order.shows_progress = False
    order.minerals = order.vespene = order.supply = 0
    order.back_x = unit.x
    order.back_y = unit.y
    aim_at(order, target)
    unit.route.expires_loop = 0


@inline
def head_for(unit: SimUnit, x: float, y: float, stop_distance: float) -> None:
    """Ask for a step, which the unit takes once its task has run."""
    route = unit.route
    route.wanted = True
    route.goal_x = x
    route.goal_y = y
    route.stop_distance = stop_distance


@inline
def close_with(unit: SimUnit, target: SimUnit, reach: float) -> bool:
    """Whether the target is within reach. If it is not, the unit heads for it."""
    if gap(unit, target) <= reach or unit.touching == target.slot:
        return True
    head_for(unit, target.x, target.y, unit.stats.radius + target.stats.radius + reach - 0.05)
    return False


@inline
def turned(x: float, y: float, to_x: float, to_y: float, cosine: float) -> tuple[float, float]:
    """The direction (x, y) after a turn toward the other by at most the angle of that cosine. Both have length 1."""
    if x * to_x + y * to_y >= cosine:
        return to_x, to_y
    sine = math.copysign(math.sqrt(1 - cosine * cosine), x * to_y - y * to_x)
    return x * cosine - y * sine, x * sine + y * cosine


@inline
def turn(unit: SimUnit, x: float, y: float) -> bool:
    """Turn toward the direction (x, y), of length 1. Returns whether the unit now faces it."""
    unit.heading_x, unit.heading_y = turned(unit.heading_x, unit.heading_y, x, y, unit.stats.turn_cosine)
    return (unit.heading_x == x) & (unit.heading_y == y)
