"""The commonest command, a move or an attack to a point, given without the general machinery of actions."""

from ..state.codes import EDGE, NOBODY, OrderTask
from ..state.world import World
from .basics import reset_order_state
from .compiler import kernel


@kernel
def steer(
    world: World,
    slot: int,
    task: int,
    specific: int,
    x: float,
    y: float,
    offset_x: float,
    offset_y: float,
    judge_only: bool,
) -> int:
    """Replace a unit's orders, and return the ability's id. `specific` is 0 if the command was generic.

    Returns 0 and does nothing wherever there is more to it: a refusal, a refund, an order that cannot be replaced.
    """
    unit = world.units[slot]
    ability = unit.stats.move_ability if task == OrderTask.MOVE else unit.stats.attack_ability
    able = unit.alive and not unit.hidden and unit.build_progress >= 1 and unit.stats.speed > 0
    if not able or (specific != 0 and specific != ability):
        return 0
    for index in range(unit.order_count):
        if unit.orders[index].task > OrderTask.MEND:
            return 0
    if judge_only or ability == 0:
        return ability
    x, y = min(max(x, world.x0 + EDGE), world.x1 - EDGE), min(max(y, world.y0 + EDGE), world.y1 - EDGE)
    order = unit.orders[0]
    repeats = order.task == task and order.target_tag == 0 and order.x == x and order.y == y
    if not (unit.order_count and repeats):
        order.task, order.ability, order.x, order.y, order.has_point = task, ability, x, y, True
        order.offset_x, order.offset_y = offset_x, offset_y
        order.target, order.target_tag = NOBODY, 0
        order.started = order.locked = order.automatic = order.shows_progress = False
        order.minerals = order.vespene = order.supply = 0
        reset_order_state(unit)
    unit.order_count = 1
    return ability
