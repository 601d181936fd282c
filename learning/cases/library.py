"""Cases in memory, and the search for the nearest ones."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from .task import Task

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]

LEAF_CASES = 48
FEWEST_UNINDEXED_CASES = 256
"""New cases are scanned until there are this many, or more in a large library, and then the tree is built again."""


class CaseLibrary:
    """The cases of one task. Row i of each array is case i, for as long as the library lives."""

    def __init__(
        self, task: Task, states: ArrayLike = (), utilities: ArrayLike = (), evidence: ArrayLike | None = None
    ) -> None:
        self.task = task
        self.trials = 0
        self.decisions = 0
        self.measured_at_trial = -math.inf
        """When its metric was last learned."""
        self._states = np.array(states, dtype=float).reshape(-1, len(task.features))
        self._utilities = np.array(utilities, dtype=float).reshape(-1, len(task.actions))
        self._evidence = np.ones_like(self._utilities)
        if evidence is not None:
            self._evidence[:] = np.reshape(evidence, self._evidence.shape)
        self._outcomes = np.zeros_like(self._utilities)
        self._is_measured = np.empty((0, len(task.features)), dtype=bool)
        self._count = len(self._states)
        self._inherited = np.zeros(self._count, dtype=bool)
        self.measure_by(np.eye(len(task.features)))

    def __len__(self) -> int:
        return self._count

    @property
    def states(self) -> Floats:
        return self._states[: self._count]

    @property
    def utilities(self) -> Floats:
        return self._utilities[: self._count]

    @property
    def evidence(self) -> Floats:
        """For each case and action, how many outcomes its utility rests on. A decision shares one among its cases."""
        return self._evidence[: self._count]

    @property
    def outcomes(self) -> Floats:
        """As `evidence`, but only since the library was loaded, and never capped or discounted."""
        return self._outcomes[: self._count]

    @property
    def inherited(self) -> NDArray[np.bool_]:
        """Which cases came from another map or engine than the one in play."""
        return self._inherited[: self._count]

    def leave_unmeasured(self, features: Mapping[int, Sequence[int]]) -> None:
        """By row, the features that a case was learned without. They add nothing to its distance."""
        self._is_measured = np.ones((max(features, default=-1) + 1, len(self.task.features)), dtype=bool)
        for row, columns in features.items():
            self._is_measured[row, list(columns)] = False

    def is_fully_measured(self, row: int) -> bool:
        return row >= len(self._is_measured) or bool(self._is_measured[row].all())

    def measure_by(self, stretch: Floats) -> None:
        """From now on the distance between two states is the length of their difference times this matrix."""
        self.stretch = stretch
        points = self.states @ stretch
        # A search is a third faster where the cases of a leaf lie together in memory.
        self._tree_rows = KDTree(points, LEAF_CASES, balanced_tree=False).indices
        self._tree = KDTree(points[self._tree_rows], LEAF_CASES, balanced_tree=False)
        self._unindexed = np.empty((0, len(stretch)))

    def add(self, state: Floats, utilities: Floats) -> None:
        if self._count == len(self._states):
            room = ((0, self._count + 1), (0, 0))
            self._inherited = np.pad(self._inherited, room[0])
            self._states, self._utilities, self._evidence, self._outcomes = (
                np.pad(values, room) for values in (self._states, self._utilities, self._evidence, self._outcomes)
            )
        self._states[self._count] = state
        self._utilities[self._count] = utilities
        self._count += 1
        self._unindexed = np.vstack([self._unindexed, self.states[-1] @ self.stretch])
        if self._count - self._tree.n > max(FEWEST_UNINDEXED_CASES, 3 * math.sqrt(self._count)):
            self.measure_by(self.stretch)

    def nearest(self, state: Floats, k: int, radius: float) -> tuple[Rows, Floats]:
        """The k nearest cases within the radius and their distances, nearest first."""
        if len(self._is_measured):
            return self._scan(state, k, radius)
        point = state @ self.stretch
        # The tree leaves out a case at exactly its bound, and pads its answer with infinite distances.
        distances, found = self._tree.query(point[None], k, distance_upper_bound=math.nextafter(radius, math.inf))
        is_found = distances <= radius
        distances, rows = distances[is_found], self._tree_rows[found[is_found]]
        if self._count == self._tree.n:
            return rows, distances
        to_new = cdist(point[None], self._unindexed)[0]
        (near,) = (to_new <= radius).nonzero()
        distances, rows = np.concatenate([distances, to_new[near]]), np.concatenate([rows, self._tree.n + near])
        order = distances.argsort(kind="stable")[:k]
        return rows[order], distances[order]

    def _scan(self, state: Floats, k: int, radius: float) -> tuple[Rows, Floats]:
        """A tree cannot leave out other features for each case."""
        offsets = self.states - state
        offsets[: len(self._is_measured)] *= self._is_measured
        distances = np.linalg.norm(offsets @ self.stretch, axis=1)
        (near,) = (distances <= radius).nonzero()
        rows = near[distances[near].argsort(kind="stable")[:k]]
        return rows, distances[rows]
