"""Infers what two files share when they kept no history, as those of format 2 did not."""

from collections.abc import Callable, Sequence
from enum import Enum

from learning.cases.history import ROUNDING, UNTRACED, Unpacked, are_close, joined
from learning.cases.values import Game

SURE_MARKS = 12
"""So many numbers alike are no chance. Fewer can be, since games open alike."""
SHARE_OF_MARKS = 0.5
"""Of the smaller side's cases. It shows the same where little was learned."""


class Kinship(Enum):
    SAME = "the same learning"
    EARLIER = "the first grew into the second"
    LATER = "the second grew into the first"
    FORKED = "both grew from one copy"
    APART = "they have no game in common, so what they learned alike they learned by chance"


Kinships = dict[tuple[str, str], set[Kinship]]
"""For the ids of two untraced files, ours and theirs, how they were found to be related."""


def kinship(first: Unpacked, second: Unpacked, is_rare: Callable[[bytes], bool]) -> Kinship | None:
    """None if the two were learned apart. `is_rare` says of a case that no other game would have kept its state."""
    ours, theirs = first.changes, second.changes
    shared = ours.keys() & theirs.keys()
    if ours.keys() == theirs.keys() and all(are_close(ours[key], theirs[key]) for key in shared):
        return Kinship.SAME if shared else None
    rare = set(filter(is_rare, ours.keys() | theirs.keys()))
    marks = sum(key in rare or _have_a_gain_alike(ours[key], theirs[key]) for key in shared)
    earlier, later = sorted((first, second), key=lambda each: (each.decisions, len(each.changes)))
    has_grown = earlier.changes.keys() <= later.changes.keys()
    needed = min(SURE_MARKS, SHARE_OF_MARKS * len(earlier.changes))
    if marks == 0 or (marks < needed and not has_grown):
        return None
    return (Kinship.EARLIER if earlier is first else Kinship.LATER) if has_grown else Kinship.FORKED


def combined(first: Unpacked, second: Unpacked, how: Kinship) -> Unpacked:
    """Where a fork began is not known, so each utility that both changed comes from the side that saw more of it."""
    saves = joined([first.saves, second.saves])
    if how != Kinship.FORKED:
        kept = second if how == Kinship.EARLIER else first
        return Unpacked(saves, kept.trials, kept.decisions, kept.changes)
    changes = first.changes | second.changes
    for key in first.changes.keys() & second.changes.keys():
        pairs = zip(_by_action(first.changes[key]), _by_action(second.changes[key]), strict=True)
        best = (max(pair, key=lambda change: (change[2], abs(change[0]), abs(change[1]))) for pair in pairs)
        changes[key] = tuple(value for part in zip(*best, strict=True) for value in part)
    return Unpacked(saves, max(first.trials, second.trials), max(first.decisions, second.decisions), changes)


def same_games(ours: Sequence[Game], theirs: Sequence[Game], found: set[Kinship]) -> list[tuple[int, int]]:
    """The places of the games that two files share, given how their libraries are related."""
    alike = next((n for n, pair in enumerate(zip(ours, theirs, strict=False)) if pair[0] != pair[1]), None)
    shortest = min(len(ours), len(theirs))
    is_forked = Kinship.FORKED in found or {Kinship.EARLIER, Kinship.LATER} <= found
    if not found:
        # Games alone show kinship only by a run that is varied enough to be no chance.
        run = shortest if alike is None else alike
        return [(n, n) for n in range(run)] if len(set(ours[:run])) > 2 else []
    if is_forked and alike != 0:
        # Each side of a fork has played a game of its own, however alike they look.
        return [(n, n) for n in range(alike or shortest - 1)]
    places: dict[Game, list[int]] = {}
    for n, game in reversed(list(enumerate(ours))):
        places.setdefault(game, []).append(n)
    return [(places[game].pop(), n) for n, game in enumerate(theirs) if places.get(game)]


def strangers(ours: Sequence[Game], theirs: Sequence[Game]) -> Kinships:
    first, second = (
        {file: {games[n] for n in places} for file, places in by_file(games).items()} for games in (ours, theirs)
    )
    return {(one, other): {Kinship.APART} for one in first for other in second if first[one].isdisjoint(second[other])}


def by_file(games: Sequence[Game]) -> dict[str, list[int]]:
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
