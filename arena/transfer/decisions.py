"""A scenario's trials, one decision at a time. The learners of `carl transfer` and `TacticsEnv` all play through it."""

import os
from collections.abc import Callable, Sequence

from ...common.errors import InputError
from ...layers.kinds import KINDS
from ..match.timing import StepTimes
from ..scenarios.files import read_scenario
from ..scenarios.link import GameLink
from ..scenarios.run import ScenarioRun
from ..scenarios.scenario import Orders, Scenario
from .curve import TERRITORY
from .territory.commander import TerritoryCommander
from .territory.features import FEATURES
from .trial import Trial
from .trials import JudgedTrial, TerritoryTrials


def read_tactics_scenario(name_or_path: str | os.PathLike[str] | Scenario) -> Scenario:
    scenario = read_scenario(name_or_path)
    if not any(KINDS[name].is_army for spawn in scenario.ours.units for name in spawn.type):
        raise InputError(f"our side in {scenario.name} has no army for the tactics to command; give it fighting units")
    return scenario


def is_papers_game(scenario: Scenario) -> bool:
    """Two armies, territories, and the paper's end and score. Attackers would raze our townhall in a long game."""
    return (
        scenario.territories is not None
        and dict(scenario.score) == dict(TERRITORY.score)
        and (scenario.reach, scenario.routed_at) == (None, 0)
        and scenario.opponent != Orders.COMPUTER
        and all((spawn.orders or scenario.opponent) != Orders.ATTACK for spawn in scenario.theirs.units)
        and not (scenario.ours.workers or scenario.theirs.workers)
        and all(KINDS[name].is_army for spawn in scenario.theirs.units for name in spawn.type)
    )


class TrialDecisions:
    """`begin` a trial, then `take` a tactic until there is a `result`."""

    features: list[float]
    """At the decision that is due, or at the end."""
    reward: float
    """Since the last decision."""
    result: Trial | None

    def __init__(
        self, scenario: Scenario, features: Sequence[str], new_game: Callable[[int], GameLink], seed: int
    ) -> None:
        """`new_game` takes a seed. The paper's game has one, of this `seed`. Any other has one for each trial."""
        self._scenario, self._new_game, self._seed = scenario, new_game, seed
        self._features = {name: FEATURES[name] for name in features}
        self._trials: TerritoryTrials
        self._has_game = False
        self._earlier_errors = 0
        self.times = StepTimes()

    @property
    def engine(self) -> str:
        return self._trials.game.link.engine

    @property
    def errors(self) -> int:
        """Exceptions that the bot survived."""
        return self._earlier_errors + (self._trials.agent.report.errors if self._has_game else 0)

    def begin(self, seed: int) -> None:
        is_papers = is_papers_game(self._scenario)
        if not (is_papers and self._has_game):
            run, self._earlier_errors = ScenarioRun(self._scenario), self.errors
            commander = TerritoryCommander(None, self._features, run)
            link = self._new_game(self._seed if is_papers else seed)
            self._trials, self._has_game = (TerritoryTrials if is_papers else JudgedTrial)(run, commander, link), True
        self._trials.begin(seed)
        self._trials.game.times, self.result = self.times, None
        self._score = self._trials.reward_score
        self._trials.step()
        self._play_on()

    def take(self, tactic: str) -> None:
        self._trials.answer(tactic)
        self._play_on()

    def _play_on(self) -> None:
        trials = self._trials
        while not (trials.is_over or trials.commander.is_waiting):
            trials.step()
        before, self._score = self._score, trials.reward_score
        self.features, self.reward = trials.commander.features(), self._score - before
        if trials.is_over:
            self.result = trials.finish()
