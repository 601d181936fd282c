"""CARL's own learner: the paper's cycle, with each utility weighed by the evidence for it."""

from dataclasses import dataclass

import numpy as np

from .learner import SMALLEST_ELIGIBILITY, CaseLearner, Decision, Neighbours, Parameters
from .library import CaseLibrary, Floats, Rows
from .metric import learned_stretch

TRIALS_BETWEEN_METRICS = 5


@dataclass(frozen=True)
class AdaptiveParameters(Parameters):
    """`alpha` is the smallest step: a utility is the mean of its outcomes until it rests on 1/alpha of them."""

    gamma: float = 0.8
    trace_decay: float = 0.8
    epsilon: float = 0.0
    alpha: float = 0.1
    k: int = 8
    retrieve_radius: float = 0.6
    retain_radius: float = 0.15
    doubt: float = 0.1
    """An action is taken to be as good as the state's average, with the weight of this much evidence."""
    curiosity: float = 0.5
    """The head start of an untried action. It falls with the root of the evidence."""
    inherited_curiosity: float = 0.2
    """The share of that which is left where inherited cases answer. What they seldom tried, they had found poor."""
    metric_share: float = 0.3
    """How much of the metric is learned. The rest is Euclid's."""
    metric_by_advantage: bool = False
    """For cases that know every action: the metric follows the differences between actions, and not their mean."""
    contradiction: float = 1.0
    """An inherited utility keeps exp(-(m / this)²) of its evidence after an outcome that it missed by m."""

    def learner(self, library: CaseLibrary, seed: int = 0) -> "AdaptiveLearner":
        return AdaptiveLearner(library, self, seed)


class AdaptiveLearner(CaseLearner):
    parameters: AdaptiveParameters
    kernel_widths = 2
    _rows: Rows
    _actions: Rows
    _steps: Floats
    """The traces: by how much of a TD error each earlier case and action moves."""

    def __init__(self, library: CaseLibrary, parameters: AdaptiveParameters, seed: int = 0) -> None:
        super().__init__(library, parameters, seed)
        self._end_traces()

    def finish(self, reward: float) -> None:
        super().finish(reward)
        self._end_traces()

    def utilities(self, neighbours: Neighbours) -> Floats:
        """Each action's mean by nearness and evidence, drawn toward the mean of all actions where that is thin."""
        weights, doubt = self._weights(neighbours), self.parameters.doubt
        support, totals = weights.sum(axis=0), (weights * self.library.utilities[neighbours.rows]).sum(axis=0)
        return (totals + doubt * totals.sum() / (support.sum() or 1)) / (support + doubt)

    def case_weights(self, decision: Decision) -> Floats:
        """What they leave of 1 went to the mean of all actions."""
        weights = decision.neighbours.nearness[:, None] * decision.case_evidence
        return weights / (weights.sum(axis=0) + self.parameters.doubt)

    def curiosity(self, neighbours: Neighbours) -> Floats:
        settings, inherited = self.parameters, neighbours.shares @ self.library.inherited[neighbours.rows]
        curiosity = settings.curiosity * (1 - (1 - settings.inherited_curiosity) * inherited)
        return curiosity / np.sqrt(1 + self._weights(neighbours).sum(axis=0))

    def revise(self, reward: float, next_utility: float) -> None:
        """Each retrieved case takes the outcome into its running mean, and earlier ones take the TD error's share."""
        if self._last is None:
            return
        (neighbours, action), library, settings = self._last, self.library, self.parameters
        rows, shares = neighbours.rows, neighbours.shares
        outcome = reward + settings.gamma * next_utility
        error = outcome - self.utilities(neighbours)[action]
        np.add.at(library.utilities, (self._rows, self._actions), self._steps * error)

        misses = outcome - library.utilities[rows, action]
        kept = np.exp(-shares * library.inherited[rows] * (misses / settings.contradiction) ** 2)
        evidence = np.minimum(library.evidence[rows, action] * kept + shares, 1 / settings.alpha)
        library.evidence[rows, action] = evidence
        library.outcomes[rows, action] += shares
        library.utilities[rows, action] += shares / evidence * misses

        steps = np.concatenate([self._steps, shares / evidence]) * settings.gamma * settings.trace_decay
        live = steps > SMALLEST_ELIGIBILITY
        self._rows = np.concatenate([self._rows, rows])[live]
        self._actions = np.concatenate([self._actions, np.full(len(rows), action)])[live]
        self._steps = steps[live]

    def _trace(self, neighbours: Neighbours, action: int) -> None:
        """The steps are known only with the outcome, so `revise` keeps the traces."""
        self._last = neighbours, action

    def _end_traces(self) -> None:
        """Between trials no distance is in use, and the metric can change."""
        self._rows, self._actions, self._steps = np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0)
        library, settings = self.library, self.parameters
        if library.trials >= library.measured_at_trial + TRIALS_BETWEEN_METRICS:
            library.measure_by(
                learned_stretch(library, settings.metric_share, by_advantage=settings.metric_by_advantage)
            )
            library.measured_at_trial = library.trials

    def _weights(self, neighbours: Neighbours) -> Floats:
        return neighbours.nearness[:, None] * self.library.evidence[neighbours.rows]
