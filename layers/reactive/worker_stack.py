"""Against a mob of workers, ours strike together, and slip back towards one mineral field between blows."""

from ..geometry import centre, near_any, nearest, within
from ..roles import Role
from ..unit import Unit
from .scene import Scene

STRIKE_CELLS = 1.25
"""Between centres: two radii, a worker's range, and the way of one step."""

BASE_RADIUS = 15
ALARM_CELLS = 5
"""Workers go on mining until the mob is this close to one of them."""

CHARGE_LEAD = 1.3
"""With this many for each of the mob's, they do not wait for it."""

FAILING_LIFE_SHARE = 0.6


def stack_workers(scene: Scene) -> None:
    """Workers on their way to a field pass through each other, so that all of them reach whoever comes close."""
    view, roles = scene.view, scene.roles
    were_fighting = bool(roles.dismiss(Role.WORKER_STACK))
    if len(mob := view.worker_mob) < view.settings.strategic.threats.rush_workers or not view.bases:
        return
    base = nearest(view.bases, centre(mob))
    foes = [unit for unit in within(view.dangers, base.pos, BASE_RADIUS) if unit.is_visible and not unit.kind.is_flying]
    if not foes or not (fields := view.memory.mineral_fields[base]):
        return
    workers = scene.free(within(view.workers, base.pos, BASE_RADIUS + 1))
    fit = [worker for worker in workers if worker.life >= scene.settings.defence.fit_life]
    close = near_any(foes, workers, ALARM_CELLS + were_fighting)
    is_failing = view.bases[base].life_share < FAILING_LIFE_SHARE
    charges = len(close) > 2 or len(fit) >= CHARGE_LEAD * len(foes) or is_failing
    if not charges and len(close) < 2:
        return
    field, refuge = nearest(fields, base.mineral_line), max(fields, key=lambda one: abs(one.pos - centre(foes)))
    life_left = {foe.tag: foe.life for foe in foes}
    for worker in workers:
        roles.assign(worker.tag, Role.WORKER_STACK)
        touching = [foe for foe in within(foes, worker.pos, STRIKE_CELLS) if life_left[foe.tag] > 0]
        is_ready = worker.cooldown_loops <= view.step_loops
        if touching and is_ready:
            target = min(touching, key=lambda foe: life_left[foe.tag])
            life_left[target.tag] -= _damage(worker)
            scene.commands.attack(worker, target)
        elif charges and is_ready and worker in fit:
            scene.commands.attack(worker, nearest(foes, worker.pos).pos)
        else:
            scene.commands.give(worker, "HARVEST_GATHER", field if worker in fit else refuge)


def _damage(worker: Unit) -> float:
    return worker.kind.weapons[0].damage
