"""The player's own units, structures and research, from one look to the next."""

from collections.abc import Iterable, Sequence, Set

from s2clientprotocol import raw_pb2

from ...gamedata.production import RECIPES, Method
from ...gamedata.units import UNITS, Race
from ...gamedata.upgrades import UPGRADES
from ...gamedata.weapons import WEAPONS
from ..catalog import (
    BY_ABILITY_ID,
    BY_UNIT_ID,
    BY_UNIT_NAME,
    BY_UPGRADE_ID,
    LAST_UPGRADE_ID,
    NUMBER,
    PLACING_ABILITY_IDS,
    THINGS,
    Verb,
    is_known_unit_id,
)
from ..record import Kind
from .events import EventLog, Tracked

_MAKES = {ability: thing for ability, thing in BY_ABILITY_ID.items() if ability not in PLACING_ABILITY_IDS}
_BECOMES = {
    UNITS[recipe.cocoon].id: NUMBER[recipe.product]
    for recipe in RECIPES
    if recipe.method is Method.MORPH and recipe.cocoon
}
"""A cocoon says what it will be, whichever number this build gives to the morph."""
_TEMPLARS = (NUMBER["HighTemplar"], NUMBER["DarkTemplar"])
_ARCHON, _DRONE, _MULE = (NUMBER[name] for name in ("Archon", "Drone", "MULE"))
_WORKERS = frozenset(number for number, thing in enumerate(THINGS) if thing.is_worker)


def _things(units: Iterable[str]) -> set[int]:
    return {BY_UNIT_NAME[unit] for unit in units if unit in BY_UNIT_NAME}


_CARRIERS = _things(unit.name for unit in UNITS.values() if unit.cargo_space or "gas_building" in unit.traits)
_ARMED = _things([*WEAPONS, "Bunker"])
_MAKERS = _things(maker for recipe in RECIPES if recipe.method is not Method.MODE for maker in recipe.makers)
_MAKERS |= _things(maker for upgrade in UPGRADES.values() for maker in upgrade.researched_at)
_TRAITS = {
    unit_type: (
        not THINGS[thing].is_structure,
        not THINGS[thing].is_structure or thing in _ARMED,
        THINGS[thing].is_brood or (THINGS[thing].is_structure and thing in _MAKERS),
        thing in _CARRIERS,
    )
    for unit_type, thing in BY_UNIT_ID.items()
}
"""By the API's type: whether it can move, fire, make something and carry passengers."""

Job = tuple[int, float]
"""A thing that is being made, and its progress."""


class ObservedOwnUnits:
    def __init__(self, race: Race, log: EventLog) -> None:
        self.units: dict[int, Tracked] = {}
        self.just_lost: list[Tracked] = []
        self.unknown: set[str] = set()
        """An observation has no names, so these are numbers."""
        self._race, self._log = race, log
        self._jobs: dict[int, list[Job]] = {}
        self._upgrades: set[int] = set()

    def look(self, units: Iterable[raw_pb2.Unit], dead: Set[int], workers: int) -> None:
        """`workers` is the game's own count, which includes those that a gas building hides."""
        loop, known, has_shields = self._log.loop, self.units, self._race is Race.PROTOSS
        first, arrived, jobs = not known, list[Tracked](), {}
        # This loop is most of the cost of advice, and reading a field is most of the loop. So each type of unit has
        # only those fields read that it can have.
        for unit in units:
            unit_type, tracked = unit.unit_type, known.get(unit.tag)
            if tracked is None or tracked.unit_type != unit_type or not tracked.finished:
                tracked = self._identify(unit, tracked, arrived, first=first)
                if tracked is None:
                    continue
            moves, fires, makes, carries = _TRAITS[unit_type]
            vitals = unit.health + unit.shield if has_shields else unit.health
            if vitals < tracked.vitals:
                tracked.hurt = True
            tracked.vitals, tracked.seen_loop = vitals, loop
            if moves:
                tracked.message = unit
            if fires and not tracked.fired and unit.weapon_cooldown > 0:
                tracked.fired = True
            if makes and (making := _jobs(unit_type, unit.orders)):
                jobs[unit.tag] = making
            if carries and unit.cargo_space_taken:
                for passenger in unit.passengers:
                    if aboard := known.get(passenger.tag):
                        aboard.seen_loop = loop
        self._follow_jobs(jobs)
        self._account_for_missing(arrived, dead, workers)

    def _identify(
        self, unit: raw_pb2.Unit, tracked: Tracked | None, arrived: list[Tracked], *, first: bool
    ) -> Tracked | None:
        """For a unit that is new, unfinished or of another type than before. None if it does not count."""
        unit_type = unit.unit_type
        thing = BY_UNIT_ID.get(unit_type)
        if thing is None or THINGS[thing].race is not self._race:
            if not is_known_unit_id(unit_type):
                self.unknown.add(f"unit type {unit_type}")
            return None
        if tracked is None:
            # A placeholder has no tag, and a snapshot is a structure that the game lists twice.
            if not unit.tag or unit.is_hallucination or unit.display_type == raw_pb2.Snapshot:
                return None
            tracked = self.units[unit.tag] = self._arrive(unit, thing, first=first)
            arrived.append(tracked)
        elif tracked.thing != thing or not tracked.finished:
            self._change(tracked, unit, thing)
        tracked.unit_type = unit_type
        return tracked

    def look_at_upgrades(self, upgrade_ids: Iterable[int]) -> None:
        for upgrade in sorted(set(upgrade_ids) - self._upgrades):
            self._upgrades.add(upgrade)
            if upgrade in BY_UPGRADE_ID and THINGS[BY_UPGRADE_ID[upgrade]].race is self._race:
                self._log.note(Kind.APPEARED, BY_UPGRADE_ID[upgrade])
            elif upgrade > LAST_UPGRADE_ID:
                self.unknown.add(f"upgrade {upgrade}")

    def _start(self, thing: int, progress: float) -> None:
        self._log.note(Kind.STARTED, thing, loop=self._log.loop - progress * THINGS[thing].loops)

    def _arrive(self, unit: raw_pb2.Unit, thing: int, *, first: bool) -> Tracked:
        tracked, what = Tracked.of(unit, thing, self._log.loop), THINGS[thing]
        self._log.note(Kind.APPEARED if tracked.finished else Kind.PLACED, thing, None if what.is_brood else tracked)
        if what.verb and not tracked.finished:
            self._start(thing, unit.build_progress)
        elif (what.verb is Verb.BUILD or thing == _ARCHON) and not first:
            self._start(thing, unit.build_progress)
            self._log.note(Kind.ENDED, thing)
        return tracked

    def _change(self, tracked: Tracked, unit: raw_pb2.Unit, thing: int) -> None:
        if tracked.finished:
            self._log.note(Kind.GONE, tracked.thing, tracked)
        elif unit.build_progress >= 1:
            self._unplace(tracked)
        else:
            return
        tracked.thing, tracked.finished = thing, True
        self._log.note(Kind.APPEARED, thing, tracked if THINGS[thing].is_structure else None)

    def _unplace(self, tracked: Tracked) -> None:
        self._log.note(Kind.UNPLACED, tracked.thing, tracked)
        if THINGS[tracked.thing].verb:
            self._log.note(Kind.ENDED, tracked.thing)

    def _follow_jobs(self, jobs: dict[int, list[Job]]) -> None:
        elapsed = self._log.loop - self._log.committed_loop
        for tag, now in jobs.items():
            before = self._jobs.get(tag, [])
            for thing, progress in now:
                if same := [job for job in before if job[0] == thing and _goes_on(job, progress, elapsed)]:
                    before.remove(max(same))
                else:
                    self._start(thing, progress)
        for ended in self._jobs.values():
            for thing, _ in ended:
                self._log.note(Kind.ENDED, thing)
        self._jobs = jobs

    def _account_for_missing(self, arrived: list[Tracked], dead: Set[int], workers: int) -> None:
        loop = self._log.loop
        missing = {tag: unit for tag, unit in self.units.items() if unit.seen_loop != loop}
        self.just_lost = []
        if not missing:
            return
        for new in arrived:
            used = (_DRONE,) if THINGS[new.thing].uses_drone else _TEMPLARS if new.thing == _ARCHON else ()
            near = sorted((unit.distance(new), tag) for tag, unit in missing.items() if unit.thing in used)
            for _, tag in near[: len(used)]:
                self._log.note(Kind.GONE, missing.pop(tag).thing)
                del self.units[tag]
        surplus = len([unit for unit in self.units.values() if unit.thing in _WORKERS]) - workers
        for tag in sorted(missing, key=lambda tag: (tag not in dead, missing[tag].seen_loop)):
            if THINGS[missing[tag].thing].is_worker:
                if surplus <= 0 and tag not in dead:
                    continue
                surplus -= 1
            self._remove(self.units.pop(tag))

    def _remove(self, tracked: Tracked) -> None:
        if not tracked.finished:
            self._unplace(tracked)
        elif THINGS[tracked.thing].is_brood or tracked.thing == _MULE:
            self._log.note(Kind.GONE, tracked.thing)
        else:
            self._log.note(Kind.LOST, tracked.thing, tracked)
            self.just_lost.append(tracked)


def _goes_on(before: Job, progress: float, elapsed_loops: int) -> bool:
    """Orders have no identity. It is the same job if it has stalled, or has moved on about as far as it should."""
    gained = progress - before[1]
    return gained == 0 or gained > max(elapsed_loops / THINGS[before[0]].loops - 0.5, 0)


def _jobs(unit_type: int, orders: Sequence[raw_pb2.UnitOrder]) -> list[Job]:
    """What waits in a queue, or for supply, has no progress and has not started. A morph shows none at all."""
    if unit_type in _BECOMES:
        return [(_BECOMES[unit_type], max((order.progress for order in orders), default=0.0))]
    jobs = []
    for order in orders[:]:
        thing, progress = _MAKES.get(order.ability_id), order.progress
        if thing is not None and (progress > 0 or THINGS[thing].verb is Verb.MORPH):
            jobs.append((thing, progress))
    return jobs
