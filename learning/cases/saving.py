"""One library's rows in the case file, and the changes that it has yet to save."""

import json
import secrets
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import sqlalchemy as sa

from ...common.immutable import Immutable
from .history import Changes, add_changes, case_key, duplicates, packed
from .library import CaseLibrary, Floats, Rows
from .queries import StoredCases, find_library, read_cases
from .schema import cases, libraries, revisions
from .task import Task
from .values import Saves

CASES_A_QUERY = 900
"""Below the number of values that any SQLite takes in one statement."""


class ReplacedError(Exception):
    """The file no longer holds the cases that were loaded from it, and their ids may now be others'."""

    def __init__(self) -> None:
        super().__init__("the file was replaced during the game")


@dataclass(frozen=True, eq=False)
class Checkpoint(Immutable):
    """What a library had learned at one moment."""

    utilities: Floats
    evidence: Floats
    outcomes: Floats
    trials: int
    decisions: int

    @classmethod
    def of(cls, library: CaseLibrary) -> "Checkpoint":
        values = library.utilities.copy(), library.evidence.copy(), library.outcomes.copy()
        return cls(*values, library.trials, library.decisions)

    def __len__(self) -> int:
        return len(self.utilities)

    def revised_in(self, library: CaseLibrary) -> Rows:
        """Those of its cases that the library has changed since."""
        known = len(self)
        is_changed = (library.utilities[:known] != self.utilities) | (library.evidence[:known] != self.evidence)
        return np.flatnonzero(is_changed.any(axis=1))

    def is_current(self, library: CaseLibrary) -> bool:
        return (
            (self.trials, self.decisions) == (library.trials, library.decisions)
            and np.array_equal(self.utilities, library.utilities)
            and np.array_equal(self.evidence, library.evidence)
        )


@dataclass(frozen=True, eq=False)
class Progress:
    """What this game has saved so far. The file keeps it as one revision."""

    last_loaded_id: int
    source: str = field(default_factory=lambda: secrets.token_hex(8))
    saves: Saves = field(default_factory=dict)
    """This game's, and one for each update that it has absorbed from a copy."""
    trials: int = 0
    decisions: int = 0
    changes: Changes = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Saved(Immutable):
    """A library as it stood at its last save."""

    library_id: int
    case_ids: list[int]
    earlier: dict[int, int]
    """By a case's row, the number of earlier cases in the file that have its state, if any do."""
    checkpoint: Checkpoint
    progress: Progress
    absorbed: tuple[str, ...] = ()
    """The ids of the updates that the library has absorbed since."""

    def forked(self) -> "Saved":
        """For a copy of the file, in which later saves are those of another game."""
        return replace(self, progress=Progress(self.progress.last_loaded_id))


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
    progress = Progress(max(held.ids, default=0))
    return library, Saved(library_id, held.ids, duplicates(held.states), Checkpoint.of(library), progress)


def save(connection: sa.Connection, library: CaseLibrary, saved: Saved, engine: str, map_name: str) -> Saved:
    """Add what changed since the last save to what the file holds now, so that parallel games lose no update."""
    if find_library(connection, library.task, engine) != saved.library_id:
        raise ReplacedError
    old, last = saved.checkpoint, saved.progress
    if old.is_current(library):
        return saved

    changes, revised = dict(last.changes), old.revised_in(library)
    for start in range(0, len(revised), CASES_A_QUERY):
        rows = revised[start : start + CASES_A_QUERY]
        before, after = _revise_cases(connection, library, saved, rows)
        _note(changes, library, rows, saved.earlier, (before, after), library.outcomes[rows] - old.outcomes[rows])
    new_ids, earlier = [], saved.earlier
    if len(new := np.arange(len(old), len(library))):
        new_ids = _insert_cases(connection, library, saved, {"origin_engine": engine, "origin_map": map_name})
        earlier = earlier | _new_duplicates(connection, saved, new_ids)
        after = Beliefs(library.utilities[new], library.evidence[new])
        nothing = np.zeros_like(after.evidence)
        _note(changes, library, new, earlier, (Beliefs(nothing, nothing), after), library.outcomes[new])

    progress = replace(
        last,
        saves={**last.saves, last.source: last.saves.get(last.source, 0) + 1, **dict.fromkeys(saved.absorbed, 1)},
        trials=last.trials + library.trials - old.trials,
        decisions=last.decisions + library.decisions - old.decisions,
        changes=changes,
    )
    _write_revision(connection, saved.library_id, last, progress)
    return Saved(saved.library_id, [*saved.case_ids, *new_ids], earlier, Checkpoint.of(library), progress)


def sources_in(connection: sa.Connection, saved: Saved) -> set[str]:
    """The ids of all that the library has learned from, saved or not."""
    in_file = connection.scalar(sa.select(libraries.c.saves).filter_by(id=saved.library_id))
    return {*(in_file or ()), *saved.progress.saves, *saved.absorbed}


def _revise_cases(connection: sa.Connection, library: CaseLibrary, saved: Saved, rows: Rows) -> tuple[Beliefs, Beliefs]:
    """Returns what the file held, and now holds. The rows are in rising order, and so are their ids."""
    ids = [saved.case_ids[row] for row in rows]
    held = read_cases(connection, cases.c.id.in_(ids))
    if held.states != library.states[rows].tolist():
        raise ReplacedError
    before, ours = (Beliefs(each.utilities[rows], each.evidence[rows]) for each in (saved.checkpoint, library))
    theirs = Beliefs(np.array(held.utilities, dtype=float), np.array(_evidence(held, library.task), dtype=float))
    merged = merged_beliefs(before, ours, theirs)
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


def _new_duplicates(connection: sa.Connection, saved: Saved, ids: list[int]) -> dict[int, int]:
    """A game keeps no case for a state that it has one for, but a parallel game may have kept one meanwhile."""
    since = read_cases(
        connection, (cases.c.library_id == saved.library_id) & (cases.c.id > saved.progress.last_loaded_id)
    )
    rows = {id_: row for row, id_ in enumerate(ids, start=len(saved.case_ids))}
    return {rows[since.ids[at]]: count for at, count in duplicates(since.states).items() if since.ids[at] in rows}


def _note(
    changes: Changes,
    library: CaseLibrary,
    rows: Rows,
    earlier: dict[int, int],
    beliefs: tuple[Beliefs, Beliefs],
    outcomes: Floats,
) -> None:
    before, after = beliefs
    gains, totals = (
        after.evidence - before.evidence,
        after.evidence * after.utilities - before.evidence * before.utilities,
    )
    states = zip(rows.tolist(), library.states[rows].tolist(), strict=True)
    keys = (case_key(state, earlier.get(row, 0)) for row, state in states)
    add_changes(changes, zip(keys, np.hstack([gains, totals, np.maximum(outcomes, gains)]).tolist(), strict=True))


def _write_revision(connection: sa.Connection, library_id: int, last: Progress, progress: Progress) -> None:
    if last.saves:
        connection.execute(revisions.delete().filter_by(library_id=library_id, saves=last.saves))
    counts = {"saves": progress.saves, "trials": progress.trials, "decisions": progress.decisions}
    connection.execute(revisions.insert(), {"library_id": library_id, "changes": packed(progress.changes), **counts})
    connection.execute(
        libraries.update()
        .where(libraries.c.id == library_id)
        .values(
            trials=libraries.c.trials + progress.trials - last.trials,
            decisions=libraries.c.decisions + progress.decisions - last.decisions,
            saves=sa.func.json_patch(libraries.c.saves, json.dumps(progress.saves)),
        )
    )


def merged_beliefs(before: Beliefs, ours: Beliefs, theirs: Beliefs) -> Beliefs:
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
