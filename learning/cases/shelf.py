"""One library's rows in the case file, and the changes that it has yet to save."""

import secrets
from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import sqlalchemy as sa

from .history import Changes, add_changes, case_key, packed
from .library import CaseLibrary, Floats, Rows
from .queries import StoredCases, find_library, read_cases
from .schema import cases, libraries, revisions
from .task import Task

CASES_A_QUERY = 900
"""Below the number of values that any SQLite takes in one statement."""


class ReplacedError(Exception):
    """The file no longer holds the cases that were loaded from it, and their ids may now be others'."""

    def __init__(self) -> None:
        super().__init__("the file was replaced during the game")


@dataclass(frozen=True, eq=False)
class Record:
    """What this game has saved so far. The file keeps it as one revision."""

    source: str
    last_loaded_id: int
    saves: int
    trials: int
    decisions: int
    changes: Changes


@dataclass(frozen=True, eq=False)
class Saved:
    """A library as it stood at its last save."""

    library_id: int
    case_ids: list[int]
    twins: dict[int, int]
    """By a case's row, the number of earlier cases in the file that have its state, if any do."""
    utilities: Floats
    evidence: Floats
    outcomes: Floats
    trials: int
    decisions: int
    record: Record


class Beliefs(NamedTuple):
    """Each has a row for each case and a column for each action."""

    utilities: Floats
    evidence: Floats


def load(connection: sa.Connection, library_id: int, task: Task, origin: tuple[str, str]) -> tuple[CaseLibrary, Saved]:
    """`origin` is the engine and the map in play."""
    held = read_cases(connection, cases.c.library_id == library_id)
    library = CaseLibrary(task, held.states, held.utilities, _evidence(held, task))
    library.inherited[:] = [each != origin for each in zip(held.origin_engines, held.origin_maps, strict=True)]
    library.leave_unmeasured({row: features for row, features in enumerate(held.unmeasured) if features})
    counts = connection.execute(sa.select(libraries.c.trials, libraries.c.decisions).filter_by(id=library_id)).one()
    library.trials, library.decisions = counts
    record = Record(secrets.token_hex(8), max(held.ids, default=0), 0, 0, 0, {})
    return library, _as_saved(library, library_id, held.ids, _twins(held.states), record)


def save(connection: sa.Connection, library: CaseLibrary, saved: Saved, engine: str, map_name: str) -> Saved:
    """Add what changed since the last save to what the file holds now, so that parallel games lose no update."""
    if find_library(connection, library.task, engine) != saved.library_id:
        raise ReplacedError
    known = len(saved.case_ids)
    is_changed = (library.utilities[:known] != saved.utilities) | (library.evidence[:known] != saved.evidence)
    changed = np.flatnonzero(is_changed.any(axis=1))
    trials, decisions = library.trials - saved.trials, library.decisions - saved.decisions
    if not (len(changed) or len(library) > known or trials or decisions):
        return saved

    changes = dict(saved.record.changes)
    for start in range(0, len(changed), CASES_A_QUERY):
        rows = changed[start : start + CASES_A_QUERY]
        before, after = _revise_cases(connection, library, saved, rows)
        _note(changes, library, rows, saved.twins, (before, after), library.outcomes[rows] - saved.outcomes[rows])
    new_ids, twins = [], saved.twins
    if len(new := np.arange(known, len(library))):
        new_ids = _insert_cases(connection, library, saved, {"origin_engine": engine, "origin_map": map_name})
        twins = twins | _new_twins(connection, saved, new_ids)
        after = Beliefs(library.utilities[new], library.evidence[new])
        nothing = np.zeros_like(after.evidence)
        _note(changes, library, new, twins, (Beliefs(nothing, nothing), after), library.outcomes[new])

    last = saved.record
    trials, decisions = last.trials + trials, last.decisions + decisions
    record = replace(last, saves=last.saves + 1, trials=trials, decisions=decisions, changes=changes)
    _write_record(connection, saved.library_id, last, record)
    return _as_saved(library, saved.library_id, [*saved.case_ids, *new_ids], twins, record)


def _revise_cases(connection: sa.Connection, library: CaseLibrary, saved: Saved, rows: Rows) -> tuple[Beliefs, Beliefs]:
    """Returns what the file held, and now holds. The rows are in rising order, and so are their ids."""
    ids = [saved.case_ids[row] for row in rows]
    held = read_cases(connection, cases.c.id.in_(ids))
    if held.states != library.states[rows].tolist():
        raise ReplacedError
    before, ours = (Beliefs(each.utilities[rows], each.evidence[rows]) for each in (saved, library))
    theirs = Beliefs(np.array(held.utilities, dtype=float), np.array(_evidence(held, library.task), dtype=float))
    merged = _merged(before, ours, theirs)
    values = [
        {"case": id_, "utilities": utilities, "evidence": evidence}
        for id_, utilities, evidence in zip(ids, merged.utilities.tolist(), merged.evidence.tolist(), strict=True)
    ]
    connection.execute(cases.update().where(cases.c.id == sa.bindparam("case")), values)
    return theirs, merged


def _insert_cases(connection: sa.Connection, library: CaseLibrary, saved: Saved, origin: dict[str, str]) -> list[int]:
    known = len(saved.case_ids)
    columns = (values[known:].tolist() for values in (library.states, library.utilities, library.evidence))
    new_cases = [
        {"state": state, "utilities": utilities, "evidence": evidence, "library_id": saved.library_id, **origin}
        for state, utilities, evidence in zip(*columns, strict=True)
    ]
    return list(connection.scalars(cases.insert().returning(cases.c.id, sort_by_parameter_order=True), new_cases))


def _twins(states: list[list[float]]) -> dict[int, int]:
    seen: Counter[tuple[float, ...]] = Counter()
    twins = {}
    for row, state in enumerate(map(tuple, states)):
        if state in seen:
            twins[row] = seen[state]
        seen[state] += 1
    return twins


def _new_twins(connection: sa.Connection, saved: Saved, ids: list[int]) -> dict[int, int]:
    """A game keeps no case for a state that it has one for, but a parallel game may have kept one meanwhile."""
    since = read_cases(
        connection, (cases.c.library_id == saved.library_id) & (cases.c.id > saved.record.last_loaded_id)
    )
    rows = {id_: row for row, id_ in enumerate(ids, start=len(saved.case_ids))}
    return {rows[since.ids[at]]: count for at, count in _twins(since.states).items() if since.ids[at] in rows}


def _note(
    changes: Changes,
    library: CaseLibrary,
    rows: Rows,
    twins: dict[int, int],
    beliefs: tuple[Beliefs, Beliefs],
    outcomes: Floats,
) -> None:
    before, after = beliefs
    gains, totals = (
        after.evidence - before.evidence,
        after.evidence * after.utilities - before.evidence * before.utilities,
    )
    states = zip(rows.tolist(), library.states[rows].tolist(), strict=True)
    keys = (case_key(state, twins.get(row, 0)) for row, state in states)
    add_changes(changes, zip(keys, np.hstack([gains, totals, np.maximum(outcomes, gains)]).tolist(), strict=True))


def _write_record(connection: sa.Connection, library_id: int, last: Record, record: Record) -> None:
    connection.execute(revisions.delete().filter_by(library_id=library_id, saves={last.source: last.saves}))
    counts = {"saves": {record.source: record.saves}, "trials": record.trials, "decisions": record.decisions}
    connection.execute(revisions.insert(), {"library_id": library_id, "changes": packed(record.changes), **counts})
    connection.execute(
        libraries.update()
        .where(libraries.c.id == library_id)
        .values(
            trials=libraries.c.trials + record.trials - last.trials,
            decisions=libraries.c.decisions + record.decisions - last.decisions,
            saves=sa.func.json_set(libraries.c.saves, f'$."{record.source}"', record.saves),
        )
    )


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


def _as_saved(
    library: CaseLibrary, library_id: int, case_ids: list[int], twins: dict[int, int], record: Record
) -> Saved:
    values = library.utilities.copy(), library.evidence.copy(), library.outcomes.copy()
    return Saved(library_id, case_ids, twins, *values, library.trials, library.decisions, record)
