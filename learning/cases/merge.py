"""Joins two libraries of one task, or two lists of games. All is kept, and what they share counts once."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace

from ...common.digests import key_digest
from ...common.engines import SIMULATOR
from . import untraced
from .history import MERGE, ROUNDING, Changes, Unpacked, case_keys, is_untraced, is_within, joined, summed, whole
from .pooling import correction, pooled
from .task import Task
from .untraced import Past, Relation, Relations
from .values import Case, Library, PlayedGame

USUAL_CAPS = (10, 50)
"""Of evidence, in scenarios and in full games."""

Starts = Callable[[Task], Library | None]
"""The shipped cases with which a library of a task begins."""
Games = tuple[Sequence[PlayedGame], Sequence[PlayedGame]]
"""Ours and theirs."""


def merged_library(
    ours: Library, theirs: Library, starts: Starts, relations: Relations, games: Games = ((), ())
) -> Library:
    """Our cases keep their places. It adds to `relations`."""
    held, offered = _by_key(ours), _by_key(theirs)
    if is_behind(theirs, ours):
        return replace(ours, cases=tuple(_union(held, offered).values()))
    if is_behind(ours, theirs):
        return replace(theirs, cases=tuple((held | offered).values()))

    def is_rare(key: bytes) -> bool:
        case = held.get(key) or offered.get(key)
        return key not in shipped and case is not None and any(value != round(value, 6) for value in case.state)

    def past(old: Unpacked, new: Unpacked) -> Past:
        return untraced.common_past(*games, (old.saves, new.saves), ours)

    start = _start(starts(ours.task), ours.engine)
    shipped = start.changes if start else {}
    our_history, their_history = _history(ours, start), _history(theirs, start)
    history = _joined_history(our_history, their_history, is_rare, past, relations)
    to_us, to_them = _news(history, our_history), _news(history, their_history)

    cases, corrections = _union(held, offered), Changes()
    for key in to_us.changes.keys() & held.keys() & offered.keys():
        gain = to_us.changes[key]
        if key in to_them.changes:
            cases[key] = pooled(held[key], offered[key], to_them.changes[key], gain)
            corrections |= correction(key, held[key], gain, cases[key])
        else:
            cases[key] = offered[key]
    saves = joined(each.saves for each in history)
    if corrections:
        source = MERGE + key_digest(repr(sorted(saves.items())).encode()).hex()
        history.append(Unpacked({source: 1}, 0, 0, corrections))
        saves[source] = 1
    trials, decisions = max(0, ours.trials + to_us.trials), max(0, ours.decisions + to_us.decisions)
    kept = {id(each): stored for each, stored in zip(our_history[::-1], ours.revisions[::-1], strict=False)}
    # The first goes without saying: it is what the others leave of the library.
    revisions = tuple(kept.get(id(each)) or each.packed() for each in history[1:])
    return Library(ours.engine, ours.task, trials, decisions, tuple(cases.values()), saves, revisions)


def merged_games(
    ours: Sequence[PlayedGame], theirs: Sequence[PlayedGame], relations: Relations
) -> tuple[PlayedGame, ...]:
    """Ours keep their places. A game that was under way when one file was copied takes its result from the other."""
    places = {key: place for place, game in enumerate(ours) for key in game.ids}
    same = {n: places[key] for n, game in enumerate(theirs) for key in game.ids if key in places}
    our_files, their_files = untraced.by_file(ours), untraced.by_file(theirs)
    for their_file in sorted(their_files.keys() - our_files.keys()):
        for our_file in sorted(our_files.keys() - their_files.keys(), key=lambda file: (-len(our_files[file]), file)):
            held, offered, taken = our_files[our_file], their_files[their_file], set(same.values())
            found = relations.get((our_file, their_file), set())
            for first, second in untraced.same_games([ours[n] for n in held], [theirs[n] for n in offered], found):
                if held[first] not in taken:
                    same.setdefault(offered[second], held[first])
    games = list(ours)
    for n, place in same.items():
        ids = tuple(dict.fromkeys(games[place].ids + theirs[n].ids))
        games[place] = replace(games[place], result=games[place].result or theirs[n].result, ids=ids)
    return (*games, *(game for n, game in enumerate(theirs) if n not in same))


def is_behind(library: Library, other: Library) -> bool:
    """Whether it has learned from nothing that the other has not."""
    saves = {source: count for source, count in (library.saves or {}).items() if not source.startswith(MERGE)}
    return is_within(saves, other.saves or {})


def _by_key(library: Library) -> dict[bytes, Case]:
    return dict(zip(case_keys(case.state for case in library.cases), library.cases, strict=True))


def _union(held: dict[bytes, Case], offered: dict[bytes, Case]) -> dict[bytes, Case]:
    return held | offered | held


def _start(shipped: Library | None, engine: str) -> Unpacked | None:
    """Another engine's library takes the simulator's cases, but not its count of trials."""
    return whole(shipped if engine == SIMULATOR else replace(shipped, trials=0, decisions=0)) if shipped else None


def _history(library: Library, start: Unpacked | None) -> list[Unpacked]:
    """Revisions that add up to the library: what it began with, what has no revision of its own, and the stored."""
    stored = [Unpacked.of(revision, len(library.task.actions)) for revision in library.revisions]
    everything = whole(library)
    rest = everything.less(summed(stored))
    may_have_start = start and is_untraced(rest.saves) and not is_within(start.saves, everything.saves)
    has_start = may_have_start or (start and is_within(start.saves, rest.saves))
    if start is None or not has_start or everything.changes.keys().isdisjoint(start.changes):
        return [_with_outcomes(rest, library), *stored]
    # A case that damage or the ladder's limit has removed was not unlearned.
    held = {key: change for key, change in start.changes.items() if key in everything.changes}
    learned = rest.less(replace(start, changes=held))
    return [start, *([_with_outcomes(learned, library)] if learned.saves else []), *stored]


def _with_outcomes(rest: Unpacked, library: Library) -> Unpacked:
    """They were not recorded. They are the evidence gained or, where the learner may have capped that, all of it."""
    cases, actions, changes = _by_key(library), len(library.task.actions), {}
    for key in filter(cases.__contains__, rest.changes):
        gains, totals = rest.changes[key][:actions], rest.changes[key][actions : 2 * actions]
        outcomes = (
            evidence if abs(total) > ROUNDING and (gain <= ROUNDING or evidence in USUAL_CAPS) else max(gain, 0)
            for gain, total, evidence in zip(gains, totals, cases[key].weights, strict=True)
        )
        changes[key] = (*gains, *totals, *outcomes)
    return replace(rest, changes=changes)


def _joined_history(
    ours: list[Unpacked],
    theirs: list[Unpacked],
    is_rare: Callable[[bytes], bool],
    past: Callable[[Unpacked, Unpacked], Past],
    relations: Relations,
) -> list[Unpacked]:
    """Each source is in one revision of the result."""
    history = list(ours)
    known, their_saves = (joined(each.saves for each in side) for side in (ours, theirs))
    for new in theirs:
        if is_within(new.saves, known):
            continue
        if not known.keys().isdisjoint(new.saves):
            new, history = _absorbing(new, history, is_rare)
        if is_untraced(new.saves):
            for old in [each for each in history if is_untraced(each.saves) and not is_within(each.saves, their_saves)]:
                pairs = list(itertools.product(old.saves, new.saves))
                is_apart = all(Relation.APART in relations.get(pair, ()) for pair in pairs)
                if not is_apart and (how := untraced.relation(old, new, is_rare, shared := past(old, new))):
                    for pair in pairs:
                        relations.setdefault(pair, set()).add(how)
                    new = untraced.combined(old, new, how, shared)
                    history = [each for each in history if each is not old]
        history.append(new)
    return history


def _absorbing(
    new: Unpacked, history: list[Unpacked], is_rare: Callable[[bytes], bool]
) -> tuple[Unpacked, list[Unpacked]]:
    """It takes the place of the revisions with which it shares a source, such as an earlier save of its game."""
    old = summed([each for each in history if not new.saves.keys().isdisjoint(each.saves)])
    if not is_within(old.saves, new.saves):
        new = untraced.combined(old, new, untraced.relation(old, new, is_rare) or Relation.FORKED)
    return new, [each for each in history if new.saves.keys().isdisjoint(each.saves)]


def _news(history: list[Unpacked], side: list[Unpacked]) -> Unpacked:
    """What the joined history adds to one side's."""
    known = joined(each.saves for each in side)
    gained = [each for each in history if not is_within(each.saves, known)]
    sources = joined(each.saves for each in gained).keys()
    return summed(gained).less(summed([each for each in side if not sources.isdisjoint(each.saves)]))
