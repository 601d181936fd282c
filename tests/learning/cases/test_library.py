import numpy as np
import pytest

from carl_sc2.learning.cases.library import CaseLibrary
from carl_sc2.learning.cases.task import Task

TASK = Task("test", "TvT", ("a", "b", "c"), ("go",))


@pytest.mark.parametrize("k", [1, 5])
def test_the_search_finds_the_nearest_by_plain_distance_while_cases_are_added(k):
    random = np.random.default_rng(0)
    library = CaseLibrary(TASK)
    for state in random.random((700, 3)):
        distances = np.linalg.norm(library.states - state, axis=1)
        expected = [row for row in distances.argsort()[:k] if distances[row] <= 0.15]
        rows, found = library.nearest(state, k, 0.15)
        assert rows.tolist() == expected
        assert found == pytest.approx(distances[expected])
        library.add(state, np.zeros(1))


def test_a_case_at_exactly_the_radius_is_a_neighbour():
    library = CaseLibrary(TASK, np.zeros((1, 3)), np.zeros((1, 1)))
    assert library.nearest(np.array([0.5, 0, 0]), 5, 0.5)[0].tolist() == [0]


def test_of_cases_that_are_equally_near_the_older_come_first():
    library = CaseLibrary(TASK, [[0.5, 0.5, 0.75], [0.5, 0.25, 0.5]] * 20, np.zeros((40, 1)))
    assert library.nearest(np.full(3, 0.5), 5, 0.5)[0].tolist() == [0, 1, 2, 3, 4]
