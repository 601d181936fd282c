"""Against a mob of workers, ours stack on one mineral field, strike together, and slip back into the stack."""

from ..geometry import centre, near_any, nearest, within
from ..roles import Role
from ..unit import Unit
from .scene import Scene

STRIKE_CELLS = 1.25
"""Between centres: two radii, a worker's range, and the way of one step."""

ALARM_CELLS = 7
"""A mob this close to a miner gives us just the time to stack."""


def stack_workers(scene: Scene) -> None:
    """Workers on their way to a field pass through each other, so that all of them reach whoever comes close."""
    view, roles = scene.view, scene.roles
    roles.dismiss(Role.WORKER_STACK)
    if len(mob := view.worker_mob) < view.settings.strategic.threats.rush_workers or not view.bases:
        return
    base = nearest(view.bases, centre(mob))
    fields = view.memory.mineral_fields[base]
    if not fields or not within(mob, base.mineral_line, ALARM_CELLS + 3):
        return
    workers = scene.free(within(view.workers, base.pos, 16))
    if not near_any(mob, workers, ALARM_CELLS):
        return
    field = nearest(fields, base.mineral_line)
    foes = [unit for unit in view.dangers if unit.is_visible and not unit.kind.is_flying]
    life_left = {foe.tag: foe.life for foe in foes}
    for worker in workers:
        roles.assign(worker.tag, Role.WORKER_STACK)
        touching = [foe for foe in within(foes, worker.pos, STRIKE_CELLS) if life_left[foe.tag] > 0]
        if touching and worker.cooldown_loops <= view.step_loops:
            target = min(touching, key=lambda foe: life_left[foe.tag])
            life_left[target.tag] -= _damage(worker)
            scene.commands.attack(worker, target)
        else:
            scene.commands.give(worker, "HARVEST_GATHER", field)


def _damage(worker: Unit) -> float:
    return worker.kind.weapons[0].damage
