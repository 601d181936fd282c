"""Raiders go for workers on their own: round the enemy's front, to the base that is guarded least, and away to heal."""

from ...gamedata.buffs import BUFFS
from ...gamedata.clock import LOOPS_PER_SECOND
from ...layers.geometry import Point, centre, near_any, towards, within
from ...layers.reactive.scene import Scene
from ...layers.terrain import Base
from ...layers.unit import Unit
from ...layers.view import View
from .build import Build
from .control import strength
from .places import Places

DETECTORS = ("MissileTurret", "PhotonCannon", "SporeCrawler", "Observer", "Overseer", "Raven")
DETECTION_CELLS = 12.5
SCAN_EFFECT = 6
FLANK_CELLS = 22
"""How far behind a mineral line flyers come in from, and back off to."""

RECOVERED = {"Reaper": 0.85, "Mutalisk": 0.6, "Battlecruiser": 0.8}
"""The share of its life at which a hurt one returns. The rest cannot heal in time, and fight on."""

RESTED_ENERGY = 50
EMPTY_RISK = 150
"""A base with no workers is as little worth going to as one with six marines."""

GUARD_LOOPS = 20 * LOOPS_PER_SECOND


class Raids:
    def __init__(self, build: Build) -> None:
        self._build = build
        self._has_begun = False
        self._resting: set[int] = set()
        self._flanks: dict[int, Point] = {}
        """From which side each last came in."""
        self._base: Base | None = None

    def direct(
        self, scene: Scene, group: list[Unit], flock: list[Unit], places: Places
    ) -> tuple[Point, Point, list[Unit]]:
        """Where the group is to go, where it backs off to, and those of it that are fit to. `flock` is the largest."""
        view, here = scene.view, centre(group)
        base = self._target(view, group)
        goal = towards(base.pos, base.mineral_line, 5)
        flies = group[0].kind.is_flying
        refuge = _flank(view, base, places.side) if flies else places.forward
        self._has_begun = self._has_begun or len(group) >= self._build.raid_size
        if not self._has_begun:
            start = places.proxy if self._build.proxy_workers else places.front
            return start, view.terrain.home.pos, group
        fit = [unit for unit in group if not self._rests(scene, unit, refuge) and not _prepares(scene, unit, refuge)]
        if 2 * len(group) < self._build.raid_size:
            return refuge if group is flock else centre(flock), view.terrain.home.pos, fit
        if abs(here - refuge) < 10 or abs(here - goal) < 12:
            self._flanks |= {unit.tag: refuge for unit in group}
        if flies and all(self._flanks.get(unit.tag) != refuge for unit in group):
            return refuge, view.terrain.home.pos, fit
        return goal, refuge, fit

    def _target(self, view: View, group: list[Unit]) -> Base:
        """The last one is kept unless another is clearly weaker. A natural that we have not seen is likely taken."""
        natural = view.terrain.natural_of(view.memory.enemy_start)
        bases = view.enemy_bases + [natural] * (not view.has_seen(natural.pos) and self._base is not None)
        guards = [one for one in view.fresh_fighters if one.range_against(group[0]) >= 0]
        workers = [one for one in view.memory.enemy_units.values() if one.kind.is_worker]

        def risk(base: Base) -> float:
            is_usual = base is (self._base or view.memory.enemy_start)
            is_empty = view.seconds_unseen(base.mineral_line) < 25 and not within(workers, base.pos, 9)
            is_empty |= any(not hall.is_ready for hall in within(view.enemy_townhalls, base.pos, 6))
            guarded = strength(within(guards, base.mineral_line, 11))
            return guarded + EMPTY_RISK * is_empty - 0.6 * strength(group) * is_usual

        self._base = min(bases, key=risk, default=view.memory.enemy_start)
        return self._base

    def _rests(self, scene: Scene, unit: Unit, refuge: Point) -> bool:
        view, name = scene.view, unit.kind.name
        is_spent = unit.energy < (RESTED_ENERGY if unit.tag in self._resting else 3)
        if name == "Oracle":
            needs_rest = is_spent or unit.proto.shield < (40 if unit.tag in self._resting else 1)
        elif name == "Banshee":
            needs_rest = is_spent or (view.counts["BansheeCloak"] > 0 and "BansheeCloak" not in view.upgrades)
        else:
            least = RECOVERED.get(name, 0) if unit.tag in self._resting else self._build.pull_back_life
            needs_rest = name in RECOVERED and unit.life_share < least
        if not needs_rest:
            self._resting.discard(unit.tag)
            return False
        self._resting.add(unit.tag)
        if name == "Battlecruiser":
            _mend(scene, unit)
        elif not (unit.has_buff(BUFFS["OracleWeapon"].id) and scene.cast(unit, "BEHAVIOR_PULSARBEAMOFF")):
            is_followed = abs(unit.pos - refuge) < 8 and within(view.dangers, unit.pos, 10)
            scene.commands.move(unit, view.terrain.home.pos if is_followed else refuge)
        return True


def is_unseen(view: View, group: list[Unit]) -> bool:
    """Whether all are cloaked, and no detector or scan that we can see is near."""
    if not all(unit.kind.name == "DarkTemplar" or unit.has_buff(BUFFS["BansheeCloak"].id) for unit in group):
        return False
    detectors = [one for one in view.enemies if one.kind.counts_as[-1] in DETECTORS and one.is_ready]
    scans = [effect.pos[0] for effect in view.observation.raw_data.effects if effect.effect_id == SCAN_EFFECT]
    is_scanned = any(within(group, complex(at.x, at.y), DETECTION_CELLS + 1) for at in scans)
    return not is_scanned and not near_any(detectors, group, DETECTION_CELLS)


def _prepares(scene: Scene, unit: Unit, refuge: Point) -> bool:
    """Cloaks, turns the beam on, or jumps across the map. Says whether that is all that it does in this step."""
    view, name = scene.view, unit.kind.name
    if name == "Banshee" and not unit.has_buff(BUFFS["BansheeCloak"].id) and unit.energy >= 35:
        if any(one.kind.air_range >= 0 for one in within(view.dangers, unit.pos, 10)):
            return scene.cast(unit, "BEHAVIOR_CLOAKON_BANSHEE")
    elif name == "Oracle" and not unit.has_buff(BUFFS["OracleWeapon"].id):
        if any(one.kind.is_worker for one in within(view.enemies, unit.pos, 6)):
            return scene.cast(unit, "BEHAVIOR_PULSARBEAMON")
    elif name == "Battlecruiser" and abs(unit.pos - refuge) > 60:
        return _jump(scene, unit, towards(view.memory.enemy_start.mineral_line, refuge, 4))
    return False


def _jump(scene: Scene, unit: Unit, place: Point) -> bool:
    if has_jumped := scene.cast(unit, "EFFECT_TACTICALJUMP", place):
        scene.busy_until[unit.tag] = scene.view.loop + 110
    return has_jumped


def _mend(scene: Scene, unit: Unit) -> None:
    """Home, where SCVs repair it."""
    home = scene.view.terrain.home.mineral_line
    if abs(unit.pos - home) < 6:
        for worker in scene.free(within(scene.view.workers, home, 10))[:4]:
            scene.roles.take(worker, REPAIRER)
            scene.commands.give(worker, "EFFECT_REPAIR", unit)
    elif abs(unit.pos - home) < 40 or not _jump(scene, unit, home):
        scene.commands.move(unit, home)


REPAIRER = "repairer of raiders"


def dismiss_repairers(scene: Scene) -> None:
    for worker in scene.roles.units(REPAIRER):
        scene.roles.release(worker)


def _flank(view: View, base: Base, side: complex) -> Point:
    """Beside the base and within the map, away from the way by which its army comes and goes."""
    road = view.terrain.to_home.path(base.pos, 60)[10::10]
    around = [base.pos + FLANK_CELLS * side ** (turn / 3) for turn in range(12)]
    around = [point for point in around if view.terrain.can_fly(point)] or [base.pos]
    guards = [one for one in view.enemy_army + view.enemy_defences if one.kind.air_range >= 0]
    guards = [one for one in guards if one.kind.is_structure or one.seen_loop > view.loop - GUARD_LOOPS]

    def cost(at: Point) -> float:
        on_the_way = within(guards, towards(at, base.mineral_line, 6), 10)
        to_road = min([18, *(abs(at - point) for point in road)])
        return abs(at - view.terrain.home.pos) + abs(at - base.mineral_line) - 3 * to_road + strength(on_the_way)

    return min(around, key=cost)
