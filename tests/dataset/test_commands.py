import os
import shutil
import subprocess
import sys
from itertools import islice

import numpy as np
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

from carl_sc2.common.errors import InputError
from carl_sc2.dataset import export
from carl_sc2.dataset.columns import PAPER_BUILD, PAPER_WIN
from carl_sc2.dataset.examples import paper_columns, paper_examples, task_rows
from carl_sc2.dataset.features import features
from carl_sc2.dataset.reader import Dataset
from carl_sc2.gamedata.units import Race
from tests.dataset.made_up import made_up_replay


def test_build_reports_files_kept_and_skipped(folder, tmp_path, run_carl):
    (folder / "empty.SC2Replay").touch()
    report = run_carl("dataset", "build", folder, "--out", tmp_path / "out", "--json").json
    assert (report["files"], report["kept"], report["skipped"]) == (5, 4, {"empty file": 1})
    strict = run_carl("dataset", "build", folder, "--out", tmp_path / "strict", "--strict-msc", "--json").json
    assert strict["skipped"]["no MMR"] == 4


def test_bad_arguments_exit_2_and_write_nothing(folder, tmp_path, run_carl, monkeypatch):
    monkeypatch.setenv("SC2PATH", str(tmp_path))
    (tmp_path / "bare").mkdir()
    for arguments, message in [
        ([tmp_path / "absent"], "does not exist"),
        ([tmp_path / "bare"], "no replays or recordings"),
        ([folder, "--route", "traker"], "choose from: tracker, game"),
        ([folder, "--route", "game"], "holds no Versions"),
        ([folder, "--maps", tmp_path / "bare"], "no captured maps"),
        ([folder, "--workers", "0"], "1 or more"),
    ]:
        assert message in run_carl("dataset", "build", *arguments, "--out", tmp_path / "out").error
        assert not (tmp_path / "out").exists()
    assert "not a dataset" in run_carl("dataset", "info", folder).error


def test_info_gives_table_1_label_shares_and_each_skip(folder, tmp_path, run_carl):
    (folder / "empty.SC2Replay").touch()
    (folder / "tie.SC2Replay").write_bytes(made_up_replay("ZvZ", results=(3, 3)))
    run_carl("dataset", "build", folder, "--out", out := tmp_path / "out")
    info = run_carl("dataset", "info", out, "--json").json
    assert list(info["matchups"].items()) == [("TvT", 1), ("TvP", 1), ("TvZ", 1), ("PvP", 0), ("PvZ", 1), ("ZvZ", 0)]
    assert (info["games"], len(info["skipped_files"])) == (4, 2)
    assert info["engines"] == {"sc2": info["games"]}
    for shares in info["labels"].values():
        assert sum(shares.values()) == pytest.approx(1)
        assert 0.4 < shares["Nothing"] < 0.9
    text = run_carl("dataset", "info", out, "--all").out
    assert all(f"{entry['source']}: {entry['detail']}" in text for entry in info["skipped_files"])


def test_info_prints_any_name_to_a_windows_pipe(tmp_path, run_carl):
    (replay := tmp_path / "결승.SC2Replay").touch()
    run_carl("dataset", "build", replay, "--out", tmp_path / "out")
    command = [sys.executable, "-m", "carl_sc2", "dataset", "info", tmp_path / "out"]
    assert rb"\uacb0\uc2b9.SC2Replay" in subprocess.check_output(
        command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )


def test_a_real_games_structures_stand_where_its_maps_capture_can_be_walked(shared, tmp_path, run_carl):
    (maps := tmp_path / "maps").mkdir()
    shutil.copy(shared / "maps" / "EverDreamLE.xz", maps)
    run_carl(
        "dataset", "build", shared / "replays/mixed/703aa81b9e3c.SC2Replay", "--out", tmp_path / "out", "--maps", maps
    )
    known = next(paper_examples(Dataset(tmp_path / "out"), "win")).planes(slice(50, 51))[0]
    assert known[1][known[4] > 0].min() > 0.4


def test_terrain_comes_from_a_capture_of_the_same_name_and_is_restored_when_damaged(capture_file, tmp_path, run_carl):
    (maps := tmp_path / "maps").mkdir()
    shutil.copy(capture_file, maps / "MesaAIE.xz")
    (replays := tmp_path / "replays").mkdir()
    for seed, name in enumerate(("Mesa AIE", "Other")):
        (replays / f"{seed}.SC2Replay").write_bytes(made_up_replay("PvT", seed, map_name=name))
    run_carl("dataset", "build", replays, "--out", tmp_path / "out", "--maps", maps)
    known, _, unknown, _ = (each.planes(slice(50, 51))[0] for each in paper_examples(Dataset(tmp_path / "out"), "win"))
    assert known[1].any() and not unknown[:2].any()
    (terrain,) = (tmp_path / "out" / "terrain").iterdir()
    build, whole = ("dataset", "build", replays, "--out", tmp_path / "out"), terrain.read_bytes()
    for harm, cause in ((lambda: terrain.write_bytes(whole[:-30]), "damaged"), (terrain.unlink, "missing")):
        harm()
        with pytest.raises(InputError, match=f"{terrain.name} is {cause}"):
            Dataset(tmp_path / "out")
        assert "--maps" in run_carl(*build).error
        assert run_carl(*build, "--maps", maps).status == 0
        assert np.array_equal(next(paper_examples(Dataset(tmp_path / "out"), "win")).planes(slice(50, 51))[0], known)


def test_export_writes_named_columns_with_labels(folder, tmp_path, run_carl):
    run_carl("dataset", "build", folder, "--out", tmp_path / "out")
    options = ("--out", tmp_path / "tables", "--rows", "paper", "--json")
    written = run_carl("dataset", "export", tmp_path / "out", *options).json["rows"]
    table = pq.read_table(tmp_path / "tables" / "Zerg_vs_Protoss.parquet")
    example = next(
        each for each in paper_examples(Dataset(tmp_path / "out"), "build", matchup="PvZ") if each.race is Race.ZERG
    )
    assert len(written) == 7
    names = paper_columns("build", Race.ZERG, Race.PROTOSS).names
    assert np.array_equal(np.column_stack([table[name] for name in names]), example.features)
    assert {"Nothing", "Drone", "Roach"} < set(table["action"].to_pylist())
    assert "in use" in run_carl("dataset", "export", tmp_path / "out", "--out", folder).error


@pytest.mark.parametrize(("task", "columns"), [("build", PAPER_BUILD), ("win", PAPER_WIN)])
def test_an_exports_folder_reads_as_one_table_with_every_matchups_columns(folder, tmp_path, run_carl, task, columns):
    """pandas.read_parquet is pyarrow's read_table."""
    run_carl("dataset", "build", folder, "--out", tmp_path / "out")
    run_carl("dataset", "export", tmp_path / "out", "--out", tmp_path / "tables", "--task", task, "--rows", "paper")
    table = pq.read_table(tmp_path / "tables")
    for game in Dataset(tmp_path / "out").games():
        for view in game.views:
            rows = table.filter((pc.field("game") == game.id) & (pc.field("player") == view.player))
            expected = features(view.record, task_rows(game, view, task)[0], columns)
            assert np.allclose(np.column_stack([rows[name] for name in columns.names]), expected, atol=1e-6)
            flags = {name for name in rows.column_names[-6:] if rows[name][0].as_py()}
            assert flags == {
                f"race_{view.record.race.name.lower()}",
                f"enemy_race_{view.record.enemy_race.name.lower()}",
            }


@pytest.mark.parametrize(("task", "columns"), [("build", PAPER_BUILD), ("win", PAPER_WIN)])
def test_an_export_has_the_rows_that_are_scored_in_each_split(small_dataset, tmp_path, run_carl, task, columns):
    command = ("dataset", "export", small_dataset, "--out", tmp_path / "tables", "--task", task)
    run_carl(*command)
    table = pq.read_table(tmp_path / "tables")
    assert set(columns.names) < set(table.column_names)
    assert len(table["row_id"].unique()) == table.num_rows
    assert set(table["split"].to_pylist()) == {"train", "validation", "test"}
    test = table.filter(pc.field("split") == "test")
    assert test.num_rows == run_carl("evaluate", small_dataset, "--json").json[task]["rows"]
    run_carl(*command, "--split", "test")
    assert pq.read_table(tmp_path / "tables").equals(test)


def test_an_export_replaces_an_earlier_one_whole_and_nothing_else(folder, tmp_path, run_carl):
    run_carl("dataset", "build", folder, "--out", tmp_path / "four")
    run_carl("dataset", "build", min(folder.iterdir()), "--out", tmp_path / "one")
    tables = tmp_path / "tables"
    assert len(run_carl("dataset", "export", tmp_path / "four", "--out", tables, "--json").json["rows"]) == 7
    again = ("dataset", "export", tmp_path / "one", "--out", tables)
    assert list(run_carl(*again, "--json").json["rows"]) == sorted(path.name for path in tables.iterdir())
    edited = min(tables.iterdir())
    pq.write_table(pq.read_table(edited).slice(0, 5), edited)
    assert f"{edited.name} exists" in run_carl(*again).error
    assert pq.read_metadata(edited).num_rows == 5


def test_an_export_that_is_stopped_leaves_no_table_and_can_be_run_again(small_dataset, tmp_path, monkeypatch):
    def stopped(games):
        yield from islice(row_groups(games), 3)
        raise KeyboardInterrupt

    row_groups = export._row_groups
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(export, "_row_groups", stopped)
        export.export(Dataset(small_dataset), tmp_path, export.ExportedRows("win"))
    assert not list(tmp_path.iterdir())
    monkeypatch.setattr(export, "VIEWS_A_ROW_GROUP", 3)
    written = export.export(Dataset(small_dataset), tmp_path, export.ExportedRows("win", is_paper=True))
    assert {path.name: pq.read_metadata(path).num_rows for path in tmp_path.iterdir()} == written
    assert sum(written.values()) == sum(len(each.features) for each in paper_examples(Dataset(small_dataset), "win"))
