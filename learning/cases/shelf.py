"""One library's rows in the case file, and the changes that it has yet to save."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np
import sqlalchemy as sa

from learning.cases.library import CaseLibrary, Floats, Task
from learning.cases.schema import cases, libraries

SIMULATOR = "sim"
CASES_A_QUERY = 900
"""Below the number of values that any SQLite takes in one statement."""


@dataclass(frozen=True, eq=False)
class Saved:
    """A library as it stood at its last save."""

    library_id: int
    case_ids: list[int]
    utilities: Floats
    evidence: Floats
    trials: int
    decisions: int


def load(connection: sa.Connection, task: Task, engine: str, map_name: str) -> tuple[CaseLibrary, Saved]:
    """The task's library for an engine. The real game's starts as a copy of the simulator's."""
    library_id = find(connection, task, engine)
    if library_id is None:
        library_id = create(connection, task, engine)
        if engine != SIMULATOR and (source_id := find(connection, task, SIMULATOR)) is not None:
            _copy_cases(connection, source_id, library_id)

    rows = connection.execute(cases.select().filter_by(library_id=library_id).order_by(cases.c.id)).all()
    library = CaseLibrary(task, [row.state for row in rows], [row.utilities for row in rows], _evidence(rows, task))
    library.inherited[:] = [(row.origin_engine, row.origin_map) != (engine, map_name) for row in rows]
    counts = connection.execute(libraries.select().where(libraries.c.id == library_id)).one()
    library.trials, library.decisions = counts.trials, counts.decisions
    return library, _as_saved(library, library_id, [row.id for row in rows])


def save(connection: sa.Connection, library: CaseLibrary, saved: Saved, engine: str, map_name: str) -> Saved:
    """Add what changed since the last save to what the file holds now, so that parallel games lose no update."""
    known = len(saved.case_ids)
    moved, gained = library.utilities[:known] - saved.utilities, library.evidence[:known] - saved.evidence
    changed = np.flatnonzero(moved.any(axis=1) | gained.any(axis=1))
    for start in range(0, len(changed), CASES_A_QUERY):
        rows = changed[start : start + CASES_A_QUERY]
        _add_changes(connection, library.task, [saved.case_ids[row] for row in rows], moved[rows], gained[rows])

    origin = {"library_id": saved.library_id, "origin_engine": engine, "origin_map": map_name}
    columns = (values[known:].tolist() for values in (library.states, library.utilities, library.evidence))
    new_cases = [
        {"state": state, "utilities": utilities, "evidence": evidence, **origin}
        for state, utilities, evidence in zip(*columns, strict=True)
    ]
    inserted = cases.insert().returning(cases.c.id, sort_by_parameter_order=True)
    new_ids = connection.execute(inserted, new_cases).scalars().all() if new_cases else []

    connection.execute(
        libraries.update()
        .where(libraries.c.id == saved.library_id)
        .values(
            trials=libraries.c.trials + library.trials - saved.trials,
            decisions=libraries.c.decisions + library.decisions - saved.decisions,
        )
    )
    return _as_saved(library, saved.library_id, [*saved.case_ids, *new_ids])


def _add_changes(connection: sa.Connection, task: Task, ids: list[int], moved: Floats, gained: Floats) -> None:
    """The ids are in rising order."""
    rows = connection.execute(cases.select().where(cases.c.id.in_(ids)).order_by(cases.c.id)).all()
    utilities = np.add([row.utilities for row in rows], moved).tolist()
    evidence = np.add(_evidence(rows, task), gained).clip(min=0).tolist()
    values = [
        dict(zip(("case", "utilities", "evidence"), row, strict=True))
        for row in zip(ids, utilities, evidence, strict=True)
    ]
    connection.execute(cases.update().where(cases.c.id == sa.bindparam("case")), values)


def _evidence(rows: Sequence[sa.Row], task: Task) -> list[list[float]]:
    return [row.evidence or [1.0] * len(task.actions) for row in rows]


def _as_saved(library: CaseLibrary, library_id: int, case_ids: list[int]) -> Saved:
    utilities, evidence = library.utilities.copy(), library.evidence.copy()
    return Saved(library_id, case_ids, utilities, evidence, library.trials, library.decisions)


def find(connection: sa.Connection, task: Task, engine: str) -> int | None:
    """The id of the task's library for an engine."""
    return connection.scalar(sa.select(libraries.c.id).filter_by(engine=engine, **asdict(task)))


def create(connection: sa.Connection, task: Task, engine: str) -> int:
    created = libraries.insert().values(engine=engine, **asdict(task)).returning(libraries.c.id)
    return connection.execute(created).scalar_one()


def _copy_cases(connection: sa.Connection, source_id: int, target_id: int) -> None:
    columns = [cases.c.state, cases.c.utilities, cases.c.origin_engine, cases.c.origin_map, cases.c.evidence]
    source = sa.select(sa.literal(target_id), *columns).where(cases.c.library_id == source_id).order_by(cases.c.id)
    connection.execute(cases.insert().from_select([cases.c.library_id, *columns], source))
