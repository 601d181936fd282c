"""Where an attack hides its structures, and where its army gathers."""

from random import Random

import numpy as np

from ...layers.geometry import Point, cell, squares
from ...layers.reactive.layout import Layout
from ...layers.view import View
from .build import Build

PROXY_SIDE = 8
"""Room for a pylon and three gateways."""

OUT_OF_SIGHT = 17
"""From the enemy's main and natural."""

OUTSIDE_CELLS = 55
"""A walk from the enemy's start that leads out of its main."""

OFF_ROAD = 9
STAGING_CELLS = 30
"""From the enemy's natural, along its way to us."""


class Places:
    """Drawn once for each start that the enemy may have."""

    def __init__(self, view: View, build: Build, layout: Layout, chance: Random) -> None:
        self._reserved = layout.townhall_sites | layout.roads | layout.taken
        """Production builds no proxy there."""
        terrain, self.enemy_start = view.terrain, view.memory.enemy_start
        self.natural = terrain.natural_of(self.enemy_start)
        road = terrain.to_home.path(self.natural.pos)
        self.forward = road[min(STAGING_CELLS, len(road) // 2)]
        own_natural = terrain.bases[min(1, len(terrain.bases) - 1)]
        self.front = view.to_enemy.ahead(own_natural.pos, 7)
        self.proxy = self._hidden_site(view, build.proxy_cells, chance) if build.proxy_workers else self.forward
        self.side = chance.choice((1j, -1j))
        """To which side flyers swing out on their way."""
        self.sieges = [self._siege_site(view, where, chance) for where in (build.siege, "road") if build.siege]
        """Where the first towers go, and where the next try is made if those are pulled down."""
        self.landing = self._siege_site(view, "main", chance) if build.transport else self.forward
        self.ledge = self._below_cliff(view, chance) if build.transport else self.forward
        """Where overlords load."""

    def _below_cliff(self, view: View, chance: Random) -> Point:
        """Near the landing as an overlord flies, but outside the main and out of the natural's sight."""
        sites, from_enemy, _ = _open_sites(view, 4, view.terrain.buildable)
        cost = 2 * np.abs(np.abs(sites - self.landing) - OUT_OF_SIGHT) + 100 * (from_enemy < OUTSIDE_CELLS)
        cost += 10 * np.maximum(0, OUT_OF_SIGHT - np.abs(sites - self.natural.pos))
        return _one_of_the_best(sites, cost, chance, self.forward)

    def _hidden_site(self, view: View, cells: int, chance: Random) -> Point:
        """About so long a walk from the enemy's start, off its road, and not far out of our builder's way."""
        sites, from_enemy, from_home = _open_sites(view, PROXY_SIDE, view.terrain.buildable & ~self._reserved)
        road = np.array(view.terrain.to_home.path(self.enemy_start.pos)[::3])
        to_road = np.abs(sites[:, None] - road).min(axis=1)
        to_bases = np.minimum(np.abs(sites - self.natural.pos), np.abs(sites - self.enemy_start.pos))
        to_any = np.abs(sites[:, None] - np.array([base.pos for base in view.terrain.bases])).min(axis=1)
        cost = np.abs(from_enemy - cells) + 0.3 * from_home + 3 * np.maximum(0, OFF_ROAD - to_road)
        cost += 10 * np.maximum(0, OUT_OF_SIGHT - to_bases) + 3 * np.maximum(0, 6 - to_any)
        return _one_of_the_best(sites, cost, chance, self.forward)

    def _siege_site(self, view: View, where: str, chance: Random) -> Point:
        """In the fog of the enemy's `main`, below its `ramp`, beside its `natural`, or on the `road` out of that."""
        sites, from_enemy, _ = _open_sites(view, 4, view.terrain.buildable)
        start, height = self.enemy_start.pos, view.terrain.height
        heights = height[sites.imag.astype(int), sites.real.astype(int)]
        is_in_main = (np.abs(heights - height[cell(start)]) < 4) & (from_enemy < 32)
        way_in = np.array(view.to_enemy.path(self.natural.pos))
        if where == "main":
            to_way = np.abs(sites[:, None] - way_in).min(axis=1)
            cost = 2 * np.abs(np.abs(sites - start) - 20) + np.maximum(0, 12 - to_way) + 100 * ~is_in_main
            cost += 2 * np.maximum(0, 17 - np.abs(sites - self.enemy_start.mineral_line))
        else:
            below = [point for point in way_in.tolist() if abs(height[cell(point)] - height[cell(start)]) >= 8]
            ahead = view.terrain.to_home.ahead(self.natural.pos, OUT_OF_SIGHT if where == "road" else 7)
            aim = below[-1] if where == "ramp" and below else ahead
            cost = 3 * np.abs(np.abs(sites - aim) - 3) + 100 * is_in_main
        return _one_of_the_best(sites, cost, chance, self.forward)


def _open_sites(view: View, side: int, free: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The middles of free squares that can be walked to, with their walks from the enemy's start and from ours."""
    sites = squares(free, side)
    nodes = view.terrain.ground.nodes[sites.imag.astype(int), sites.real.astype(int)]
    from_enemy, from_home = view.to_enemy.lengths[nodes], view.terrain.to_home.lengths[nodes]
    is_reached = np.isfinite(from_enemy + from_home)
    return sites[is_reached], from_enemy[is_reached], from_home[is_reached]


def _one_of_the_best(sites: np.ndarray, cost: np.ndarray, chance: Random, default: Point) -> Point:
    return chance.choice(sites[cost <= cost.min() + 8].tolist()) if len(sites) else default
