"""A batch is the part of a curve that one game holds: a full game, or up to twenty trials of a scenario."""

import asyncio
from contextlib import ExitStack
from dataclasses import dataclass, replace
from time import monotonic, perf_counter

import numpy as np

from ...learning.cases.contents import Contents, Library
from ...learning.cases.learner import CaseLearner
from ...learning.cases.store import CaseStore
from ...learning.cases.task import Task
from ..engines.connection import prepare_engine
from ..match.agent_client import AgentClient
from ..match.lobby import open_lobby
from ..match.logs import quiet_python_sc2
from ..match.timing import StepTimes
from ..scenarios.link import GameLink, open_link
from ..scenarios.scenario import Scenario
from ..scenarios.sides import players_of
from . import full_games
from .curve import Curve, CurveProgress, FullGames
from .decisions import TrialDecisions
from .learner_driver import DrivenLearner, DrivenParameters, LearnerDriver
from .learner_file import CustomLearner
from .learners import Learner
from .trial import Trial
from .trials import TRIALS_A_GAME, territory_task

START_SECONDS = 300
"""For a worker to start, and the simulator to compile or StarCraft II to load."""
CUSTOM_LEARNER_SECONDS = 120
"""What a user's learner may spend on a trial."""


@dataclass(frozen=True)
class Batch:
    curve: Curve
    before: CurveProgress
    reseeds: int = 0
    """Above 0, the game has another seed, because the first one fails every time."""

    @property
    def numbers(self) -> range:
        """Of its trials."""
        first, most = len(self.before.trials), TRIALS_A_GAME if isinstance(self.curve.task.game, Scenario) else 1
        return range(first, min(first + most, self.curve.trials))


@dataclass(frozen=True)
class PlayedBatch:
    trials: tuple[Trial, ...]
    store: CaseStore
    times: StepTimes
    errors: int


def timeout_seconds(batch: Batch) -> float:
    """After this long a batch has hung. It is some fifty times what a batch takes.

    A cluster's worker is not ours to end, so a batch there must give up by itself.
    """
    task = batch.curve.task
    each = (20 if isinstance(task.game, Scenario) else 400) * (20 if task.engine_choice.installation else 1)
    each += CUSTOM_LEARNER_SECONDS * isinstance(batch.curve.learner, CustomLearner)
    return START_SECONDS + each * len(batch.numbers)


def inherited(library: Library, curve: Curve) -> Library:
    """The source's cases, as a transfer starts with them. Exploration starts again, as it does with no source."""
    cases = library.cases
    if curve.shuffled and cases:
        order = np.random.default_rng(curve.seed_for("shuffle")).permuted
        utilities = order(np.array([case.utilities for case in cases])).tolist()
        cases = tuple(replace(case, utilities=tuple(row)) for case, row in zip(cases, utilities, strict=True))
    return replace(library, cases=cases, trials=0, decisions=0)


def play_batch(batch: Batch) -> CurveProgress:
    """The curve's progress after this batch. It depends on nothing but its argument, so any worker gives the same."""
    quiet_python_sc2()
    prepare_engine(batch.curve.task.engine_choice.installation)
    curve, learner = batch.curve, batch.curve.learner
    if isinstance(learner, Learner):
        return _play(batch, learner)
    seed, is_transfer = curve.seed_for("learner", batch.numbers.start), bool(curve.source) and not batch.before.trials
    driver = LearnerDriver(learner, batch.before.learner_state, seed, is_transfer=is_transfer)
    progress = _play(batch, Learner(DrivenParameters(driver=driver), learner.features))
    return replace(progress, learner_state=driver.state())


def _play(batch: Batch, learner: Learner) -> CurveProgress:
    task, before = batch.curve.task, batch.before
    seed = batch.curve.seed_for("game", batch.numbers.start, batch.reseeds)
    if isinstance(task.game, FullGames):
        played = asyncio.run(_play_full_game(batch, learner, task.game, seed))
    else:
        played = _play_trials(batch, learner, task.game, seed)
    # The ids of saves are random, and a batch must not be.
    libraries = tuple(replace(library, saves=None, revisions=()) for library in played.store.contents().libraries)
    spent = {part: before.seconds.get(part, 0.0) + seconds for part, seconds in played.times.seconds.items()}
    errors = before.errors + played.errors
    return CurveProgress(before.trials + played.trials, libraries, played.store.engine, errors, spent)


def _store_for(batch: Batch, engine: str, task: Task | None = None) -> CaseStore:
    """With a `task`, a source's cases are taken for its own, whatever races they were learned with."""
    store = CaseStore(engine=engine, map_name=batch.curve.task.name)
    if libraries := batch.before.libraries:
        store.add(Contents(tuple(replace(library, task=task or library.task) for library in libraries), ()))
    return store


def _play_trials(batch: Batch, learner: Learner, scenario: Scenario, seed: int) -> PlayedBatch:
    curve, task = batch.curve, territory_task(scenario, learner)
    deadline = monotonic() + timeout_seconds(batch)
    with ExitStack() as game:

        def new_game(game_seed: int) -> GameLink:
            game.close()
            return game.enter_context(open_link(curve.task.engine_choice, *players_of(scenario), game_seed, deadline))

        decisions = TrialDecisions(scenario, learner.features, new_game, seed)
        store = deciding = None
        played = []
        for number in batch.numbers:
            decisions.begin(curve.seed_for("trial", number))
            store = store or _store_for(batch, decisions.engine, task)
            deciding = deciding or learner.parameters.learner(store.library(task), seed)
            played.append(_play_trial(decisions, deciding, deadline))
    assert store is not None
    return PlayedBatch(tuple(played), store, decisions.times, decisions.errors)


def _play_trial(decisions: TrialDecisions, learner: CaseLearner, deadline: float) -> Trial:
    while decisions.result is None:
        if monotonic() > deadline:
            raise TimeoutError("the trials took too long")
        began = perf_counter()
        tactic = learner.decide(decisions.features, decisions.reward).action
        decisions.times.bot += perf_counter() - began
        decisions.take(tactic)
    if isinstance(learner, DrivenLearner):
        learner.finish(decisions.reward, decisions.features)
        learner.driver.check()
    else:
        learner.finish(decisions.reward)
    return decisions.result


async def _play_full_game(batch: Batch, learner: Learner, game: FullGames, seed: int) -> PlayedBatch:
    async with (
        asyncio.timeout(timeout_seconds(batch)),
        open_lobby(batch.curve.task.engine_choice, game.bot, game.opponent, seed, full_games.LIMIT_SECONDS) as lobby,
    ):
        (slot,), store = lobby.slots, _store_for(batch, lobby.engine)
        client = AgentClient(slot, full_games.full_game_agent(learner.full_game_parts(), store, seed))
        await client.play()
        await slot.leave()
    trial = full_games.as_trial(client.agent, slot.result)
    return PlayedBatch((trial,), store, client.times, client.agent.report.errors)
