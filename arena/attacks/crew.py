"""The workers that do not mine: those that build across the map, and those that defend at home."""

from ...layers.geometry import Point, nearest, towards, within
from ...layers.reactive.scene import Scene
from ...layers.roles import Role
from ...layers.unit import Unit
from .build import Build
from .control import strength

CREW, MILITIA = "proxy crew", "home defence"
LENDING_RADIUS = 22
"""A builder that is still on its way is not offered to production, which would take it for a structure at home."""


class ProxyCrew:
    """Leaves early and waits where it is needed, so that production finds its builder on the spot."""

    def __init__(self, build: Build) -> None:
        self._build = build
        self._tags: list[int] = []
        self._hired = 0

    def lend(self, scene: Scene, post: Point) -> None:
        """Before production runs."""
        for worker in within(scene.roles.units(CREW), post, LENDING_RADIUS):
            scene.roles.release(worker)

    def keep(self, scene: Scene, post: Point, at_work: int | None) -> None:
        """After production has run, and before mining takes the idle."""
        view, roles, build = scene.view, scene.roles, self._build
        self._tags = [tag for tag in self._tags if tag not in view.dead and roles.taken.get(tag, CREW) == CREW]
        is_due = view.counts[view.race.worker] >= build.proxy_leave_workers + self._hired * (self._hired < 2)
        is_short = len(self._tags) < build.proxy_workers and self._hired < build.proxy_workers + 2 * bool(build.siege)
        if is_due and is_short and (worker := scene.free_worker(view.terrain.home.pos)):
            self._tags.append(worker.tag)
            self._hired += 1
        for worker in (view.own[tag] for tag in self._tags if tag in view.own):
            if not roles.has(worker.tag, Role.BUILDER):
                roles.take(worker, CREW)
                if worker.tag != at_work and not worker.is_doing("TERRANBUILD_BUNKER"):
                    _wait(scene, worker, post)

    def dismiss(self, scene: Scene) -> None:
        for tag in self._tags:
            if scene.roles.taken.get(tag) == CREW:
                scene.roles.release(tag)
        self._tags = []


def _wait(scene: Scene, worker: Unit, post: Point) -> None:
    """It repairs what it can, and circles the post while it is chased."""
    view = scene.view
    chasers = [unit for unit in within(view.enemy_fighters, worker.pos, 3) if unit.kind.ground_range >= 0]
    bunkers = [unit for unit in within(view.named("Bunker"), worker.pos, 12) if unit.is_ready and unit.life_share < 1]
    unfinished = [unit for unit in within(view.named("Bunker"), worker.pos, 12) if not unit.is_ready]
    if unfinished and not any(other.is_doing("TERRANBUILD_BUNKER") for other in view.workers):
        scene.commands.give(worker, "SMART", unfinished[0])
    elif bunkers:
        scene.commands.give(worker, "EFFECT_REPAIR", bunkers[0])
    elif chasers and abs(worker.pos - post) < 12:
        scene.commands.move(worker, post + (towards(post, worker.pos, 6) - post) * (0.5 + 0.87j))
    elif abs(worker.pos - post) > 4 or worker.is_doing("HARVEST_GATHER"):
        scene.commands.move(worker, post)


def defend_with_workers(scene: Scene) -> None:
    """Against what walks into a mineral line, as many as it takes, if all of them would be enough."""
    view, roles = scene.view, scene.roles
    for worker in roles.units(MILITIA):
        roles.release(worker)
    walkers = [unit for unit in view.dangers if unit.is_visible and unit.kind.speed and not unit.kind.is_flying]
    for townhall in view.townhalls if walkers else ():
        if not (raiders := within(walkers, townhall.pos, 9)):
            continue
        lack = 1.5 * strength(raiders) - strength(within(view.army + view.defenders, townhall.pos, 12))
        fit = [worker for worker in scene.free(within(view.workers, townhall.pos, 12)) if worker.life > 10]
        if strength(fit) < lack / 2:
            continue
        for worker in sorted(fit, key=lambda worker: abs(worker.pos - raiders[0].pos)):
            if lack > 0:
                lack -= strength([worker])
                roles.take(worker, MILITIA)
                scene.commands.attack(worker, nearest(raiders, worker.pos).pos)
