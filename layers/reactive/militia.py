"""Worker defence: against worker rushes, towers, attacks on builders, and raiders that no army stops."""

from ..geometry import Point, cell, near_any, nearest, within
from ..roles import Role
from ..unit import Unit
from ..view import View
from .scene import Scene

RAID_RADIUS = 10
MOB_RADIUS = 22
"""Workers are as fast as a mob of their kind, so they meet it anywhere in the base."""

TOWER_RADIUS = 24
TOWER_SECONDS = 270
"""After this, towers are the army's business."""

BITE_RADIUS = 5
"""A builder moves round its structure, so its attacker is not always beside it."""

HELP_RADIUS = 35
WORKERS_PER_TOWER = 4
FIT_LIFE = 11
"""With less, two more hits from a worker kill."""


def militia(scene: Scene) -> None:
    view, roles = scene.view, scene.roles
    roles.dismiss(Role.WORKER_DEFENCE)
    if not view.enemies:
        return
    for townhall in view.townhalls:
        raiders = within(view.intruders, townhall.pos, RAID_RADIUS)
        level = view.terrain.height[cell(townhall.pos)]
        mob = [unit for unit in within(view.worker_mob, townhall.pos, MOB_RADIUS) if unit not in raiders]
        raiders += [unit for unit in mob if view.terrain.height[cell(unit.pos)] == level]
        raiders = [unit for unit in raiders if unit.is_visible and unit.kind.speed and not unit.kind.is_flying]
        for worker in _against_raiders(scene, townhall.pos, raiders) if raiders else []:
            roles.assign(worker.tag, Role.WORKER_DEFENCE)
            _strike(scene, worker, raiders)
    targets = _tower_targets(view) if view.seconds < TOWER_SECONDS else []
    for target, count in targets + [(biter, 1) for biter in _biters(scene)]:
        for worker in _fit(scene, target.pos, HELP_RADIUS)[:count]:
            if len(roles.units(Role.WORKER_DEFENCE)) < 0.7 * view.worker_count:
                roles.assign(worker.tag, Role.WORKER_DEFENCE)
                scene.commands.attack(worker, target)


def _fit(scene: Scene, point: Point, radius: float) -> list[Unit]:
    """The miners near the point that can take a hit, nearest first."""
    near = within(scene.view.workers, point, radius)
    fit = [worker for worker in near if worker.tag not in scene.roles.busy and worker.life >= FIT_LIFE]
    return sorted(fit, key=lambda worker: abs(worker.pos - point) - worker.life / 10)


def _against_raiders(scene: Scene, townhall: Point, raiders: list[Unit]) -> list[Unit]:
    view = scene.view
    workers = _fit(scene, nearest(raiders, townhall).pos, MOB_RADIUS + 8 if view.worker_mob else 16)
    soldiers = within(view.army + view.defenders, townhall, RAID_RADIUS + 4)
    if not workers or view.odds(soldiers, raiders) > 0.55:
        return []
    if all(raider.kind.is_worker for raider in raiders):
        if len(raiders) > 2:
            return workers[: len(raiders) + 3]
        is_biting = any(worker.life_share < 1 for worker in within(view.workers, raiders[0].pos, 3))
        return workers[: len(raiders) * is_biting]
    if all(raider.kind.ground_range > 1 and raider.kind.speed > workers[0].kind.speed for raider in raiders):
        return []
    if min(abs(worker.pos - raider.pos) for worker in workers for raider in raiders) > 6:
        return []
    for count in range(2, len(workers), 2):
        if view.odds(soldiers + workers[:count], raiders) > 0.6:
            return workers[:count]
    return workers if len(view.bases) == 1 or view.odds(soldiers + workers, raiders) > 0.4 else []


def _strike(scene: Scene, worker: Unit, raiders: list[Unit]) -> None:
    touching = within(raiders, worker.pos, 1.2)
    scene.commands.attack(
        worker, min(touching, key=lambda unit: unit.life) if touching else nearest(raiders, worker.pos).pos
    )


def _biters(scene: Scene) -> list[Unit]:
    """A worker or two at a builder, away from the mineral lines. Left alone, one kills builder after builder."""
    view = scene.view
    workers = [unit for unit in view.intruders if unit.kind.is_worker and unit.is_visible and not view.worker_mob]
    workers = [unit for unit in workers if not within(view.townhalls, unit.pos, RAID_RADIUS)]
    workers = [unit for unit in workers if not within(view.army + view.dangers, unit.pos, RAID_RADIUS)]
    bitten = [builder for builder in scene.roles.units(Role.BUILDER) if builder.life_share < 1]
    return near_any(workers, bitten, BITE_RADIUS)


def _tower_targets(view: View) -> list[tuple[Unit, int]]:
    """What to attack of a tower rush, and with how many workers. A finished tower is beyond them."""
    near = [unit for unit in view.enemies if unit.is_visible and within(view.townhalls, unit.pos, TOWER_RADIUS)]
    near = [unit for unit in near if not within(view.enemy_defences, unit.pos, 8.5)]
    towers = [unit for unit in near if unit.kind.is_structure and unit.kind.is_armed]
    pylons = [unit for unit in near if unit.kind.name == "Pylon"]
    builders = [unit for unit in near if unit.kind.is_worker] if towers or pylons else []
    targets = [(tower, WORKERS_PER_TOWER) for tower in towers] + [(builder, 1) for builder in builders[:2]]
    return targets + [(pylon, WORKERS_PER_TOWER) for pylon in pylons[:1] if not towers]
