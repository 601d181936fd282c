"""Frees supply for the flyers without which the game cannot be ended."""

from ..geometry import nearest, within
from ..roles import Role
from .scene import Scene

ATTACKERS = 3


def free_supply(scene: Scene) -> None:
    """At full supply, with only what walkers cannot reach left to destroy, a few workers kill another."""
    view, roles = scene.view, scene.roles
    roles.dismiss(Role.FREEING_SUPPLY)
    if view.supply_used <= scene.settings.production.free_supply_above or not view.is_hunting:
        return
    is_wanted = any(want.name == view.race.hunter for want in scene.goal.wants)
    if not is_wanted or view.counts[view.race.hunter] >= 2:
        return
    recipe = view.prices[view.race.hunter][0]
    if not view.tech.issuperset(recipe.requires) or not view.named(*recipe.makers):
        return
    miners = scene.free(view.workers)
    if len(miners) > 3 * ATTACKERS:
        victim = min(miners, key=lambda worker: (worker.life, abs(worker.pos - view.terrain.home.pos)))
        miners = [worker for worker in within(miners, victim.pos, 15) if worker is not victim]
        for _ in range(min(ATTACKERS, len(miners))):
            worker = nearest(miners, victim.pos)
            miners.remove(worker)
            roles.assign(worker.tag, Role.FREEING_SUPPLY)
            scene.commands.attack(worker, victim)
