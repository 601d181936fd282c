"""The map as the computer sees it: its bases in the order that it takes them, and the way to the enemy."""

from dataclasses import dataclass

import numpy as np

from ..engine.game import Game
from ..maps.expansions import find_expansions
from ..maps.walking import open_ground, walking_distances
from ..state.codes import Resource
from ..state.unit import SimUnit
from .group import place_of

AT_BASE = 6
"""How near a town hall stands to the base that it mines."""
ENEMY_AVERSION = 0.4
"""What a cell further from the enemy is worth in a base, against a cell nearer home."""
SEARCH_SPACING = 12


@dataclass(eq=False)
class BaseLocation:
    place: complex
    fields: list[SimUnit]
    """The map's own neutrals keep their slots, so these stay valid. Mined-out ones are not `alive`."""
    geysers: list[SimUnit]

    @property
    def mineral_line(self) -> complex:
        return sum(map(place_of, self.fields)) / len(self.fields) if self.fields else self.place

    def townhall(self, townhalls: list[SimUnit]) -> SimUnit | None:
        return next((hall for hall in townhalls if abs(place_of(hall) - self.place) < AT_BASE), None)


class MapAnalysis:
    def __init__(self, game: Game, player: int) -> None:
        start = game.players[player].start
        self.home = complex(*start)
        others = (complex(*each) for each in game.map.starts if each != start)
        self.enemy_starts = sorted(others, key=lambda place: abs(place - self.home))
        self.ground = open_ground(game.map)
        self._playable = game.map.playable
        self._from_home = walking_distances(game.map, start)
        far = self.enemy_starts[-1] if self.enemy_starts else self.home
        self._from_enemy = walking_distances(game.map, (far.real, far.imag))

        neutrals = {unit.position: unit for unit in game.roster.slots[: game.world.first_active]}
        self.all_bases = []
        for expansion in find_expansions(game.map):
            resources = [neutrals[each.x, each.y] for each in expansion.resources]
            fields = [each for each in resources if each.stats.holds == Resource.MINERALS]
            geysers = [each for each in resources if each not in fields]
            self.all_bases.append(BaseLocation(complex(*expansion.point), fields, geysers))
        reachable = [base for base in self.all_bases if np.isfinite(self.walk(base.place))]
        by_walk = sorted(reachable, key=lambda base: self.walk(base.place))
        self.bases = by_walk[:2] + sorted(by_walk[2:], key=self._remoteness)
        """Those that can be walked to: the main, the natural, and then the safest."""

    def walk(self, place: complex) -> float:
        """Cells on foot from home. Infinite off the ground."""
        return self._from_home.item(int(place.imag), int(place.real))

    def inside(self, place: complex) -> complex:
        x0, y0, x1, y1 = self._playable
        return complex(min(max(place.real, x0 + 1), x1 - 1), min(max(place.imag, y0 + 1), y1 - 1))

    def towards_enemy(self, place: complex, steps: int) -> complex:
        """So many cells along the way on foot."""
        x, y = int(place.real), int(place.imag)
        for _ in range(steps):
            around = self._from_enemy[y - 1 : y + 2, x - 1 : x + 2]
            if around.size < 9 or not np.isfinite(around.min()):
                break
            row, column = divmod(int(around.argmin()), 3)
            x, y = x + column - 1, y + row - 1
        return complex(x + 0.5, y + 0.5)

    def search_grid(self) -> list[complex]:
        """Places from which the whole map is seen."""
        x0, y0, x1, y1 = self._playable
        columns, rows = (np.linspace(a + 4, b - 4, (b - a) // SEARCH_SPACING + 2) for a, b in ((x0, x1), (y0, y1)))
        return [complex(x, y) for x in columns for y in rows]

    def _remoteness(self, base: BaseLocation) -> float:
        from_enemy = self._from_enemy.item(int(base.place.imag), int(base.place.real))
        return self.walk(base.place) - ENEMY_AVERSION * (from_enemy if np.isfinite(from_enemy) else 0)
