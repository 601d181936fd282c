import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from carl_sc2.learning.cases.contents import read_contents
from carl_sc2.learning.cases.store import CaseStore
from carl_sc2.learning.cases.task import Task

TASK = Task("ladder", "TvZ", ("health", "troops"), ("Attack", "Retreat"))


def case_file(path, map_name, cases, results=()):
    store = CaseStore(path, engine="sim", map_name=map_name)
    for state, utilities in cases.items():
        store.library(TASK).add(np.array(state), np.array(utilities))
    store.save()
    for result in results:
        CaseStore(path, engine="sim", map_name=map_name).note_game("TvZ", "bio", result)
    return path


@pytest.fixture
def first(tmp_path):
    cases = {(0.1, 0.2): (1.0, 0.0), (0.3, 1 / 3): (0.0, 2.0), (0.5, 0.5): (0.0, 0.0)}
    return case_file(tmp_path / "first.db", "[red]Höhe", cases, ["victory", "victory", None])


def test_show_counts_cases_by_best_action_and_origin(run_carl, first):
    shown = run_carl("cases", "show", first, "--json").json
    (library,) = shown["libraries"]
    assert library["best_action"] == {"Attack": 1, "Retreat": 1}
    assert library["origins"] == {"[red]Höhe (sim)": 3}
    assert shown["games"] == {"victory": 2, "cut off": 1}
    assert "[red]Höhe" in run_carl("cases", "show", "--cases", first).out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_export_imports_as_the_same_library(run_carl, first, tmp_path, encoding):
    out, copy = tmp_path / "cases.json", tmp_path / "copy.db"
    assert run_carl("cases", "export", out, "--cases", first, "--json").json["cases"] == 3
    out.write_text(out.read_text(), encoding=encoding)
    assert run_carl("cases", "import", out, "--cases", copy, "--json").json == {"added": 3, "already_held": 0}
    assert read_contents(copy) == read_contents(first)


def test_merging_keeps_all_cases_and_games_leaves_the_source_and_can_be_repeated(run_carl, first, tmp_path):
    second = case_file(tmp_path / "second.db", "Other", {(0.1, 0.2): (-5.0, 5.0), (0.9, 0.9): (3.0, 0.0)}, ["defeat"])
    source = second.read_bytes()
    assert run_carl("cases", "merge", second, "--cases", first, "--json").json == {"added": 1, "already_held": 1}
    merged = read_contents(first)
    assert [case.utilities for case in merged.libraries[0].cases] == [(1, 0), (0, 2), (0, 0), (3, 0)]
    assert len(merged.games) == 4
    assert run_carl("cases", "merge", second, "--cases", first, "--json").json["added"] == 0
    assert (read_contents(first), second.read_bytes()) == (merged, source)


def test_show_says_whose_each_library_is(run_carl, first):
    store = CaseStore(first)
    store.belong_to("my_bot.py:MyBot")
    store.library(TASK)
    run_carl("cases", "merge", Path(__file__).parents[1] / "released" / "cases" / "raider.db", "--cases", first)
    bots = [library["bot"] for library in run_carl("cases", "show", first, "--json").json["libraries"]]
    assert bots == ["CARL", "my_bot.py:MyBot", "an unnamed bot"]
    assert "Libraries of my_bot.py:MyBot" in run_carl("cases", "show", first).out


def test_each_command_works_on_a_damaged_file_and_says_what_is_lost(run_carl, first, tmp_path):
    with closing(sqlite3.connect(first)) as connection, connection:
        connection.execute("""UPDATE cases SET utilities = '[0.1, "x"]' WHERE id = 2""")
    before = first.read_bytes()
    for arguments, key in (
        (("show", first), "cases"),
        (("export", tmp_path / "out.json", "--cases", first), "cases"),
        (("merge", first), "added"),
    ):
        told = run_carl("cases", *arguments, "--json").json
        assert told[key] == 2 and told["lost"][0].startswith("1 case ([0.1, 'x'] is not")
    assert first.read_bytes() == before


def test_export_overwrites_nothing(run_carl, first):
    before = first.read_bytes()
    assert "first.db exists" in run_carl("cases", "export", first, "--cases", first).error
    assert first.read_bytes() == before


@pytest.mark.parametrize("contents", [b"", b"not a database", None])
def test_a_bad_source_is_named_and_left_as_it_is(run_carl, tmp_path, contents):
    path = tmp_path / "source.db"
    if contents is not None:
        path.write_bytes(contents)
    assert "source.db" in run_carl("cases", "merge", path).error
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [contents] * (contents is not None)


def spoiled_export(run_carl, path, spoil):
    run_carl("cases", "export", out := path.with_suffix(".json"), "--cases", path)
    stored = json.loads(out.read_text())
    spoil(stored)
    out.write_text(json.dumps(stored))
    return out


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda stored: stored.update(version=stored["version"] + 1), "upgrade CARL"),
        (lambda stored: stored.pop("libraries"), "'libraries' is missing"),
        (lambda stored: stored.update(libraries=[7], games=[]), "1 library"),
    ],
)
def test_an_export_with_nothing_to_read_adds_nothing(run_carl, first, tmp_path, spoil, cause):
    out = spoiled_export(run_carl, first, spoil)
    assert cause in run_carl("cases", "import", out, "--cases", tmp_path / "new.db").error
    assert not (tmp_path / "new.db").exists()


@pytest.mark.parametrize(
    ("spoil", "cause", "kept"),
    [
        (lambda stored: stored.pop("games"), "each game is missing", (3, 0)),
        (lambda stored: stored["libraries"][0]["cases"][2].update(state=[1]), "each of health, troops", (2, 3)),
        (lambda stored: stored["libraries"][0]["cases"][2].update(utilities=[0, float("nan")]), "finite", (2, 3)),
        (lambda stored: stored["libraries"][0]["cases"].append(None), "1 case", (3, 3)),
        (lambda stored: stored["libraries"][0]["revisions"][0].update(changes="x"), "1 merge record", (3, 3)),
        (lambda stored: stored["libraries"][0].update(trials=-10), "not a count", (3, 3)),
        (lambda stored: stored["libraries"][0]["task"].update(actions=[]), "no actions", (0, 3)),
        (lambda stored: stored["games"][0].update(opening="\ud83d"), "surrogates", (3, 2)),
    ],
)
def test_a_bad_value_in_an_export_costs_only_itself(run_carl, first, tmp_path, spoil, cause, kept):
    out = spoiled_export(run_carl, first, spoil)
    (lost,) = run_carl("cases", "import", out, "--cases", tmp_path / "new.db", "--json").json["lost"]
    held = read_contents(tmp_path / "new.db")
    assert cause in lost and (held.case_count, len(held.games)) == kept


def test_the_commands_load_neither_numpy_nor_scipy():
    code = "import sys, carl_sc2.learning.cases.contents, carl_sc2.layers.shipped\n"
    code += "assert not {'numpy', 'scipy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
