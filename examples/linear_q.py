"""carl transfer --level 3 --learner examples/linear_q.py:LinearQ --learner paper"""

import numpy as np


class LinearQ:
    """Q-learning with one linear function of the features for each tactic."""

    gamma = 0.9
    alpha = 0.2

    def __init__(self, n_features: int, n_actions: int, seed: int) -> None:
        self.weights = np.zeros((n_actions, n_features + 1))
        self.rng = np.random.default_rng(seed)
        self.trials = 0

    def act(self, observation: np.ndarray) -> int:
        if self.rng.random() < 0.7 / (1 + self.trials / 10):
            return int(self.rng.integers(len(self.weights)))
        return int(np.argmax(self.weights @ inputs(observation)))

    def learn(
        self, observation: np.ndarray, action: int, reward: float, next_observation: np.ndarray, done: bool
    ) -> None:
        x = inputs(observation)
        future = 0 if done else np.max(self.weights @ inputs(next_observation))
        error = reward + self.gamma * future - self.weights[action] @ x
        self.weights[action] += self.alpha * error * x / (x @ x)
        self.trials += done

    def on_transfer(self) -> None:
        """Explore as much as a learner with no source does, so that only the weights make the gain."""
        self.trials = 0


def inputs(observation: np.ndarray) -> np.ndarray:
    """The features around 0, and a constant."""
    return np.append(2 * observation - 1, 1)
