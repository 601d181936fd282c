"""Worker defence: against worker rushes, towers, attacks on builders, and raiders that no army stops."""

from ..geometry import Point, cell, near_any, nearest, within
from ..roles import Role
from ..unit import Unit, value
from ..view import View
from .scene import Scene

BUILDER_RADIUS = 5
"""A builder moves round its structure, so its attacker is not always beside it."""


def worker_defence(scene: Scene) -> None:
    view, roles, settings = scene.view, scene.roles, scene.settings.defence
    roles.dismiss(Role.WORKER_DEFENCE)
    if not view.enemy_fighters and (view.seconds >= settings.tower_seconds or not view.enemies):
        return
    for townhall in view.townhalls if view.intruders else ():
        raiders = within(view.intruders, townhall.pos, settings.raid_radius)
        level = view.terrain.height[cell(townhall.pos)]
        mob = [unit for unit in within(view.worker_mob, townhall.pos, settings.mob_radius) if unit not in raiders]
        if len(view.workers) >= settings.mob_lead * len(view.worker_mob):
            raiders += [unit for unit in mob if view.terrain.height[cell(unit.pos)] == level]
        elif len(view.worker_mob) >= view.settings.strategic.threats.rush_workers:
            raiders = [unit for unit in raiders if not unit.kind.is_worker]  # The stack awaits them.
        raiders = [unit for unit in raiders if unit.is_visible and unit.kind.speed and not unit.kind.is_flying]
        for worker in _against_raiders(scene, townhall.pos, raiders) if raiders else []:
            _strike(scene, worker, raiders)
    if "rush" in scene.goal.threats:
        _relieve_tower(scene)
    targets = _tower_targets(view) if view.seconds < settings.tower_seconds else []
    for target, count in targets + [(enemy, 1) for enemy in _at_builders(scene)]:
        for worker in _fit(scene, target.pos, settings.help_radius)[:count]:
            if len(roles.units(Role.WORKER_DEFENCE)) < settings.most_workers_share * view.worker_count:
                roles.assign(worker.tag, Role.WORKER_DEFENCE)
                scene.commands.attack(worker, target)


def _fit(scene: Scene, point: Point, radius: float) -> list[Unit]:
    """The miners near the point that can take a hit, nearest first."""
    near = scene.free(within(scene.view.workers, point, radius))
    fit = [worker for worker in near if worker.life >= scene.settings.defence.fit_life]
    return sorted(fit, key=lambda worker: abs(worker.pos - point) - worker.life / 10)


def _against_raiders(scene: Scene, townhall: Point, raiders: list[Unit]) -> list[Unit]:
    view, settings = scene.view, scene.settings.defence
    workers = _fit(scene, nearest(raiders, townhall).pos, settings.mob_radius + 8 if view.worker_mob else 16)
    soldiers = _soldiers_at(scene, townhall)
    if not workers or view.odds(soldiers, raiders) > settings.army_copes_odds:
        return []
    if all(raider.kind.is_worker for raider in raiders):
        if len(raiders) > 2:
            return workers[: len(raiders) + 3]
        is_attacking = any(worker.life_share < 1 for worker in within(view.workers, raiders[0].pos, 3))
        return workers[: len(raiders) * is_attacking]
    if all(raider.kind.ground_range > 1 and raider.kind.speed > workers[0].kind.speed for raider in raiders):
        return []
    has_refuge = sum(hall.is_ready for hall in view.townhalls) > 1
    if (
        has_refuge
        and value(one for one in raiders if one.kind.ground_range > 1) >= scene.settings.mining.evacuate_value
    ):
        return []
    if min(abs(worker.pos - raider.pos) for worker in workers for raider in raiders) > 6:
        return []
    if enough := _enough(scene, soldiers, workers, raiders):
        return enough
    has_a_chance = view.odds(soldiers + workers, raiders) > settings.last_stand_odds
    return workers if has_a_chance or len(view.bases) == 1 else []


def _soldiers_at(scene: Scene, place: Point) -> list[Unit]:
    return within(scene.view.army + scene.view.defenders, place, scene.settings.defence.raid_radius + 4)


def _enough(scene: Scene, soldiers: list[Unit], workers: list[Unit], raiders: list[Unit]) -> list[Unit]:
    """The first of the workers, as many as win beside the soldiers. None if all are too few."""
    view, settings = scene.view, scene.settings.defence
    for count in range(2, len(workers), 2):
        if view.odds(soldiers + workers[:count], raiders) > settings.enough_workers_odds:
            return workers[:count]
    return []


def _relieve_tower(scene: Scene) -> None:
    """The first of ours, finished or not, that melee units have reached and the army cannot hold."""
    view, settings = scene.view, scene.settings.defence
    melee = [unit for unit in view.intruders if unit.is_visible and unit.kind.is_army and unit.kind.is_melee]
    for tower in near_any(view.named("PhotonCannon", "SpineCrawler", "Bunker"), melee, settings.stormed_radius):
        raiders = within(melee, tower.pos, settings.raid_radius)
        if view.odds(within(view.army, tower.pos, settings.raid_radius), raiders) <= settings.army_copes_odds:
            workers = _fit(scene, tower.pos, settings.tower_help_radius)
            for worker in _enough(scene, _soldiers_at(scene, tower.pos), workers, raiders):
                _strike(scene, worker, raiders)
            return


def _strike(scene: Scene, worker: Unit, raiders: list[Unit]) -> None:
    scene.roles.assign(worker.tag, Role.WORKER_DEFENCE)
    touching = within(raiders, worker.pos, 1.2)
    scene.commands.attack(
        worker, min(touching, key=lambda unit: unit.life) if touching else nearest(raiders, worker.pos).pos
    )


def _at_builders(scene: Scene) -> list[Unit]:
    """A worker or two at a builder, away from the mineral lines. Left alone, one kills builder after builder."""
    view, settings = scene.view, scene.settings.defence
    if not view.intruders:
        return []
    workers = [unit for unit in view.intruders if unit.kind.is_worker and unit.is_visible and not view.worker_mob]
    workers = [unit for unit in workers if not within(view.townhalls, unit.pos, settings.raid_radius)]
    workers = [unit for unit in workers if not within(view.army + view.dangers, unit.pos, settings.raid_radius)]
    hurt = [builder for builder in scene.roles.units(Role.BUILDER) if builder.life_share < 1]
    return near_any(workers, hurt, BUILDER_RADIUS)


def _tower_targets(view: View) -> list[tuple[Unit, int]]:
    """What to attack of a tower rush, and with how many workers. A finished tower is beyond them."""
    settings = view.settings.reactive.defence
    near = [unit for unit in near_any(view.enemies, view.townhalls, settings.tower_radius) if unit.is_visible]
    near = [unit for unit in near if not within(view.enemy_defences, unit.pos, 8.5)]
    towers = [unit for unit in near if unit.kind.is_structure and unit.kind.is_armed]
    pylons = [unit for unit in near if unit.kind.name == "Pylon"]
    builders = [unit for unit in near if unit.kind.is_worker] if towers or pylons else []
    each = settings.workers_per_tower
    targets = [(tower, each) for tower in towers] + [(builder, 1) for builder in builders[:2]]
    return targets + [(pylon, each) for pylon in pylons[:1] if not towers]
