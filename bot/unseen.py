"""Enemies that cannot be targeted: those that fire from the fog, and those that have burrowed.

The game lists the first for three seconds after a shot, and the second not at all. Both stay among the view's enemies
while our units are near, until we have looked and found nothing.
"""

import numpy as np
from s2clientprotocol import raw_pb2

from ..dataset.live.snapshots import Sighting, SnapshotTags
from ..formats.capture import read_grid
from ..gamedata.buffs import EFFECTS
from ..gamedata.clock import LOOPS_PER_SECOND
from ..layers.geometry import Point, cell, nearest, within
from ..layers.kinds import UnitKind
from ..layers.terrain import SAME_LEVEL
from ..layers.unit import FoggedUnit, Unit
from ..layers.view import View
from .spines import is_source, spine_lines

IN_SIGHT = 2
VISIBLE, SNAPSHOT = raw_pb2.Visible, raw_pb2.Snapshot
SCAN = EFFECTS["ScannerSweep"]
LURKER = "LurkerMPBurrowed"
FIRST_LURKER_TAG = 1 << 62
"""Those found by their spines get tags far above the game's."""
DETECTION_LOOPS = 16
"""The game takes a few loops to show what a detector has come near."""


class UnseenEnemies:
    def __init__(self) -> None:
        self._snapshots = SnapshotTags()
        self._doubted_loops: dict[int, int] = {}
        """By tag: since when a burrowed enemy should have shown itself."""
        self._lurker_tag = FIRST_LURKER_TAG

    def complete(self, view: View) -> None:
        """Mark the view's enemies that are in the fog, and add those that the game does not list."""
        raw, unseen = view.observation.raw_data, view.memory.unseen
        if not (view.enemies or unseen or raw.effects):
            return
        snapshots = self._mark_fogged(view)
        snapshots += self._find_lurkers(view)
        if snapshots or self._snapshots.never_seen:
            self._identify(view, snapshots)
        listed = set()
        for unit in view.enemies:
            if not unit.kind.is_structure:
                listed.add(unit.tag)
                if type(unit) is FoggedUnit or "burrowed" in unit.kind.type.traits:
                    unseen[unit.tag] = unit
                elif unseen:
                    unseen.pop(unit.tag, None)
        if unseen or self._doubted_loops:
            self._add_remembered(view, listed)

    def _mark_fogged(self, view: View) -> list[Unit]:
        """The ladder's build lists an attacker in the fog as visible. Returns those that are listed as snapshots."""
        grid = view.observation.raw_data.map_state.visibility
        cells, width, snapshots = grid.data, grid.size.x, []
        for index, unit in enumerate(view.enemies):
            display, pos = unit.proto.display_type, unit.pos
            if display == VISIBLE:
                if cells[int(pos.imag) * width + int(pos.real)] != IN_SIGHT and not _is_seen_anyway(view, unit):
                    view.enemies[index] = FoggedUnit(unit.proto, unit.kind, view.loop)
            elif display == SNAPSHOT and not unit.kind.is_structure and unit.kind.type.id:
                view.enemies[index] = FoggedUnit(unit.proto, unit.kind, view.loop)
                snapshots.append(view.enemies[index])
        return snapshots

    def _find_lurkers(self, view: View) -> list[Unit]:
        """Renew those that we know of and that fire. Returns the others."""
        if not (lines := spine_lines(view.observation.raw_data.effects)):
            return []
        unseen, found = view.memory.unseen, list[Unit]()
        listed = [unit for unit in view.enemies if unit.kind.name == LURKER]
        for start, direction in lines:
            known = [*listed, *found, *(unit for unit in unseen.values() if unit.kind.name == LURKER)]
            if sources := [lurker for lurker in known if is_source(lurker.pos, start, direction)]:
                if (lurker := nearest(sources, start)).tag in unseen:
                    unseen[lurker.tag] = _burrowed(lurker.tag, lurker.kind, lurker.pos, view.loop)
                    self._doubted_loops.pop(lurker.tag, None)
            else:
                self._lurker_tag += 1
                found.append(_burrowed(self._lurker_tag, view.kind(LURKER), start, view.loop))
        view.enemies += found
        return found

    def _identify(self, view: View, snapshots: list[Unit]) -> None:
        """Give each the tag of the unit that it is."""
        memory, unsure = view.memory, {unit.tag for unit in snapshots}
        in_sight = [
            unit for unit in view.enemies if unit.kind.value and not (unit.kind.is_structure or unit.tag in unsure)
        ]
        if not snapshots and all(unit.tag in memory.enemy_units for unit in in_sight):
            return
        groups = snapshots, in_sight, memory.enemy_units.values()
        for tag in self._snapshots.update(*([_sighting(view, unit) for unit in group] for group in groups)):
            memory.enemy_units.pop(tag)
            memory.unseen.pop(tag, None)
        for unit in snapshots:
            unit.tag = self._snapshots.tags[unit.tag]

    def _add_remembered(self, view: View, listed: set[int]) -> None:
        unseen, doubts, self._doubted_loops = view.memory.unseen, self._doubted_loops, {}
        ours, settings = list(view.own.values()), view.settings.reactive.sight
        for tag in [tag for tag in unseen if tag not in listed]:
            unit = unseen[tag]
            is_burrowed = "burrowed" in unit.kind.type.traits
            seconds = settings.burrowed_seconds if is_burrowed else settings.dug_in_seconds
            age = (view.loop - unit.seen_loop) / LOOPS_PER_SECOND
            if tag in view.dead or age > (settings.moving_seconds if unit.kind.speed else seconds):
                del unseen[tag]
            elif near := within(ours, unit.pos, settings.recall_radius):
                if is_burrowed and not unit.is_hidden:
                    unit = unseen[tag] = _burrowed(tag, unit.kind, unit.pos, unit.seen_loop)
                if self._is_there(view, unit, near, doubts) if is_burrowed else _is_out_of_reach(view, unit, near):
                    view.enemies.append(unit)
                else:
                    del unseen[tag]

    def _is_there(self, view: View, unit: Unit, near: list[Unit], doubts: dict[int, int]) -> bool:
        """Not if a detector sees nothing, nor if a lurker leaves our units alone."""
        if _is_detected(view, unit.pos, near):
            patience: float = DETECTION_LOOPS
        elif unit.kind.name == LURKER and any(_is_prey(unit, one) for one in near):
            patience = view.settings.reactive.sight.silent_lurker_seconds * LOOPS_PER_SECOND
        else:
            return True
        since = self._doubted_loops[unit.tag] = doubts.get(unit.tag, view.loop)
        return view.loop - since < patience


def _burrowed(tag: int, kind: UnitKind, pos: Point, loop: int) -> Unit:
    """As the game lists an undetected widow mine."""
    proto = raw_pb2.Unit(display_type=raw_pb2.Hidden, alliance=raw_pb2.Enemy, tag=tag, unit_type=kind.type.id)
    proto.pos.x, proto.pos.y, proto.radius, proto.is_burrowed = pos.real, pos.imag, kind.type.radius, True
    return Unit(proto, kind, loop)


def _sighting(view: View, unit: Unit) -> Sighting:
    """A lurker that we take to be burrowed still is not the one that turns up elsewhere."""
    has_stayed = unit.kind.name == LURKER and unit.tag in view.memory.unseen
    return Sighting(unit.tag, unit.kind.counts_as[-1], unit.pos, view.loop if has_stayed else unit.seen_loop)


def _is_in_sight(view: View, point: Point) -> bool:
    return read_grid(view.observation.raw_data.map_state.visibility).item(cell(point)) == IN_SIGHT


def _is_seen_anyway(view: View, unit: Unit) -> bool:
    """A flyer is seen over high ground that is not. Any other is seen by its edge, a walker only on its own level."""
    if unit.proto.is_flying:
        return any(abs(one.pos - unit.pos) <= one.kind.type.sight + 1 for one in view.own.values())
    radius, height = unit.kind.type.radius, view.terrain.height
    x, y = unit.pos.real, unit.pos.imag
    cells = np.s_[max(int(y - radius), 0) : int(y + radius) + 1, max(int(x - radius), 0) : int(x + radius) + 1]
    in_sight = read_grid(view.observation.raw_data.map_state.visibility)[cells] == IN_SIGHT
    return bool((in_sight & (unit.kind.is_structure | (height[cells] >= height[cell(unit.pos)]))).any())


def _is_out_of_reach(view: View, unit: Unit, near: list[Unit]) -> bool:
    """Whether it stands where we still cannot see: above us, or dug in. Any other has walked off."""
    height = view.terrain.height
    is_above = height.item(cell(unit.pos)) > height.item(cell(nearest(near, unit.pos).pos)) + SAME_LEVEL
    stays = not unit.kind.speed or (is_above and not unit.kind.is_flying)
    return stays and unit.kind.is_armed and not unit.kind.is_worker and not _is_in_sight(view, unit.pos)


def _is_detected(view: View, point: Point, near: list[Unit]) -> bool:
    scans = (
        one for one in view.observation.raw_data.effects if one.effect_id == SCAN.id and one.alliance == raw_pb2.Self
    )
    if any(abs(complex(at.x, at.y) - point) < SCAN.radius - 1 for scan in scans for at in scan.pos):
        return True
    detectors = (unit for unit in near if unit.kind.type.detection and unit.is_working)
    return any(abs(unit.pos - point) < unit.kind.type.detection - 1 for unit in detectors) and _is_in_sight(view, point)


def _is_prey(lurker: Unit, unit: Unit) -> bool:
    return not unit.kind.is_flying and abs(unit.pos - lurker.pos) < lurker.kind.ground_range - 1
