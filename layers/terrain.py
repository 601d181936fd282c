"""The map: its bases, its main ramp, and walking distances."""

import cmath
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra

from ..common.immutable import Immutable
from .cached import cached_property
from .geometry import Mask, P, Point, cell

SAME_LEVEL = 8
"""In units of the height grid, where one level is 16 or more."""

SKY_STRIDE = 3
"""The sky has no narrow ways, so it is searched in squares of this side."""

LOOKOUT_CELLS = 11
"""An overlord's sight."""

NEIGHBOURS = ((0, 1), (1, 0), (1, 1), (1, -1), (0, -1), (-1, 0), (-1, -1), (-1, 1))


@dataclass(frozen=True, eq=False)
class Base(Immutable):
    """A place for a townhall, and where its resources lay at the start. The paper's territory."""

    pos: Point
    """The centre of the townhall."""
    minerals: tuple[Point, ...]
    """The places of its mineral fields."""
    geysers: tuple[Point, ...]
    """The places of its geysers."""

    @cached_property
    def mineral_line(self) -> Point:
        """The middle of its mineral fields."""
        return sum(self.minerals) / len(self.minerals) if self.minerals else self.pos


@dataclass(frozen=True)
class Wall:
    """Two depots and a barracks that close the main ramp."""

    depots: tuple[Point, ...]
    barracks: Point


@dataclass(frozen=True)
class DoorWall:
    """A pylon and two large structures that close the main ramp but for a door, which one unit fills."""

    pylon: Point
    structures: tuple[Point, ...]
    door: Point


class Ground(Immutable):
    """The walkable cells as a graph."""

    def __init__(self, walkable: Mask) -> None:
        rows, columns = np.nonzero(walkable)
        self.points = columns + 0.5 + (rows + 0.5) * 1j
        nodes = np.full(np.add(walkable.shape, 2), -1, dtype=np.int32)
        nodes[rows + 1, columns + 1] = np.arange(len(rows))
        ends = np.stack([nodes[rows + 1 + dy, columns + 1 + dx] for dy, dx in NEIGHBOURS], axis=1)
        # A diagonal step may not squeeze between two corners.
        linked = (ends >= 0) & np.stack(
            [
                (nodes[rows + 1 + dy, columns + 1] >= 0) & (nodes[rows + 1, columns + 1 + dx] >= 0)
                for dy, dx in NEIGHBOURS
            ],
            axis=1,
        )
        lengths = np.broadcast_to(np.hypot(*np.transpose(NEIGHBOURS)), ends.shape)
        starts = np.append(0, linked.sum(axis=1).cumsum()).astype(np.int32)
        self._graph = sparse.csr_array((lengths[linked], ends[linked], starts), shape=(len(rows), len(rows)))
        closest = ndimage.distance_transform_edt(~walkable, return_distances=False, return_indices=True)
        self.nodes = nodes[closest[0] + 1, closest[1] + 1]
        """For each cell, the index in `points` of the nearest walkable one."""

    def node(self, point: Point) -> int:
        """The walkable cell nearest to the point."""
        row, column, (rows, columns) = int(point.imag), int(point.real), self.nodes.shape
        if not (0 <= row < rows and 0 <= column < columns):
            row, column = min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)
        return self.nodes.item(row, column)

    def routes_to(self, goal: Point, costs: NDArray[np.float64] | None = None) -> "Routes":
        """The cheapest walk from everywhere. `costs` multiplies the length of a step at each of `points`."""
        graph = self._graph
        if costs is not None:
            graph = sparse.csr_array((graph.data * costs[graph.indices], graph.indices, graph.indptr), graph.shape)
        return Routes(self, *dijkstra(graph, indices=self.node(goal), return_predecessors=True))


@dataclass(frozen=True, eq=False)
class Routes(Immutable):
    """The walks from everywhere to one goal."""

    ground: Ground
    lengths: NDArray[np.float64]
    next_nodes: NDArray[np.int32]

    def length(self, start: Point) -> float:
        """Infinite where there is no way."""
        return self.lengths.item(self.ground.node(start))

    def path(self, start: Point, most_cells: int = 1000) -> list[Point]:
        return self.ground.points[self._walk(start, most_cells)].tolist()

    def ahead(self, start: Point, cells: int) -> Point:
        return self.ground.points.item(self._walk(start, cells)[-1])

    def between(self, start: Point, end: Point) -> list[Point]:
        """The cells of a way from one place to another, in no order: their ways to the goal, until those meet."""
        return list(set(self.path(start)).symmetric_difference(self.path(end)))

    def _walk(self, start: Point, most_cells: int) -> list[int]:
        nodes, after = [self.ground.node(start)], self.next_nodes.item
        while len(nodes) <= most_cells and (following := after(nodes[-1])) >= 0:
            nodes.append(following)
        return nodes


@dataclass(frozen=True, eq=False)
class Terrain(Immutable):
    """The map. Its grids are indexed [y, x]."""

    walkable: Mask
    """The cells on which a ground unit can stand."""
    buildable: Mask
    """Without the cells under resources, rocks and plates."""
    height: NDArray[np.int16]
    """Of each cell."""
    playable: Mask
    ground: Ground
    bases: tuple[Base, ...]
    """Nearest to home first, on foot."""
    home: Base
    """The base at which we started."""
    to_home: Routes
    """The walks home from everywhere: `to_home.length(point)` and `to_home.path(point)`."""
    to_enemy_starts: dict[Base, Routes]
    """The same for each base at which the enemy may have started."""
    ramp_top: Point | None
    """The top of our main ramp, if there is one."""
    wall: Wall | None
    """The places of the `depots` and `barracks` that close the main ramp, if they can."""
    door_wall: DoorWall | None = None
    _bases_near: dict[tuple[Point, float], list[int]] = field(default_factory=dict, repr=False)

    @cached_property
    def sky(self) -> Ground:
        """What `ground` is for walkers, in units of SKY_STRIDE cells."""
        return Ground(self.playable[1::SKY_STRIDE, 1::SKY_STRIDE])

    @cached_property
    def reachable_bases(self) -> frozenset[Base]:
        """Those that are joined to home by ground."""
        return frozenset(base for base in self.bases if self.can_reach(base.pos))

    @cached_property
    def _by_walk(self) -> dict[Base, list[Base]]:
        starts = self.to_enemy_starts
        return {start: sorted(self.bases, key=lambda base: starts[start].length(base.pos)) for start in starts}

    @cached_property
    def midways(self) -> dict[Base, Point]:
        """The middle of the walk from each enemy start."""
        roads = {start: self.to_home.path(start.pos) for start in self.to_enemy_starts}
        return {start: road[len(road) // 2] for start, road in roads.items()}

    @cached_property
    def lookouts(self) -> dict[Base, Point]:
        """By the enemy's start, where a flyer sees its natural from, as far as can be from where walkers stand."""
        depths, found = ndimage.distance_transform_edt(~self.walkable), {}
        for start in self.to_enemy_starts:
            natural = self.natural_of(start).pos
            front = self.to_home.ahead(natural, 8)
            circle = (natural + cmath.rect(LOOKOUT_CELLS, cmath.tau * part / 24) for part in range(24))
            found[start] = max(
                filter(self.can_fly, circle),
                key=lambda place: depths[cell(place)] + 0.3 * abs(place - front) - 0.1 * abs(place - self.home.pos),
                default=front,
            )
        return found

    def bases_by_walk(self, enemy_start: Base) -> list[Base]:
        """Nearest to that start first."""
        return self._by_walk[enemy_start]

    def natural_of(self, enemy_start: Base) -> Base:
        """The base that is nearest on foot to that start of the enemy's."""
        return next((base for base in self._by_walk[enemy_start] if base is not enemy_start), enemy_start)

    def bases_near(self, townhalls: Iterable[P], radius: float) -> dict[Base, P]:
        """The bases that have one of the townhalls so near, each with the first that is. Nearest to home first."""
        found: dict[int, P] = {}
        for townhall in townhalls:
            here = townhall.pos
            if (near := self._bases_near.get((here, radius))) is None:
                near = [index for index, base in enumerate(self.bases) if abs(base.pos - here) <= radius]
                if here.real % 0.5 == 0:  # It stands, and so will be asked about again.
                    self._bases_near[here, radius] = near
            for index in near:
                found.setdefault(index, townhall)
        return {self.bases[index]: found[index] for index in sorted(found)}

    def can_walk(self, point: Point) -> bool:
        """Whether a ground unit can stand there."""
        return _is_set(self.walkable, point)

    def can_fly(self, point: Point) -> bool:
        """Whether it is in the playable area."""
        return _is_set(self.playable, point)

    def can_reach(self, point: Point) -> bool:
        """Whether it is joined to home by ground."""
        return self.to_home.length(point) < np.inf


def _is_set(mask: Mask, point: Point) -> bool:
    row, column, (rows, columns) = int(point.imag), int(point.real), mask.shape
    return 0 <= row < rows and 0 <= column < columns and mask.item(row, column)
