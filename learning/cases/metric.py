"""A Mahalanobis metric, learned from a library: states are far apart in the directions in which utilities change."""

import numpy as np

from .library import CaseLibrary, Floats

RIDGE = 1.0
"""In units of evidence. It keeps a feature that hardly varies from getting a steep slope."""


def learned_stretch(library: CaseLibrary, share: float, *, by_advantage: bool = False) -> Floats:
    """The root of a metric, of which `share` is the mean outer product of each action's slope, and the rest Euclid's.

    Its trace is that of Euclid's, so the radii keep their meaning. `by_advantage` leaves out what a case's actions
    have in common, which is known only if it has tried them all.
    """
    count = len(library.task.features)
    metric = np.zeros((count, count))
    values = library.utilities - by_advantage * library.utilities.mean(axis=1, keepdims=True)
    for utilities, evidence in zip(values.T, library.evidence.T, strict=True):
        if evidence.any():
            offsets = library.states - np.average(library.states, axis=0, weights=evidence)
            weighted = offsets.T * evidence
            slope = np.linalg.solve(weighted @ offsets + RIDGE * np.eye(count), weighted @ utilities)
            metric += np.outer(slope, slope)
    if not metric.any():
        return np.eye(count)
    return np.linalg.cholesky((1 - share) * np.eye(count) + share * count * metric / np.trace(metric))
