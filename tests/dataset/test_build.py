import json
import os
import shutil
import subprocess
import sys
import time
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
from distributed import LocalCluster

from carl_sc2.common.errors import InputError
from carl_sc2.dataset import store
from carl_sc2.dataset.build import Settings, build
from carl_sc2.dataset.columns import ALL
from carl_sc2.dataset.examples import paper_examples
from carl_sc2.dataset.features import features
from carl_sc2.dataset.info import describe
from carl_sc2.dataset.reader import Dataset
from carl_sc2.dataset.split import game_id, split_of
from carl_sc2.dataset.writer import open_writer
from tests.dataset.made_up import write_replays
from tests.dataset.replays import everything_in


def run(source, out, **options):
    return build([source], out, Settings(), **{"workers": 1, **options})


def contents(folder):
    return {
        (game.id, view.player): (game.split, view.won, view.record.events.tobytes(), view.record.stats.tobytes())
        for game in Dataset(folder).games()
        for view in game.views
    }


def reasons(folder):
    return {name.rpartition("/")[2]: entry["reason"] for name, entry in store.read_file_log(folder).items()}


def test_stored_games_read_back_as_they_were_parsed(folder, tmp_path, games):
    run(folder, tmp_path / "out")
    stored = {game.id: game for game in Dataset(tmp_path / "out").games()}
    assert len(stored) == 4
    for game in games:
        for parsed, read in zip(game.views, stored[game.id].views, strict=True):
            assert (parsed.won, parsed.apm, parsed.mmr) == (read.won, read.apm, read.mmr)
            assert np.array_equal(*(features(view.record, [0, 9000], ALL) for view in (parsed, read)))
    assert [game.matchup for game in Dataset(tmp_path / "out").games(matchup="PvZ")] == ["PvZ"]


def test_a_matchup_is_named_from_either_side_and_an_unknown_name_is_refused(small_dataset):
    dataset = Dataset(small_dataset)
    assert [game.matchup for game in dataset.games(None, "PvT")] == ["TvP"] * 6
    for names in (("val", None), (None, "TvX")):
        with pytest.raises(InputError, match="choose from"):
            next(dataset.games(*names))


def test_parquet_readers_open_it_without_us(small_dataset):
    table = pq.read_table(small_dataset / "games").to_pylist()
    names = json.loads((small_dataset / "dataset.json").read_text())
    row = next(row for row in table if row["race"] == "Terran")
    first = [
        (names["kinds"][kind], names["things"][thing])
        for kind, thing in zip(row["event_kind"], row["event_thing"], strict=True)
    ]
    assert Counter(first[:13]) == {("appeared", "SCV"): 12, ("appeared", "CommandCenter"): 1}
    assert (row["minerals"][0], row["workers"][0]) == (50, 12)


def test_splits_are_by_game_with_winners_and_losers_even(small_dataset):
    index = Dataset(small_dataset).index()
    assert set(Counter((row["game"], row["split"], row["won"]) for row in index).values()) == {1}
    assert set(Counter((row["game"], row["split"]) for row in index).values()) == {2}
    shares = Counter(split_of(game_id(b"%d" % number)) for number in range(20_000))
    assert [shares[split] / 2000 for split in ("train", "validation", "test")] == pytest.approx([7, 1, 2], abs=0.1)


def test_building_again_handles_only_new_files_and_moves_no_game(folder, tmp_path, many_replays, small_dataset):
    out = tmp_path / "out"
    run(folder, out)
    before = contents(out)
    assert run(folder, out).new_files == 0
    report = build([folder, many_replays], out, Settings(), workers=1)
    assert (report.files, report.new_files, report.skipped["duplicate"]) == (28, 24, 4)
    assert before.items() < contents(out).items()
    assert contents(out) == contents(small_dataset)


def test_a_file_that_was_still_being_copied_is_taken_once_whole(folder, tmp_path, replay):
    file = folder / "PvT.SC2Replay"
    file.write_bytes(replay[:2000])
    assert run(folder, tmp_path / "out").skipped == {"cut off": 1}
    file.write_bytes(replay)
    assert run(folder, tmp_path / "out").kept == 4
    os.utime(file, (1, 1))
    report = run(folder, tmp_path / "out")
    assert (report.new_files, report.kept, len(Dataset(tmp_path / "out").index())) == (1, 4, 8)


def test_folders_packs_and_odd_names_are_all_searched(folder, tmp_path):
    first, second, third, fourth = sorted(folder.iterdir())
    (deep := folder / "시즌 1" / "[final]").mkdir(parents=True)
    first.rename(deep / "결승.sc2replay")
    second.rename(deep / "LOUD.SC2REPLAY")
    with zipfile.ZipFile(deep / "pack.ZIP", "w", zipfile.ZIP_DEFLATED) as pack:
        pack.write(third, "день 1/a.SC2Replay")
        pack.write(fourth, "copy.SC2Replay")
        pack.writestr("__MACOSX/._a.SC2Replay", b"attributes")
        pack.writestr("readme.txt", b"hello")
    third.unlink()
    (folder / "half.zip").write_bytes((deep / "pack.ZIP").read_bytes()[:3000])
    (folder / "empty.SC2Replay").touch()
    (folder / "page.SC2Replay").write_text("<html>")
    (folder / "notes.txt").write_text("not asked for")
    report = build([folder, deep, fourth], tmp_path / "out", Settings(), workers=1)
    assert (report.files, report.kept) == (8, 4)
    assert report.skipped == {"duplicate": 1, "cut off": 1, "empty file": 1, "not a replay": 1}


@pytest.mark.skipif(sys.platform != "linux", reason="needs links, pipes and names that are not text")
def test_loops_of_links_dead_links_and_pipes_stop_nothing(folder, tmp_path):
    (folder / "again").symlink_to(folder)
    (folder / "dead.SC2Replay").symlink_to(folder / "nowhere")
    os.mkfifo(folder / "pipe.SC2Replay")
    next(folder.glob("PvZ*")).rename(folder / os.fsdecode(b"caf\xe9.SC2Replay"))
    report = run(folder, tmp_path / "out")
    assert (report.kept, report.skipped) == (4, {"unreadable": 1, "not a replay": 1})


def test_a_folder_that_cannot_be_listed_is_skipped_until_it_can(folder, tmp_path, monkeypatch):
    (locked := folder / "My Music").mkdir()
    next(folder.glob("PvZ*")).rename(locked / "game.SC2Replay")
    scandir = os.scandir

    def refusing(path):
        if os.fspath(path) == str(locked):
            raise PermissionError(13, "Access is denied", path)
        return scandir(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refusing)
        report = run(folder, tmp_path / "out")
    assert (report.kept, report.skipped) == (3, {"unreadable": 1})
    assert "My Music" not in everything_in(tmp_path / "out")
    assert report.paths == {"(a folder)": str(locked.resolve())}
    assert run(folder, tmp_path / "out").kept == 4
    assert describe(Dataset(tmp_path / "out"))["skipped"] == {}


def test_a_pack_is_not_called_cut_off_once_it_is_whole_and_one_inside_it_is_named(folder, tmp_path):
    pack, out = tmp_path / "pack.zip", tmp_path / "out"
    whole = Path(shutil.make_archive(tmp_path / "inner", "zip", folder))
    pack.write_bytes(whole.read_bytes()[:3000])
    assert run(pack, out).skipped == describe(Dataset(out))["skipped"] == {"cut off": 1}
    whole.rename(folder / whole.name)
    shutil.make_archive(tmp_path / "pack", "zip", tmp_path, folder.name)
    assert run(pack, out).kept == 4
    (skipped,) = describe(Dataset(out))["skipped_files"]
    assert skipped["source"].endswith("inner.zip") and "unzip the outer one" in skipped["detail"]


def test_a_damaged_or_oversized_member_of_a_pack_stops_nothing(folder, tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "pack.zip", "w") as pack:
        for file in sorted(folder.iterdir()):
            pack.write(file, file.name)
        pack.writestr("bomb.SC2Replay", bytes(2**21), zipfile.ZIP_DEFLATED)
    data = (tmp_path / "pack.zip").read_bytes()
    (tmp_path / "pack.zip").write_bytes(data[:2000] + b"oops" + data[2004:])
    monkeypatch.setattr("carl_sc2.dataset.sources.MOST_REPLAY_BYTES", 2**20)
    report = run(tmp_path / "pack.zip", tmp_path / "out")
    assert (report.kept, report.skipped) == (3, {"damaged": 1, "too large": 1})


def test_a_killed_build_resumes_with_nothing_lost(tmp_path):
    source, out = write_replays(tmp_path / "replays", 330), tmp_path / "out"
    process = subprocess.Popen(
        [sys.executable, "-m", "carl_sc2", "dataset", "build", source, "--out", out, "--workers", "2"]
    )
    while not store.shards(out, store.FILES):
        assert process.poll() is None
        time.sleep(0.002)
    process.kill()
    process.wait()
    assert 0 < run(source, out).new_files < 330
    run(source, tmp_path / "whole")
    assert contents(out) == contents(tmp_path / "whole")
    assert len(Dataset(out).index()) == len(contents(out))


def test_a_dask_cluster_of_two_workers_builds_the_same_dataset(many_replays, tmp_path, small_dataset):
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        run(many_replays, tmp_path / "out", scheduler=cluster.scheduler_address)
    assert contents(tmp_path / "out") == contents(small_dataset)
    assert reasons(tmp_path / "out") == reasons(small_dataset)


def test_what_is_not_ours_or_is_newer_is_refused_and_left_alone(folder, tmp_path):
    with pytest.raises(InputError, match="holds other files"):
        run(folder, folder)
    out = tmp_path / "out"
    run(folder, out)
    with pytest.raises(InputError, match="`build --route tracker`; use the same options"):
        build([folder], out, Settings(strict_msc=True))
    with (
        open_writer(out, {"route": "tracker", "strict_msc": False}),
        pytest.raises(InputError, match="another build"),
    ):
        run(folder, out)
    ours = (out / "dataset.json").read_text()
    (out / "dataset.json").write_text(ours.replace("CARL dataset", "images"))
    with pytest.raises(InputError, match="not CARL's"):
        run(folder, out)
    newer = ours.replace('"version": 2', '"version": 3').replace('"settings"', '"options"')
    (out / "dataset.json").write_text(newer)
    for use in (lambda: run(folder, out), lambda: Dataset(out)):
        with pytest.raises(InputError, match=r"format 3 .* upgrade CARL"):
            use()
    assert (out / "dataset.json").read_text() == newer


def test_the_papers_examples_line_up(small_dataset):
    examples = list(paper_examples(Dataset(small_dataset), "build", matchup="PvZ"))
    assert len({(example.race, example.features.shape[1], example.actions) for example in examples}) == 2
    for example in examples[:2]:
        assert len(example.labels) == len(example.features) > 100
        assert example.labels.max() < example.actions
        assert example.planes(slice(20, 40)).shape == (20, 13, 64, 64)


def test_training_and_live_code_import_only_what_their_hosts_have():
    absent = "sc2", "sqlalchemy", "numba"
    check = "import sys, {}; print(*(name for name in {} if name in sys.modules))"
    for modules, names in (
        ("carl_sc2.dataset.examples", (*absent, "s2clientprotocol")),
        ("carl_sc2.dataset.live.observer, carl_sc2.dataset.features", (*absent, "pyarrow")),
    ):
        assert subprocess.check_output([sys.executable, "-c", check.format(modules, names)], text=True).split() == []
