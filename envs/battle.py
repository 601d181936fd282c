"""SMAC's battles as a PettingZoo environment."""

import operator
import secrets
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from ..common.errors import InputError
from ..simulator.battles.batch import BattleBatch
from ..simulator.battles.catalog import BATTLES
from ..simulator.battles.kernels import NO_OP
from ..simulator.state.unit import SimUnit

BATTLE_NAMES = tuple(BATTLES)
"""The names that `battle_env` takes."""
STATE_HIGH = 2
"""SMAC divides a cooldown by a figure that it can exceed."""

Observations = dict[str, dict[str, NDArray[Any]]]
Infos = dict[str, dict[str, Any]]


class BattleEnv(ParallelEnv):
    """One battle. Every agent stays until the episode ends, and all get the team's reward."""

    def __init__(self, name: str, *, seed: int | None = None) -> None:
        self._batch = batch = BattleBatch(name, 1)
        self.metadata = {"name": f"carl_smac_{batch.name}", "render_modes": [], "is_parallelizable": True}
        self.render_mode = None
        self.episode_limit: int = batch.setup.episode_limit
        self.possible_agents = batch.agent_names()
        self.agents: list[str] = []
        self.observation_spaces = {agent: observation_space_of(batch) for agent in self.possible_agents}
        self.action_spaces = {agent: spaces.Discrete(batch.setup.action_count) for agent in self.possible_agents}
        self.state_space = state_space_of(batch)
        batch.games[0].reseed(first_seed(seed))

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete:
        return self.action_spaces[agent]

    @property
    def units(self) -> list[SimUnit]:
        """The simulator's own records of the units, living or dead: the agents, then the enemies, in SMAC's order."""
        return self._batch.units(0)

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observations, Infos]:
        self._batch.reset(0, None if seed is None else checked_seed(seed))
        self.agents = self.possible_agents.copy()
        return self._observations(), {agent: {} for agent in self.agents}

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """An action that the mask rules out counts as stop. A dead agent's action may be left out."""
        agents, batch = self.agents, self._batch
        if not agents:
            raise ResetNeeded("no episode is under way; call reset() first")
        batch.actions[0] = self._listed(actions)
        batch.step((0,))
        episode = batch.episodes[0]
        if episode.terminated or episode.truncated:
            self.agents = []
        info = {"battle_won": episode.won, "dead_allies": episode.dead_allies, "dead_enemies": episode.dead_enemies}
        return (
            self._observations(),
            dict.fromkeys(agents, episode.reward),
            dict.fromkeys(agents, episode.terminated),
            dict.fromkeys(agents, episode.truncated),
            {agent: info.copy() for agent in agents},
        )

    def state(self) -> NDArray[np.float32]:
        """SMAC's global state, for centralised training."""
        return self._batch.states[0].copy()

    def render(self) -> None:
        """There is no render mode."""

    def _observations(self) -> Observations:
        batch = self._batch
        rows = zip(self.possible_agents, batch.observations[0].copy(), batch.action_masks[0].copy(), strict=True)
        return {agent: {"observation": observation, "action_mask": mask} for agent, observation, mask in rows}

    def _listed(self, actions: Mapping[str, Any]) -> list[int]:
        agents, count = self.possible_agents, self._batch.setup.action_count
        if not isinstance(actions, Mapping):
            raise InputError(f"step() takes a dict of actions by agent, such as {{{agents[0]!r}: 1, ...}}")
        if actions.keys() != self.action_spaces.keys():
            if unknown := [agent for agent in actions if agent not in agents]:
                raise InputError(f"unknown agent {unknown[0]!r}; the agents are: {', '.join(agents)}")
            for agent, unit in zip(agents, self.units, strict=False):
                if unit.alive and agent not in actions:
                    raise InputError(f"{agent} is alive and has no action; give it one")
        try:
            listed = [operator.index(actions.get(agent, NO_OP)) for agent in agents]
        except TypeError as error:
            raise InputError(f"an action must be one integer: {error}") from None
        check_action_range(min(listed), max(listed), count)
        return listed


def battle_env(name: str, *, seed: int | None = None) -> BattleEnv:
    """SMAC's battle of that name, such as "2s3z". The seed holds until `reset` is given one."""
    return BattleEnv(name, seed=seed)


def observation_space_of(batch: BattleBatch, *leading_axes: int) -> spaces.Dict:
    observation = spaces.Box(-1, 1, (*leading_axes, batch.setup.observation_size), np.float32)
    action_mask = spaces.Box(0, 1, (*leading_axes, batch.setup.action_count), np.int8)
    return spaces.Dict({"observation": observation, "action_mask": action_mask})


def state_space_of(batch: BattleBatch, *leading_axes: int) -> spaces.Box:
    return spaces.Box(-1, STATE_HIGH, (*leading_axes, batch.setup.state_size), np.float32)


def check_action_range(lowest: int, highest: int, count: int) -> None:
    if lowest < 0 or highest >= count:
        raise InputError(f"there is no action {lowest if lowest < 0 else highest}; choose from 0 to {count - 1}")


def checked_seed(seed: object) -> int:
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError(f"the seed {seed!r} cannot be used; give an integer from 0 up")
    return int(seed)


def first_seed(seed: int | None) -> int:
    return secrets.randbits(64) if seed is None else checked_seed(seed)
