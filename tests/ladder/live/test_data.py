import contextlib
import sqlite3
import subprocess
import sys

import pytest

from ladder.live import data
from ladder.live.data import open_store
from learning.cases.contents import Case, Contents, Game, Library, add_contents, read_contents
from learning.cases.task import Task

TASK = Task("full game", "TvZ", ("a", "b"), ("Attack", "Retreat"))


def contents(cases, games=0):
    library = Library("sc2", TASK, 1, 1, tuple(Case((n / 7, 0.0), (1.0, 0.0), "sc2", "map") for n in range(cases)))
    return Contents((library,), tuple(Game("sc2", "map", "", "TvZ", f"opening {n}", "tie") for n in range(games)))


def play(folder, *starting):
    """Adds a case and a game. Returns how many cases the game began with."""
    store = open_store(folder, *starting)
    library = store.library(TASK)
    began_with = len(library)
    library.add([began_with, 1.0], [0.0, 0.0])
    store.note_game("TvZ", "latest", "victory")
    return began_with


def run_sql(path, statement):
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(statement)


@pytest.fixture
def saved(tmp_path):
    add_contents([contents(3, games=2)], path := tmp_path / "data" / "cases.db")
    return path


def test_a_missing_folder_is_made_and_the_starting_cases_are_added_once(tmp_path):
    assert [play(tmp_path / "data", contents(count)) for count in (3, 30)] == [3, 4]


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(b"not a database" * 99),
        lambda path: path.write_bytes(path.read_bytes()[:5000]),
        lambda path: run_sql(path, "UPDATE cases SET state = '[1, '"),
        lambda path: run_sql(path, "UPDATE cases SET utilities = '[NaN, 0]'"),
        lambda path: run_sql(path, "UPDATE cases SET state = '[1]'"),
        lambda path: run_sql(path, "UPDATE libraries SET trials = 'many'"),
        lambda path: run_sql(path, "DROP TABLE games"),
        lambda path: run_sql(path, "ALTER TABLE cases DROP COLUMN origin_map"),
    ],
)
def test_damaged_or_older_data_is_replaced_and_learning_goes_on(saved, damage):
    damage(saved)
    assert [play(saved.parent), play(saved.parent)] == [0, 1]
    assert list(saved.parent.iterdir()) == [saved]


@pytest.mark.parametrize("statement", ["PRAGMA user_version = 99", "PRAGMA application_id = 1"])
def test_a_newer_file_or_another_programs_is_left_as_it_is(saved, statement):
    run_sql(saved, statement)
    before = saved.read_bytes()
    assert play(saved.parent, contents(2)) == 2
    assert saved.read_bytes() == before and list(saved.parent.iterdir()) == [saved]


def test_a_file_or_a_folder_in_the_wrong_place_costs_no_game(tmp_path):
    (tmp_path / "file").touch()
    (tmp_path / "cases.db").mkdir()
    assert [play(tmp_path / "file"), play(tmp_path)] == [0, 0]


def test_a_folder_that_cannot_be_written_is_still_read(saved, monkeypatch):
    def refuse(path):
        raise PermissionError

    monkeypatch.setattr(data.Path, "touch", refuse)  # Permissions would not stop root.
    assert [play(saved.parent), play(saved.parent)] == [3, 3]


def test_a_write_protected_file_in_a_writable_folder_goes_on_learning(saved):
    saved.chmod(0o444)
    assert [play(saved.parent), play(saved.parent)] == [3, 4]


def test_a_save_that_was_killed_halfway_is_undone(saved):
    halfway = (
        "import os, sqlite3, sys; c = sqlite3.connect(sys.argv[1]); c.execute('PRAGMA cache_size = 1');"
        "c.execute('UPDATE cases SET state = zeroblob(200000)'); os._exit(9)"
    )
    subprocess.run([sys.executable, "-c", halfway, saved], check=False)
    saved.with_name("cases.db.new").write_text("half")
    assert saved.with_name("cases.db-journal").exists()
    assert play(saved.parent) == 3 and list(saved.parent.iterdir()) == [saved]


def test_a_file_over_the_cap_keeps_its_earliest_cases_and_latest_games(tmp_path, monkeypatch):
    monkeypatch.setattr(data, "MOST_BYTES", 100_000)
    add_contents([offered := contents(2000, games=1000)], path := tmp_path / "cases.db")
    kept = play(tmp_path)
    held = read_contents(path)
    assert path.stat().st_size <= 100_000 and 500 < kept < 2000
    assert held.libraries[0].cases[:kept] == offered.libraries[0].cases[:kept]
    assert [game.opening for game in held.games[-2:]] == ["opening 999", "latest"]
