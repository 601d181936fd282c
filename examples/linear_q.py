"""carl transfer --level 3 --learner examples/linear_q.py:LinearQ --learner paper"""

from collections import deque

import numpy as np


class LinearQ:
    """Q-learning with a linear function, fitted to the past steps by least squares after each trial.

    A curve has only some hundreds of steps. One gradient step for each does no better than random tactics.
    """

    gamma = 0.9
    shared_penalty, tactic_penalty = 0.1, 3.0
    """On the squared weights. Most of a value is the state's, whatever the tactic, so shared weights cost less."""

    def __init__(self, n_features: int, n_actions: int, seed: int) -> None:
        self.n_actions = n_actions
        self.penalties = np.repeat([self.shared_penalty] + [self.tactic_penalty] * n_actions, n_features + 1)
        self.weights = np.zeros(len(self.penalties))
        self.steps = deque(maxlen=5000)
        self.rng = np.random.default_rng(seed)
        self.trials = 0

    def inputs(self, observations: np.ndarray) -> np.ndarray:
        """By observation and tactic: the features around 0 and a constant, for the shared weights and the tactic's."""
        centred = np.column_stack([2 * observations - 1, np.ones(len(observations))])
        uses = np.column_stack([np.ones(self.n_actions), np.eye(self.n_actions)])
        return np.kron(uses, centred[:, None, :])

    def act(self, observation: np.ndarray) -> int:
        if self.rng.random() < 0.7 / (1 + self.trials / 10):
            return int(self.rng.integers(self.n_actions))
        return int(np.argmax(self.inputs(observation[None]) @ self.weights))

    def learn(
        self, observation: np.ndarray, action: int, reward: float, next_observation: np.ndarray, done: bool
    ) -> None:
        self.steps.append((observation, action, reward, next_observation, done))
        if done:
            self.trials += 1
            self.fit()

    def fit(self) -> None:
        observations, actions, rewards, next_observations, dones = map(np.array, zip(*self.steps, strict=True))
        taken, following = self.inputs(observations)[np.arange(len(actions)), actions], self.inputs(next_observations)
        regression = np.linalg.solve(taken.T @ taken + np.diag(self.penalties), taken.T)
        for _ in range(10):
            future = np.where(dones, 0, (following @ self.weights).max(axis=1))
            self.weights = regression @ (rewards + self.gamma * future)

    def on_transfer(self) -> None:
        """Explore as much as a learner with no source does, so that only what was learned makes the gain."""
        self.trials = 0
