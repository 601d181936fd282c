"""Datasets that release 49847a7 wrote."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from carl_sc2.common.errors import InputError
from carl_sc2.dataset import catalog, migration, simulated
from carl_sc2.dataset.build import Settings, build, parse_batch
from carl_sc2.dataset.info import describe
from carl_sc2.dataset.reader import Dataset
from carl_sc2.dataset.record import Kind
from carl_sc2.dataset.replay.tracker import STREAM
from carl_sc2.dataset.sources import find_sources, read_sources
from carl_sc2.dataset.store import FILE_LOG
from tests.dataset.replays import everything_in, released, stream_of, with_stream
from tests.dataset.test_build import contents, run


@pytest.fixture
def nothing(tmp_path):
    (tmp_path / "empty.SC2Replay").touch()
    return tmp_path / "empty.SC2Replay"


def test_it_opens_whole_and_loses_its_paths_when_it_is_built_into(tmp_path, nothing):
    data = released("dataset", tmp_path)
    before, told = list(contents(data).items()), describe(Dataset(data))
    assert (len(before), told["skipped"]) == (24, {"duplicate": 1, "damaged": 1, "unreadable": 1})
    (data / "games" / f".{'0a' * 8}.draft").write_text("/home/alice, left by a kill")
    assert "alice" in everything_in(data)
    assert run(nothing, data).outdated_games == 12
    assert "alice" not in everything_in(data) and "secret" not in everything_in(data)
    assert list(contents(data).items()) == before
    names = ["game.SC2Replay", "#2/game.SC2Replay", "pack.zip/final.SC2Replay", "windows.SC2Replay"]
    assert [game.source for game in Dataset(data).games()][:4] == names
    skipped = describe(Dataset(data))["skipped_files"]
    assert [each["source"] for each in skipped[:3]] == ["#3/game.SC2Replay", "pack.zip/bad.SC2Replay", "(a folder)"]
    assert skipped[0]["detail"] == "the same game as #2/game.SC2Replay"


@pytest.mark.parametrize("step", ["write_description", "finish_migration"])
def test_a_kill_on_either_side_of_the_commit_loses_nothing(tmp_path, nothing, monkeypatch, step):
    def die(*arguments, **options):
        raise KeyboardInterrupt

    data = released("dataset", tmp_path)
    before = contents(data)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(migration, step, die)
        run(nothing, data)
    run(nothing, data)
    assert contents(data) == before and "alice" not in everything_in(data)


def test_games_that_it_had_lost_stay_lost_until_they_are_restored(tmp_path, nothing):
    data = released("dataset", tmp_path)
    (data / "games/000002.parquet").unlink()
    for use in (lambda: run(nothing, data), lambda: Dataset(data)):
        with pytest.raises(InputError, match="lacks 4 of its games"):
            use()


def test_an_emptied_terrain_folder_is_a_loss(tmp_path, nothing):
    data = released("dataset", tmp_path)
    (data / "terrain").mkdir()
    with pytest.raises(InputError, match=r"terrain/.* is missing"):
        Dataset(data)
    cells = np.ones((8, 8), np.uint8)
    build([nothing], data, Settings(), captures={"Made Up LE": lambda: (cells, cells)})
    assert Dataset(data).game_count == 12


def test_a_file_of_the_users_where_the_manifest_goes_is_refused(tmp_path, nothing):
    data = released("dataset", tmp_path)
    (data / "manifest.jsonl").write_text("mine")
    with pytest.raises(InputError, match=r"manifest\.jsonl exists"):
        run(nothing, data)
    assert (data / "manifest.jsonl").read_text() == "mine" and Dataset(data).game_count == 12


def without_start_times(folder):
    """The release dated the starts of every patch with the build times of one."""
    kept = []
    for game in Dataset(folder).games():
        for view in game.views:
            events = view.record.events.copy()
            events["loop"][np.isin(events["kind"], (Kind.STARTED.value, Kind.ORDERED.value))] = 0
            kept.append(
                (game.id, view.player, game.split, view.won, sorted(events.tolist()), view.record.stats.tolist())
            )
    return kept


def test_real_games_keep_their_ids_splits_and_order_when_they_are_parsed_again(shared, tmp_path):
    data = Path(shutil.copytree(shared / "released/dataset", tmp_path / "data", copy_function=shutil.copyfile))
    for path in (data, *data.iterdir()):
        path.chmod(0o755)
    before = without_start_times(data)
    files = [shared / game.source for game in Dataset(data).games()]
    report = build(files, data, Settings(), workers=1)
    assert (report.kept, report.reparsed_games, report.outdated_games) == (14, 14, 0)
    assert without_start_times(data) == before
    assert [game.source for game in Dataset(data).games()] == [file.name for file in files]


@pytest.mark.parametrize("given", ["its own file", "another file"])
def test_its_missing_ghosts_come_back_under_the_same_id(replay, tmp_path, nothing, monkeypatch, given):
    """The id is one that today's parser does not give, as a recording's would be."""
    skinned = stream_of(replay, STREAM).replace(b"\x0cMarine", b"\x1cGhostAlternate")
    (file := tmp_path / "ghosts.SC2Replay").write_bytes(with_stream(replay, STREAM, skinned))
    data, parse_replay = released("dataset", tmp_path), simulated.parse_replay
    with monkeypatch.context() as patch:
        patch.delitem(catalog.BY_UNIT_NAME, "GhostAlternate")
        patch.setattr(
            simulated, "parse_replay", lambda *both, **rest: replace(parse_replay(*both, **rest), id="0" * 16)
        )
        table, entries = parse_batch(Settings(), list(read_sources(find_sources([file]))))
    pq.write_table(table.drop_columns(["parser", "unknown"]), data / "games/000004.parquet")
    pq.write_table(pa.Table.from_pylist(entries, FILE_LOG).drop_columns("folder_tag"), data / "files/000004.parquet")

    def ghosts():
        *_, game = Dataset(data).games()
        return game.id, sum(int((view.record.events["thing"] == catalog.NUMBER["Ghost"]).sum()) for view in game.views)

    assert ghosts()[1] == 0
    report = run(file if given == "its own file" else nothing, data)
    assert (report.games, report.reparsed_games, report.outdated_games) == (13, 1, 12)
    assert ghosts()[0] == "0" * 16 and ghosts()[1] >= skinned.count(b"GhostAlternate") > 0
    assert (run(file, data).new_files, run(file, data).reparsed_games) == (0, 0)
