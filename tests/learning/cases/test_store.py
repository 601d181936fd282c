import os
import sqlite3
from contextlib import closing, contextmanager
from dataclasses import replace

import numpy as np
import pytest
import sqlalchemy as sa

from carl_sc2.common.errors import InputError
from carl_sc2.learning.cases.adaptive import AdaptiveParameters
from carl_sc2.learning.cases.contents import Case, Library
from carl_sc2.learning.cases.store import CaseStore, PastGame
from carl_sc2.learning.cases.task import Task

TASK = Task("test", "TvT", ("x", "y"), ("left", "right"))


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "new folder" / ("cases#ü.db" if os.name == "nt" else "cases?#ü.db")
    store = CaseStore(path, engine="sim", map_name="First")
    library = store.library(TASK)
    library.add(np.array([0.1, 0.2]), np.array([1.0, 2.0]))
    library.trials, library.decisions = 1, 30
    store.save()
    return path


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


@contextmanager
def full_disk():
    def fill(connection, _record):
        if connection.execute("SELECT file FROM pragma_database_list").fetchone()[0]:
            connection.execute("PRAGMA max_page_count = 1")

    sa.event.listen(sa.Pool, "connect", fill)
    try:
        yield
    finally:
        sa.event.remove(sa.Pool, "connect", fill)


def test_a_second_game_starts_from_the_first_ones_cases(path):
    library = CaseStore(path, engine="sim").library(TASK)
    assert (library.states.tolist(), library.utilities.tolist()) == ([[0.1, 0.2]], [[1.0, 2.0]])
    assert (library.trials, library.decisions) == (1, 30)
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("change", [{"matchup": "TvZ"}, {"features": ("x", "z")}, {"feature_version": 2}])
def test_another_task_has_its_own_cases(path, change):
    assert len(CaseStore(path, engine="sim").library(replace(TASK, **change))) == 0


def test_parallel_games_lose_no_update(path):
    stores = [CaseStore(path, engine="sim") for _ in range(2)]
    libraries = [store.library(TASK) for store in stores]
    for number, (store, library) in enumerate(zip(stores, libraries, strict=True), start=1):
        library.utilities[0, 0] += number
        library.add(np.array([number, 0]), np.zeros(2))
        library.trials += 1
        store.save()
        store.save()
    merged = CaseStore(path, engine="sim").library(TASK)
    assert (merged.utilities[0].tolist(), len(merged), merged.trials) == ([4.0, 2.0], 3, 3)


def learn_in_parallel(path, rewards):
    """Each game has one outcome of one action in one case, and none sees another's."""
    stores = [CaseStore(path, engine="sim", map_name="First") for _ in rewards]
    for store, reward in zip(stores, rewards, strict=True):
        learner = AdaptiveParameters().learner(store.library(TASK))
        learner.decide([0.1, 0.2], allowed=["left"])
        learner.finish(reward)
    for store in stores:
        store.save()
    merged = CaseStore(path, engine="sim").library(TASK)
    return merged.utilities[0, 0], merged.evidence[0, 0]


def test_parallel_games_leave_the_mean_of_their_outcomes_and_keep_their_evidence(path):
    rewards = [3.0, 5.0] * 7
    assert learn_in_parallel(path, rewards) == pytest.approx((np.mean(rewards), 14))
    _, evidence = learn_in_parallel(path, rewards)
    assert evidence == 1 / AdaptiveParameters.alpha


def test_the_real_game_starts_from_the_simulators_cases_and_leaves_them_alone(path):
    store = CaseStore(path, engine="sc2", map_name="Second")
    library = store.library(TASK)
    assert (library.utilities.tolist(), library.trials) == ([[1.0, 2.0]], 0)
    library.utilities[0] = 9
    library.add(np.ones(2), np.ones(2))
    store.save()
    assert CaseStore(path, engine="sim").library(TASK).utilities.tolist() == [[1.0, 2.0]]
    origins = sql(path, "SELECT origin_engine, origin_map FROM cases WHERE library_id = 2")
    assert origins == [("sim", "First"), ("sc2", "Second")]


def test_results_are_kept_by_opponent_even_for_a_game_that_was_cut_off(path):
    name = "x'; DROP TABLE games; --"
    won = CaseStore(path, opponent=name)
    won.note_game("TvT", "bio")
    won.note_game("TvT", "bio", "victory")
    CaseStore(path, opponent=name).note_game("TvT", "mech")
    CaseStore(path, opponent="other").note_game("TvT", "bio", "defeat")
    assert CaseStore(path, opponent=name).past_games("TvT") == [PastGame("bio", "victory"), PastGame("mech", None)]


def test_a_store_that_serves_several_games_keeps_each(path):
    store = CaseStore(path)
    for result in ("victory", "defeat"):
        store.belong_to("")
        store.note_result(store.note_game("TvT", "bio"), result)
    assert [game.result for game in CaseStore(path).past_games("TvT")] == ["victory", "defeat"]


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("PRAGMA user_version = 99", "upgrade"),
        ("PRAGMA application_id = 0", "another program"),
    ],
)
def test_a_database_of_another_version_or_program_is_refused_untouched(path, statement, message):
    sql(path, statement)
    before = path.read_bytes()
    with pytest.raises(InputError, match=message):
        CaseStore(path)
    assert path.read_bytes() == before


def test_a_document_or_folder_named_by_mistake_is_refused_and_stays(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("my build orders " * 20)
    with pytest.raises(InputError, match="not a case file"):
        CaseStore(notes)
    with pytest.raises(InputError, match="cannot keep cases"):
        CaseStore(tmp_path)
    assert list(tmp_path.iterdir()) == [notes]


def test_a_full_disk_ends_nothing_and_the_next_save_catches_up(path):
    store = CaseStore(path, engine="sim")
    library = store.library(TASK)
    library.utilities[0, 0] += 1
    for number in range(500):
        library.add(np.array([number, 0]), np.zeros(2))
    with full_disk():
        store.save()
    assert (store.save_error, store.count()) == ("database or disk is full", 1)
    store.save()
    assert (store.save_error, store.count()) == (None, 501)
    assert CaseStore(path, engine="sim").library(TASK).utilities[0, 0] == 2


def test_a_game_starts_from_its_cases_though_the_disk_has_no_room_for_its_library(path):
    task = replace(TASK, matchup="TvZ")
    start = Library("sim", task, 9, 90, tuple(Case((n, 0.5), (7.0, 8.0), "sim", "Shipped") for n in range(500)))
    store = CaseStore(path, engine="sc2")
    with full_disk():
        assert len(store.library(task, start)) == 500
    store.note_game("TvZ", "bio", "victory")
    assert (store.save_error, store.count(), store.games_played()) == ("database or disk is full", 1, 1)


@pytest.mark.parametrize("task", [TASK, replace(TASK, features=("x",))])
def test_a_game_whose_file_was_replaced_goes_on_and_leaves_the_new_one_alone(path, task):
    store = CaseStore(path, engine="sim")
    store.library(TASK).utilities[0] += 1
    path.unlink()
    other = CaseStore(path, engine="sim")
    other.library(task).add(np.ones(len(task.features)), np.zeros(2))
    before = other.contents()
    store.save()
    assert ("replaced" in store.save_error, other.contents()) == (True, before)


@pytest.mark.parametrize("engine", ["sim", "sc2"])
def test_a_starting_library_fills_only_a_file_that_lacks_the_task(path, tmp_path, engine):
    start = Library("sim", TASK, 9, 90, (Case((0.5, 0.5), (7.0, 8.0), "sim", "Shipped"),))
    assert CaseStore(path, engine=engine).library(TASK, start).utilities.tolist() == [[1, 2]]
    assert CaseStore(tmp_path / "new.db", engine=engine).library(TASK, start).utilities.tolist() == [[7, 8]]
    assert sql(tmp_path / "new.db", "SELECT DISTINCT origin_map FROM cases") == [("Shipped",)]


def test_the_cases_that_a_library_starts_from_are_not_counted_as_learned(path):
    store = CaseStore(path, engine="sc2")
    store.library(TASK).add(np.array([0.9, 0.9]), np.zeros(2))
    store.save()
    assert (store.count(), store.learned) == (3, 1)
