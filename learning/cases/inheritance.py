"""Starts a library from one of other features or actions, with all that still applies."""

from collections.abc import Sequence
from dataclasses import replace

from .history import Changes, case_keys, packed, unpacked
from .task import Task
from .values import Case, Library

UNMEASURED = 0.5
"""Stands in a state for a feature that was not measured. No distance uses it."""

Columns = Sequence[int | None]
"""For each feature or action, where the source has it."""


def inherited(source: Library, task: Task) -> Library | None:
    """None if the two share no feature or no action, or differ in their scenario, and so perhaps in their reward."""
    if replace(source.task, bot=task.bot, matchup=task.matchup) == task:
        return replace(source, task=task)
    features, actions = (
        [old.index(meaning) if meaning in old else None for meaning in new]
        for old, new in zip(meanings(source.task), meanings(task), strict=True)
    )
    is_alike = (source.task.scenario, source.task.feature_version) == (task.scenario, task.feature_version)
    if not is_alike or set(features) == {None} or set(actions) == {None}:
        return None
    cases = tuple(_case(case, features, actions) for case in source.cases)
    keys = dict(zip(*(case_keys(case.state for case in each) for each in (source.cases, cases)), strict=True))
    count = len(source.task.actions)
    revisions = tuple(
        replace(each, changes=packed(_changes(unpacked(each.changes, count), keys, actions, count)))
        for each in source.revisions
    )
    return replace(source, task=task, cases=cases, revisions=revisions)


def meanings(task: Task) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Of its features, and of its actions."""
    both = task.meanings or task.features + task.actions
    return both[: len(task.features)], both[len(task.features) :]


def _case(case: Case, features: Columns, actions: Columns) -> Case:
    """A new action is taken to be as good as the others are on average, with no evidence."""
    mean = sum(case.utilities) / len(case.utilities)
    return replace(
        case,
        state=_picked(case.state, features, UNMEASURED),
        utilities=_picked(case.utilities, actions, mean),
        evidence=_picked(case.weights, actions, 0.0),
        unmeasured=tuple(n for n, column in enumerate(features) if column is None or column in case.unmeasured),
    )


def _changes(changes: Changes, keys: dict[bytes, bytes], actions: Columns, count: int) -> Changes:
    columns = [None if column is None else part * count + column for part in range(3) for column in actions]
    return {keys[key]: _picked(change, columns, 0.0) for key, change in changes.items() if key in keys}


def _picked(values: Sequence[float], columns: Columns, otherwise: float) -> tuple[float, ...]:
    return tuple(otherwise if column is None else values[column] for column in columns)
