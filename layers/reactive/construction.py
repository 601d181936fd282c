"""Structures that workers put up. Each job has one builder and a deadline."""

from dataclasses import dataclass

from ...gamedata.clock import LOOPS_PER_SECOND
from ...gamedata.production import Recipe
from ...gamedata.units import Race
from ..commands import SETTLE_LOOPS
from ..geometry import Point, within
from ..kinds import KINDS, UnitKind
from ..roles import Role
from ..unit import Unit
from ..view import View
from .bank import Bank
from .scene import Scene

DETOUR = 1.25
"""A walk over the straight line."""

BUILDER_REACH = 2
"""An SCV at work is no farther than this outside its structure."""


@dataclass
class Job:
    recipe: Recipe
    site: Point
    builder: int
    deadline_loop: float
    orders_given: int = 0
    ordered_loop: int | None = None
    """When the order was given and paid for, if it stands."""

    @property
    def kind(self) -> UnitKind:
        return KINDS[self.recipe.product]


class Construction:
    def __init__(self) -> None:
        self.jobs: list[Job] = []
        """Those whose structure has not appeared."""
        self._finishers: dict[int, int] = {}
        """The SCV at work on each unfinished structure."""

    def start(self, scene: Scene, recipe: Recipe, site: Point, builder: Unit) -> Job:
        scene.roles.assign(builder.tag, Role.BUILDER)
        walk = walk_loops(scene.view, builder, site)
        patience = scene.settings.production.builder_patience_seconds * LOOPS_PER_SECOND
        self.jobs.append(Job(recipe, site, builder.tag, scene.view.loop + 1.5 * walk + patience))
        return self.jobs[-1]

    def fund(self, scene: Scene, job: Job, bank: Bank, tech_loops: float) -> None:
        """Order the structure if the builder is there and all is ready. Otherwise keep its money and walk on."""
        view, builder = scene.view, scene.view.own.get(job.builder)
        if job.ordered_loop is not None or builder is None:
            return
        distance, order_distance = abs(builder.pos - job.site), scene.settings.production.order_distance
        target: Unit | Point = job.site
        if "gas_building" in job.kind.type.traits:
            geysers = (geyser for geysers in view.memory.geysers.values() for geyser in geysers)
            target = next(geyser for geyser in geysers if geyser.pos == job.site)
        if distance <= order_distance and not tech_loops and not bank.loops_until(job.recipe):
            bank.pay(job.recipe)
            scene.commands.give(builder, job.recipe.ability, target)
            job.ordered_loop = view.loop
            job.orders_given += 1
            return
        bank.reserve(job.recipe, max(tech_loops, (distance - order_distance) / builder.kind.speed))
        if distance > 3 or builder.is_doing("HARVEST_GATHER"):
            scene.commands.move(builder, job.site)

    def review(self, scene: Scene) -> None:
        """Close the jobs that have begun or failed, and keep an SCV on each unfinished Terran structure."""
        self.jobs = [job for job in self.jobs if self._goes_on(scene, job)]
        if scene.view.race.race == Race.TERRAN:
            self._finish_structures(scene)
        employed = {job.builder for job in self.jobs} | set(self._finishers.values())
        scene.roles.reassign(Role.BUILDER, employed.intersection(scene.roles.tags(Role.BUILDER)))

    def _goes_on(self, scene: Scene, job: Job) -> bool:
        view, builder = scene.view, scene.view.own.get(job.builder)
        if begun := within(view.structures, job.site, 0.8):
            if view.race.race == Race.TERRAN:
                self._finishers[begun[0].tag] = job.builder
            return False
        if builder is None or not scene.roles.has(job.builder, Role.BUILDER):
            # The dead have no role. Any other that is missing stepped into a gas building as it was hired.
            if scene.roles.of(job.builder) is None and builder is None:
                scene.lessons.note_bad_site(job.site, view.loop)
            return False
        if job.kind.is_townhall and job.ordered_loop is None and not _is_wanted(scene, job.recipe.product):
            return False
        is_settled = job.ordered_loop is not None and view.loop > job.ordered_loop + SETTLE_LOOPS
        if is_settled and not builder.is_doing(job.recipe.ability):
            job.ordered_loop = None
        settings = scene.settings.production
        is_refused = job.ordered_loop is None and job.orders_given >= settings.most_build_orders
        is_late = view.loop > job.deadline_loop
        only_lacks_money = not job.orders_given and abs(builder.pos - job.site) <= settings.order_distance
        if is_refused or (is_late and not only_lacks_money):
            scene.lessons.note_bad_site(job.site, view.loop)
        if is_refused and job.kind.is_townhall:
            view.memory.suspect_sites[job.site] = job.site
        return not (is_refused or is_late)

    def _finish_structures(self, scene: Scene) -> None:
        view, finishers = scene.view, {}
        for structure in scene.untaken([unit for unit in view.structures if unit.proto.build_progress < 1]):
            if "addon" in structure.kind.type.traits or _has_users_builder(view, structure):
                continue
            builder = view.own.get(self._finishers.get(structure.tag, 0))
            if builder and not scene.roles.has(builder.tag, Role.BUILDER):
                builder = None
            if builder is None and _is_safe_to_finish(view, structure):
                builder = scene.hire(Role.BUILDER, structure.pos)
            if builder is None:
                continue
            if self._finishers.get(structure.tag) != builder.tag or not builder.orders:
                scene.commands.give(builder, "SMART", structure)
            finishers[structure.tag] = builder.tag
        self._finishers = finishers


def _is_safe_to_finish(view: View, structure: Unit) -> bool:
    """Also from behind a closed wall, with melee units at the other side."""
    foes, wall = within(view.dangers + view.fresh_fighters, structure.pos, 9), view.terrain.wall
    pieces = (*wall.depots, wall.barracks) if wall and foes else ()
    is_closed = structure.pos in pieces and all(within(view.structures, piece, 1) for piece in pieces)
    return not foes or (is_closed and all(foe.kind.is_melee for foe in foes))


def _is_wanted(scene: Scene, name: str) -> bool:
    """Whether the goal still asks for one more, which it does not once a rush is seen."""
    return any(want.name == name and want.count > scene.view.counts[name] for want in scene.goal.wants)


def _has_users_builder(view: View, structure: Unit) -> bool:
    """Whether a worker that the user has taken is putting it up."""
    taken = [view.own[tag] for tag in view.roles.taken if tag in view.own]
    near = within(taken, structure.pos, structure.kind.type.radius + BUILDER_REACH)
    return any(unit.is_doing(recipe.ability) for unit in near for recipe in view.prices.get(structure.kind.name, ()))


def walk_loops(view: View, worker: Unit, site: Point) -> float:
    to_home = view.terrain.to_home
    # The difference of two walks home is a lower bound on the walk between.
    round_about = abs(min(500, to_home.length(site)) - min(500, to_home.length(worker.pos)))
    return max(DETOUR * abs(worker.pos - site), round_about) / worker.kind.speed
