"""Each version of the case file, written as that version wrote it, and what a kill leaves."""

import json
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from learning.cases.contents import Case, read_contents
from learning.cases.export import read_export
from learning.cases.library import Task
from learning.cases.schema import APPLICATION_ID, FORMAT_VERSION
from learning.cases.store import CaseStore, PastGame

TASK = Task("test", "TvT", ("x",), ("left", "right"))
VERSION_1 = f"""
PRAGMA application_id = {APPLICATION_ID};
CREATE TABLE libraries (id INTEGER PRIMARY KEY, engine TEXT, scenario TEXT, matchup TEXT, features JSON, actions JSON,
    feature_version INTEGER, trials INTEGER, decisions INTEGER);
CREATE TABLE cases (id INTEGER PRIMARY KEY, library_id INTEGER, state JSON, utilities JSON, origin_engine TEXT,
    origin_map TEXT);
CREATE TABLE games (id INTEGER PRIMARY KEY, engine TEXT, map TEXT, opponent TEXT, matchup TEXT, opening TEXT,
    result TEXT);
INSERT INTO libraries VALUES (1, 'sim', 'test', 'TvT', '["x"]', '["left", "right"]', 1, 3, 40);
INSERT INTO cases VALUES (1, 1, '[0.5]', '[1.0, 2.0]', 'sim', 'A');
INSERT INTO games VALUES (1, 'sim', 'A', '', 'TvT', 'expand', 'victory');
"""
VERSIONS = {
    1: (VERSION_1, None),
    2: (
        VERSION_1 + "ALTER TABLE cases ADD COLUMN evidence JSON; UPDATE cases SET evidence = '[4.0, 0.0]';",
        (4.0, 0.0),
    ),
}


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_each_version_is_read_untouched_and_played_on_whole(tmp_path, version):
    path, (script, evidence) = tmp_path / "cases.db", VERSIONS[version]
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"{script} PRAGMA user_version = {version};")
    before = path.read_bytes()
    assert read_contents(path).libraries[0].cases == (Case((0.5,), (1.0, 2.0), "sim", "A", evidence),)
    assert path.read_bytes() == before

    store = CaseStore(path, engine="sim", map_name="B")
    library = store.library(TASK)
    assert (library.trials, library.inherited.tolist()) == (3, [True])
    assert store.past_games("TvT") == [PastGame("expand", "victory")]
    library.evidence[0, 1] += 2
    store.save()
    assert read_contents(path).libraries[0].cases[0].evidence == ((4.0, 2.0) if evidence else (1.0, 3.0))


def test_an_export_of_version_1_is_read(tmp_path):
    case = {"state": [0.5], "utilities": [1, 2], "origin_engine": "sim", "origin_map": "A"}
    library = {"engine": "sim", "task": vars(TASK), "trials": 1, "decisions": 2, "cases": [case]}
    (path := tmp_path / "cases.json").write_text(
        json.dumps({"format": "carl-cases", "version": 1, "libraries": [library], "games": []})
    )
    assert read_export(path).libraries[0].cases == (Case((0.5,), (1.0, 2.0), "sim", "A"),)


WRITER = """
import sys
from pathlib import Path
import numpy as np
from learning.cases.library import Task
from learning.cases.store import CaseStore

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
