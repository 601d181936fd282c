"""One decision in a library of 100,000 cases, beside a brute-force scan in NumPy.

python -m benchmarks.case_speed
"""

import time
from collections.abc import Callable

import numpy as np

from carl_sc2.arena.transfer.learners import LEARNERS
from carl_sc2.learning.cases.library import CaseLibrary, Floats, Rows
from carl_sc2.learning.cases.task import Task

CASES = 100_000
DECISIONS = 2000
STEPS_A_TRIAL = 20


def wandering(count: int, features: int, random: np.random.Generator) -> Floats:
    """States as trials leave them: each starts anywhere, and drifts."""
    steps = random.normal(0, 0.07, (count // STEPS_A_TRIAL, STEPS_A_TRIAL, features))
    return (random.random((len(steps), 1, features)) + steps.cumsum(axis=1)).clip(0, 1).reshape(count, features)


def scanner(points: Floats, k: int, radius: float) -> Callable[[Floats], Rows]:
    """The fastest plain scan: one product with the points, whose squares are made beforehand."""
    squares, columns = (points**2).sum(axis=1), np.ascontiguousarray(points.T)

    def scan(point: Floats) -> Rows:
        distances = squares - (2 * point) @ columns
        near = np.flatnonzero(distances <= radius**2 - point @ point)
        near = near[np.argpartition(distances[near], k)[:k]] if len(near) > k else near
        return near[distances[near].argsort()]

    return scan


def microseconds(call: Callable[[Floats], object], queries: Floats) -> float:
    began = time.process_time()
    for query in queries:
        call(query)
    return 1e6 * (time.process_time() - began) / len(queries)


def compare(name: str) -> None:
    random, settings, features = np.random.default_rng(0), LEARNERS[name].parameters, LEARNERS[name].features
    states, queries = (wandering(count, len(features), random) for count in (CASES, DECISIONS))
    utilities = states @ random.normal(size=(len(features), 4))
    library = CaseLibrary(Task("benchmark", "", features, LEARNERS[name].tactics), states, utilities)
    learner = settings.learner(library)
    points, stretched = states @ library.stretch, queries @ library.stretch
    scan = scanner(points, settings.k, settings.retrieve_radius)
    same = sum(  # By their states, since two cases may have the same.
        np.array_equal(states[scan(point)], states[learner.retrieve(query).rows])
        for query, point in zip(queries, stretched, strict=True)
    )
    plain = microseconds(
        lambda point: np.argpartition(((points - point) ** 2).sum(axis=1), settings.k)[: settings.k], stretched[:100]
    )
    fast, ours = microseconds(scan, stretched), microseconds(lambda query: learner.decide(query, 0.1), queries)
    print(
        f"{name}: a decision {ours:.0f} us, retaining {len(library) - CASES} of {DECISIONS}; "
        f"a scan {plain:.0f} us ({plain / ours:.1f} times), or as one product {fast:.0f} us ({fast / ours:.1f} times); "
        f"the same neighbours for {same} of {DECISIONS}"
    )


if __name__ == "__main__":
    for learner_name in LEARNERS:
        compare(learner_name)
