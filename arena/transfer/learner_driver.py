"""Has a user's learner make the decisions that the cases would, through one game."""

import operator
import pickle
import random
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...common.errors import InputError
from ...layers.tactical.tactics import TACTICS
from ...learning.cases.learner import CaseLearner, Decision, Neighbours, Parameters
from ...learning.cases.library import CaseLibrary
from .learner_file import OPTIONAL_METHOD, CustomLearner, learner_errors, pickled_state

ACTIONS = tuple(TACTICS)
Observation = NDArray[np.float32]
NO_NEIGHBOURS = Neighbours(np.empty(0, np.intp), np.empty(0), np.empty(0), np.empty(0))


def as_observation(features: Sequence[float]) -> Observation:
    return np.array(features, np.float32)


def tactic_of(action: Any) -> str:
    """From its number, as Python, NumPy or torch has it. Raises ValueError for anything else."""
    try:
        number = operator.index(action)
    except TypeError:
        number = -1
    if not 0 <= number < len(ACTIONS):
        shown = " ".join(repr(action).split())[:60]
        raise ValueError(f"{shown} is not an action; give an integer from 0 to {len(ACTIONS) - 1}")
    return ACTIONS[number]


class LearnerDriver:
    """The user's object, new or as the last game left it."""

    def __init__(self, learner: CustomLearner, state: bytes | None, seed: int, *, is_transfer: bool) -> None:
        self._learner = learner
        self._failure: InputError | None = None
        with learner_errors(f"making {learner.name}", learner.files):
            loaded = pickle.loads(state or learner.pickled_class)
            _seed_libraries(seed)  # Only now, since loading may have imported torch.
            self._object = loaded if state else loaded(len(learner.features), len(ACTIONS), seed)
        if is_transfer and hasattr(self._object, OPTIONAL_METHOD):
            self._call(OPTIONAL_METHOD)

    def act(self, observation: Observation) -> str:
        action = self._call("act", observation.copy())
        try:
            return tactic_of(action)
        except ValueError as error:
            self._failure = self._failure or InputError(f"from `act` of {self._learner.name}, {error}")
            return ACTIONS[0]

    def learn(self, observation: Observation, tactic: str, reward: float, after: Observation, *, done: bool) -> None:
        self._call("learn", observation, ACTIONS.index(tactic), float(reward), after.copy(), done)

    def check(self) -> None:
        """Raises the learner's first error. `act` and `learn` cannot, since the bot would survive it and play on."""
        if self._failure:
            raise self._failure

    def state(self) -> bytes:
        """For the next game."""
        self.check()
        return pickled_state(self._object, self._learner.name)

    def _call(self, method: str, *arguments: object) -> Any:
        if self._failure is None:
            try:
                with learner_errors(f"`{method}` of {self._learner.name}", self._learner.files):
                    return getattr(self._object, method)(*arguments)
            except InputError as error:
                self._failure = error
        return None


class DrivenLearner(CaseLearner):
    """Stands where a case learner does, for one army or squad, and leaves its library empty."""

    def __init__(self, driver: LearnerDriver, library: CaseLibrary) -> None:
        super().__init__(library)
        self.driver = driver
        self._open: tuple[Observation, str] | None = None
        """The decision whose reward is still to come."""

    def decide(self, features: Sequence[float], reward: float = 0.0, *hints: Any, **named_hints: Any) -> Decision:
        observation = as_observation(features)
        if self._open:
            self.driver.learn(*self._open, reward, observation, done=False)
        self._open = observation, self.driver.act(observation)
        no_cases = np.empty((0, len(ACTIONS)))
        return Decision(self._open[1], False, {}, {}, NO_NEIGHBOURS, no_cases, no_cases)

    def finish(self, reward: float, features: Sequence[float] | None = None) -> None:
        """With no final features, as for a squad of a full game, the last decision's are given again."""
        if self._open:
            last = self._open[0] if features is None else as_observation(features)
            self.driver.learn(*self._open, reward, last, done=True)
        self._open = None


@dataclass(frozen=True)
class DrivenParameters(Parameters):
    driver: LearnerDriver | None = None

    def learner(self, library: CaseLibrary, seed: int = 0) -> DrivenLearner:
        assert self.driver is not None
        return DrivenLearner(self.driver, library)


def _seed_libraries(seed: int) -> None:
    """So that a learner which draws from their global generators gives the same curve in any worker."""
    random.seed(seed)
    np.random.seed(seed)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)
