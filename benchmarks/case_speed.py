"""A decision and a copy in libraries of three sizes, with SciPy's k-d tree beside the search.

python -m benchmarks.case_speed
"""

import copy
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from carl_sc2.learning.cases.adaptive import AdaptiveParameters
from carl_sc2.learning.cases.library import Floats
from carl_sc2.learning.cases.store import CaseStore
from carl_sc2.learning.cases.task import Task

SIZES = (1000, 30_000, 100_000)
DECISIONS, COPIES = 1000, 20
STEPS_A_TRIAL = 20
TASK = Task("benchmark", "", tuple("abcdefghij"), tuple("wxyz"))
"""As wide as the bot's."""
SETTINGS = AdaptiveParameters(k=12, retain_radius=0.2)


def wandering(count: int, random: np.random.Generator) -> Floats:
    """States as trials leave them: each starts anywhere, and drifts."""
    features = len(TASK.features)
    steps = random.normal(0, 0.07, (count // STEPS_A_TRIAL, STEPS_A_TRIAL, features))
    return (random.random((len(steps), 1, features)) + steps.cumsum(axis=1)).clip(0, 1).reshape(count, features)


def mean_ms(call: Callable[[Any], object], arguments: Sequence[Any] | Floats) -> float:
    began = time.process_time()
    for argument in arguments:
        call(argument)
    return 1000 * (time.process_time() - began) / len(arguments)


def measure(size: int, path: Path) -> None:
    random, store = np.random.default_rng(0), CaseStore(path)
    states, queries, library = wandering(size, random), wandering(DECISIONS, random), store.library(TASK)
    for state, utilities in zip(states, states @ random.normal(size=(len(TASK.features), 4)), strict=True):
        library.add(state, utilities)
    store.save()
    opening = mean_ms(lambda _: CaseStore(path).library(TASK), [None])
    learner, k, radius = SETTINGS.learner(library), SETTINGS.k, SETTINGS.retrieve_radius
    tree = KDTree(states @ library.stretch, 48, balanced_tree=False)

    def by_tree(query: Floats) -> Floats:
        distances, rows = tree.query(query @ library.stretch, k, distance_upper_bound=radius)
        return rows[distances < radius]

    same = sum(np.array_equal(by_tree(query), library.nearest(query, k, radius)[0]) for query in queries)
    scan, searched = mean_ms(lambda query: library.nearest(query, k, radius), queries), mean_ms(by_tree, queries)
    decision = mean_ms(lambda query: learner.decide(query, 0.1), queries)
    first, later = (mean_ms(copy.deepcopy, [(store, learner)] * count) for count in (1, COPIES))
    print(
        f"{size:,} cases: search {scan:.3f} ms, k-d tree {searched:.3f} ms, the same for {same} of {DECISIONS}; "
        f"decision {decision:.3f} ms; first copy {first:.1f} ms, later {later:.1f} ms; opening {opening:.0f} ms"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for each in SIZES:
            measure(each, Path(folder, f"{each}.db"))
