"""Many episodes of one SMAC battle, stepped together in one process."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ..common.errors import InputError
from ..simulator.battles.batch import BattleBatch
from .battle import check_action_range, checked_seed, first_seed, observation_space_of, state_space_of

MOST_ENVS = 1024
"""Each is a whole simulator game, which reserves 54 MB of address space and uses about 1 MB."""

Arrays = dict[str, NDArray[Any]]


class BattleVectorEnv(VectorEnv):
    """A Gymnasium vector environment. Arrays have an axis of environments, then one of agents in SMAC's order.

    An environment whose episode has ended is reset by the next step, which ignores its actions.
    """

    def __init__(self, name: str, num_envs: int, *, seed: int | None = None) -> None:
        if not isinstance(num_envs, int | np.integer) or not 1 <= num_envs <= MOST_ENVS:
            raise InputError(f"num_envs is {num_envs!r}; give an integer from 1 to {MOST_ENVS}")
        self.num_envs = int(num_envs)
        self._batch = batch = BattleBatch(name, self.num_envs)
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}
        self.episode_limit: int = batch.setup.episode_limit
        self.possible_agents = batch.agent_names()
        agents = len(self.possible_agents)
        self.single_observation_space = observation_space_of(batch, agents)
        self.observation_space = observation_space_of(batch, self.num_envs, agents)
        self.single_action_space = spaces.MultiDiscrete([batch.setup.action_count] * agents)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.single_state_space, self.state_space = state_space_of(batch), state_space_of(batch, self.num_envs)
        self._started = False
        for number, game in enumerate(batch.games, start=first_seed(seed)):
            game.reseed(number)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Arrays, Arrays]:
        """One seed gives the environments that seed, that plus 1, and so on. `options["reset_mask"]` picks some."""
        seeds = self._seeds(seed)
        chosen = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, np.bool_)))
        if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_:
            raise InputError(f"reset_mask must hold {self.num_envs} booleans, one for each environment")
        for index in np.flatnonzero(chosen | (not self._started)).tolist():
            self._batch.reset(index, seeds[index])
        self._started = True
        return self._observations(), {}

    def step(
        self, actions: ArrayLike
    ) -> tuple[Arrays, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], Arrays]:
        """The reward is the team's. An action that the mask rules out counts as stop."""
        batch, table, actions = self._batch, self._batch.table, np.asarray(actions)
        if not self._started:
            raise ResetNeeded("no episode is under way; call reset() first")
        if actions.shape != batch.actions.shape or actions.dtype.kind not in "iu":
            wanted = f"integers of shape {batch.actions.shape}, by environment and agent"
            raise InputError(f"the actions are {actions.dtype} of shape {actions.shape}; give {wanted}")
        check_action_range(actions.min(), actions.max(), batch.setup.action_count)
        batch.actions[:] = actions
        ended = table["terminated"] | table["truncated"]
        batch.step(np.flatnonzero(~ended).tolist())
        for index in np.flatnonzero(ended).tolist():
            batch.reset(index)
        infos = {}
        for key, field in (("battle_won", "won"), ("dead_allies", "dead_allies"), ("dead_enemies", "dead_enemies")):
            infos[key], infos[f"_{key}"] = table[field].copy(), ~ended
        rewards, terminations, truncations = (table[field].copy() for field in ("reward", "terminated", "truncated"))
        return self._observations(), rewards, terminations, truncations, infos

    def state(self) -> NDArray[np.float32]:
        """SMAC's global state of each environment."""
        return self._batch.states.copy()

    def _observations(self) -> Arrays:
        return {"observation": self._batch.observations.copy(), "action_mask": self._batch.action_masks.copy()}

    def _seeds(self, seed: int | Sequence[int | None] | None) -> Sequence[int | None]:
        if seed is None:
            return [None] * self.num_envs
        if not isinstance(seed, Sequence | np.ndarray):
            return range(checked_seed(seed), checked_seed(seed) + self.num_envs)
        if len(seed) != self.num_envs:
            raise InputError(f"there are {len(seed)} seeds for {self.num_envs} environments; give one, or one for each")
        return [None if one is None else checked_seed(one) for one in seed]
