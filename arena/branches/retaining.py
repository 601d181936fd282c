"""Turns moments into cases, each of which knows every choice that was played."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from statistics import fmean
from typing import Any

from ...common.engines import SIMULATOR
from ...common.errors import InputError
from ...layers.shipped import starting_library
from ...learning.cases.store import CaseStore
from ...learning.cases.task import Task
from ...learning.cases.values import Case, Library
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
    for game in sorted(games, key=lambda game: game.seed):
        for moment in game.moments:
            race = moment.task.matchup[0]
            cases[replace(moment.task, matchup=f"{race}v{race}", bot=game.bot)].append(case_of(moment, game.map))
    return [Library(SIMULATOR, task, len(each), len(each), tuple(each)) for task, each in cases.items()]


def retain(games: Iterable[BranchedGame], store: CaseStore) -> int:
    """Adds to each of the race's matchups the cases that it lacks, and saves. Returns how many cases were new."""
    added = 0
    for learned in libraries_of(games):
        new: set[Case] = set()
        for enemy in ENEMIES:
            task = replace(learned.task, matchup=learned.task.matchup[:-1] + enemy)
            library = store.library(task, starting_library(replace(task, bot="")))
            held = set(map(tuple, library.states.tolist()))
            for case in (case for case in learned.cases if case.state not in held):
                library.add(case.state, case.utilities)
                library.evidence[-1] = library.outcomes[-1] = case.weights
                library.trials += 1
                new.add(case)
        added += len(new)
    store.save()
    if store.save_error:
        raise InputError(f"cannot save cases in {store.path}: {store.save_error}; mend that, and run this again")
    return added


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
