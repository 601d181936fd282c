"""What the player has seen of the enemy, and the part of that which a replay's tracker events would also show."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set

from s2clientprotocol import raw_pb2

from ...gamedata.units import Race
from ...gamedata.weapons import WEAPONS
from ..catalog import BY_UNIT_ID, BY_UNIT_NAME, NUMBER, THINGS
from ..record import CONTACT_RANGE, Kind
from .events import EventLog, Tracked, position
from .scouting import Scouting
from .snapshots import Sighting, SnapshotTags

JUST_SEEN_LOOPS = 48
"""A death is a kill only if the unit was in sight this lately."""

_RADII = 2
_RANGES = [(weapon.range, BY_UNIT_NAME[unit]) for unit in WEAPONS if unit in BY_UNIT_NAME for weapon in WEAPONS[unit]]
_REACH = {thing: weapon_range + _RADII for weapon_range, thing in sorted(_RANGES)}
"""How far from each armed thing its victims can be. The API does not say who dealt damage, so this stands in."""
_MULE = NUMBER["MULE"]
_COUNTED = {unit_type: thing for unit_type, thing in BY_UNIT_ID.items() if not THINGS[thing].is_brood}
_VISIBLE, _SNAPSHOT = raw_pb2.Visible, raw_pb2.Snapshot

Listed = tuple[int, int, raw_pb2.Unit]
"""A tag, its thing and its message."""


class ObservedEnemyUnits:
    def __init__(self, race: Race, log: EventLog, scouting: Scouting) -> None:
        self.race, self.race_loop = race, 0
        self._log, self._scouting = log, scouting
        self._units: dict[int, Tracked] = {}
        self.in_sight: dict[int, Tracked] = {}
        self._met_as: dict[int, int] = {}
        self._seen: list[int] = []
        self._killed_value = 0.0
        self._snapshots = SnapshotTags()

    def look(self, units: Iterable[raw_pb2.Unit], dead: Set[int], lost: Sequence[Tracked], killed_value: float) -> None:
        """`killed_value` is the score's total so far."""
        loop, before = self._log.loop, self.in_sight
        things, shown, snapshots = [], list[Listed](), list[Listed]()
        for unit in units:
            thing = _COUNTED.get(unit.unit_type)
            if thing is None:
                continue
            what = THINGS[thing]
            if self.race is Race.NEUTRAL:
                self.race, self.race_loop = what.race, loop
            if what.race is not self.race:
                continue
            things.append(thing)
            if (display := unit.display_type) == _VISIBLE:
                shown.append((unit.tag, thing, unit))
            elif display == _SNAPSHOT and not what.is_structure:
                snapshots.append((unit.tag, thing, unit))
        if snapshots or self._snapshots.never_seen:
            shown += self._identify(snapshots, shown)
        self.in_sight = {}
        for tag, thing, unit in shown:
            tracked = self._units.get(tag) or self._units.setdefault(tag, Tracked.of(unit, thing, loop))
            vitals = unit.health + unit.shield or tracked.vitals  # A snapshot has none.
            tracked.thing, tracked.finished = thing, unit.build_progress >= 1
            tracked.hurt |= vitals < tracked.vitals
            tracked.vitals, tracked.seen_loop = vitals, loop
            if not THINGS[thing].is_structure:
                tracked.message = unit
            self.in_sight[tag] = tracked
        for tag in before.keys() - self.in_sight.keys():
            before[tag].place()  # Or it would keep a whole observation in memory for the rest of the game.
        if things != self._seen:
            now, earlier = Counter(things), Counter(self._seen)
            for kind, changes in ((Kind.SEEN, now - earlier), (Kind.UNSEEN, earlier - now)):
                for thing in changes.elements():
                    self._log.note(kind, thing)
            self._seen = things
        for own in lost:
            self._meet_killer(own, before | self.in_sight)
        for tag in sorted(dead) or self._presumed_dead(before, killed_value - self._killed_value):
            self._note_death(tag, in_sight=tag in before)
        self._killed_value = killed_value

    def _identify(self, snapshots: list[Listed], shown: list[Listed]) -> list[Listed]:
        """The attackers in the fog, each under the tag by which it is known. A replay shows them like any other."""
        if not snapshots and all(tag in self._units for tag, _, _ in shown):
            return []
        fogged, seen = (
            [Sighting(tag, THINGS[thing].name, position(unit), self._log.loop) for tag, thing, unit in group]
            for group in (snapshots, shown)
        )
        known = [Sighting(tag, THINGS[one.thing].name, one.place(), one.seen_loop) for tag, one in self._units.items()]
        for tag in self._snapshots.update(fogged, seen, known):
            self._forget(tag, self._units.pop(tag))
            self.in_sight.pop(tag, None)
            self._scouting.forget(tag)
        return [(self._snapshots.tags[tag], thing, unit) for tag, thing, unit in snapshots]

    def report_fights(self, own: Sequence[Tracked]) -> None:
        """As a replay does: those next to a fighting unit of the player's that took damage, or could have dealt it."""
        places, hurt = [each.place() for each in own], [each.place() for each in own if each.hurt]
        for tag, unit in self.in_sight.items() if own else ():
            place = unit.place()
            if any(abs(place - each) <= CONTACT_RANGE for each in places):
                reach = _REACH.get(unit.thing, -1)
                fighting = unit.hurt or any(abs(place - each) <= reach for each in hurt)
                if fighting:
                    self._log.note(Kind.ENEMY_FIGHTING, unit.thing, unit)
                if fighting or THINGS[unit.thing].is_landmark:
                    self._meet(tag, unit)
        for unit in self._units.values():
            unit.hurt = False

    def _presumed_dead(self, before: dict[int, Tracked], value: float) -> Iterator[int]:
        """A caller that skips observations misses their deaths. The score still says how much vanished for good."""
        if value > 0:
            for tag in sorted(before.keys() - self.in_sight.keys(), key=lambda tag: before[tag].vitals):
                if 0 < THINGS[before[tag].thing].value <= value:
                    value -= THINGS[before[tag].thing].value
                    yield tag

    def _meet_killer(self, lost: Tracked, around: dict[int, Tracked]) -> None:
        shooters = []
        for tag, unit in around.items():
            distance = unit.distance(lost)
            if THINGS[unit.thing].is_landmark and distance <= CONTACT_RANGE:
                self._meet(tag, unit)
            if distance <= _REACH.get(unit.thing, -1):
                shooters.append((THINGS[unit.thing].is_worker, distance, tag))
        if shooters:
            *_, killer = min(shooters)
            self._meet(killer, around[killer])

    def _meet(self, tag: int, unit: Tracked) -> None:
        if self._met_as.get(tag) != unit.thing:
            self._forget(tag, unit)
            self._met_as[tag] = unit.thing
            self._log.note(Kind.MET, unit.thing, unit)

    def _forget(self, tag: int, unit: Tracked) -> None:
        if tag in self._met_as:
            self._log.note(Kind.FORGOTTEN, self._met_as.pop(tag), unit)

    def _note_death(self, tag: int, *, in_sight: bool) -> None:
        unit = self._units.pop(tag, None)
        self.in_sight.pop(tag, None)
        self._scouting.forget(tag)
        if unit and (in_sight or self._log.loop - unit.seen_loop <= JUST_SEEN_LOOPS):
            self._forget(tag, unit)
            if unit.finished and unit.thing != _MULE:
                self._log.note(Kind.KILLED, unit.thing, unit)
