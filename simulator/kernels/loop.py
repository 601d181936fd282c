"""The game loop."""

from ..state.codes import COLLISION_LOOPS, NOBODY, OrderTask
from ..state.unit import SimUnit
from ..state.world import INCOME_SAMPLE_LOOPS, World
from .basics import uniform
from .collision import separate
from .combat import cool_down, fight
from .compiler import inline, kernel
from .counters import sample_income
from .damage import fly_missiles
from .gathering import gather, return_load
from .movement import move
from .sectors import index_units
from .targeting import call_for_help, choose_target, disengage
from .tasks import approach, channel, follow, guard, pursue, travel
from .vision import update_vision
from .work import construct, find_mend_target, grow, mend, produce, recover

VISION_LOOPS = 4


@inline
def _idle(world: World, unit: SimUnit) -> bool:
    stats, account = unit.stats, world.accounts[unit.owner]
    account.idle_worker_loops += stats.worker
    account.idle_production_loops += stats.producer
    if unit.autocast:
        find_mend_target(world, unit, stats.speed > 0)
    return unit.order_count == 0 and stats.weapon_count > 0 and not stats.worker and guard(world, unit)


@inline
def _follow_order(world: World, unit: SimUnit) -> bool:
    """Work on the first order. Returns whether the unit has something to fight."""
    order = unit.orders[0]
    task = order.task
    if task == OrderTask.GATHER:
        gather(world, unit, order)
    elif task == OrderTask.RETURN:
        return_load(world, unit, order)
    elif task == OrderTask.ATTACK and order.automatic:
        return guard(world, unit)
    elif task == OrderTask.ATTACK and order.target != NOBODY:
        return pursue(world, unit, order)
    elif task == OrderTask.ATTACK or task == OrderTask.PATROL:
        if choose_target(world, unit, unit.stats.speed > 0):
            return True
        travel(world, unit, order)
        if unit.autocast:
            find_mend_target(world, unit, True)
    elif task == OrderTask.MOVE:
        if order.target == NOBODY:
            travel(world, unit, order)
        else:
            follow(world, unit, order)
        return unit.stats.weapons[0].while_moving and choose_target(world, unit, False)
    elif task == OrderTask.PRODUCE:
        produce(world, unit)
        return choose_target(world, unit, False)
    elif task == OrderTask.HOLD:
        unit.anchored = True
        if unit.autocast:
            find_mend_target(world, unit, False)
        return not unit.stats.worker and choose_target(world, unit, False)
    elif task == OrderTask.MEND:
        mend(world, unit, order)
    elif task == OrderTask.CONSTRUCT:
        construct(world, unit, order)
    elif task == OrderTask.APPROACH:
        approach(world, unit, order)
    else:
        channel(world, unit, order)
    return False


@inline
def _act(world: World, unit: SimUnit) -> None:
    stats, route = unit.stats, unit.route
    if unit.build_progress < 1:
        if unit.self_building:
            grow(world, unit)
        return
    recover(world, unit)
    cool_down(unit)
    if unit.hurt_loop >= world.loop - 1 and unit.alarm_loop == unit.hurt_loop >= unit.call_loop:
        call_for_help(world, unit)
    route.wanted = route.brakes = False
    unit.anchored = stats.speed == 0
    orders = unit.order_count
    if unit.pause_loops:
        unit.pause_loops -= 1
    elif unit.alive and not stats.stunned and (unit.powered or not stats.needs_power):
        unit.phasing = False
        if unit.container != NOBODY:
            fights = unit.garrisoned and choose_target(world, unit, False)
        else:
            fights = _follow_order(world, unit) if orders else _idle(world, unit)
        if fights:
            fight(world, unit)
        elif unit.engaged != NOBODY:
            disengage(unit)
    route.wanted &= stats.speed > 0
    if not route.wanted and not 0 < unit.order_count < orders:  # A unit keeps its pace from one order to the next.
        unit.pace = 0
    if (route.wanted or unit.push_x != 0 or unit.push_y != 0) and not unit.hidden:
        move(world, unit)


@kernel
def advance(world: World, last_loop: int) -> None:
    """Run up to `last_loop`, or to the end of a loop that has events for Python. Sight is then up to date."""
    while world.loop < last_loop and world.event_count == 0:
        if world.loop % COLLISION_LOOPS == 0 or world.sectors_stale:
            index_units(world)
        if world.loop % COLLISION_LOOPS == 0:
            separate(world, world.loop % (2 * COLLISION_LOOPS) == 0)
        first, count = world.first_active, world.slot_count - world.first_active
        backward = uniform(world) < 0.5  # So that neither player always fires first.
        for index in range(count):
            unit = world.units[first + (count - 1 - index if backward else index)]
            if unit.alive:
                _act(world, unit)
        fly_missiles(world)
        world.loop += 1
        if world.loop % INCOME_SAMPLE_LOOPS == 0:
            sample_income(world)
        if world.loop % VISION_LOOPS == 0 or world.vision_stale:
            update_vision(world, world.vision_stale or world.loop % (2 * VISION_LOOPS) == 0)
    if world.vision_stale:
        index_units(world)
        update_vision(world, True)
