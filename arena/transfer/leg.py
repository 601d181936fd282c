"""A leg is the part of a curve that one game holds: a full game, or up to twenty trials of a scenario."""

import asyncio
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
from sc2 import player as sc2_player
from sc2.main import play_from_websocket

from ...bot.carl_bot import CarlBot
from ...learning.cases.contents import Contents, Library
from ...learning.cases.store import CaseStore
from ...learning.cases.task import Task
from ..engines.connection import prepare_engine
from ..errors import EngineError
from ..match.lobby import Table, open_lobby, play_together
from ..match.logs import quiet_python_sc2
from ..match.slot import PlayerSlot
from ..match.timing import TimedSocket
from ..players import Player
from . import full_games, trials
from .curve import Curve, FullGames, Progress
from .scenario import Layout
from .territory.commander import TerritoryCommander
from .territory.features import FEATURES
from .trial import Trial

TRIALS_A_GAME = 20
LONGEST_GAME_SECONDS = 20_000
START_SECONDS = 300
"""For a worker to start, and the simulator to compile or StarCraft II to load."""


@dataclass(frozen=True)
class Leg:
    curve: Curve
    before: Progress
    retake: int = 0
    """Above 0, the game has another seed, because the first one fails every time."""

    @property
    def numbers(self) -> range:
        """Of its trials."""
        first, most = len(self.before.trials), TRIALS_A_GAME if isinstance(self.curve.field.game, Layout) else 1
        return range(first, min(first + most, self.curve.trials))


def patience_seconds(leg: Leg) -> float:
    """After this long a leg has hung. It is some fifty times what a leg takes."""
    field = leg.curve.field
    each = (20 if isinstance(field.game, Layout) else 400) * (20 if field.venue.installation else 1)
    return START_SECONDS + each * len(leg.numbers)


def inherited(library: Library, curve: Curve) -> Library:
    """The source's cases, as a transfer starts with them. Exploration starts again, as it does with no source."""
    cases = library.cases
    if curve.shuffled and cases:
        order = np.random.default_rng(curve.seed_for("shuffle")).permuted
        utilities = order(np.array([case.utilities for case in cases])).tolist()
        cases = tuple(replace(case, utilities=tuple(row)) for case, row in zip(cases, utilities, strict=True))
    return replace(library, cases=cases, trials=0, decisions=0)


def play_leg(leg: Leg) -> Progress:
    """The curve's progress after this leg. It depends on nothing but its argument, so any worker gives the same."""
    quiet_python_sc2()
    prepare_engine(leg.curve.field.venue.installation)
    return asyncio.run(_play(leg))


async def _play(leg: Leg) -> Progress:
    field, before = leg.curve.field, leg.before
    seed = leg.curve.seed_for("game", leg.numbers.start, leg.retake)
    sides: tuple[Player, Player]
    if isinstance(field.game, FullGames):
        sides, seconds, play = (field.game.bot, field.game.opponent), full_games.LIMIT_SECONDS, _play_full_game
    else:
        sides, seconds, play = trials.SIDES, LONGEST_GAME_SECONDS, _play_trials
    first, second = sides
    # A cluster's worker is not ours to end, so a game that hangs there must give up by itself.
    async with asyncio.timeout(patience_seconds(leg)), open_lobby(field.venue, first, second, seed, seconds) as table:
        store = CaseStore(engine=table.engine, map_name=field.name)
        store.add(Contents((before.library,) if before.library else (), ()))
        bot, played, spent = await play(leg, table, store, seed)
    (library,) = store.contents().libraries
    library = replace(library, saves=None, revisions=())  # Their ids are random, and a leg must not be.
    spent = dict(Counter(before.seconds) + Counter(spent))
    return Progress(before.trials + played, library, table.engine, before.errors + bot.report.errors, spent)


async def _play_trials(leg: Leg, table: Table, store: CaseStore, seed: int) -> tuple[CarlBot, tuple[Trial, ...], dict]:
    curve, learner = leg.curve, leg.curve.learner
    assert isinstance(curve.field.game, Layout)
    library = store.library(Task("territories", "PvP", learner.features, learner.tactics))
    features = {name: FEATURES[name] for name in learner.features}
    commander = TerritoryCommander(learner.parameters.learner(library, seed), features)
    seeds = [curve.seed_for("trial", number) for number in leg.numbers]
    bot = trials.TrialBot(commander, curve.field.game, seeds, table.engine)
    for seat in table.seats:
        seat.may_debug = True
    spent, _ = await play_together([_sit(table.seats[0], bot), bot.opponent.play(table.seats[1])])
    assert spent is not None
    if len(bot.trials) < len(seeds):
        raise bot.refusal or EngineError("the game ended before its trials did")
    return bot, tuple(bot.trials), spent


async def _play_full_game(
    leg: Leg, table: Table, store: CaseStore, seed: int
) -> tuple[CarlBot, tuple[Trial, ...], dict]:
    (seat,) = table.seats
    bot = full_games.FullGameBot(leg.curve.learner.full_game_parts(), store, seed)
    spent = await _sit(seat, bot)
    return bot, (bot.as_trial(seat.result),), spent


async def _sit(seat: PlayerSlot, bot: CarlBot) -> dict[str, float]:
    timed = TimedSocket(seat, bot)
    await play_from_websocket(timed, sc2_player.Bot(seat.player.race, bot), False, None)  # type: ignore[arg-type]
    if seat.failure:
        raise seat.failure
    await seat.leave()
    return timed.seconds
