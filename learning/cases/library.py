"""Cases in memory, and the search for the nearest ones."""

import copy
import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .task import Task

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]

SCAN_TOLERANCE = 1e-9
"""More than a squared distance loses to rounding when it is computed from a product."""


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

    def __deepcopy__(self, memo: dict[int, object]) -> "CaseLibrary":
        """States never change, so they are shared. The copy has no spare rows, and so never adds one in place."""
        twin = copy.copy(self)
        twin._states, twin._inherited = self.states, self.inherited.copy()
        twin._points, twin._squares = self._points[:, : self._count], self._squares[: self._count]
        twin._utilities, twin._evidence = self.utilities.copy(), self.evidence.copy()
        twin._outcomes = self.outcomes.copy()
        return twin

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
        points = self._states @ stretch
        self._squares = np.square(points).sum(axis=1)
        self._points = np.ascontiguousarray(points.T)  # A column for each case, which the product reads in order.

    def add(self, state: ArrayLike, utilities: ArrayLike) -> None:
        row = self._count
        if row == len(self._states):
            more = (0, row + 1)
            self._inherited, self._squares = np.pad(self._inherited, more), np.pad(self._squares, more)
            self._points = np.pad(self._points, ((0, 0), more))
            self._states, self._utilities, self._evidence, self._outcomes = (
                np.pad(each, (more, (0, 0))) for each in (self._states, self._utilities, self._evidence, self._outcomes)
            )
        self._states[row], self._utilities[row] = state, utilities
        point = self._states[row] @ self.stretch
        self._points[:, row], self._squares[row] = point, point @ point
        self._count += 1

    def nearest(self, state: Floats, k: int, radius: float) -> tuple[Rows, Floats]:
        """The k nearest cases within the radius and their distances, nearest first. The older case wins a tie."""
        if len(self._is_measured):
            rows, offsets = np.arange(self._count), self.states - state
            offsets[: len(self._is_measured)] *= self._is_measured
        else:
            rows = self._candidates(state @ self.stretch, k, radius)
            offsets = self._states[rows] - state
        distances = np.sqrt(np.square(offsets @ self.stretch).sum(axis=1))
        (near,) = (distances <= radius).nonzero()
        best = near[distances[near].argsort(kind="stable")[:k]]
        return rows[best], distances[best]

    def _candidates(self, point: Floats, k: int, radius: float) -> Rows:
        """The cases that may be the k nearest, by one product over all: |a - b|² = |a|² - 2ab + |b|²."""
        own = point @ point
        squares = (-2 * point) @ self._points[:, : self._count]
        squares += self._squares[: self._count]
        slack = SCAN_TOLERANCE * (1 + own)
        (rows,) = (squares <= radius**2 - own + slack).nonzero()
        if len(rows) > k:
            squares = squares[rows]
            return rows[squares <= np.partition(squares, k - 1)[k - 1] + slack]
        return rows
