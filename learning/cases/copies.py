"""What a copy of a case store holds in place of the file, and what it has learned since it was made."""

import contextlib
import secrets
import sqlite3
from dataclasses import dataclass, field

import numpy as np
import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError

from ...common.immutable import Immutable
from .library import CaseLibrary, Floats, Rows
from .opening import open_database
from .saving import Beliefs, Checkpoint, Saved, merged_beliefs
from .schema import connect
from .task import Task
from .values import Library


@dataclass(frozen=True, eq=False)
class FileSnapshot(Immutable):
    """A case file at one moment. All copies that are made during a game share one."""

    image: bytes
    """The database's bytes. Empty if they could not be read."""
    saved: dict[Task, Saved]
    """What it holds of each library that the store had loaded."""
    bot_files: dict[str, str]

    @classmethod
    def of(cls, database: sa.Engine, saved: dict[Task, Saved], bot_files: dict[str, str]) -> "FileSnapshot":
        try:
            with database.connect() as connection:
                return cls(connection.connection.serialize(), dict(saved), bot_files)
        except (sqlite3.Error, DBAPIError):  # A game goes on without its file, and so does its copy.
            return cls(b"", {}, bot_files)

    def open(self) -> sa.Engine:
        """As a new database in memory."""
        if not self.image:
            return open_database(None)
        database = connect(None)
        with contextlib.closing(database.raw_connection()) as connection:
            connection.deserialize(self.image)
        return database


@dataclass(frozen=True, eq=False)
class Update(Immutable):
    """What a library learned between two checkpoints. Its id lets a case file count it once."""

    task: Task
    rows: Rows
    states: Floats
    before: Beliefs
    after: Beliefs
    outcomes: Floats
    trials: int
    decisions: int
    id: str = field(default_factory=lambda: secrets.token_hex(8))

    @classmethod
    def since(cls, checkpoint: Checkpoint, library: CaseLibrary) -> "Update":
        revised, new = checkpoint.revised_in(library), np.arange(len(checkpoint), len(library))
        rows = np.concatenate([revised, new])
        before = Beliefs(
            np.vstack([checkpoint.utilities[revised], library.utilities[new]]),
            np.vstack([checkpoint.evidence[revised], np.zeros_like(library.evidence[new])]),
        )
        after, outcomes = Beliefs(library.utilities[rows], library.evidence[rows]), library.outcomes[rows]
        outcomes[: len(revised)] -= checkpoint.outcomes[revised]
        trials, decisions = library.trials - checkpoint.trials, library.decisions - checkpoint.decisions
        return cls(library.task, rows, library.states[rows], before, after, outcomes, trials, decisions)

    def add_to(self, library: CaseLibrary) -> None:
        """Its outcomes join those that the library has had meanwhile, as those of a parallel game do."""
        found = zip(self.rows.tolist(), self.states, self.before.utilities, strict=True)
        rows = np.array([_find_or_add(library, *case) for case in found], np.intp)
        held = Beliefs(library.utilities[rows], library.evidence[rows])
        library.utilities[rows], library.evidence[rows] = merged_beliefs(self.before, self.after, held)
        library.outcomes[rows] += self.outcomes
        library.trials += self.trials
        library.decisions += self.decisions


def _find_or_add(library: CaseLibrary, row: int, state: Floats, utilities: Floats) -> int:
    """A case from before the copy has the same row on both sides. A later one is known by its state."""
    if row < len(library) and np.array_equal(library.states[row], state):
        return row
    if len(same := np.flatnonzero((library.states == state).all(axis=1))):
        return int(same[-1])
    library.add(state, utilities)
    return len(library) - 1


@dataclass(frozen=True, eq=False)
class Branch(Immutable):
    """Where a copy began, and what it has learned. A copy of a copy has that one's updates too."""

    snapshot: FileSnapshot
    shared_games: frozenset[str]
    """The keys of the games that the original had begun. Only the original says how those ended."""
    updates: tuple[Update, ...] = ()
    starts: dict[Task, Library | None] = field(default_factory=dict)
    """The `start_from` of each library that a copy was the first to ask for."""
