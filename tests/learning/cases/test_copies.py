import copy
import pickle

import numpy as np
import pytest

from carl_sc2.common.executor import open_pool
from carl_sc2.learning.cases.adaptive import AdaptiveParameters
from carl_sc2.learning.cases.contents import Case, Library, add_contents, read_contents
from carl_sc2.learning.cases.learner import Parameters
from carl_sc2.learning.cases.store import CaseStore, PastGame
from carl_sc2.learning.cases.task import Task

TASK = Task("test", "TvT", ("x", "y"), ("left", "right"))
START = Library("sim", TASK, 0, 0, (Case((0.5, 0.5), (1.0, 0.0), "sim", "Old", (2.0, 2.0)),))
UNCAPPED = AdaptiveParameters(alpha=1e-6, epsilon=0.5, contradiction=1e9)
"""Each outcome then adds exactly 1 to the library's evidence."""


def pickled(value):
    return pickle.loads(pickle.dumps(value))


either_copy = pytest.mark.parametrize("copied", [copy.deepcopy, pickled])


def begin(path, parameters=UNCAPPED, store=None):
    store = store or CaseStore(path, engine="sim")
    store.belong_to("")
    store.note_game("TvT", "rush")
    return store, parameters.learner(store.library(TASK, START))


def play(learner, seed, count=20):
    decisions = [learner.decide(row[:2], row[2]) for row in np.random.default_rng(seed).random((count, 3))]
    return [(each.action, each.utilities) for each in decisions]


def totals(path):
    """The decisions in the file, and the outcomes that its cases have had since the start."""
    (library,) = read_contents(path).libraries
    return library.decisions, round(sum(sum(case.weights) for case in library.cases) - 4, 6)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "cases.db"


@either_copy
@pytest.mark.parametrize("parameters", [Parameters(), UNCAPPED])
def test_a_copy_decides_as_the_original_goes_on_to_and_changes_nothing_of_it(path, copied, parameters):
    store, learner = begin(path, parameters)
    play(learner, 0)
    file, utilities = path.read_bytes(), learner.library.utilities.copy()
    twin_store, twin = copied((store, learner))
    assert twin.library is twin_store.library(TASK)
    decisions = play(twin, 1, 60)
    twin.finish(1.0)
    twin_store.save()
    assert twin_store.count() == len(twin.library) > len(utilities)
    assert path.read_bytes() == file and np.array_equal(learner.library.utilities, utilities)
    assert play(learner, 1, 60) == decisions


def test_an_original_and_its_copy_each_retain_their_own_cases(path):
    _, learner = begin(path)
    learner.decide([0.0, 0.0])  # The arrays now have spare rows.
    twin = copy.deepcopy(learner)
    learner.decide([1.0, 0.0])
    twin.decide([0.0, 1.0])
    assert (learner.library.states[-1].tolist(), twin.library.states[-1].tolist()) == ([1, 0], [0, 1])
    assert learner.retrieve(np.array([1.0, 0.0])).distances[0] == twin.retrieve(np.array([0.0, 1.0])).distances[0] == 0


def test_a_reseeded_copy_explores_in_its_own_way(path):
    _, learner = begin(path)
    twins = [copy.deepcopy(learner) for _ in range(3)]
    for twin, seed in zip(twins, (1, 1, 2), strict=True):
        twin.reseed(seed)
    first, again, other = (play(twin, 0, 100) for twin in twins)
    assert first == again != other


@either_copy
def test_a_copy_holds_the_file_as_it_was_whatever_the_original_does_later(path, copied):
    store, learner = begin(path)
    copied(store)
    play(learner, 0)
    store.note_game("TvT", "rush", "victory")
    twins = copied(store), copied(CaseStore(path, engine="sim"))
    _, learner = begin(path)
    decisions = play(learner, 1)
    path.unlink()
    for twin in twins:
        twin.belong_to("")
        assert twin.past_games("TvT") == [PastGame("rush", "victory")]
        assert twin.contents().libraries[0].decisions == 20
    assert play(begin(None, store=twins[1])[1], 1) == decisions


def test_a_store_whose_file_is_gone_can_still_be_copied(path):
    store, learner = begin(path)
    path.write_bytes(b"not a database")
    twin_store, twin = copy.deepcopy((store, learner))
    twin_store.save()
    assert play(twin, 0) == play(learner, 0)


def test_what_is_absorbed_counts_once_with_what_the_original_had_not_yet_saved(path):
    store, learner = begin(path)
    play(learner, 0, 10)
    twin_store, twin = copy.deepcopy((store, learner))
    play(twin, 1, 20)
    play(learner, 2, 5)
    for _ in range(2):
        store.absorb(twin_store)
        assert totals(path) == (35, 34)
    CaseStore(path, engine="sim").absorb(pickled(twin_store))
    assert totals(path) == (35, 34)
    play(twin, 3, 7)
    store.absorb(twin_store)
    assert totals(path) == (42, 41)
    assert len(set(map(tuple, learner.library.states))) == len(learner.library) == store.count()


@either_copy
def test_what_two_branches_share_is_absorbed_once(path, copied):
    store, learner = begin(path)
    trunk = copied((store, learner))
    play(trunk[1], 0, 10)
    branches = [copied(trunk), copied(trunk), trunk]
    for seed, (branch_store, branch) in enumerate(branches, 1):
        play(branch, seed, 5)
        store.absorb(branch_store)
    assert totals(path) == (25, 24)


def test_absorbing_into_an_idle_original_gives_it_the_copys_library(path):
    store, learner = begin(path)
    play(learner, 0)
    twin_store, twin = copy.deepcopy((store, learner))
    play(twin, 1)
    twin_store.note_game("TvT", "rush", "defeat")
    store.absorb(twin_store)
    kept = CaseStore(path, engine="sim").library(TASK)
    assert np.allclose(kept.utilities, twin.library.utilities) and np.allclose(kept.evidence, twin.library.evidence)
    assert [game.result for game in read_contents(path).games] == [None]


def test_a_backup_from_before_an_absorb_merges_without_counting_twice(path, tmp_path):
    store, learner = begin(path)
    play(learner, 0, 10)
    store.save()
    add_contents([read_contents(path)], backup := tmp_path / "backup.db")
    twin_store, twin = copy.deepcopy((store, learner))
    play(twin, 1, 10)
    store.absorb(twin_store)
    add_contents([read_contents(backup)], path)
    add_contents([read_contents(path)], backup)
    assert totals(path) == totals(backup) == (20, 19)


def play_a_game(store):
    _, learner = begin(None, store=store)
    play(learner, 0)
    store.note_game("TvT", "rush", "victory")
    return store


def test_a_whole_game_that_a_copy_played_in_another_process_is_kept_only_when_absorbed(path):
    store = CaseStore(path, engine="sim")
    with open_pool(1, apart=True) as pool:
        (returned,) = pool.map(play_a_game, [store])
    assert store.count() == store.games_played() == 0
    store.absorb(returned)
    store.absorb(returned)
    assert totals(path) == (20, 19)
    assert store.past_games("TvT") == [PastGame("rush", "victory")]


def test_absorbed_cases_are_of_the_map_that_the_copy_played(path):
    store, learner = begin(None, store=CaseStore(path, engine="sim", map_name="Home"))
    twin_store, twin = copy.deepcopy((store, learner))
    twin_store.map_name = "Away"
    learner.decide([0.0, 0.0])
    twin.decide([1.0, 1.0])
    store.absorb(twin_store)
    for map_name, inherited in {"Home": [True, False, True], "Away": [True, True, False]}.items():
        assert CaseStore(path, engine="sim", map_name=map_name).library(TASK).inherited.tolist() == inherited


def test_a_result_outlasts_the_absorbing_of_a_copy_from_before_the_end(path):
    store = CaseStore(path, engine="sim")
    trunk, _ = begin(None, store=copy.deepcopy(store))
    branch = copy.deepcopy(trunk)
    branch.note_game("TvT", "rush", "victory")
    store.absorb(branch)
    store.absorb(trunk)
    assert [game.result for game in read_contents(path).games] == ["victory"]


def test_only_a_copy_of_the_same_engine_is_absorbed_and_only_by_an_original(path):
    store = CaseStore(path, engine="sim")
    twin = copy.deepcopy(store)
    for taker, given in ((store, store), (twin, copy.deepcopy(twin)), (CaseStore(path, engine="sc2"), twin)):
        with pytest.raises(ValueError, match="copy"):
            taker.absorb(given)
