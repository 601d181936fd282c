"""A bad value, row or page costs only itself."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from carl_sc2.learning.cases import opening
from carl_sc2.learning.cases.contents import Case, Contents, Library, PlayedGame, add_contents, read_contents
from carl_sc2.learning.cases.export import export_text, read_export
from carl_sc2.learning.cases.reading import salvaged
from carl_sc2.learning.cases.store import CaseStore
from carl_sc2.learning.cases.task import Task

TASKS = [Task("test", matchup, ("x", "y"), ("left", "right")) for matchup in ("TvT", "TvZ")]
CASES = tuple(Case((n / 7, 0.5), (1.0, -2e-7), "sim", "First", (3.0, 0.0)) for n in range(300))
GAME = PlayedGame("sim", "First", "Computer", "TvT", "bio", "victory")
WHOLE = Contents(tuple(Library("sim", task, 1, 30, CASES) for task in TASKS), (GAME,) * 3)
PAGE = 4096


@pytest.fixture
def path(tmp_path):
    add_contents([WHOLE], path := tmp_path / "cases.db")
    return path


def sql(path, statement, *values):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(
            "PRAGMA writable_schema = ON; UPDATE sqlite_master SET sql = replace(sql, ' NOT NULL', '')"
        )
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement, values).fetchall()


def repaired(path, caplog):
    """What a game finds. Reading gives the same and changes nothing, and the original is kept once."""
    damaged = path.read_bytes()
    read = read_contents(path)
    assert path.read_bytes() == damaged and read.lost in caplog.text
    caplog.clear()
    for _ in range(2):
        CaseStore(path)
    assert [copy.read_bytes() for copy in path.parent.glob("*.damaged-*")] == [damaged]
    assert len(caplog.messages) == 1 and read.lost in caplog.text and "cases.db.damaged-1" in caplog.text
    assert read_contents(path) == read and not read_contents(path).losses
    return read


@pytest.mark.parametrize("column", ["state", "utilities", "evidence"])
@pytest.mark.parametrize(
    "value",
    [
        *('[0.1, "x"]', '[0.1, "2"]', "[NaN, 0]", "[1e999, 0]", "[1e308, 0]", "[null, 0]", "[true, 0]", "[[1], 0]"),
        *("[1]", "[1, 2, 3]", "[1, ", "[1, 2], [3, 4]", "{}", "", 7, b"\xff"),
    ],
)
def test_a_bad_value_costs_its_case(path, caplog, column, value):
    sql(path, f"UPDATE cases SET {column} = ? WHERE id = 5", value)
    first, second = repaired(path, caplog).libraries
    assert (first.cases, second.cases) == (CASES[:4] + CASES[5:], CASES) and "1 case (" in caplog.text


@pytest.mark.parametrize(
    ("statement", "cases", "games"),
    [
        ("UPDATE cases SET state = NULL WHERE id = 5", 599, 3),
        ("UPDATE cases SET evidence = '[-1, 0]' WHERE id = 5", 599, 3),
        ("UPDATE cases SET library_id = 9 WHERE id = 5", 599, 3),
        ("UPDATE cases SET unmeasured = '[2]' WHERE id = 5", 599, 3),
        ("UPDATE cases SET origin_map = NULL WHERE id = 5", 600, 3),
        ("UPDATE cases SET origin_map = CAST(x'ff' AS TEXT) WHERE id = 5", 600, 3),
        ("UPDATE libraries SET trials = 'many'", 600, 3),
        ("UPDATE libraries SET scenario = NULL, feature_version = 'x' WHERE id = 1", 600, 3),
        ("UPDATE libraries SET saves = '['", 600, 3),
        ("UPDATE libraries SET features = '[\"x' WHERE id = 1", 300, 3),
        ("UPDATE games SET opening = NULL WHERE id = 2", 600, 2),
        ("UPDATE games SET ids = 'x' WHERE id = 2", 600, 3),
        ("ALTER TABLE games RENAME TO gomes", 600, 3),
        ("ALTER TABLE cases DROP COLUMN origin_map", 600, 3),
    ],
)
def test_a_bad_row_costs_no_other(path, caplog, statement, cases, games):
    sql(path, statement)
    kept = repaired(path, caplog)
    assert (kept.case_count, len(kept.games)) == (cases, games)


def test_any_zeroed_page_costs_only_the_rows_on_it(path, caplog):
    whole, lost_cases, lost_games = path.read_bytes(), 0, 0
    for start in range(0, len(whole), PAGE):
        path.write_bytes(whole[:start] + bytes(PAGE) + whole[start + PAGE :])
        kept = repaired(path, caplog)
        assert [library.task for library in kept.libraries] == TASKS
        assert all(set(library.cases) <= set(CASES) for library in kept.libraries)
        lost_cases, lost_games = lost_cases + 600 - kept.case_count, lost_games + 3 - len(kept.games)
        path.with_name("cases.db.damaged-1").unlink()
    assert (lost_cases, lost_games) == (600, 3)


@pytest.mark.parametrize(
    ("old", "new"), [(b'"left"', b'"left!'), (b"origin_map", b"origin_mop"), (b"SQLite", b"??????")]
)
def test_a_damaged_name_in_the_header_the_schema_or_a_librarys_row_costs_no_case(path, caplog, old, new):
    path.write_bytes(path.read_bytes().replace(old, new, 1))
    assert repaired(path, caplog) == WHOLE


def test_a_truncated_file_keeps_the_pages_before_the_cut(path, caplog):
    path.write_bytes(path.read_bytes()[: -2 * PAGE - 100])
    assert 400 < repaired(path, caplog).case_count < 600


def test_rows_that_spill_over_several_pages_are_read_too(path):
    long = PlayedGame("sim", "First", "Computer", "TvT", "o" * 3 * PAGE, None)
    add_contents([Contents((), (long,))], path)
    assert salvaged(path) == read_contents(path) and salvaged(path).games[-1] == long


@pytest.mark.parametrize("statement", ["UPDATE revisions SET changes = x'00'", "DELETE FROM cases WHERE id = 5"])
def test_a_backup_gives_back_what_was_lost_and_counts_nothing_twice(path, statement):
    store = CaseStore(path, engine="sim")
    store.library(TASKS[0]).evidence[:10] += 1
    store.save()
    backup = read_contents(shutil.copy(path, path.with_name("backup.db")))
    sql(path, statement)
    store = CaseStore(path, engine="sim")
    store.library(TASKS[0]).evidence[0] += 1
    store.save()
    add_contents([backup], path)
    cases = read_contents(path).libraries[0].cases
    assert cases[0].evidence == (5, 2) and set(cases[1:]) == set(backup.libraries[0].cases[1:])


def test_a_value_that_goes_bad_during_a_game_ends_nothing(path):
    store = CaseStore(path, engine="sim")
    store.library(TASKS[0]).utilities[0] += 1
    sql(path, "UPDATE cases SET utilities = '[1, ' WHERE id = 1")
    store.save()
    assert store.save_error is not None


def test_of_two_games_that_find_the_damage_at_once_only_one_replaces_the_file(path, monkeypatch):
    def overtaken(*arguments):
        monkeypatch.undo()
        CaseStore(path).note_game("TvT", "bio")
        opening._rebuild(*arguments)

    path.write_bytes(b"?" * 5000)
    monkeypatch.setattr(opening, "_rebuild", overtaken)
    assert CaseStore(path).games_played() == 1
    assert [file.read_bytes() for file in path.parent.glob("*damaged*")] == [b"?" * 5000]


def test_an_export_that_was_cut_off_keeps_the_cases_before_the_cut(tmp_path, caplog):
    text = export_text(WHOLE)
    (path := tmp_path / "cases.json").write_text(text[: text.rindex(json.dumps(CASES[100].state)) + 5])
    first, second = read_export(path).libraries
    assert (first.cases, second.cases) == (CASES, CASES[:100]) and "all after character" in caplog.text


@pytest.mark.parametrize("indent", [None, 4])
@pytest.mark.parametrize("bad", [b"x", b"0.1.2", b"\xff\0", b'"', b"1]"])
def test_a_value_of_an_export_that_is_not_json_costs_only_its_case(tmp_path, caplog, bad, indent):
    text = json.dumps(json.loads(export_text(WHOLE)), indent=indent).encode()
    (path := tmp_path / "cases.json").write_bytes(text.replace(repr(CASES[4].state[0]).encode(), bad, 1))
    first, second = (read := read_export(path)).libraries
    assert (first.cases, second.cases, read.games) == (CASES[:4] + CASES[5:], CASES, WHOLE.games)
    assert "1 case (" in caplog.text


@pytest.mark.parametrize(("before_second", "libraries"), [(3 * PAGE, 2), (PAGE // 2, 1)])
def test_a_zeroed_block_of_an_export_gives_no_library_the_cases_of_another(tmp_path, caplog, before_second, libraries):
    text = export_text(WHOLE).encode()
    start = text.index(b"TvZ") - before_second
    (path := tmp_path / "cases.json").write_bytes(text[:start] + bytes(PAGE) + text[start + PAGE :])
    first, *others = (read := read_export(path)).libraries
    assert first.cases == CASES[: len(first.cases)] and len(first.cases) > 200 and "characters" in caplog.text
    assert (tuple(others), read.games) == (WHOLE.libraries[1:libraries], WHOLE.games)


def test_an_export_whose_counts_were_saved_with_a_point_is_whole(tmp_path):
    (path := tmp_path / "cases.json").write_text(json.dumps(json.loads(export_text(WHOLE), parse_int=float)))
    assert read_export(path) == WHOLE and not read_export(path).losses
