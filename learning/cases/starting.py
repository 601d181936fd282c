"""Finds a task's library in the case file, or starts it from the best cases that there are for it."""

from dataclasses import replace

import sqlalchemy as sa

from ...common.engines import SIMULATOR
from .history import as_start, is_untraced
from .inheritance import inherited
from .merge import merged_library
from .queries import create_library, find_library, update_library
from .reading import library_of, outline_of
from .schema import libraries
from .task import Task
from .values import Library


def library_id_for(connection: sa.Connection, task: Task, engine: str, shipped: Library | None) -> int:
    """The real game's library starts as a copy of the simulator's, and from then on they are apart."""
    if (library_id := find_library(connection, task, engine)) is not None:
        if task.bot:
            _take_in_unnamed(connection, library_id, task, engine, shipped)
        return library_id
    shipped = shipped and replace(as_start(shipped), task=task)
    simulated_id = find_library(connection, task, SIMULATOR)
    simulated = None if simulated_id is None else _on(engine, library_of(connection, simulated_id))
    earlier = _from_earlier(connection, task, engine, shipped) if task.bot else None
    if earlier and simulated and earlier.engine == engine:
        return create_library(connection, merged_library(earlier, simulated, lambda _: shipped, {}))
    if shipped and not (simulated or earlier) and shipped.engine != engine:
        create_library(connection, shipped)
    return create_library(
        connection, _on(engine, simulated or earlier or shipped or Library(engine, task, 0, 0, (), {}))
    )


def _on(engine: str, library: Library) -> Library:
    """On another engine, exploration starts again."""
    if library.engine == engine:
        return library
    revisions = tuple(replace(each, trials=0, decisions=0) for each in library.revisions)
    return replace(library, engine=engine, trials=0, decisions=0, revisions=revisions)


def _from_earlier(connection: sa.Connection, task: Task, engine: str, shipped: Library | None) -> Library | None:
    """What the bot learned with other features or actions, or before libraries had owners."""
    ids = connection.scalars(sa.select(libraries.c.id).order_by(libraries.c.id)).all()
    ranked = []
    for library_id, library in zip(ids, outline_of(connection).libraries, strict=True):
        held, is_own = library.task, library.task.bot == task.bot
        is_part = set(held.features) <= set(task.features) and set(held.actions) <= set(task.actions)
        may_be_own = not held.bot and is_untraced(library.saves) and is_part
        if (is_own or may_be_own) and held.matchup == task.matchup and library.engine in (engine, SIMULATOR):
            likeness = 0 if is_own else len(held.features + held.actions)
            ranked.append((is_own, likeness, library.engine == engine, library_id))
    for is_own, *_, library_id in sorted(ranked, reverse=True):
        library = library_of(connection, library_id)
        if start := inherited(library, task):
            return start if is_own or _has_shipped_cases(start, shipped) else _by_names(library, task)
    return None


def _take_in_unnamed(
    connection: sa.Connection, library_id: int, task: Task, engine: str, shipped: Library | None
) -> None:
    """What it learned before libraries had owners may be merged into the file after its own library has begun."""
    unnamed_id = find_library(connection, replace(task, bot="", meanings=()), engine)
    if unnamed_id is None:
        return
    saves = sa.select(libraries.c.saves)
    theirs, ours = (connection.scalar(saves.filter_by(id=each)) or {} for each in (unnamed_id, library_id))
    if is_untraced(theirs.keys() - ours.keys()):
        unnamed = library_of(connection, unnamed_id)
        if (adapted := inherited(unnamed, task)) and not _has_shipped_cases(adapted, shipped):
            held, unnamed = library_of(connection, library_id), replace(unnamed, task=task)
            update_library(connection, library_id, held, merged_library(held, unnamed, lambda _: shipped, {}))


def _has_shipped_cases(library: Library, shipped: Library | None) -> bool:
    return bool(shipped and {case.state for case in library.cases} & {case.state for case in shipped.cases})


def _by_names(library: Library, task: Task) -> Library | None:
    """A bot that learned from nothing gave each name its own meaning."""
    start = inherited(library, replace(task, meanings=()))
    return start and replace(start, task=task)
