"""What a unit does in one loop about its first order, or for want of one."""

from ..state.codes import NOBODY, EventKind, OrderTask
from ..state.unit import Order, SimUnit
from ..state.world import World
from .basics import close_with, finish_order, head_for, insert_auto_order, is_present, length, report
from .compiler import inline, kernel
from .targeting import can_fire_on, choose_target, disengage, engage, is_in_range

ARRIVAL = 0.02
OBSTRUCTED_ARRIVAL = 0.6
"""For a unit that has walked into a structure or a resource, as a speed-mining worker does."""
PERSISTENCE = 0.4
"""How hard a unit presses into those that have arrived before it, for the square of the distance left."""
FORMATION_DISTANCE = 16.0
"""Further from its point than this, a walker heads for its group's, so that one search for a path serves all."""
FOLLOW_GAP = 0.3
LEASH = 12.0
"""How far a unit chases of its own accord."""


@inline
def _is_known(world: World, unit: SimUnit, order: Order) -> bool:
    """Whether the target is in sight or remembered. The order keeps its last known place."""
    target = world.units[order.target]
    if target.tag != order.target_tag:
        return False
    if target.alive and not target.hidden and target.exposed[unit.owner]:
        order.x, order.y = target.x, target.y
        return True
    return target.snapshots[unit.owner].present


@inline
def travel(world: World, unit: SimUnit, order: Order) -> None:
    """Walk to the order's point."""
    x, y = order.x - unit.x, order.y - unit.y
    squared = x * x + y * y
    at_obstacle = unit.touching != NOBODY and (
        squared < OBSTRUCTED_ARRIVAL**2 or unit.touching == world.obstacle[int(order.y), int(order.x)]
    )
    halted = unit.route.stuck | (unit.crowding > PERSISTENCE * squared)
    shared = (squared > FORMATION_DISTANCE**2) & (not unit.stats.flying)
    goal_x, goal_y = order.x - shared * order.offset_x, order.y - shared * order.offset_y
    halted &= (unit.route.goal_x == goal_x) & (unit.route.goal_y == goal_y)
    if squared > ARRIVAL * ARRIVAL and not (at_obstacle or halted):
        head_for(unit, goal_x, goal_y, 0.0)
        unit.route.brakes = unit.stats.worker and unit.order_count == 1
    elif order.task == OrderTask.PATROL and unit.order_count == 1:
        order.x, order.y, order.back_x, order.back_y = order.back_x, order.back_y, order.x, order.y
    else:
        if squared <= ARRIVAL * ARRIVAL and (unit.stats.flying or world.roomy[int(unit.y), int(unit.x)]):
            unit.x, unit.y = order.x, order.y  # Some bots wait for a unit to be exactly there.
        unit.post_x, unit.post_y = order.x, order.y
        finish_order(unit)


@kernel
def follow(world: World, unit: SimUnit, order: Order) -> None:
    target = world.units[order.target]
    if not _is_known(world, unit, order):
        finish_order(unit)
    elif not target.exposed[unit.owner]:
        head_for(unit, order.x, order.y, 0.0)
    elif close_with(unit, target, FOLLOW_GAP) and (target.stats.speed == 0 or unit.order_count > 1):
        finish_order(unit)


@kernel
def pursue(world: World, unit: SimUnit, order: Order) -> bool:
    """An attack on one unit. Returns whether there is something to fight."""
    target = world.units[order.target]
    if not _is_known(world, unit, order):
        disengage(unit)
        if is_present(world, order.target, order.target_tag) and unit.order_count == 1 and unit.stats.speed > 0:
            order.target, order.target_tag, order.has_point = NOBODY, 0, True
        else:
            finish_order(unit)
    elif not target.exposed[unit.owner]:
        head_for(unit, order.x, order.y, 0.0)
    elif can_fire_on(unit, target) and (unit.stats.speed > 0 or is_in_range(unit, target)):
        engage(unit, target)
        return True
    elif unit.stats.weapon_count == 0:
        close_with(unit, target, FOLLOW_GAP + unit.stats.mending.range)
    else:
        disengage(unit)
        finish_order(unit)
    return False


@inline
def guard(world: World, unit: SimUnit) -> bool:
    """With no order, or with an attack that it took up itself. Returns whether there is something to fight."""
    strayed = False
    if unit.order_count:
        order = unit.orders[0]
        strayed = length(order.back_x - unit.x, order.back_y - unit.y) > LEASH
    if not choose_target(world, unit, unit.stats.speed > 0 and not strayed):
        if unit.order_count:
            finish_order(unit)
        return False
    target = world.units[unit.engaged]
    if unit.order_count:
        unit.orders[0].target, unit.orders[0].target_tag = target.slot, target.tag
    else:
        insert_auto_order(unit, OrderTask.ATTACK, unit.stats.attack_ability, target)
    return True


@kernel
def approach(world: World, unit: SimUnit, order: Order) -> None:
    if order.target == NOBODY:
        reach = order.reach + unit.stats.radius
        arrived = length(order.x - unit.x, order.y - unit.y) <= reach
        arrived |= unit.touching != NOBODY and unit.touching == world.obstacle[int(order.y), int(order.x)]
        if not arrived:
            head_for(unit, order.x, order.y, max(reach - 0.05, 0.0))
    elif _is_known(world, unit, order):
        arrived = close_with(unit, world.units[order.target], order.reach)
    else:
        report(world, EventKind.FAILED, unit, NOBODY)
        return
    if arrived:
        report(world, EventKind.ARRIVED, unit, NOBODY)
    elif unit.stats.speed == 0 or (unit.route.stuck and unit.route.dead_end):
        report(world, EventKind.FAILED, unit, NOBODY)


@inline
def channel(world: World, unit: SimUnit, order: Order) -> None:
    unit.anchored = True
    order.progress += 1
    if order.progress >= order.loops:
        report(world, EventKind.FINISHED, unit, 0)
