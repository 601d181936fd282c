"""Records what each game changed in a library, so that a merge can count shared history once.

A change adds to a case's evidence and to its total, which is evidence times utility. Those are sums of outcomes, so
changes can be added and taken away in any order.
"""

import itertools
import operator
import struct
import zlib
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ...common.digests import key_digest
from .values import Case, Contents, Library, Revision, Saves

UNTRACED = "untraced-"
"""Begins the id of what a file held before it kept a history, or after it lost that."""
START = "start-"
"""Begins the id of the cases that a library began with."""
MERGE = "merge-"
"""Begins the id of a revision that holds no outcome, but what a merge corrected."""

ROUNDING = 1e-9
MOST_UNPACKED_BYTES = 1 << 30

Changes = dict[bytes, tuple[float, ...]]
"""By `case_keys`: each action's evidence, then each one's total, then each one's outcomes.

Outcomes differ from evidence where the learner has capped or discounted that.
"""


@dataclass(frozen=True)
class Unpacked:
    """A revision, for arithmetic."""

    saves: Saves
    trials: int
    decisions: int
    changes: Changes

    @classmethod
    def of(cls, revision: Revision, actions: int) -> "Unpacked":
        return cls(revision.saves, revision.trials, revision.decisions, unpacked(revision.changes, actions))

    def packed(self) -> Revision:
        return Revision(self.saves, self.trials, self.decisions, packed(self.changes))

    def less(self, other: "Unpacked") -> "Unpacked":
        """Without the cases for which the other accounts."""
        changes = dict(self.changes)
        for key, theirs in other.changes.items():
            if key not in changes:
                changes[key] = tuple(map(operator.neg, theirs))
            elif are_close(changes[key], theirs):
                del changes[key]
            else:
                changes[key] = tuple(map(operator.sub, changes[key], theirs))
        saves = {source: count for source, count in self.saves.items() if count > other.saves.get(source, 0)}
        return Unpacked(saves, self.trials - other.trials, self.decisions - other.decisions, changes)


def summed(revisions: Sequence[Unpacked]) -> Unpacked:
    changes: Changes = {}
    for revision in revisions:
        add_changes(changes, revision.changes.items())
    trials, decisions = sum(each.trials for each in revisions), sum(each.decisions for each in revisions)
    return Unpacked(joined(each.saves for each in revisions), trials, decisions, changes)


def add_changes(changes: Changes, more: Iterable[tuple[bytes, Sequence[float]]]) -> None:
    for key, change in more:
        changes[key] = tuple(map(operator.add, changes[key], change) if key in changes else change)


def whole(library: Library) -> Unpacked:
    """The library as one revision of nothing."""
    changes = dict(zip(case_keys(case.state for case in library.cases), map(as_change, library.cases), strict=True))
    return Unpacked(library.saves or {}, library.trials, library.decisions, changes)


def as_change(case: Case) -> tuple[float, ...]:
    evidence = case.weights
    return (*evidence, *map(operator.mul, evidence, case.utilities), *evidence)


def are_close(first: Iterable[float], second: Iterable[float]) -> bool:
    return max(map(abs, map(operator.sub, first, second))) <= ROUNDING


def joined(vectors: Iterable[Saves]) -> dict[str, int]:
    union: dict[str, int] = {}
    for saves in vectors:
        for source, count in saves.items():
            union[source] = max(count, union.get(source, 0))
    return union


def is_within(saves: Saves, known: Saves) -> bool:
    return all(count <= known.get(source, 0) for source, count in saves.items())


def case_key(state: Sequence[float], earlier: int) -> bytes:
    """Parallel games may each keep a case for one state, so the number of earlier ones is part of the key."""
    return key_digest(struct.pack(f"<{len(state)}dq", *state, earlier))


def case_keys(states: Iterable[tuple[float, ...]]) -> list[bytes]:
    listed = list(states)
    earlier = duplicates(listed)
    return [case_key(state, earlier.get(row, 0)) for row, state in enumerate(listed)]


def duplicates(states: Iterable[Sequence[float]]) -> dict[int, int]:
    """By row, the number of earlier rows that have its state, if any do."""
    seen: dict[tuple[float, ...], int] = {}
    earlier = {}
    for row, state in enumerate(map(tuple, states)):
        if count := seen.get(state, 0):
            earlier[row] = count
        seen[state] = count + 1
    return earlier


def packed(changes: Changes) -> bytes:
    rows = (struct.pack(f"<8s{len(change)}d", key, *change) for key, change in changes.items())
    return zlib.compress(b"".join(rows), level=1)


def unpacked(changes: bytes, actions: int) -> Changes:
    return {row[0]: row[1:] for row in struct.iter_unpack(f"<8s{3 * actions}d", inflated(changes, actions))}


def inflated(changes: bytes, actions: int) -> bytes:
    """Raises ValueError unless they are whole, which zlib's checksum shows."""
    inflater = zlib.decompressobj()
    try:
        rows = inflater.decompress(changes, MOST_UNPACKED_BYTES)
    except zlib.error as error:
        raise ValueError(error) from error
    if not inflater.eof or len(rows) % (8 + 24 * actions):
        raise ValueError("the changes are cut short")
    return rows


def digest(contents: Contents) -> str:
    """The same for a file, a copy of it and an export of it."""
    parts = [repr([list(vars(game).values())[:6] for game in contents.games]).encode()]
    for library in contents.libraries:
        parts.append(repr((library.task.matchup, library.trials, library.decisions)).encode())
        numbers = ((*case.state, *case.utilities, *case.weights) for case in library.cases)
        parts.append(array("d", itertools.chain.from_iterable(numbers)).tobytes())
    return key_digest(*parts).hex()


def as_start(library: Library) -> Library:
    """Files that begin with these cases all give them one id."""
    if library.saves is not None:
        return library
    return replace(library, saves={START + digest(Contents((library,), ())): 1})


def traced(contents: Contents) -> Contents:
    """Gives an id to all that has none."""
    if all(each.saves is not None for each in contents.libraries) and all(game.ids for game in contents.games):
        return contents
    source = UNTRACED + digest(contents)

    def with_saves(library: Library) -> Library:
        return replace(library, saves=joined([{source: 1}, *(each.saves for each in library.revisions)]))

    libraries = tuple(each if each.saves is not None else with_saves(each) for each in contents.libraries)
    games = tuple(game if game.ids else replace(game, ids=(f"{source}/{n}",)) for n, game in enumerate(contents.games))
    return Contents(libraries, games, contents.losses)


def is_untraced(ids: Iterable[str] | None) -> bool:
    return any(source.startswith(UNTRACED) for source in ids or ())
