"""The map: its bases, its main ramp, and walking distances."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra

from .geometry import Mask, Point, cell

SAME_LEVEL = 8
"""In units of the height grid, where one level is 16 or more."""

NEIGHBOURS = ((0, 1), (1, 0), (1, 1), (1, -1), (0, -1), (-1, 0), (-1, -1), (-1, 1))


@dataclass(frozen=True, eq=False)
class Base:
    """A place for a townhall, and where its resources lay at the start. The paper's territory."""

    pos: Point
    minerals: tuple[Point, ...]
    geysers: tuple[Point, ...]

    @property
    def mineral_line(self) -> Point:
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


class Ground:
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
        (row, column), (rows, columns) = cell(point), self.nodes.shape
        return int(self.nodes[min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)])

    def routes_to(self, goal: Point, costs: NDArray[np.float64] | None = None) -> "Routes":
        """The cheapest walk from everywhere. `costs` multiplies the length of a step at each of `points`."""
        graph = self._graph
        if costs is not None:
            graph = sparse.csr_array((graph.data * costs[graph.indices], graph.indices, graph.indptr), graph.shape)
        return Routes(self, *dijkstra(graph, indices=self.node(goal), return_predecessors=True))


@dataclass(frozen=True, eq=False)
class Routes:
    """The walks from everywhere to one goal."""

    ground: Ground
    lengths: NDArray[np.float64]
    next_nodes: NDArray[np.int32]

    def length(self, start: Point) -> float:
        """Infinite where there is no way."""
        return float(self.lengths[self.ground.node(start)])

    def path(self, start: Point, most_cells: int = 1000) -> list[Point]:
        nodes = [self.ground.node(start)]
        while len(nodes) <= most_cells and (following := self.next_nodes[nodes[-1]]) >= 0:
            nodes.append(following)
        return self.ground.points[nodes].tolist()

    def ahead(self, start: Point, cells: int) -> Point:
        return self.path(start, cells)[-1]


@dataclass(frozen=True, eq=False)
class Terrain:
    walkable: Mask
    buildable: Mask
    """Without the cells under resources, rocks and plates."""
    height: NDArray[np.int16]
    playable: Mask
    ground: Ground
    bases: tuple[Base, ...]
    """Nearest to home first, on foot."""
    home: Base
    to_home: Routes
    to_enemy_starts: dict[Base, Routes]
    ramp_top: Point | None
    wall: Wall | None
    door_wall: DoorWall | None = None

    def natural_of(self, enemy_start: Base) -> Base:
        routes = self.to_enemy_starts[enemy_start]
        return min(self.bases, key=lambda base: (base is enemy_start, routes.length(base.pos)))

    def can_walk(self, point: Point) -> bool:
        return _is_set(self.walkable, point)

    def can_fly(self, point: Point) -> bool:
        return _is_set(self.playable, point)

    def can_reach(self, point: Point) -> bool:
        return self.to_home.length(point) < np.inf


def _is_set(mask: Mask, point: Point) -> bool:
    (row, column), (rows, columns) = cell(point), mask.shape
    return 0 <= row < rows and 0 <= column < columns and mask.item(row, column)
