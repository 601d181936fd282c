"""One library's rows in the case file, and the changes that it has yet to save."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import sqlalchemy as sa

from learning.cases.library import CaseLibrary, Floats, Rows
from learning.cases.queries import StoredCases, create_library, find_library, read_cases
from learning.cases.schema import cases, libraries
from learning.cases.task import Task

SIMULATOR = "sim"
CASES_A_QUERY = 900
"""Below the number of values that any SQLite takes in one statement."""


class ReplacedError(Exception):
    """The file no longer holds the cases that were loaded from it, and their ids may now be others'."""

    def __init__(self) -> None:
        super().__init__("the file was replaced during the game")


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
    library_id = find_library(connection, task, engine)
    if library_id is None:
        library_id = create_library(connection, task, engine)
        if engine != SIMULATOR and (source_id := find_library(connection, task, SIMULATOR)) is not None:
            _copy_cases(connection, source_id, library_id)

    held = read_cases(connection, cases.c.library_id == library_id)
    library = CaseLibrary(task, held.states, held.utilities, _evidence(held, task))
    origins = zip(held.origin_engines, held.origin_maps, strict=True)
    library.inherited[:] = [origin != (engine, map_name) for origin in origins]
    counts = connection.execute(libraries.select().where(libraries.c.id == library_id)).one()
    library.trials, library.decisions = counts.trials, counts.decisions
    return library, _as_saved(library, library_id, held.ids)


def save(connection: sa.Connection, library: CaseLibrary, saved: Saved, engine: str, map_name: str) -> Saved:
    """Add what changed since the last save to what the file holds now, so that parallel games lose no update."""
    if find_library(connection, library.task, engine) != saved.library_id:
        raise ReplacedError
    known = len(saved.case_ids)
    is_changed = (library.utilities[:known] != saved.utilities) | (library.evidence[:known] != saved.evidence)
    changed = np.flatnonzero(is_changed.any(axis=1))
    for start in range(0, len(changed), CASES_A_QUERY):
        _add_changes(connection, library, saved, changed[start : start + CASES_A_QUERY])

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


class Beliefs(NamedTuple):
    """Each has a row for each case and a column for each action."""

    utilities: Floats
    evidence: Floats


def _add_changes(connection: sa.Connection, library: CaseLibrary, saved: Saved, rows: Rows) -> None:
    """The rows are in rising order, and so are their ids."""
    ids = [saved.case_ids[row] for row in rows]
    held = read_cases(connection, cases.c.id.in_(ids))
    if held.states != library.states[rows].tolist():
        raise ReplacedError
    before, ours = (Beliefs(each.utilities[rows], each.evidence[rows]) for each in (saved, library))
    theirs = Beliefs(np.array(held.utilities), np.array(_evidence(held, library.task)))
    merged = _merged(before, ours, theirs)
    values = [
        {"case": id_, "utilities": utilities, "evidence": evidence}
        for id_, utilities, evidence in zip(ids, merged.utilities.tolist(), merged.evidence.tolist(), strict=True)
    ]
    connection.execute(cases.update().where(cases.c.id == sa.bindparam("case")), values)


def _merged(before: Beliefs, ours: Beliefs, theirs: Beliefs) -> Beliefs:
    """Our outcomes join the mean that other games have left in the file.

    Each game moves a utility most of the way to its own outcomes, so the plain sum of their moves would overshoot.
    """
    moved, gained = ours.utilities - before.utilities, ours.evidence - before.evidence
    evidence = (theirs.evidence + gained).clip(min=0)
    weight = np.maximum(evidence, ours.evidence)
    pull = ours.evidence * moved + gained.clip(min=0) * (before.utilities - theirs.utilities)
    is_shared = (theirs.utilities != before.utilities) | (theirs.evidence != before.evidence)
    np.divide(pull, weight, out=moved, where=is_shared & (weight > 0))
    # Where several games have each cut the same evidence, it is cut once.
    floor = np.where(is_shared, np.minimum(theirs.evidence, ours.evidence), 0)
    return Beliefs(theirs.utilities + moved, np.maximum(evidence, floor))


def _evidence(held: StoredCases, task: Task) -> list[list[float]]:
    one_each = [1.0] * len(task.actions)
    return [evidence or one_each for evidence in held.evidence]


def _as_saved(library: CaseLibrary, library_id: int, case_ids: list[int]) -> Saved:
    utilities, evidence = library.utilities.copy(), library.evidence.copy()
    return Saved(library_id, case_ids, utilities, evidence, library.trials, library.decisions)


def _copy_cases(connection: sa.Connection, source_id: int, target_id: int) -> None:
    columns = [cases.c.state, cases.c.utilities, cases.c.origin_engine, cases.c.origin_map, cases.c.evidence]
    source = sa.select(sa.literal(target_id), *columns).where(cases.c.library_id == source_id).order_by(cases.c.id)
    connection.execute(cases.insert().from_select([cases.c.library_id, *columns], source))
