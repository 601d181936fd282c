"""Finds, reads and writes one library in the case file, with neither NumPy nor SciPy, so `carl cases` loads none."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

import sqlalchemy as sa

from .schema import cases, games, libraries, revisions
from .task import Task
from .values import Case, Library, PlayedGame


class StoredCases(NamedTuple):
    """Each list has an item for each case, in the order of their ids."""

    ids: list[int]
    origin_engines: list[str]
    origin_maps: list[str]
    states: list[list[float]]
    utilities: list[list[float]]
    evidence: list[list[float] | None]
    unmeasured: list[list[int] | None]


def find_library(connection: sa.Connection, task: Task, engine: str) -> int | None:
    """The id of the task's library for an engine."""
    return connection.scalar(sa.select(libraries.c.id).filter_by(engine=engine, **asdict(task)))


def bot_names(connection: sa.Connection) -> set[str]:
    return set(connection.scalars(sa.union(sa.select(libraries.c.bot), sa.select(games.c.bot))))


def rename_bot(connection: sa.Connection, old: str, new: str) -> None:
    for table in (libraries, games):
        connection.execute(table.update().filter_by(bot=old).values(bot=new))


def read_cases(connection: sa.Connection, which: sa.ColumnElement[bool]) -> StoredCases:
    """A column of JSON is decoded as one array, which takes half as long as a value at a time."""
    plain = cases.c.id, cases.c.origin_engine, cases.c.origin_map
    names = ("state", "utilities", "evidence", "unmeasured")
    texts = (sa.func.coalesce(sa.cast(cases.c[name], sa.Text), "null") for name in names)
    rows = connection.execute(sa.select(*plain, *texts).where(which).order_by(cases.c.id)).all()
    ids, engines, maps, *arrays = ([row[at] for row in rows] for at in range(len(StoredCases._fields)))
    return StoredCases(ids, engines, maps, *(json.loads(f"[{','.join(column)}]") for column in arrays))


def holds_states(connection: sa.Connection, library_id: int, offered: Iterable[Case]) -> bool:
    """Whether the library has a case for each of these. It reads only the states."""
    texts = connection.scalars(sa.select(sa.cast(cases.c.state, sa.Text)).where(cases.c.library_id == library_id))
    held = Counter(map(tuple, json.loads(f"[{','.join(texts.all())}]")))
    return all(count <= held[state] for state, count in Counter(case.state for case in offered).items())


def create_library(connection: sa.Connection, library: Library) -> int:
    created = libraries.insert().values(engine=library.engine, **asdict(library.task)).returning(libraries.c.id)
    library_id = connection.execute(created).scalar_one()
    update_library(connection, library_id, Library(library.engine, library.task, 0, 0, (), {}), library)
    return library_id


def update_library(connection: sa.Connection, library_id: int, old: Library, new: Library) -> None:
    """Writes only what differs. Cases keep their ids, so a game that is under way can go on saving."""

    def case_row(case: Case) -> dict[str, Any]:
        return {**vars(case), "unmeasured": case.unmeasured or None, "library_id": library_id}

    _update_rows(
        connection, cases, cases.c.library_id == library_id, map(case_row, old.cases), map(case_row, new.cases)
    )
    if old.revisions != new.revisions:
        connection.execute(revisions.delete().filter_by(library_id=library_id))
        _insert(connection, revisions, [{**vars(each), "library_id": library_id} for each in new.revisions])
    before, after = ({"trials": one.trials, "decisions": one.decisions, "saves": one.saves or {}} for one in (old, new))
    if before != after:
        connection.execute(libraries.update().filter_by(id=library_id).values(after))


def update_games(connection: sa.Connection, old: Sequence[PlayedGame], new: Sequence[PlayedGame]) -> None:
    _update_rows(connection, games, sa.true(), map(vars, old), map(vars, new))


def _update_rows(
    connection: sa.Connection, table: sa.Table, which: sa.ColumnElement[bool], old: Iterable[dict], new: Iterable[dict]
) -> None:
    """The new rows begin with the old ones, changed or not."""
    ids, rows = connection.scalars(sa.select(table.c.id).where(which).order_by(table.c.id)).all(), list(new)
    changed = [after | {"row": id_} for id_, before, after in zip(ids, old, rows, strict=False) if before != after]
    if changed:
        connection.execute(table.update().where(table.c.id == sa.bindparam("row")), changed)
    _insert(connection, table, rows[len(ids) :])


def _insert(connection: sa.Connection, table: sa.Table, rows: list[dict]) -> None:
    if rows:
        connection.execute(table.insert(), rows)
