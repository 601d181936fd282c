"""Cases in memory, and the search for the nearest ones."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]

MOST_UNINDEXED_CASES = 256
"""New cases are scanned until there are this many, and then the tree is built again."""


@dataclass(frozen=True)
class Task:
    """What a library's cases are about. Cases of one task never answer for another."""

    scenario: str
    matchup: str
    features: tuple[str, ...]
    actions: tuple[str, ...]
    feature_version: int = 1
    """Raise it when a feature keeps its name but changes its meaning."""


class CaseLibrary:
    """The cases of one task. Row i of `states` and of `utilities` is case i, for as long as the library lives."""

    def __init__(self, task: Task, states: Floats | None = None, utilities: Floats | None = None) -> None:
        self.task = task
        self.trials = 0
        self.decisions = 0
        self._states = np.empty((0, len(task.features))) if states is None else np.array(states, dtype=float)
        self._utilities = np.empty((0, len(task.actions))) if utilities is None else np.array(utilities, dtype=float)
        self._count = len(self._states)
        self._tree = KDTree(self.states)

    def __len__(self) -> int:
        return self._count

    @property
    def states(self) -> Floats:
        return self._states[: self._count]

    @property
    def utilities(self) -> Floats:
        return self._utilities[: self._count]

    def add(self, state: Floats, utilities: Floats) -> None:
        if self._count == len(self._states):
            room = ((0, self._count + 1), (0, 0))
            self._states = np.pad(self._states, room)
            self._utilities = np.pad(self._utilities, room)
        self._states[self._count] = state
        self._utilities[self._count] = utilities
        self._count += 1
        if self._count - self._tree.n > MOST_UNINDEXED_CASES:
            self._tree = KDTree(self.states)

    def nearest(self, state: Floats, k: int, radius: float) -> tuple[Rows, Floats]:
        """The k nearest cases within the radius and their distances, nearest first."""
        # The tree leaves out a case at exactly its bound, and pads its answer with infinite distances.
        distances, rows = self._tree.query(state, k, distance_upper_bound=np.nextafter(radius, np.inf))
        unindexed = np.linalg.norm(self.states[self._tree.n :] - state, axis=1)
        distances = np.append(distances, unindexed)
        rows = np.append(rows, np.arange(self._tree.n, self._count))
        order = distances.argsort(kind="stable")[:k]
        order = order[distances[order] <= radius]
        return rows[order], distances[order]
