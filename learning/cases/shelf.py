"""One library's rows in the case file, and the changes that it has yet to save."""

from dataclasses import asdict, dataclass

import numpy as np
import sqlalchemy as sa

from learning.cases.library import CaseLibrary, Floats, Task
from learning.cases.schema import cases, libraries

SIMULATOR = "sim"


@dataclass(frozen=True, eq=False)
class Saved:
    """A library as it stood at its last save."""

    library_id: int
    case_ids: list[int]
    utilities: Floats
    trials: int
    decisions: int


def load(connection: sa.Connection, task: Task, engine: str) -> tuple[CaseLibrary, Saved]:
    """The task's library for an engine. The real game's starts as a copy of the simulator's."""
    library_id = find(connection, task, engine)
    if library_id is None:
        library_id = create(connection, task, engine)
        if engine != SIMULATOR and (source_id := find(connection, task, SIMULATOR)) is not None:
            _copy_cases(connection, source_id, library_id)

    query = sa.select(cases.c.id, cases.c.state, cases.c.utilities).where(cases.c.library_id == library_id)
    rows = connection.execute(query.order_by(cases.c.id)).all()
    library = CaseLibrary(
        task,
        np.reshape([row.state for row in rows], (-1, len(task.features))),
        np.reshape([row.utilities for row in rows], (-1, len(task.actions))),
    )
    counts = connection.execute(libraries.select().where(libraries.c.id == library_id)).one()
    library.trials, library.decisions = counts.trials, counts.decisions
    return library, _as_saved(library, library_id, [row.id for row in rows])


def save(connection: sa.Connection, library: CaseLibrary, saved: Saved, engine: str, map_name: str) -> Saved:
    """Add what changed since the last save to what the file holds now, so that parallel games lose no update."""
    known = len(saved.case_ids)
    changes = library.utilities[:known] - saved.utilities
    for row in np.flatnonzero(changes.any(axis=1)):
        this_case = cases.c.id == saved.case_ids[row]
        stored = connection.execute(sa.select(cases.c.utilities).where(this_case)).scalar_one()
        connection.execute(cases.update().where(this_case).values(utilities=(stored + changes[row]).tolist()))

    origin = {"library_id": saved.library_id, "origin_engine": engine, "origin_map": map_name}
    new_cases = [
        {"state": state, "utilities": utilities, **origin}
        for state, utilities in zip(library.states[known:].tolist(), library.utilities[known:].tolist(), strict=True)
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


def _as_saved(library: CaseLibrary, library_id: int, case_ids: list[int]) -> Saved:
    return Saved(library_id, case_ids, library.utilities.copy(), library.trials, library.decisions)


def find(connection: sa.Connection, task: Task, engine: str) -> int | None:
    """The id of the task's library for an engine."""
    return connection.scalar(sa.select(libraries.c.id).filter_by(engine=engine, **asdict(task)))


def create(connection: sa.Connection, task: Task, engine: str) -> int:
    created = libraries.insert().values(engine=engine, **asdict(task)).returning(libraries.c.id)
    return connection.execute(created).scalar_one()


def _copy_cases(connection: sa.Connection, source_id: int, target_id: int) -> None:
    columns = [cases.c.state, cases.c.utilities, cases.c.origin_engine, cases.c.origin_map]
    source = sa.select(sa.literal(target_id), *columns).where(cases.c.library_id == source_id).order_by(cases.c.id)
    connection.execute(cases.insert().from_select([cases.c.library_id, *columns], source))
