"""The case file as its version lays it out, and what a kill leaves."""

import json
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from carl_sc2.learning.cases.contents import Case, read_contents
from carl_sc2.learning.cases.export import exported, read_export
from carl_sc2.learning.cases.owners import files_of_bots, note_files_of_bots
from carl_sc2.learning.cases.schema import APPLICATION_ID
from carl_sc2.learning.cases.store import CaseStore, PastGame
from carl_sc2.learning.cases.task import Task

RELEASED = Path(__file__).parents[2] / "released" / "cases"
TASK = Task("test", "TvT", ("x",), ("left", "right"))
VERSION_2 = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = 2;
CREATE TABLE libraries (id INTEGER PRIMARY KEY, engine TEXT, scenario TEXT, matchup TEXT, features JSON, actions JSON,
    feature_version INTEGER, trials INTEGER, decisions INTEGER);
CREATE TABLE cases (id INTEGER PRIMARY KEY, library_id INTEGER, state JSON, utilities JSON, origin_engine TEXT,
    origin_map TEXT, evidence JSON);
CREATE TABLE games (id INTEGER PRIMARY KEY, engine TEXT, map TEXT, opponent TEXT, matchup TEXT, opening TEXT,
    result TEXT);
INSERT INTO libraries VALUES (1, 'sim', 'test', 'TvT', '["x"]', '["left", "right"]', 1, 3, 40);
INSERT INTO cases VALUES (1, 1, '[0.5]', '[1.0, 2.0]', 'sim', 'A', '[4.0, 0.0]');
INSERT INTO cases VALUES (2, 1, '[0.9]', '[0.0, 0.0]', 'sim', 'B', NULL);
INSERT INTO games VALUES (1, 'sim', 'A', '', 'TvT', 'expand', 'victory');
"""


def test_a_file_of_version_2_is_read_untouched_and_played_on_whole(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "cases.db")) as connection:
        connection.executescript(VERSION_2)
    before = path.read_bytes()
    held = Case((0.5,), (1.0, 2.0), "sim", "A", (4.0, 0.0)), Case((0.9,), (0.0, 0.0), "sim", "B")
    assert read_contents(path).libraries[0].cases == held
    assert path.read_bytes() == before

    store = CaseStore(path, engine="sim", map_name="B")
    library = store.library(TASK)
    assert (library.trials, library.inherited.tolist()) == (3, [True, False])
    assert store.past_games("TvT") == [PastGame("expand", "victory")]
    library.evidence[:, 1] += 2
    store.save()
    assert [case.evidence for case in read_contents(path).libraries[0].cases] == [(4, 2), (1, 3)]


@pytest.mark.parametrize("name", ["one_game.db", "raider.db", None])
def test_a_file_that_the_release_wrote_is_migrated_whole(tmp_path, request, name):
    source = RELEASED / name if name else request.getfixturevalue("shared") / "released" / "cases.db"
    path = shutil.copyfile(source, tmp_path / "cases.db")

    def rows():
        with closing(sqlite3.connect(path)) as connection:
            tables = {"libraries": 9, "cases": 7, "games": 7}
            held = [
                row[:count] for name, count in tables.items() for row in connection.execute(f"SELECT * FROM {name}")
            ]
            return held, connection.execute("PRAGMA user_version").fetchone()[0]

    held, _ = rows()
    CaseStore(path)
    assert rows() == (held, 3) and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("name", ["two_games.json", None])
def test_an_export_that_the_release_wrote_is_read_whole(request, name):
    path = RELEASED / name if name else request.getfixturevalue("shared") / "released" / "cases.json"
    stored, again = json.loads(path.read_text()), json.loads(json.dumps(exported(read_export(path))))
    assert [library["cases"] for library in again["libraries"]] == [library["cases"] for library in stored["libraries"]]
    assert all(old.items() <= new.items() for old, new in zip(stored["games"], again["games"], strict=True))


WRITER = """
import sys
from pathlib import Path
import numpy as np
from carl_sc2.learning.cases.task import Task
from carl_sc2.learning.cases.store import CaseStore

store = CaseStore(Path(sys.argv[1]), engine="sim")
library = store.library(Task("test", "TvT", ("x",), ("left", "right")))
while True:
    library.add(np.random.random(1), np.zeros(2))
    library.utilities[0] += 1
    library.decisions += 1
    store.save()
    print(store.save_error, flush=True)
"""


def test_writers_that_are_killed_in_mid_save_lose_no_finished_save_and_leave_none_half_done(tmp_path):
    store = CaseStore(path := tmp_path / "cases.db", engine="sim")
    store.library(TASK).add([0.0], [0.0, 0.0])
    store.save()
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, path], stdout=subprocess.PIPE) for _ in range(3)]
    finished = sum(writer.stdout.readline().count(b"None") for writer in writers)
    for writer in writers:
        time.sleep(0.05)
        writer.kill()
        finished += writer.communicate()[0].count(b"None")
    library = CaseStore(path, engine="sim").library(TASK)
    assert library.decisions == library.utilities[0, 0] == len(library) - 1
    assert library.decisions >= finished >= 3
    assert not list(tmp_path.glob("*damaged*"))


@pytest.mark.parametrize("other", ["my notes", '{"version": 99, "bots": {}}'])
def test_the_list_of_bots_replaces_only_one_of_its_own_version(tmp_path, other):
    for files in ({"a": "a.py"}, {"b": "b.py"}):
        note_files_of_bots(tmp_path / "cases.db", files)
        assert files_of_bots(tmp_path / "cases.db") == files
    (listed := tmp_path / "cases.db.bots").write_text(other)
    note_files_of_bots(tmp_path / "cases.db", files)
    assert listed.read_text() == other
