"""Plays trials of a scenario with the four tactics. One game can hold several, since it can be set up again."""

from ...bot.agent import Agent
from ...common.engines import SIMULATOR
from ...layers.goals import Goal, Stance
from ...layers.parts import Parts
from ...layers.strategic.controller import Situation
from ...layers.strategic.planner import Strategy
from ...layers.view import View
from ...learning.cases.store import CaseStore
from ...learning.cases.task import Task
from ..errors import EngineError
from ..players import Carl
from ..scenarios.debug_tools import DebugTools
from ..scenarios.game import ScenarioGame
from ..scenarios.judge import speed
from ..scenarios.link import GameLink
from ..scenarios.run import ScenarioRun
from ..scenarios.scenario import Scenario
from .learners import BASELINES, LEARNERS, Learner
from .territory.commander import TerritoryCommander
from .territory.features import FEATURES, PAPER_FEATURES, score
from .trial import WEIGHTS, Trial

TRIALS_A_GAME = 20
STEP_LOOPS = 16
STALEMATE_LOOPS = 250 * STEP_LOOPS
"""StarCraft II has been seen to call a tie some 6,400 loops after anything was last mined, made or destroyed."""


class NoEconomy(Strategy):
    every_loops = 1 << 30

    def plan(self, view: View, situation: Situation) -> Goal:
        return Goal("scenario", Stance.PRESS, (), {}, view.terrain.home.pos)


def territory_task(scenario: Scenario, learner: Learner) -> Task:
    races = (side.race.name[0] if side.race else "R" for side in (scenario.ours, scenario.theirs))
    return Task("territories", "v".join(races), learner.features, learner.tactics)


def territory_commander(run: ScenarioRun, learner: Learner, cases: CaseStore, seed: int) -> TerritoryCommander:
    library = cases.library(territory_task(run.scenario, learner))
    features = {name: FEATURES[name] for name in learner.features}
    return TerritoryCommander(learner.parameters.learner(library, seed), features, run)


def territory_agent(commander: TerritoryCommander, cases: CaseStore | None = None) -> Agent:
    """CARL with no economy, whose army the commander has. It saves the `cases` when it is finished."""
    parts = Parts(strategy=NoEconomy, commander=commander, routines=commander.routines)
    agent = Agent(parts, cases=cases, library_name="")
    agent.game_step, agent.report.tactics = STEP_LOOPS, commander.tactic_counts
    return agent


def built_in_territory_agent(run: ScenarioRun, bot: Carl, seed: int, cases: CaseStore) -> Agent:
    """For a match. There is no prior here, so the bot that has no cases takes its tactics at random."""
    learner = LEARNERS["carl"] if bot.uses_cases else BASELINES["random tactics"]
    return territory_agent(territory_commander(run, learner, cases, seed), cases)


class TerritoryTrials:
    """The paper's game. A trial is `begin`, `step` until `is_over`, and `finish`.

    The agent is never finished, since the game's own result means nothing.
    """

    game: ScenarioGame
    _own: set[int]

    def __init__(self, run: ScenarioRun, commander: TerritoryCommander, link: GameLink | None = None) -> None:
        """The commander must have been given this `run`. With no `link`, the first trial makes a simulator game."""
        self.commander, self.agent = commander, territory_agent(commander)
        self._run, self._link = run, link

    def begin(self, seed: int) -> None:
        """The commander has its new `trial` after this, and makes its first decision in the next step."""
        if self.agent.view is None:
            self.game = ScenarioGame(self._run, self.agent, seed=seed, link=self._link)
        else:
            self.game.reset(seed)
        self.game.advance()
        self._began_loop, self._probe_loop = self.game.loop, -1

    def step(self) -> None:
        if self.game.advance().player_result:
            raise EngineError("the game ended before its trials did; keep the fighting away from the townhalls")
        self._put_off_stalemate()

    def answer(self, tactic: str) -> None:
        """For a commander that is waiting. The agent takes its last step again, and now has orders to give."""
        self.commander.answer(tactic)
        if actions := self.agent.step(self.game.seen):
            self.agent.note_results(self.game.link.act(0, actions))

    @property
    def is_over(self) -> bool:
        return not self.commander.is_waiting and self.commander.trial.is_over

    @property
    def reward_score(self) -> float:
        """A decision's reward is how far this rises until the next one."""
        return score(self.commander.trial)

    def finish(self) -> Trial:
        """The paper's measures are the commander's own, since only it knows where it has left a garrison."""
        trial = self.commander.trial
        self.commander.finish(trial.view, 0.0)
        measures = {name: PAPER_FEATURES[name](trial) for name in WEIGHTS}
        performance = self._run.scenario.score_of(measures | {"speed": speed(trial.seconds)})
        return Trial.of(measures, trial.seconds, self.commander.tactics, performance)

    def _put_off_stalemate(self) -> None:
        """A probe is made at home, and removed as soon as it appears."""
        view = self.commander.trial.view
        if self.game.link.engine == SIMULATOR or self.is_over:
            return
        if view.loop == self._probe_loop:
            DebugTools(self.game.link).kill([unit.tag for unit in view.own.values() if unit.tag not in self._own])
        elif (view.loop - self._began_loop) % STALEMATE_LOOPS == 0:
            self._probe_loop, self._own = view.loop + STEP_LOOPS, set(view.own)
            DebugTools(self.game.link).create(0, "Probe", 1, view.terrain.home.mineral_line)


class JudgedTrial(TerritoryTrials):
    """Any other scenario. It ends and scores as in `carl play`, and its reward is its score. A game holds one."""

    def step(self) -> None:
        self.game.step()
        self._put_off_stalemate()

    @property
    def is_over(self) -> bool:
        return self.game.result is not None

    @property
    def reward_score(self) -> float:
        return (self.game.result or self._run.judge.result("tie")).score

    def finish(self) -> Trial:
        result = self.game.result
        assert result is not None
        measures = {name: result.measures[name] for name in WEIGHTS}
        return Trial.of(measures, result.seconds, self.commander.tactics, result.score)
