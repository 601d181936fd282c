"""Case-based TD(λ): retrieve, reuse, revise and retain (Sharma et al., IJCAI 2007)."""

import copy
import math
import random
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ...common.immutable import Immutable
from .library import CaseLibrary, Floats, Rows

SMALLEST_ELIGIBILITY = 1e-6
"""A trace is dropped below this, so that an update touches a few dozen cases and not the library."""


@dataclass(frozen=True)
class Parameters(Immutable):
    """The paper's settings. It gives no radii and no schedule for epsilon; ours suit features in [0, 1]."""

    gamma: float = 0.9
    trace_decay: float = 0.6
    """The paper's lambda."""
    epsilon: float = 0.7
    alpha: float = 0.6
    k: int = 5
    retrieve_radius: float = 0.4
    """The paper's tau_k."""
    retain_radius: float = 0.2
    """The paper's tau_d."""
    trials_to_halve_epsilon: float = 10
    decisions_to_halve_epsilon: float = 1000
    exploration_margin: float = math.inf
    """A random action is drawn only from those whose score is this close to the best."""

    def learner(self, library: CaseLibrary, seed: int = 0) -> "CaseLearner":
        return CaseLearner(library, self, seed)


@dataclass(frozen=True, eq=False)
class Neighbours(Immutable):
    """The cases that answer a query, nearest first."""

    rows: Rows
    distances: Floats
    nearness: Floats
    """Each case's weight by the kernel."""
    shares: Floats
    """Of that weight. They sum to 1."""


@dataclass(frozen=True, eq=False)
class Decision:
    action: str
    explored: bool
    """Whether the action was drawn at random."""
    utilities: dict[str, float]
    curiosity: dict[str, float]
    neighbours: Neighbours
    case_utilities: Floats
    """A row for each neighbour, as they were before this decision revised them."""
    case_evidence: Floats


class CaseLearner:
    """Plays trials with a library, and improves it. Several learners may share one library."""

    kernel_widths = 1
    """How many of them fit in the radius of retrieval."""

    def __init__(self, library: CaseLibrary, parameters: Parameters | None = None, seed: int = 0) -> None:
        self.library = library
        self.parameters = parameters or Parameters()
        self._random = random.Random(seed)
        self._eligibility: dict[tuple[int, int], float] = {}
        self._last: tuple[Neighbours, int] | None = None

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """`deepcopy` would go through the generator's 625 numbers and the traces one at a time."""
        twin = memo[id(self)] = copy.copy(self)
        memo[id(self._random)], memo[id(self._eligibility)] = copy.copy(self._random), dict(self._eligibility)
        vars(twin).update(copy.deepcopy(vars(self), memo))
        return twin

    def reseed(self, seed: int) -> None:
        """From now on, explore and break ties as a new learner with this seed would. The trial goes on."""
        self._random.seed(seed)

    @property
    def epsilon(self) -> float:
        """The chance of a random action. It falls with the library's trials and decisions."""
        experience = (
            self.library.trials / self.parameters.trials_to_halve_epsilon
            + self.library.decisions / self.parameters.decisions_to_halve_epsilon
        )
        return self.parameters.epsilon / (1 + experience)

    def decide(
        self,
        features: Sequence[float],
        reward: float = 0.0,
        allowed: Collection[str] | None = None,
        default: str | None = None,
        prior: Mapping[str, float] | None = None,
    ) -> Decision:
        """Learn from the reward earned since the last decision, and choose among the allowed actions.

        `default` wins a tie, such as in a state that is like none seen before. `prior` is added to the utilities
        for this choice alone, so the cases overrule it where they differ by more, and never store it.
        """
        state = np.asarray(features, dtype=float)
        if state.shape != (len(self.library.task.features),) or not np.isfinite([*state, reward]).all():
            raise ValueError(f"{self.library.task.features} and the reward must be finite numbers: {state}, {reward}")
        neighbours = self.retain(state, self.retrieve(state))
        decision = self.reuse(neighbours, allowed, default, prior or {})
        self.revise(reward, decision.utilities[decision.action])
        self._trace(neighbours, self.library.task.actions.index(decision.action))
        self.library.decisions += 1
        return decision

    def finish(self, reward: float) -> None:
        """End the trial with its last reward. Does nothing when no trial is under way."""
        if self._last is not None:
            self.revise(reward, 0.0)
            self.library.trials += 1
            self._eligibility.clear()
            self._last = None

    def retrieve(self, state: Floats) -> Neighbours:
        """The nearest cases, weighted by a Gaussian kernel."""
        return self._weighed(*self.library.nearest(state, self.parameters.k, self.parameters.retrieve_radius))

    def utilities(self, neighbours: Neighbours) -> Floats:
        """The weighted mean utility of each action, or 0 with no neighbour."""
        return neighbours.shares @ self.library.utilities[neighbours.rows]

    def case_weights(self, decision: Decision) -> Floats:
        """For each neighbour and action, by how much that case's utility counted in the decision's."""
        return np.broadcast_to(decision.neighbours.shares[:, None], decision.case_utilities.shape)

    def curiosity(self, neighbours: Neighbours) -> Floats:
        """A head start for each action that has been little tried. The paper explores by epsilon alone."""
        return np.zeros(len(self.library.task.actions))

    def reuse(
        self, neighbours: Neighbours, allowed: Collection[str] | None, default: str | None, prior: Mapping[str, float]
    ) -> Decision:
        """The best action or, with chance epsilon, any within the margin."""
        utilities = dict(zip(self.library.task.actions, self.utilities(neighbours).tolist(), strict=True))
        curiosity = dict(zip(utilities, self.curiosity(neighbours).tolist(), strict=True))
        choices = [action for action in utilities if allowed is None or action in allowed]
        explored = self._random.random() < self.epsilon
        scores = {action: utilities[action] + curiosity[action] + prior.get(action, 0.0) for action in choices}
        best, margin = max(scores.values()), self.parameters.exploration_margin if explored else 0
        choices = [action for action in choices if scores[action] == best or best - scores[action] <= margin]
        if not explored and default in choices:
            choices = [default]
        beliefs = self.library.utilities[neighbours.rows], self.library.evidence[neighbours.rows]
        return Decision(self._random.choice(choices), explored, utilities, curiosity, neighbours, *beliefs)

    def revise(self, reward: float, next_utility: float) -> None:
        """Move each utility by its share of the last decision's TD error."""
        if self._last is None:
            return
        neighbours, action = self._last
        error = reward + self.parameters.gamma * next_utility - self.utilities(neighbours)[action]
        self.library.evidence[neighbours.rows, action] += neighbours.shares
        self.library.outcomes[neighbours.rows, action] += neighbours.shares
        utilities = self.library.utilities
        for case_and_action, eligibility in self._eligibility.items():
            utilities[case_and_action] += self.parameters.alpha * error * eligibility

    def retain(self, state: Floats, neighbours: Neighbours) -> Neighbours:
        """Keep the state as a case if none is near it. Returns its neighbours, the new case among them."""
        near = neighbours.rows[neighbours.distances <= self.parameters.retain_radius]
        # Cases that lack a feature could never learn what difference it makes.
        if any(map(self.library.is_fully_measured, near.tolist())):
            return neighbours
        self.library.add(state, self.utilities(neighbours))
        rows, distances = np.append(len(self.library) - 1, neighbours.rows), np.append(0.0, neighbours.distances)
        return self._weighed(rows[: self.parameters.k], distances[: self.parameters.k])

    def _weighed(self, rows: Rows, distances: Floats) -> Neighbours:
        weights = np.exp(-((distances / self.parameters.retrieve_radius * self.kernel_widths) ** 2))
        return Neighbours(rows, distances, weights, weights / weights.sum())

    def _trace(self, neighbours: Neighbours, action: int) -> None:
        """Raise the chosen action's eligibility in the retrieved cases, and let every other decay."""
        raised = {
            (row, action): min(1.0, self._eligibility.get((row, action), 0.0) + share)
            for row, share in zip(neighbours.rows.tolist(), neighbours.shares.tolist(), strict=True)
        }
        decay = self.parameters.gamma * self.parameters.trace_decay
        decayed = {key: value * decay for key, value in self._eligibility.items() if value > SMALLEST_ELIGIBILITY}
        self._eligibility = decayed | raised
        self._last = neighbours, action
