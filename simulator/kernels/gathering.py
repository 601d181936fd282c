"""A worker's round between a resource and a town hall."""

from ..state.codes import NOBODY, EventKind, OrderTask, Resource
from ..state.unit import Order, SimUnit
from ..state.world import World
from .basics import aim_at, finish_order, head_for, length, report, reset_order_state
from .compiler import inline, kernel

MINERAL_REACH = 1.325
"""From a worker's centre to a mineral field's."""
DOCK_REACH = 0.05
"""From a worker's edge to that of a town hall or a gas building."""
HANDOVER_LOOPS = 2
"""Between two workers on one resource. Three on a geyser then bring 159 a minute, as measured in the real game."""
PAUSE_LOOPS = 8
"""After mining. The field is free meanwhile."""
TURN_LOOPS = 2
"""A worker stands this long at each end of its round. Sixteen on a base then bring the real game's 944 a minute."""
CLUSTER_RADIUS = 10.0
BRIEF_WAIT_LOOPS = 12


@inline
def _dock(unit: SimUnit, target: SimUnit, distance: float) -> bool:
    if unit.touching == target.slot or length(target.x - unit.x, target.y - unit.y) <= distance:
        return True
    head_for(unit, target.x, target.y, distance - 0.02)
    unit.route.brakes = unit.order_count == 1
    return False


@inline
def _is_in_use(world: World, resource: SimUnit) -> bool:
    if resource.harvester == NOBODY:
        return False
    worker = world.units[resource.harvester]
    return worker.alive and worker.harvest_loops > 0 and worker.resource == resource.slot


@kernel
def _least_worked_field(world: World, unit: SimUnit, x: float, y: float) -> int:
    """The mineral field round (x, y) with the fewest other workers, and the nearest of those."""
    for slot in range(world.slot_count):
        world.found[slot] = 0
    for slot in range(world.first_active, world.slot_count):
        other = world.units[slot]
        if other.alive and other.phasing and other.resource != NOBODY and other.stats.load == 0 and slot != unit.slot:
            world.found[other.resource] += 1
    best, least = NOBODY, 1e9
    for slot in range(world.slot_count):
        field = world.units[slot]
        if field.stats.holds == Resource.MINERALS and field.alive and field.contents > 0:
            distance = length(field.x - x, field.y - y)
            cost = distance + CLUSTER_RADIUS * world.found[slot]
            if distance <= CLUSTER_RADIUS and cost < least:
                best, least = slot, cost
    return best


@kernel
def _nearest_townhall(world: World, unit: SimUnit) -> int:
    best, least = NOBODY, 1e9
    for slot in range(world.first_active, world.slot_count):
        hall = world.units[slot]
        if hall.owner == unit.owner and hall.stats.townhall and hall.alive and hall.build_progress >= 1:
            distance = length(hall.x - unit.x, hall.y - unit.y)
            if distance < least:
                best, least = slot, distance
    return best


@inline
def _switch(world: World, unit: SimUnit, task: int, target: int) -> None:
    """Turn the first order into the other half of the round."""
    order = unit.orders[0]
    order.task = task
    order.ability = unit.stats.gather_ability if task == OrderTask.GATHER else unit.stats.return_ability
    order.started = False
    order.target, order.target_tag = NOBODY, 0
    if target != NOBODY:
        aim_at(order, world.units[target])
    if task == OrderTask.GATHER:
        unit.resource = target
    reset_order_state(unit)


@inline
def _take_load(world: World, unit: SimUnit, resource: SimUnit) -> None:
    load = min(unit.stats.load if unit.stats.load else resource.stats.load, resource.contents)
    resource.contents -= load
    resource.harvester = NOBODY
    resource.free_loop = world.loop + HANDOVER_LOOPS
    unit.carrying, unit.carried = resource.stats.holds if load else 0, load
    unit.rich_load = resource.stats.rich
    unit.hidden = False
    if resource.stats.holds == Resource.MINERALS:
        unit.pause_loops = PAUSE_LOOPS + TURN_LOOPS
    elif resource.partner != NOBODY:
        world.units[resource.partner].contents = resource.contents
    if load and resource.contents == 0:
        report(world, EventKind.EXHAUSTED, resource, unit.slot)
    if unit.order_count > 1:
        finish_order(unit)
    else:
        _switch(world, unit, OrderTask.RETURN, NOBODY)


@kernel
def gather(world: World, unit: SimUnit, order: Order) -> None:
    unit.phasing = True
    resource = world.units[order.target]
    gone = not resource.alive or resource.tag != order.target_tag
    minerals = not gone and resource.stats.holds == Resource.MINERALS
    if gone or (resource.contents == 0 and unit.harvest_loops == 0):
        unit.hidden = False
        was_minerals = resource.stats.holds != Resource.VESPENE
        other = _least_worked_field(world, unit, order.x, order.y) if was_minerals and unit.order_count == 1 else NOBODY
        if other == NOBODY:
            unit.resource = NOBODY
            finish_order(unit)
        else:
            _switch(world, unit, OrderTask.GATHER, other)
        return
    unit.resource = order.target
    if unit.harvest_loops > 0:
        unit.harvest_loops = max(unit.harvest_loops - 1, 0.0)
        if unit.harvest_loops == 0:
            _take_load(world, unit, resource)
        return
    reach = MINERAL_REACH if minerals else resource.stats.radius + unit.stats.radius + DOCK_REACH
    if not _dock(unit, resource, reach) or resource.build_progress < 1:
        return
    mule = unit.stats.load > 0
    if unit.carrying == resource.stats.holds and unit.order_count == 1:
        _switch(world, unit, OrderTask.RETURN, NOBODY)
    elif mule or not (_is_in_use(world, resource) or world.loop < resource.free_loop):
        unit.harvest_loops = unit.stats.harvest_loops if minerals else resource.stats.harvest_loops
        unit.hidden = not minerals
        if not mule:
            resource.harvester = unit.slot
    elif minerals and not order.started and resource.harvester != NOBODY:
        order.started = True
        if world.units[resource.harvester].harvest_loops > BRIEF_WAIT_LOOPS:
            other = _least_worked_field(world, unit, resource.x, resource.y)
            if other != order.target:
                _switch(world, unit, OrderTask.GATHER, other)


@kernel
def return_load(world: World, unit: SimUnit, order: Order) -> None:
    unit.phasing = True
    if unit.carried:
        hall = world.units[max(order.target, 0)]
        if order.target == NOBODY or not (hall.alive and hall.tag == order.target_tag and hall.stats.townhall):
            if order.started and world.loop & 15:
                return
            _switch(world, unit, OrderTask.RETURN, _nearest_townhall(world, unit))
            if order.target == NOBODY:
                order.started = True
                return
            hall = world.units[order.target]
        if not _dock(unit, hall, hall.stats.radius + unit.stats.radius + DOCK_REACH):
            return
        account = world.accounts[unit.owner]
        income = unit.carried * account.income_factor
        if unit.carrying == Resource.MINERALS:
            account.minerals += income
            account.collected_minerals += income
        else:
            account.vespene += income
            account.collected_vespene += income
        unit.carrying = unit.carried = 0
        unit.pause_loops = TURN_LOOPS
    if unit.order_count > 1 or unit.resource == NOBODY:
        finish_order(unit)
    else:
        _switch(world, unit, OrderTask.GATHER, unit.resource)
