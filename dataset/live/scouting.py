"""What scouting has shown: each enemy that was ever in sight, and when the enemy's bases were looked at."""

from collections.abc import Iterable, Sequence

import numpy as np
from s2clientprotocol import raw_pb2, sc2api_pb2

from ...gamedata.units import UNITS
from ..catalog import THINGS
from ..record import SIGHTING_LOOPS, SITES, Kind
from .events import EventLog, Tracked, position

LOOK_LOOPS = 80
"""A site that stays in sight is noted this often."""
BASE_RADIUS, FEWEST_FIELDS, MINING_CELLS = 13, 5, 7
_VISIBLE = 2
_MINERALS = {unit.id for unit in UNITS.values() if "MineralField" in unit.name and "450" not in unit.name}
_TOWNHALLS = {number for number, thing in enumerate(THINGS) if thing.name in UNITS and UNITS[thing.name].is_townhall}
_CHEATERS = (sc2api_pb2.CheatMoney, sc2api_pb2.CheatInsane)
_AROUND = (MINING_CELLS - 1) * np.exp(2j * np.pi * np.arange(16) / 16)


class Scouting:
    def __init__(self, game_info: sc2api_pb2.ResponseGameInfo, log: EventLog) -> None:
        self._log = log
        self._starts = [complex(start.x, start.y) for start in game_info.start_raw.start_locations]
        self._cheats = any(player.difficulty in _CHEATERS for player in game_info.player_info)
        self._bases: list[complex] = []
        self._sites: list[complex] = []
        """The enemy's start and the bases nearest to it, once we know where that is."""
        self._looked_loops = [-LOOK_LOOPS] * SITES
        self._spotted: dict[int, tuple[int, int]] = {}
        """By tag, its thing and the loop of its last sighting."""

    def begin(self, units: Iterable[raw_pb2.Unit]) -> None:
        """With the units of the first observation."""
        self._log.note(Kind.HAS_SIGHT, 0)
        if self._cheats:
            self._log.note(Kind.ENEMY_CHEATS, 0)
        self._bases = _bases([position(unit) for unit in units if unit.unit_type in _MINERALS])
        if len(self._starts) == 1:
            self._choose_sites(self._starts[0])

    def look(self, in_sight: dict[int, Tracked], observation: sc2api_pb2.Observation) -> None:
        log, spotted = self._log, self._spotted
        for tag, unit in in_sight.items():
            thing, sighted_loop = spotted.get(tag, (None, 0))
            if thing != unit.thing:
                self.forget(tag)
                self._spot(unit)
            elif log.loop < sighted_loop + SIGHTING_LOOPS:
                continue
            spotted[tag] = unit.thing, log.loop
            if not THINGS[unit.thing].is_structure:
                log.note(Kind.SIGHTED, unit.thing)
        grid = observation.raw_data.map_state.visibility
        cells, width = grid.data, grid.size.x
        for rank, site in enumerate(self._sites if cells else ()):
            is_due = log.loop >= self._looked_loops[rank] + LOOK_LOOPS
            if is_due and cells[min(int(site.imag) * width + int(site.real), len(cells) - 1)] == _VISIBLE:
                self._looked_loops[rank] = log.loop
                log.note(Kind.LOOKED, rank)

    def forget(self, tag: int) -> None:
        if tag in self._spotted:
            self._log.note(Kind.UNSPOTTED, self._spotted.pop(tag)[0])

    def _spot(self, unit: Tracked) -> None:
        self._log.note(Kind.SPOTTED, unit.thing)
        if not self._sites and self._starts and unit.thing in _TOWNHALLS:
            self._choose_sites(min(self._starts, key=lambda start: abs(start - unit.place())))

    def _choose_sites(self, start: complex) -> None:
        others = [base for base in self._bases if abs(base - start) > BASE_RADIUS]
        self._sites = [start, *sorted(others, key=lambda base: abs(base - start))][:SITES]


def _bases(fields: Sequence[complex]) -> list[complex]:
    """About where the townhall of each line of minerals stands."""
    left, bases = np.sort(np.array(fields, complex)), []
    while len(left):
        is_near = abs(left - left[0]) <= BASE_RADIUS
        line, left = left[is_near], left[~is_near]
        if len(line) >= FEWEST_FIELDS:
            places = line.mean() + _AROUND
            bases.append(complex(places[np.square(abs(places[:, None] - line) - MINING_CELLS).sum(axis=1).argmin()]))
    return bases
