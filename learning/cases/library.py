"""Cases in memory, and the search for the nearest ones."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial import KDTree

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]

FEWEST_UNINDEXED_CASES = 256
"""New cases are scanned until there are this many, or more in a large library, and then the tree is built again."""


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
    def inherited(self) -> NDArray[np.bool_]:
        """Which cases came from another map or engine than the one in play."""
        return self._inherited[: self._count]

    def measure_by(self, stretch: Floats) -> None:
        """From now on the distance between two states is the length of their difference times this matrix."""
        self.stretch = stretch
        self._tree = KDTree(self.states @ stretch, balanced_tree=False, compact_nodes=False)

    def add(self, state: Floats, utilities: Floats) -> None:
        if self._count == len(self._states):
            room = ((0, self._count + 1), (0, 0))
            self._inherited = np.pad(self._inherited, room[0])
            self._states, self._utilities, self._evidence = (
                np.pad(values, room) for values in (self._states, self._utilities, self._evidence)
            )
        self._states[self._count] = state
        self._utilities[self._count] = utilities
        self._count += 1
        if self._count - self._tree.n > max(FEWEST_UNINDEXED_CASES, 3 * math.sqrt(self._count)):
            self.measure_by(self.stretch)

    def nearest(self, state: Floats, k: int, radius: float) -> tuple[Rows, Floats]:
        """The k nearest cases within the radius and their distances, nearest first."""
        # The tree leaves out a case at exactly its bound, and pads its answer with infinite distances.
        bound = math.nextafter(radius, math.inf)
        distances, rows = self._tree.query(state[None] @ self.stretch, k, distance_upper_bound=bound)
        distances, rows = distances.ravel(), rows.ravel()
        if self._count > self._tree.n:
            gaps = (self.states[self._tree.n :] - state) @ self.stretch
            distances = np.concatenate([distances, np.sqrt(np.einsum("ij,ij->i", gaps, gaps))])
            rows = np.concatenate([rows, np.arange(self._tree.n, self._count)])
        near = np.flatnonzero(distances <= radius)
        order = near[distances[near].argsort(kind="stable")[:k]]
        return rows[order], distances[order]
