"""The tactical layer's decisions as a Gymnasium environment. It is the task that `carl transfer` gives a learner."""

import functools
import operator
import os
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from ..arena.engines.choice import choose_engine
from ..arena.scenarios.scenario import Scenario
from ..arena.scenarios.sides import players_of
from ..arena.scenarios.simulator_link import SimulatorLink
from ..arena.transfer.curve import LEVELS, TERRITORY, TransferTask
from ..arena.transfer.decisions import TrialDecisions, read_tactics_scenario
from ..arena.transfer.learner_driver import ACTIONS, Observation, as_observation, tactic_of
from ..arena.transfer.learner_file import chosen_features
from ..arena.transfer.territory.features import FEATURES
from ..arena.transfer.trials import TRIALS_A_GAME
from ..common.engines import SIMULATOR
from ..common.errors import InputError

ENV_ID = "CarlTactics-v0"


class TacticsEnv(gymnasium.Env[Observation, np.int64]):
    """An episode is a trial on the simulator, and a step is one tactic, played until the next decision is due."""

    action_names = ACTIONS
    """The tactic that each action stands for."""

    def __init__(
        self,
        scenario: str | os.PathLike[str] | Scenario = "territory",
        *,
        map: str | os.PathLike[str] | None = None,
        level: int | None = None,
        features: Sequence[str] | None = None,
        patch: str | os.PathLike[str] | None = None,
        render_mode: None = None,
    ) -> None:
        """`level` 3 or 4 gives the paper's targets. By default `map` is the one that `carl transfer` would take."""
        self.scenario = read_tactics_scenario(scenario)
        if level is not None:
            if level not in LEVELS or self.scenario != TERRITORY:
                raise InputError('`level` is 3 or 4, and goes with "territory"; for any other task leave it out')
            self.scenario = LEVELS[level]
        if render_mode is not None:
            raise InputError("TacticsEnv draws nothing; leave `render_mode` out")
        self.feature_names = chosen_features(FEATURES if features is None else features, FEATURES)
        """What each number of an observation is."""
        self.observation_space = spaces.Box(0, 1, (len(self.feature_names),), np.float32)
        self.action_space = spaces.Discrete(len(ACTIONS))
        choice = choose_engine(SIMULATOR, self.scenario.map_name if map is None else os.fspath(map), 0, patch)
        self.map_name = choice.map_name
        """The map on which it is played."""
        self._task = TransferTask(choice, self.scenario)
        self._new_game = functools.partial(
            SimulatorLink, choice.map_path, *players_of(self.scenario), patch=choice.patch
        )
        self._decisions: TrialDecisions | None = None
        self._seed: int | None = None
        self._run = self._trials = 0
        self._is_playing = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """With a seed, the episodes from here on are the trials of `carl transfer --seed`, in `options["run"]` or 1."""
        seed = None if seed is None else operator.index(seed)
        super().reset(seed=seed)
        if seed is not None or self._seed is None:
            self._seed = int(self.np_random.integers(2**31)) if seed is None else seed
            self._run = self._trials = 0
        if options and "run" in options:
            if (run := operator.index(options["run"])) < 1:
                raise InputError(f"there is no run {run}; runs count from 1")
            self._run, self._trials = run - 1, 0
        seed_for = functools.partial(self._task.seed_for, self._seed, self._run)
        if self._decisions is None or self._trials % TRIALS_A_GAME == 0:
            game_seed = seed_for("game", self._trials, 0)
            self._decisions = TrialDecisions(self.scenario, self.feature_names, self._new_game, game_seed)
        self._decisions.begin(seed_for("trial", self._trials))
        self._trials, self._is_playing = self._trials + 1, True
        return as_observation(self._decisions.features), {"engine": SIMULATOR}

    def step(self, action: np.int64 | int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """The time limit terminates and never truncates, since it is a rule of the task and time is a feature."""
        tactic, decisions = tactic_of(action), self._decisions
        if decisions is None or not self._is_playing:
            raise gymnasium.error.ResetNeeded("no episode is under way; call reset()")
        if decisions.result is None:  # A trial in which no troop is free to command ends before its first decision.
            decisions.take(tactic)
        trial, self._is_playing = decisions.result, decisions.result is None
        info = {"score": trial.performance, "seconds": trial.seconds, **trial.measures} if trial else {}
        # A vector environment gives a key the type of its first value, so one int would round the others down.
        info = {name: float(value) for name, value in info.items()}
        return as_observation(decisions.features), float(decisions.reward), trial is not None, False, info

    def close(self) -> None:
        self._decisions = None


gymnasium.register(ENV_ID, f"{__name__}:TacticsEnv")
