"""A batch is the part of a curve that one game holds: a full game, or up to twenty trials of a scenario."""

import asyncio
from dataclasses import dataclass, replace

import numpy as np

from ...learning.cases.contents import Contents, Library
from ...learning.cases.store import CaseStore
from ...learning.cases.task import Task
from ..engines.connection import prepare_engine
from ..match.agent_client import AgentClient
from ..match.lobby import Lobby, open_lobby, play_together
from ..match.logs import quiet_python_sc2
from ..players import Player
from . import full_games, trials
from .curve import Curve, CurveProgress, FullGames
from .scenario import ScenarioVariant
from .territory.commander import TerritoryCommander
from .territory.features import FEATURES
from .trial import Trial

Played = tuple[AgentClient, tuple[Trial, ...]]

TRIALS_A_GAME = 20
LONGEST_GAME_SECONDS = 20_000
START_SECONDS = 300
"""For a worker to start, and the simulator to compile or StarCraft II to load."""


@dataclass(frozen=True)
class Batch:
    curve: Curve
    before: CurveProgress
    reseeds: int = 0
    """Above 0, the game has another seed, because the first one fails every time."""

    @property
    def numbers(self) -> range:
        """Of its trials."""
        first, most = len(self.before.trials), TRIALS_A_GAME if isinstance(self.curve.task.game, ScenarioVariant) else 1
        return range(first, min(first + most, self.curve.trials))


def timeout_seconds(batch: Batch) -> float:
    """After this long a batch has hung. It is some fifty times what a batch takes."""
    task = batch.curve.task
    each = (20 if isinstance(task.game, ScenarioVariant) else 400) * (20 if task.engine_choice.installation else 1)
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
    return asyncio.run(_play(batch))


async def _play(batch: Batch) -> CurveProgress:
    task, before = batch.curve.task, batch.before
    seed = batch.curve.seed_for("game", batch.numbers.start, batch.reseeds)
    sides: tuple[Player, Player]
    if isinstance(task.game, FullGames):
        sides, seconds, play = (task.game.bot, task.game.opponent), full_games.LIMIT_SECONDS, _play_full_game
    else:
        sides, seconds, play = trials.SIDES, LONGEST_GAME_SECONDS, _play_trials
    first, second = sides
    # A cluster's worker is not ours to end, so a game that hangs there must give up by itself.
    async with (
        asyncio.timeout(timeout_seconds(batch)),
        open_lobby(task.engine_choice, first, second, seed, seconds) as lobby,
    ):
        store = CaseStore(engine=lobby.engine, map_name=task.name)
        store.add(Contents((before.library,) if before.library else (), ()))
        client, played = await play(batch, lobby, store, seed)
    (library,) = store.contents().libraries
    library = replace(library, saves=None, revisions=())  # Their ids are random, and a batch must not be.
    spent = {part: before.seconds.get(part, 0.0) + seconds for part, seconds in client.times.seconds.items()}
    errors = before.errors + client.agent.report.errors
    return CurveProgress(before.trials + played, library, lobby.engine, errors, spent)


async def _play_trials(batch: Batch, lobby: Lobby, store: CaseStore, seed: int) -> Played:
    curve, learner = batch.curve, batch.curve.learner
    assert isinstance(curve.task.game, ScenarioVariant)
    library = store.library(Task("territories", "PvP", learner.features, learner.tactics))
    features = {name: FEATURES[name] for name in learner.features}
    commander = TerritoryCommander(learner.parameters.learner(library, seed), features)
    seeds = [curve.seed_for("trial", number) for number in batch.numbers]
    player = trials.TrialPlayer(lobby.slots[0], commander, lobby.engine)
    for slot in lobby.slots:
        slot.may_debug = True
    await play_together([player.play(curve.task.game, seeds), player.opponent.play(lobby.slots[1])])
    return player.client, tuple(player.trials)


async def _play_full_game(batch: Batch, lobby: Lobby, store: CaseStore, seed: int) -> Played:
    (slot,) = lobby.slots
    client = AgentClient(slot, full_games.full_game_agent(batch.curve.learner.full_game_parts(), store, seed))
    await client.play()
    await slot.leave()
    return client, (full_games.as_trial(client.agent, slot.result),)
