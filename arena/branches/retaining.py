"""Turns moments into cases, each of which knows every choice that was played."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

from ...common.digests import short_digest
from ...common.engines import SIMULATOR, STARCRAFT
from ...layers.shipped import starting_library
from ...learning.cases.contents import add_contents
from ...learning.cases.store import CaseStore
from ...learning.cases.task import Task
from ...learning.cases.values import Case, Contents, Library
from ..intervals import half_interval
from .moments import BranchedGame, Moment

EVIDENCE = 10
"""Of a branch, where a live decision has 1. Live outcomes overlap, and tell of one choice only."""
DIGITS = 3
ENEMIES = "TPZR"


def case_of(moment: Moment, map_name: str) -> Case:
    """An action that was not played is taken to be as good as the others, with no evidence."""
    outcomes, actions = moment.outcomes, moment.task.actions
    return Case(
        tuple(round(feature, DIGITS) for feature in moment.state),
        tuple(round(outcomes.get(action, fmean(outcomes.values())), DIGITS) for action in actions),
        SIMULATOR,
        map_name,
        tuple(float(EVIDENCE * (action in outcomes)) for action in actions),
    )


def libraries_of(games: Iterable[BranchedGame]) -> list[Library]:
    """One for each decision and race, under its mirror matchup. No feature names the enemy's race."""
    cases: dict[Task, list[Case]] = defaultdict(list)
    for game in games:
        for moment in game.moments:
            race = moment.task.matchup[0]
            cases[replace(moment.task, matchup=f"{race}v{race}", bot=game.bot)].append(case_of(moment, game.map))
    return [Library(SIMULATOR, task, len(each), len(each), tuple(each)) for task, each in cases.items()]


def retain(games: Sequence[BranchedGame], path: Path, bot_file: Path | None = None) -> int:
    """Adds the cases to each matchup of their race, and to those that StarCraft II has copied already.

    A later run's cases begin with an earlier one's, so each counts once. Returns how many the file has gained.
    """
    store, offered = CaseStore(path, engine=SIMULATOR), []
    store.belong_to(games[0].bot, bot_file)
    copied = {(library.task, library.engine) for library in store.contents().libraries}
    source = f"branches-{short_digest([games[0].line().decode()])}"
    for learned, enemy in product(libraries_of(games), ENEMIES):
        task = replace(learned.task, matchup=learned.task.matchup[:-1] + enemy)
        store.library(task, starting_library(task))
        engines = (SIMULATOR, STARCRAFT) if (task, STARCRAFT) in copied else (SIMULATOR,)
        offered += [replace(learned, engine=each, task=task, saves={source: len(learned.cases)}) for each in engines]
    return add_contents([Contents(tuple(offered), ())], path, starting_library).cases


def summary(games: Iterable[BranchedGame]) -> list[dict[str, Any]]:
    """For each decision and pair of actions, the mean of the later one's outcome less the earlier one's."""
    gains: dict[tuple[str, str, str], list[float]] = defaultdict(list)
    for moment in (moment for game in games for moment in game.moments):
        first, *others = (action for action in moment.task.actions if action in moment.outcomes)
        for other in others:
            gains[moment.decision, other, first].append(moment.outcomes[other] - moment.outcomes[first])
    return [
        dict(zip(("decision", "action", "against"), key, strict=True))
        | {"moments": len(each), "gain": fmean(each), "interval": half_interval(each)}
        for key, each in sorted(gains.items())
    ]
