"""One case from two that have each learned since they were the same."""

import operator
from collections.abc import Sequence
from dataclasses import replace

from .history import ROUNDING, Changes, are_close, as_change
from .values import Case


def pooled(ours: Case, theirs: Case, our_gain: Sequence[float], their_gain: Sequence[float]) -> Case:
    """Each utility becomes the mean of the outcomes that the two share and of those that each has had since."""
    actions, beliefs = len(ours.utilities), []
    for action in range(actions):
        first, second = ((case.utilities[action], case.weights[action]) for case in (ours, theirs))
        beliefs.append(_pooled_belief(first, second, our_gain[action::actions], their_gain[action::actions]))
    utilities, evidence = zip(*beliefs, strict=True)
    return replace(ours, utilities=utilities, evidence=evidence)


def _pooled_belief(
    ours: tuple[float, float], theirs: tuple[float, float], our_gain: Sequence[float], their_gain: Sequence[float]
) -> tuple[float, float]:
    """A belief is a utility and its evidence. A gain is of evidence, of the total and of outcomes."""
    (our_utility, our_evidence), (their_utility, their_evidence) = ours, theirs
    if max(map(abs, their_gain[:2])) <= ROUNDING:
        return ours
    if max(map(abs, our_gain[:2])) <= ROUNDING:
        return theirs
    shared = max(0.0, our_evidence - our_gain[0])
    shared_total = our_utility * our_evidence - our_gain[1] if shared > ROUNDING else 0.0
    # Weighed by capped evidence, two long runs that each made the same move would together make it twice.
    our_weight = max(our_evidence, shared + max(0.0, our_gain[2]))
    their_weight = max(their_evidence, shared + max(0.0, their_gain[2]))
    weight = our_weight + their_weight - shared
    utility = (
        (our_weight * our_utility + their_weight * their_utility - shared_total) / weight if weight else our_utility
    )
    # Where both have cut the same evidence, it is cut once.
    return utility, max(our_evidence + their_evidence - shared, min(our_evidence, their_evidence))


def correction(key: bytes, before: Case, gain: Sequence[float], after: Case) -> Changes:
    """What pooling did beyond adding the gain. With it, the revisions still add up to the library."""
    actions = len(before.utilities)
    added = map(operator.add, as_change(before)[: 2 * actions], gain)
    beyond = (*map(operator.sub, as_change(after), added), *(0.0,) * actions)
    return {} if are_close(beyond, (0.0,) * len(beyond)) else {key: beyond}
