import contextlib
import shutil
import sqlite3
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from carl_sc2.ladder.live import data
from carl_sc2.ladder.live.data import open_store
from carl_sc2.learning.cases.contents import Case, Contents, Library, PlayedGame, add_contents, read_contents
from carl_sc2.learning.cases.task import Task

TASK = Task("full game", "TvZ", ("a", "b"), ("Attack", "Retreat"))


def contents(cases, games=0):
    library = Library("sc2", TASK, 1, 1, tuple(Case((n / 7, 0.0), (1.0, 0.0), "sc2", "map") for n in range(cases)))
    return Contents((library,), tuple(PlayedGame("sc2", "map", "", "TvZ", f"opening {n}", "tie") for n in range(games)))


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
    ("damage", "kept"),
    [
        (lambda path: path.write_bytes(b"not a database" * 99), 0),
        (lambda path: path.write_bytes(path.read_bytes()[:-5000]), 3),
        (lambda path: run_sql(path, "UPDATE cases SET state = '[1, ' WHERE id = 1"), 2),
        (lambda path: run_sql(path, "UPDATE cases SET utilities = '[NaN, 0]' WHERE id = 1"), 2),
        (lambda path: run_sql(path, "UPDATE libraries SET trials = 'many'"), 3),
        (lambda path: run_sql(path, "DROP TABLE games"), 3),
    ],
)
def test_damaged_data_keeps_what_can_be_read_and_a_copy_and_learning_goes_on(saved, damage, kept):
    damage(saved)
    damaged = saved.read_bytes()
    assert [play(saved.parent), play(saved.parent)] == [kept, kept + 1]
    assert [file.read_bytes() for file in saved.parent.iterdir() if file != saved] == [damaged]


def test_an_empty_file_is_started_again(saved):
    saved.write_bytes(b"")
    assert [play(saved.parent), play(saved.parent)] == [0, 1] and list(saved.parent.iterdir()) == [saved]


def test_copies_of_damaged_files_stay_within_their_limit(saved, monkeypatch):
    monkeypatch.setattr(data, "MOST_BYTES_OF_COPIES", 1500)
    for letter in b"abc":
        saved.write_bytes(bytes([letter]) * 1000)
        play(saved.parent)
    assert [file.read_bytes() for file in saved.parent.glob("*damaged*")] == [b"c" * 1000]


def test_the_releases_data_is_migrated_in_place(saved):
    before = read_contents(shutil.copy(Path(__file__).parents[2] / "released" / "cases" / "one_game.db", saved))
    play(saved.parent)
    after = read_contents(saved)
    assert (after.libraries[:1], after.games[:1], len(after.games)) == (before.libraries, before.games, 2)
    assert list(saved.parent.iterdir()) == [saved]


def test_a_bot_keeps_its_data_through_uploads_and_takes_it_home(tmp_path):
    def of(bot, cases):
        return Contents((replace(contents(cases).libraries[0], task=replace(TASK, bot=bot)),), ())

    def play_upload(packed):
        store = open_store(tmp_path / "data", packed, name := data.name_on_ladder("a.py:A@00000000", packed))
        store.belong_to(name)
        store.library(TASK).add([store.count(), 1.0], [0.0, 0.0])
        store.save()
        return [(each.task.bot, len(each.cases)) for each in read_contents(store.path).libraries]

    assert play_upload(data.NOTHING) == [("a.py:A", 1)]
    assert play_upload(of("a.py:A@12345678", 9)) == [("a.py:A@12345678", 2)]
    assert play_upload(data.NOTHING) == [("a.py:A", 3)]
    add_contents(
        [of("a.py:A@12345678", 9), read_contents(tmp_path / "data" / "cases.db")], home := tmp_path / "home.db"
    )
    assert [(each.task.bot, len(each.cases)) for each in read_contents(home).libraries] == [("a.py:A@12345678", 12)]


def test_a_file_over_the_cap_gives_up_old_revisions_before_any_case(saved, monkeypatch):
    for _ in range(30):
        store = open_store(saved.parent)
        library = store.library(TASK)
        for _ in range(200 - len(library)):
            library.add([len(library), 2.0], [0.0, 0.0])
        library.evidence[:] += np.random.default_rng(0).random(library.evidence.shape)
        store.save()
    before = read_contents(saved)
    monkeypatch.setattr(data, "MOST_BYTES", saved.stat().st_size - 1)
    data.trim(saved)
    assert read_contents(saved) == before and 0 < len(read_contents(saved).libraries[0].revisions) < 10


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
    assert path.stat().st_size <= 100_000 and 400 < kept < 2000
    assert held.libraries[0].cases[:kept] == offered.libraries[0].cases[:kept]
    assert [game.opening for game in held.games[-2:]] == ["opening 999", "latest"]
