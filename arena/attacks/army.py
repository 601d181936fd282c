"""An attack's army: it gathers, goes in, backs off from a lost fight until more have come, and finishes the game."""

import math

from ...gamedata.clock import LOOPS_PER_SECOND
from ...layers.geometry import Point, cell, centre, clusters, near_any, nearest, towards, within
from ...layers.reactive.scene import Scene
from ...layers.unit import Unit, supply
from ...layers.view import View
from .breach import Barriers
from .build import Build
from .control import Skirmish, strength
from .drops import Drops
from .places import Places
from .raids import Raids, is_unseen

ARMY_ROLE = "attack"
GROUP_GAP = 7
SIGHT = 13
SIEGE_CELLS = 13
COLUMN_GAP = 12
CLOSING_CELLS = 100
"""From the enemy's start on, a column closes up."""

GATHER_RADIUS = 10
MEMORY_LOOPS = 30 * LOOPS_PER_SECOND
RAID_MEMORY_LOOPS = 6 * LOOPS_PER_SECOND
WALL_FACTOR = 0.7
FEWEST_BANELINGS = 4
"""With so many, a bust goes in whatever it sees."""

RETREAT_LOOPS = 4 * LOOPS_PER_SECOND
STUCK_LOOPS = 24
NERVE = 0.6
"""Those in a fight lose much by turning, and raiders can leave when they like. Both stay at worse odds."""

MORPHERS = ("Zergling", "Roach")
"""They become banelings and ravagers where the army gathers. Elsewhere they are kept from production."""


class AttackArmy:
    def __init__(self, build: Build) -> None:
        self._build = build
        self.has_launched = False
        self._has_pulled = False
        self._barriers = Barriers()
        self._raids = Raids(build)
        self._drops = Drops(build)
        self._retreat_loops: dict[int, float] = {}
        self._last_moves: dict[int, tuple[Point, int]] = {}
        """Where each unit was when it last got anywhere, and when."""
        self._stuck_loops: dict[int, int] = {}
        self._resting: set[int] = set()

    def command(self, scene: Scene, places: Places, point: Point) -> None:
        """`point` is where it gathers."""
        view, build = scene.view, self._build
        self._pull_workers(scene)
        units = view.army + [unit for unit in scene.roles.units(ARMY_ROLE) if unit.kind.is_worker]
        for unit in view.named(*MORPHERS):
            if abs(unit.pos - point) < GATHER_RADIUS:
                scene.roles.release(unit)
            else:
                scene.roles.take(unit, ARMY_ROLE)
        units = [unit for unit in units if view.loop >= scene.busy_until.get(unit.tag, 0)]
        if not (units := self._drops.command(scene, places, units)):
            return
        self._barriers.update(view)
        main = view.memory.enemy_start
        landed = [unit for unit in units if unit.tag in self._drops.landed and main in view.enemy_bases]
        for group in clusters(landed, GROUP_GAP):
            self._lead(scene, group, towards(main.pos, main.mineral_line, 4), places.landing)
        units = [unit for unit in units if unit not in landed]
        raiders = [unit for unit in units if unit.kind.name in build.raiders and not view.is_hunting]
        for group in (groups := clusters(raiders, GROUP_GAP)):
            goal, refuge, fit = self._raids.direct(scene, group, max(groups, key=len), places)
            self._lead(scene, fit, goal, refuge, is_raid=True)
        units = self._man_bunkers(scene, [unit for unit in units if unit not in raiders])
        self.has_launched = self.has_launched or self._is_ready(view, within(units, point, GATHER_RADIUS))
        units = [unit for unit in units if not _sieges(scene, unit)]
        intruders = near_any([one for one in view.dangers if one.is_visible], view.townhalls, 20)
        if self.has_launched and not intruders and not view.enemy_structures and view.is_hunting:
            _search(scene, units)
            return
        units = [unit for unit in units if not (unit.kind.is_worker and self._rests(scene, unit))]
        for group in clusters(units, GROUP_GAP):
            here = centre(group)
            prey = [one for one in intruders if any(unit.range_against(one) >= 0 for unit in group)]
            if prey and (not self.has_launched or view.terrain.to_home.length(here) < view.to_enemy.length(here)):
                self._lead(scene, group, nearest(prey, here).pos, view.terrain.home.mineral_line)
            elif self.has_launched:
                refuge = point if abs(here - point) > GATHER_RADIUS else view.terrain.to_home.ahead(here, 15)
                self._lead(scene, group, _objective(view, group, here), refuge)
            else:
                self._wait(scene, group, point)

    def _pull_workers(self, scene: Scene) -> None:
        view, build = scene.view, self._build
        is_due = not build.pull_after or bool(view.named(build.pull_after))
        if build.pulled_workers and not self._has_pulled and is_due and view.counts[view.race.worker] >= build.workers:
            self._has_pulled = True
            for worker in scene.free(view.workers)[: build.pulled_workers]:
                scene.roles.take(worker, ARMY_ROLE)

    def _rests(self, scene: Scene, worker: Unit) -> bool:
        """A probe that has lost its shields slips out through the others, and comes back when it has them again."""
        view, proto = scene.view, worker.proto
        least = 0.9 if worker.tag in self._resting else self._build.pull_back_life
        if not proto.shield_max or proto.shield >= least * proto.shield_max or self._build.pull_after:
            self._resting.discard(worker.tag)
            return False
        self._resting.add(worker.tag)
        if within(view.enemy_fighters, worker.pos, 5) and (fields := view.memory.mineral_fields[view.terrain.home]):
            scene.commands.give(worker, "HARVEST_GATHER", fields[0])
        elif worker.orders:
            scene.commands.give(worker, "STOP")
        return True

    def _is_ready(self, view: View, gathered: list[Unit]) -> bool:
        build = self._build
        if view.build_seconds >= build.latest_seconds or view.supply_used > 190:
            return True
        has_all = all(
            name in view.upgrades or len(view.named(name)) >= count for name, count in build.waits_for.items()
        )
        return has_all and supply(gathered) >= build.wave_supply and bool(gathered)

    def _wait(self, scene: Scene, group: list[Unit], point: Point) -> None:
        near = near_any([one for one in scene.view.enemy_fighters if one.is_visible], group, 7)
        near = [one for one in within(near, point, 2 * GATHER_RADIUS) if not one.kind.is_flying]
        if near or near_any(scene.view.dangers, group, 7):
            self._lead(scene, group, near[0].pos if near else point, scene.view.terrain.home.pos)
            return
        for unit in group:
            if abs(unit.pos - point) > 3 + math.sqrt(len(group)) / 2 or unit.is_doing("HARVEST_GATHER"):
                scene.commands.move(unit, point)

    def _lead(self, scene: Scene, group: list[Unit], goal: Point, refuge: Point, is_raid: bool = False) -> None:
        if not group:
            return
        view = scene.view
        near = [one for one in near_any(view.enemies, group, SIGHT) if one.is_visible and one.kind.is_target]
        unseen = is_raid and is_unseen(view, group)
        skirmish = Skirmish(scene, self._build, self._barriers, group, near, goal, refuge, is_raid, unseen)
        if not unseen and self._is_outmatched(view, group, is_raid):
            self._retreat_loops |= {unit.tag: view.loop + RETREAT_LOOPS for unit in group}
        if 2 * sum(view.loop < self._retreat_loops.get(unit.tag, 0) for unit in group) > len(group):
            for unit in group:
                skirmish.withdraw(unit)
            return
        is_engaged = is_raid or near_any(skirmish.fighters, group, 8) or near_any(view.townhalls, group, 25)
        ahead = [] if is_engaged or near_any(skirmish.structures, group, 4) else _runaways(view, group)
        for unit in group:
            if unit not in ahead:
                skirmish.fight(unit, self._is_stuck(view, unit))
            elif unit.orders:
                scene.commands.give(unit, "STOP")  # Walking back, it would block a ramp.

    def _is_outmatched(self, view: View, group: list[Unit], is_raid: bool) -> bool:
        """By what was lately seen near. One that would be run down, or cannot grow, fights on."""
        lately = view.loop - (RAID_MEMORY_LOOPS if is_raid else MEMORY_LOOPS)
        foes = [one for one in view.enemy_army if one.seen_loop > lately and not _has_left(view, one)]
        foes = near_any(foes + view.enemy_defences, group, SIGHT + 3 * (not is_raid))
        foes = [one for one in foes if any(one.range_against(unit) >= 0 for unit in (group[0], group[-1]))]
        if not foes or view.supply_used > 185 or not view.townhalls or near_any(view.townhalls, group, 12):
            return False
        if len(near_any([unit for unit in group if unit.kind.name == "Baneling"], foes, SIGHT)) >= FEWEST_BANELINGS:
            return False
        speed, is_melee = min(unit.kind.speed for unit in group), all(unit.kind.ground_range < 1 for unit in group)
        walled = [one for one in foes if self._barriers.are_apart(group[0].pos, one.pos)]
        if is_raid:
            foes = [one for one in foes if near_any([one], group, one.range_against(group[0]) + 3.5)]
        if is_raid and not is_melee:
            foes = [one for one in foes if not one.kind.is_melee or one.kind.speed >= speed]  # The rest are kited.
        elif not is_raid:
            chasers = [one for one in foes if one.kind.speed > speed and one.seen_loop == view.loop]
            if 2 * strength(near_any([one for one in chasers if one not in walled], group, 8)) > strength(foes):
                return False
        helpers = near_any([unit for unit in view.army + view.defenders if unit not in group], group, SIGHT - 3)
        # Those behind a wall fire for free until it falls.
        theirs = strength(foes) + is_melee * WALL_FACTOR * strength(walled)
        is_committed = is_raid or 3 * len(near_any(group, [one for one in foes if one not in walled], 7)) >= len(group)
        return strength(group + helpers) < self._build.retreat_ratio * (NERVE if is_committed else 1) * theirs

    def _is_stuck(self, view: View, unit: Unit) -> bool:
        """Whether it has stood for a while, as behind others at a door. Now and then it tries the way again."""
        if view.loop < self._stuck_loops.get(unit.tag, 0):
            return True
        place, loop = self._last_moves.get(unit.tag, (0, 0))
        if abs(unit.pos - place) > 1.5:
            self._last_moves[unit.tag] = unit.pos, view.loop
        elif view.loop > loop + STUCK_LOOPS:
            self._stuck_loops[unit.tag] = view.loop + 3 * STUCK_LOOPS
            self._last_moves[unit.tag] = unit.pos, view.loop + 3 * STUCK_LOOPS
        return False

    def _man_bunkers(self, scene: Scene, units: list[Unit]) -> list[Unit]:
        """Returns those that stay outside. A bunker with nothing in reach is left."""
        view = scene.view
        for bunker in (unit for unit in view.named("Bunker") if unit.is_ready):
            reached = [one for one in within(view.enemies, bunker.pos, 10) if one.kind.is_target and one.is_visible]
            if any(abs(one.pos - bunker.pos) < 7.5 + one.kind.type.radius or one in view.dangers for one in reached):
                marines = [unit for unit in within(units, bunker.pos, 12) if unit.kind.name == "Marine"]
                for marine in marines[: 4 - bunker.proto.cargo_space_taken]:
                    scene.commands.give(marine, "SMART", bunker)
                    units.remove(marine)
            elif bunker.proto.passengers:
                scene.cast(bunker, "UNLOADALL_BUNKER")
        return units


def _sieges(scene: Scene, unit: Unit) -> bool:
    """A tank sets up once there is something to fight in its range. Says whether that is all that it does."""
    if unit.kind.name not in ("SiegeTank", "SiegeTankSieged"):
        return False
    near = [one for one in within(scene.view.enemies, unit.pos, SIEGE_CELLS + 2) if not one.kind.is_flying]
    near = [one for one in near if one.is_visible and one.kind.is_target]
    if unit.kind.name == "SiegeTankSieged":
        if not near:
            scene.commands.give(unit, "UNSIEGE_UNSIEGE")
        return True
    aims = [one for one in within(near, unit.pos, SIEGE_CELLS) if one.kind.is_army or one.kind.is_structure]
    if is_due := bool(aims) and not within([one for one in near if one.kind.is_army], unit.pos, 4):
        scene.commands.give(unit, "SIEGEMODE_SIEGEMODE")
    return is_due


def _has_left(view: View, enemy: Unit) -> bool:
    """Whether we have since seen its place without it."""
    return view.memory.seen_loops.item(cell(enemy.pos)) > enemy.seen_loop + 2 * LOOPS_PER_SECOND


def _objective(view: View, group: list[Unit], here: Point) -> Point:
    """The nearest workers, and once no base is left, any structure. A base that is still empty is passed by."""
    if bases := [base for base in view.enemy_bases if base in view.terrain.reachable_bases]:
        workers = [one for one in view.memory.enemy_units.values() if one.kind.is_worker]
        worked = [one for one in bases if one is view.memory.enemy_start or len(within(workers, one.pos, 9)) > 3]
        base = min(worked or bases, key=lambda base: abs(base.pos - here) - 20 * (base is not view.memory.enemy_start))
        return towards(base.pos, base.mineral_line, 4)
    targets = [one for one in view.enemy_structures if any(unit.range_against(one) >= 0 for unit in group)]
    return nearest(targets, here).pos if targets else _longest_unseen(view)[0]


def _longest_unseen(view: View) -> list[Point]:
    return sorted(
        (base.pos for base in view.terrain.bases if view.terrain.can_reach(base.pos)), key=view.seconds_unseen
    )[::-1]


def _search(scene: Scene, units: list[Unit]) -> None:
    """Each idle unit goes to a base that has long been unseen, or to some other place."""
    view = scene.view
    bases, points = _longest_unseen(view), view.terrain.ground.points
    for index, unit in enumerate(unit for unit in units if not unit.orders):
        anywhere = points.item((unit.tag + 7919 * view.loop) % len(points))
        is_stale = index < len(bases) and view.seconds_unseen(bases[index]) > 90
        scene.commands.attack(unit, bases[index] if is_stale else anywhere)


def _runaways(view: View, group: list[Unit]) -> list[Unit]:
    """Those so far ahead on the last of the way that they would fight alone."""
    walk = view.to_enemy.length
    column = sorted(near_any(view.army, group, COLUMN_GAP) or group, key=lambda unit: walk(unit.pos))
    middle = column[len(column) // 2].pos
    if walk(middle) > CLOSING_CELLS:
        return []
    foremost = walk(middle) - 2 - math.sqrt(len(column)) / 2
    return [unit for unit in group if walk(unit.pos) < foremost]
