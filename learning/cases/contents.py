"""All that a case file holds, as plain values: to look at, or to add to another file."""

from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError

from gamedata.names import InputError
from learning.cases.queries import create_library, find_library, read_cases
from learning.cases.schema import cases, games, libraries, open_database, open_to_read
from learning.cases.task import Task


@dataclass(frozen=True)
class Case:
    state: tuple[float, ...]
    utilities: tuple[float, ...]
    origin_engine: str
    origin_map: str
    evidence: tuple[float, ...] | None = None
    """For each action. None counts as one outcome each."""


@dataclass(frozen=True)
class Library:
    engine: str
    task: Task
    trials: int
    decisions: int
    cases: tuple[Case, ...]

    def summary(self) -> dict[str, Any]:
        """Its size, where its cases came from, and in how many of them each action has the single best utility."""
        actions = self.task.actions
        tops = ((max(case.utilities), case.utilities) for case in self.cases)
        best = Counter(actions[row.index(top)] for top, row in tops if row.count(top) == 1)
        return {
            "engine": self.engine,
            **asdict(self.task),
            "trials": self.trials,
            "cases": len(self.cases),
            "best_action": dict(best.most_common()),
            "origins": dict(Counter(f"{case.origin_map} ({case.origin_engine})" for case in self.cases).most_common()),
        }


@dataclass(frozen=True)
class Game:
    engine: str
    map: str
    opponent: str
    matchup: str
    opening: str
    result: str | None


@dataclass(frozen=True)
class Contents:
    libraries: tuple[Library, ...]
    games: tuple[Game, ...]

    @property
    def case_count(self) -> int:
        return sum(len(library.cases) for library in self.libraries)


def read_contents(path: Path) -> Contents:
    with open_to_read(path).begin() as connection:
        return contents_of(connection)


def contents_of(connection: sa.Connection) -> Contents:
    rows = connection.execute(libraries.select().order_by(libraries.c.id)).all()
    return Contents(tuple(_library(connection, row) for row in rows), _games(connection))


def add_contents(sources: list[Contents], path: Path) -> int:
    """Add the cases and games that the file lacks, all or none. Where it has a case for a state, its own stays.

    Returns the number of cases added.
    """
    database = open_database(path)
    try:
        with database.begin() as connection:
            return sum(add_source(connection, source) for source in sources)
    except DBAPIError as error:
        raise InputError(f"cannot write to {path}: {error.orig}; nothing in it was changed") from error


def add_source(connection: sa.Connection, source: Contents) -> int:
    _add_games(connection, source.games)
    return sum(add_library(connection, library) for library in source.libraries)


def _library(connection: sa.Connection, row: sa.Row) -> Library:
    task = Task(row.scenario, row.matchup, tuple(row.features), tuple(row.actions), row.feature_version)
    return Library(row.engine, task, row.trials, row.decisions, _cases(connection, row.id))


def _cases(connection: sa.Connection, library_id: int) -> tuple[Case, ...]:
    _, *columns = read_cases(connection, cases.c.library_id == library_id)
    return tuple(
        Case(tuple(state), tuple(utilities), engine, map_name, evidence and tuple(evidence))
        for engine, map_name, state, utilities, evidence in zip(*columns, strict=True)
    )


def _games(connection: sa.Connection) -> tuple[Game, ...]:
    return tuple(Game(*row[1:]) for row in connection.execute(games.select().order_by(games.c.id)))


def add_library(connection: sa.Connection, library: Library) -> int:
    """Add the cases for whose states the file has none, and count them."""
    library_id = find_library(connection, library.task, library.engine)
    if library_id is None:
        library_id = create_library(connection, library.task, library.engine)
    held = set(map(tuple, read_cases(connection, cases.c.library_id == library_id).states))
    new = [{"library_id": library_id, **vars(case)} for case in library.cases if case.state not in held]
    if new:
        connection.execute(cases.insert(), new)
    # The larger count and not the sum, since two files often share their early games.
    counts = {name: sa.func.max(libraries.c[name], getattr(library, name)) for name in ("trials", "decisions")}
    connection.execute(libraries.update().filter_by(id=library_id).values(counts))
    return len(new)


def _add_games(connection: sa.Connection, offered: tuple[Game, ...]) -> None:
    held = Counter(_games(connection))
    new = []
    for game in offered:
        held[game] -= 1
        if held[game] < 0:
            new.append(vars(game))
    if new:
        connection.execute(games.insert(), new)
