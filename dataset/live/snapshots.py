"""Tells which unit a snapshot shows.

From 5.0.4 the game lists an enemy that fires from the fog as a `Snapshot`, under a tag of its own. Without this, each
volley of one siege tank would count as another tank.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...gamedata.clock import LOOPS_PER_NORMAL_SECOND
from ...gamedata.units import UNITS

SPEED_MARGIN = 2.0
"""Upgrades, creep and stim make a unit up to this much faster than its type."""
PLACE_MARGIN = 2.0
SPEEDS = {name: unit.speed for unit in sorted(UNITS.values(), key=lambda unit: unit.speed) for name in unit.counts_as}
"""Of the fastest form of each type."""


class Sighting(NamedTuple):
    tag: int
    name: str
    """Of the type in its usual form: a sieged tank is a `SiegeTank`."""
    pos: complex
    loop: int


class SnapshotTags:
    def __init__(self) -> None:
        self.tags: dict[int, int] = {}
        """By the tag of each snapshot of the last update, the tag by which its unit is known."""
        self.never_seen: set[int] = set()
        """The units that have only been snapshots, and so are known by the first snapshot's tag."""

    def update(
        self, snapshots: Sequence[Sighting], in_sight: Sequence[Sighting], known: Iterable[Sighting]
    ) -> set[int]:
        """Returns the tags to forget, since their units have now come into sight under their true ones."""
        seen = {unit.tag for unit in in_sight}
        self.tags = {one.tag: tag for one in snapshots if (tag := self.tags.get(one.tag)) and tag not in seen}
        absent = {unit.tag: unit for unit in known}
        arrivals = [unit for unit in in_sight if unit.tag not in absent]
        for tag in (*seen, *self.tags.values()):
            absent.pop(tag, None)
        outdated = set()
        for unit in arrivals:
            if tag := _same_unit(unit, (absent[tag] for tag in absent if tag in self.never_seen)):
                outdated.add(absent.pop(tag).tag)
        for snapshot in (one for one in snapshots if one.tag not in self.tags):
            tag = self.tags[snapshot.tag] = _same_unit(snapshot, absent.values()) or snapshot.tag
            if absent.pop(tag, None) is None:
                self.never_seen.add(tag)
        self.never_seen &= absent.keys() | self.tags.values()
        return outdated


def _same_unit(now: Sighting, earlier: Iterable[Sighting]) -> int:
    """The tag of the nearest of its type that could have come here since, or 0."""
    speed = SPEED_MARGIN * SPEEDS[now.name] / LOOPS_PER_NORMAL_SECOND
    gaps = [
        (gap, one.tag)
        for one in earlier
        if one.name == now.name and (gap := abs(one.pos - now.pos)) <= PLACE_MARGIN + speed * (now.loop - one.loop)
    ]
    return min(gaps)[1] if gaps else 0
