"""The player's own units, structures and research, from one look to the next."""

from collections.abc import Iterable, Set

from s2clientprotocol import raw_pb2

from ...gamedata.production import RECIPES, Method
from ...gamedata.units import UNITS, Race
from ..catalog import (
    BY_ABILITY_ID,
    BY_UNIT_ID,
    BY_UPGRADE_ID,
    LAST_UPGRADE_ID,
    NUMBER,
    PLACING_ABILITY_IDS,
    THINGS,
    Verb,
    is_known_unit_id,
)
from ..record import Kind
from .journal import Journal, Tracked

_MAKES = {ability: thing for ability, thing in BY_ABILITY_ID.items() if ability not in PLACING_ABILITY_IDS}
_BECOMES = {
    UNITS[recipe.cocoon].id: NUMBER[recipe.product]
    for recipe in RECIPES
    if recipe.method is Method.MORPH and recipe.cocoon
}
"""A cocoon says what it will be, whichever number this build gives to the morph."""
_TEMPLARS = (NUMBER["HighTemplar"], NUMBER["DarkTemplar"])
_ARCHON, _DRONE, _MULE = (NUMBER[name] for name in ("Archon", "Drone", "MULE"))

Job = tuple[int, float]
"""A thing that is being made, and its progress."""


class OwnUnits:
    def __init__(self, race: Race, journal: Journal) -> None:
        self.units: dict[int, Tracked] = {}
        self.just_lost: list[Tracked] = []
        self.unknown: set[str] = set()
        """An observation has no names, so these are numbers."""
        self._thing_of = {unit_id: thing for unit_id, thing in BY_UNIT_ID.items() if THINGS[thing].race is race}
        self._race, self._journal = race, journal
        self._jobs: dict[int, list[Job]] = {}
        self._upgrades: set[int] = set()

    def look(self, units: Iterable[raw_pb2.Unit], dead: Set[int], workers: int) -> None:
        """`workers` is the game's own count, which includes those that a gas building hides."""
        loop, first, arrived, jobs = self._journal.loop, not self.units, [], {}
        for unit in units:
            unit_type, tag = unit.unit_type, unit.tag
            thing = self._thing_of.get(unit_type)
            if thing is None:
                if not is_known_unit_id(unit_type):
                    self.unknown.add(f"unit type {unit_type}")
                continue
            tracked = self.units.get(tag)
            if tracked is None:
                if not tag or unit.is_hallucination:  # A placeholder has no tag.
                    continue
                tracked = self.units[tag] = self._arrive(unit, thing, first=first)
                arrived.append(tracked)
            elif tracked.thing != thing or not tracked.finished:
                self._change(tracked, unit, thing)
            what = THINGS[thing]
            tracked.follow(unit, loop, moves=not what.is_structure)
            if unit.weapon_cooldown > 0:
                tracked.fired = True
            if unit_type in _BECOMES:
                jobs[tag] = [(_BECOMES[unit_type], max((order.progress for order in unit.orders), default=0.0))]
            elif (what.is_structure or what.is_brood) and (making := _jobs(unit)):
                jobs[tag] = making
            if unit.cargo_space_taken:
                for passenger in unit.passengers:
                    if aboard := self.units.get(passenger.tag):
                        aboard.seen_loop = loop
        self._follow_jobs(jobs)
        self._account_for_missing(arrived, dead, workers)

    def look_at_upgrades(self, upgrade_ids: Iterable[int]) -> None:
        for upgrade in sorted(set(upgrade_ids) - self._upgrades):
            self._upgrades.add(upgrade)
            if upgrade in BY_UPGRADE_ID and THINGS[BY_UPGRADE_ID[upgrade]].race is self._race:
                self._journal.note(Kind.APPEARED, BY_UPGRADE_ID[upgrade])
            elif upgrade > LAST_UPGRADE_ID:
                self.unknown.add(f"upgrade {upgrade}")

    def _start(self, thing: int, progress: float) -> None:
        self._journal.note(Kind.STARTED, thing, loop=self._journal.loop - progress * THINGS[thing].loops)

    def _arrive(self, unit: raw_pb2.Unit, thing: int, *, first: bool) -> Tracked:
        tracked, what = Tracked.of(unit, thing, self._journal.loop), THINGS[thing]
        self._journal.note(
            Kind.APPEARED if tracked.finished else Kind.PLACED, thing, None if what.is_brood else tracked
        )
        if what.verb and not tracked.finished:
            self._start(thing, unit.build_progress)
        elif (what.verb is Verb.BUILD or thing == _ARCHON) and not first:
            self._start(thing, unit.build_progress)
            self._journal.note(Kind.ENDED, thing)
        return tracked

    def _change(self, tracked: Tracked, unit: raw_pb2.Unit, thing: int) -> None:
        if tracked.finished:
            self._journal.note(Kind.GONE, tracked.thing, tracked)
        elif unit.build_progress >= 1:
            self._unplace(tracked)
        else:
            return
        tracked.thing, tracked.finished = thing, True
        self._journal.note(Kind.APPEARED, thing, tracked if THINGS[thing].is_structure else None)

    def _unplace(self, tracked: Tracked) -> None:
        self._journal.note(Kind.UNPLACED, tracked.thing, tracked)
        if THINGS[tracked.thing].verb:
            self._journal.note(Kind.ENDED, tracked.thing)

    def _follow_jobs(self, jobs: dict[int, list[Job]]) -> None:
        elapsed = self._journal.loop - self._journal.settled_loop
        for tag, now in jobs.items():
            before = self._jobs.get(tag, [])
            for thing, progress in now:
                if same := [job for job in before if _goes_on(job, (thing, progress), elapsed)]:
                    before.remove(max(same))
                else:
                    self._start(thing, progress)
        for ended in self._jobs.values():
            for thing, _ in ended:
                self._journal.note(Kind.ENDED, thing)
        self._jobs = jobs

    def _account_for_missing(self, arrived: list[Tracked], dead: Set[int], workers: int) -> None:
        missing = {tag: unit for tag, unit in self.units.items() if unit.seen_loop != self._journal.loop}
        self.just_lost = []
        if not missing:
            return
        for new in arrived:
            used = (_DRONE,) if THINGS[new.thing].uses_drone else _TEMPLARS if new.thing == _ARCHON else ()
            near = sorted((unit.distance(new), tag) for tag, unit in missing.items() if unit.thing in used)
            for _, tag in near[: len(used)]:
                self._journal.note(Kind.GONE, missing.pop(tag).thing)
                del self.units[tag]
        surplus = sum(THINGS[unit.thing].is_worker for unit in self.units.values()) - workers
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
            self._journal.note(Kind.GONE, tracked.thing)
        else:
            self._journal.note(Kind.LOST, tracked.thing, tracked)
            self.just_lost.append(tracked)


def _goes_on(before: Job, now: Job, elapsed_loops: int) -> bool:
    """Orders have no identity. It is the same job if it has stalled, or has moved on about as far as it should."""
    gained = now[1] - before[1]
    return before[0] == now[0] and (gained == 0 or gained > max(elapsed_loops / THINGS[now[0]].loops - 0.5, 0))


def _jobs(unit: raw_pb2.Unit) -> list[Job]:
    """What waits in a queue, or for supply, has no progress and has not started. A morph shows none at all."""
    return [
        (thing, order.progress)
        for order in unit.orders
        if (thing := _MAKES.get(order.ability_id)) is not None
        and (order.progress > 0 or THINGS[thing].verb is Verb.MORPH)
    ]
