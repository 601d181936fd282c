"""The end of a game: finding the last structures, and getting at those that have lifted off or are on islands."""

import numpy as np

from ..geometry import nearest, positions
from ..goals import Mission, Mode
from ..unit import Unit
from ..view import View
from .squads import Squad

SEARCH_STRIDE = 6
"""Cells between the points that a search visits: less than any unit's sight."""

STALE_LOOPS = 6000
LOOPS_PER_CELL = 20
"""A place one cell farther away must have been out of sight for this much longer."""

OFF_LAND_LOOPS = 3000
BASE_WEIGHT = 3


def hunters(view: View, army: list[Unit]) -> list[Mission]:
    """Send at each structure that is left the units that can get at it. The rest search."""
    by_target: dict[Unit, list[int]] = {}
    for unit in army:
        if targets := [structure for structure in view.enemy_structures if _can_get_at(view, unit, structure)]:
            by_target.setdefault(nearest(targets, unit.pos), []).append(unit.tag)
    return [Mission(tuple(tags), Mode.FIGHT, structure.pos) for structure, tags in by_target.items()]


def _can_get_at(view: View, unit: Unit, structure: Unit) -> bool:
    reach = unit.range_against(structure)
    # A viking lands, and a corruptor sprays.
    if not {"Viking", "Corruptor"}.isdisjoint(unit.kind.counts_as) or (unit.kind.is_flying and reach >= 0):
        return True
    ground = view.terrain.ground
    shore = ground.points[ground.node(structure.pos)]
    return abs(shore - structure.pos) < reach and view.terrain.can_reach(shore)


def search(squad: Squad) -> list[Mission]:
    """Send each unit to a different place: bases first, then whatever is nearest and longest out of sight."""
    view, terrain, middle = squad.view, squad.view.terrain, SEARCH_STRIDE // 2
    rows, columns = np.nonzero(terrain.playable[middle::SEARCH_STRIDE, middle::SEARCH_STRIDE])
    spots = np.append(positions(terrain.bases), SEARCH_STRIDE * (columns + rows * 1j) + middle * (1 + 1j))
    cells = spots.imag.astype(int), spots.real.astype(int)
    can_walk = terrain.walkable[cells] & np.isfinite(terrain.to_home.lengths[terrain.ground.nodes[cells]])
    seen_loops = view.memory.seen_loops[cells]
    staleness = np.where(seen_loops < 0, STALE_LOOPS, np.minimum(view.loop - seen_loops, STALE_LOOPS)).astype(float)
    staleness[: len(terrain.bases)] *= BASE_WEIGHT
    missions = []
    for unit in squad.units:
        suited = ~can_walk * OFF_LAND_LOOPS if unit.kind.is_flying else np.where(can_walk, 0, -np.inf)
        best = (staleness + suited - LOOPS_PER_CELL * np.abs(spots - unit.pos)).argmax()
        staleness[np.abs(spots - spots[best]) < 1.5 * SEARCH_STRIDE] = -STALE_LOOPS
        missions.append(Mission((unit.tag,), Mode.SEARCH, complex(spots[best])))
    return missions
