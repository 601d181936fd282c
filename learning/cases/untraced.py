"""Infers what two files share when they kept no history, as those of format 2 did not."""

import itertools
from collections import Counter
from collections.abc import Callable, Sequence
from enum import Enum
from typing import NamedTuple

from ...common.engines import SIMULATOR
from .history import ROUNDING, UNTRACED, Changes, Unpacked, are_close, joined
from .values import Library, PlayedGame, Saves

SURE_MARKS = 12
"""So many numbers alike are no chance. Fewer can be, since games open alike."""
SHARE_OF_MARKS = 0.5
"""Of the smaller side's cases. It shows the same where little was learned."""


class Relation(Enum):
    SAME = "the same learning"
    EARLIER = "the first grew into the second"
    LATER = "the second grew into the first"
    FORKED = "both grew from one copy"
    APART = "they have no game in common, so what they learned alike they learned by chance"


Relations = dict[tuple[str, str], set[Relation]]
"""For the ids of two untraced files, ours and theirs, how they were found to be related."""


class Past(NamedTuple):
    """The share of each side's games that the other has too."""

    first: float
    second: float
    has_forked: bool = False
    """Whether each has a game that the other has not."""

    def part_of(self, first: float, second: float) -> float:
        """Of an amount that grows with each game. The larger estimate, so that the past is seldom counted twice."""
        return max(self.first * first, self.second * second)


ALL_PAST = Past(1, 1)


def relation(
    first: Unpacked, second: Unpacked, is_rare: Callable[[bytes], bool], past: Past = ALL_PAST
) -> Relation | None:
    """None if the two were learned apart. `is_rare` says of a case that no other game would have kept its state."""
    ours, theirs = first.changes, second.changes
    shared = ours.keys() & theirs.keys()
    if ours.keys() == theirs.keys() and all(are_close(ours[key], theirs[key]) for key in shared):
        return Relation.SAME if shared else None
    rare = set(filter(is_rare, ours.keys() | theirs.keys()))
    marks = sum(key in rare or _have_a_gain_alike(ours[key], theirs[key]) for key in shared)
    earlier, later = sorted((first, second), key=lambda each: (each.decisions, len(each.changes)))
    has_grown = earlier.changes.keys() <= later.changes.keys()
    needed = min(SURE_MARKS, SHARE_OF_MARKS * len(earlier.changes))
    if marks == 0 or (marks < needed and not has_grown):
        return None
    if past.has_forked or not has_grown:
        return Relation.FORKED
    return Relation.EARLIER if earlier is first else Relation.LATER


def combined(first: Unpacked, second: Unpacked, how: Relation, past: Past = ALL_PAST) -> Unpacked:
    saves = joined([first.saves, second.saves])
    if how != Relation.FORKED:
        kept = second if how == Relation.EARLIER else first
        return Unpacked(saves, kept.trials, kept.decisions, kept.changes)
    trials, decisions = (
        sum(counts) - min(*counts, round(past.part_of(*counts)))
        for counts in ((first.trials, second.trials), (first.decisions, second.decisions))
    )
    return Unpacked(saves, trials, decisions, _rejoined(first.changes, second.changes, past))


def common_past(
    ours: Sequence[PlayedGame], theirs: Sequence[PlayedGame], files: tuple[Saves, Saves], library: Library
) -> Past:
    """Of the games from which the library has learned, in some of our untraced files and some of theirs."""

    def taught(games: Sequence[PlayedGame], sources: Saves) -> list[list[int]]:
        kinds = {(engine, library.task.matchup) for engine in (library.engine, SIMULATOR)}
        held = (places for file, places in by_file(games).items() if file in sources)
        return [[n for n in places if (games[n].engine, games[n].matchup) in kinds] for places in held]

    first, second = taught(ours, files[0]), taught(theirs, files[1])
    played = [Counter(games[n] for n in set().union(*each)) for games, each in ((ours, first), (theirs, second))]
    if not all(played):
        return ALL_PAST
    shared = max(
        len(same_games([ours[n] for n in held], [theirs[n] for n in offered], {Relation.FORKED}))
        for held, offered in itertools.product(first, second)
    )
    has_forked = not (played[0] <= played[1] or played[1] <= played[0])
    return Past(shared / played[0].total(), shared / played[1].total(), has_forked)


def _rejoined(first: Changes, second: Changes, past: Past) -> Changes:
    """Where a fork began is not stored, so it is estimated.

    A change that both sides have alike is from their past. Of any other, the larger counts whole, and as much of the
    smaller as leaves the past its part of all the evidence gained.
    """
    pairs = {
        key: [sorted(pair, key=_size) for pair in zip(_by_action(first[key]), _by_action(second[key]), strict=True)]
        for key in first
        if key in second
    }
    differing = sum(max(0, less[0]) for each in pairs.values() for less, more in each if not are_close(less, more))
    in_both = sum(max(0, less[0]) for each in pairs.values() for less, _ in each)
    gains = (sum(max(0, gain) for each in side.values() for gain, *_ in _by_action(each)) for side in (first, second))
    since = min(1.0, max(0.0, in_both - past.part_of(*gains)) / (differing or 1))
    changes = first | second
    for key, each in pairs.items():
        sums = (
            [b + since * a * (not are_close(less, more)) for a, b in zip(less, more, strict=True)]
            for less, more in each
        )
        changes[key] = tuple(value for part in zip(*sums, strict=True) for value in part)
    return changes


def _size(change: tuple[float, ...]) -> tuple[float, ...]:
    return change[2], abs(change[0]), abs(change[1])


def same_games(ours: Sequence[PlayedGame], theirs: Sequence[PlayedGame], found: set[Relation]) -> list[tuple[int, int]]:
    """The places of the games that two files share, given how their libraries are related."""
    alike = next((n for n, pair in enumerate(zip(ours, theirs, strict=False)) if pair[0] != pair[1]), None)
    shortest = min(len(ours), len(theirs))
    is_forked = Relation.FORKED in found or {Relation.EARLIER, Relation.LATER} <= found
    if not found:
        # Games alone show a relation only by a run that is varied enough to be no chance.
        run = shortest if alike is None else alike
        return [(n, n) for n in range(run)] if len(set(ours[:run])) > 2 else []
    if is_forked and alike != 0:
        # Each side of a fork has played a game of its own, however alike they look.
        return [(n, n) for n in range(alike or shortest - 1)]
    places: dict[PlayedGame, list[int]] = {}
    for n, game in reversed(list(enumerate(ours))):
        places.setdefault(game, []).append(n)
    return [(places[game].pop(), n) for n, game in enumerate(theirs) if places.get(game)]


def unrelated_files(ours: Sequence[PlayedGame], theirs: Sequence[PlayedGame]) -> Relations:
    first, second = (
        {file: {games[n] for n in places} for file, places in by_file(games).items()} for games in (ours, theirs)
    )
    return {(one, other): {Relation.APART} for one in first for other in second if first[one].isdisjoint(second[other])}


def by_file(games: Sequence[PlayedGame]) -> dict[str, list[int]]:
    """By the id of each untraced file, the places of its games, in that file's order."""
    found: dict[str, list[tuple[int, str, int]]] = {}
    for place, game in enumerate(games):
        for source, _, number in (key.partition("/") for key in game.ids if key.startswith(UNTRACED)):
            found.setdefault(source, []).append((len(number), number, place))
    return {source: [place for *_, place in sorted(numbered)] for source, numbered in found.items()}


def _by_action(change: tuple[float, ...]) -> list[tuple[float, ...]]:
    actions = len(change) // 3
    return [change[action::actions] for action in range(actions)]


def _have_a_gain_alike(first: tuple[float, ...], second: tuple[float, ...]) -> bool:
    pairs = zip(_by_action(first), _by_action(second), strict=True)
    return any(abs(ours[0]) > 1000 * ROUNDING and are_close(ours[:2], theirs[:2]) for ours, theirs in pairs)
