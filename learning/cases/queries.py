"""Finds, makes and reads one library in the case file. It needs neither NumPy nor SciPy, so `carl cases` loads none."""

import json
from dataclasses import asdict
from typing import NamedTuple

import sqlalchemy as sa

from learning.cases.schema import cases, libraries
from learning.cases.task import Task


class StoredCases(NamedTuple):
    """Each list has an item for each case, in the order of their ids."""

    ids: list[int]
    origin_engines: list[str]
    origin_maps: list[str]
    states: list[list[float]]
    utilities: list[list[float]]
    evidence: list[list[float] | None]


def find_library(connection: sa.Connection, task: Task, engine: str) -> int | None:
    """The id of the task's library for an engine."""
    return connection.scalar(sa.select(libraries.c.id).filter_by(engine=engine, **asdict(task)))


def create_library(connection: sa.Connection, task: Task, engine: str) -> int:
    created = libraries.insert().values(engine=engine, **asdict(task)).returning(libraries.c.id)
    return connection.execute(created).scalar_one()


def read_cases(connection: sa.Connection, which: sa.ColumnElement[bool]) -> StoredCases:
    """A column of JSON is decoded as one array, which takes half as long as a value at a time."""
    plain = cases.c.id, cases.c.origin_engine, cases.c.origin_map
    texts = (sa.func.coalesce(sa.cast(cases.c[name], sa.Text), "null") for name in ("state", "utilities", "evidence"))
    rows = connection.execute(sa.select(*plain, *texts).where(which).order_by(cases.c.id)).all()
    ids, engines, maps, *arrays = ([row[at] for row in rows] for at in range(len(StoredCases._fields)))
    return StoredCases(ids, engines, maps, *(json.loads(f"[{','.join(column)}]") for column in arrays))
