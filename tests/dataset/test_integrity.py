"""A dataset that has lost a file is refused, and building it again mends it."""

import shutil

import pyarrow.parquet as pq
import pytest

from carl_sc2.common.errors import InputError
from carl_sc2.dataset import build as pipeline
from carl_sc2.dataset import writer
from carl_sc2.dataset.reader import Dataset
from tests.dataset.replays import released
from tests.dataset.test_build import contents, reasons, run


@pytest.fixture
def out(folder, tmp_path, monkeypatch):
    """Four games and an empty file, in three shards."""
    monkeypatch.setitem(pipeline.BATCH_FILES, pipeline.ParseRoute.TRACKER, 2)
    (folder / "Empty.SC2Replay").touch()
    run(folder, tmp_path / "out")
    return tmp_path / "out"


def remove(path):
    path.unlink()


def cut(path):
    path.write_bytes(path.read_bytes()[:-50])


def zero(path):
    data = path.read_bytes()
    path.write_bytes(data[:60] + bytes(40) + data[100:])


@pytest.mark.parametrize(
    ("names", "harm", "cause"),
    [
        ("games/000002.parquet", remove, "games/000002.parquet is missing, so it lacks 2 of its games"),
        ("games/000003.parquet files/000003.parquet", remove, "lacks 1 of its games"),
        ("games/000001.parquet", zero, "games/000001.parquet is damaged"),
        ("games/000001.parquet", cut, "games/000001.parquet is damaged"),
        ("files/000001.parquet", remove, "files/000001.parquet is missing"),
        ("files/000002.parquet", zero, "files/000002.parquet is damaged"),
        ("manifest.jsonl", zero, "manifest.jsonl is damaged"),
        ("manifest.jsonl games/000003.parquet", remove, "lacks 1 of its games"),
    ],
)
def test_every_reader_refuses_a_dataset_that_is_not_whole_until_it_is_built_again(
    folder, out, tmp_path, run_carl, names, harm, cause
):
    before = contents(out), reasons(out), sorted(row["source"] for row in Dataset(out).index())
    for name in names.split():
        harm(out / name)
    elsewhere = ("--out", tmp_path / "new")
    for command in (("dataset", "info"), ("evaluate",), ("train", *elsewhere), ("dataset", "export", *elsewhere)):
        error = run_carl(*command, out).error
        assert cause in error and "carl dataset build" in error
    assert not (tmp_path / "new").exists()
    assert run(folder, out).games == 4
    assert (contents(out), reasons(out), sorted(row["source"] for row in Dataset(out).index())) == before
    assert len(pq.read_table(out / "games")) == 8


def test_a_build_that_cannot_restore_the_games_says_so_until_they_are_given_up(folder, out, run_carl):
    (out / "games/000002.parquet").unlink()
    build = ("dataset", "build", min(folder.glob("PvZ*")), "--out", out)
    assert "lacks 1 of its games" in run_carl(*build).error
    assert "lacks 1 of its games" in run_carl("dataset", "info", out).error
    assert run_carl(*build, "--forget-lost", "--json").json["games"] == Dataset(out).game_count == 3
    assert run(folder, out).games == 4


def test_a_shard_that_is_put_back_after_its_games_were_restored_does_not_count_them_twice(folder, out, tmp_path):
    shutil.move(out / "games/000002.parquet", tmp_path)
    run(folder, out)
    shutil.move(tmp_path / "000002.parquet", out / "games")
    with pytest.raises(InputError, match=r"000002\.parquet repeats games"):
        Dataset(out)


def test_a_shard_that_the_user_edited_is_set_aside_and_not_deleted(folder, out):
    shard = out / "games/000002.parquet"
    pq.write_table(pq.read_table(shard).slice(0, 2), shard)
    edited = shard.read_bytes()
    assert run(folder, out).games == 4
    assert [path.read_bytes() for path in shard.parent.glob(".*.damaged")] == [edited]


def test_a_build_that_is_killed_between_the_halves_of_a_shard_leaves_a_dataset_that_opens(
    folder, tmp_path, monkeypatch
):
    def die_at_the_file_log(path):
        if path.parent.name == "files":
            raise KeyboardInterrupt
        return whole_file(path)

    whole_file = writer.whole_file
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(writer, "whole_file", die_at_the_file_log)
        run(folder, tmp_path / "out")
    assert Dataset(tmp_path / "out").game_count == 4
    assert (run(folder, tmp_path / "out").kept, len(Dataset(tmp_path / "out").index())) == (4, 8)


@pytest.mark.parametrize(
    ("names", "harm"),
    [
        ("games/000003.parquet", remove),
        ("games/000001.parquet", zero),
        ("files/000003.parquet", remove),
        ("files/000001.parquet", cut),
        ("games/000002.parquet files/000002.parquet", remove),
    ],
)
def test_a_released_dataset_that_is_not_whole_is_refused_too(tmp_path, names, harm):
    data = released("dataset", tmp_path)
    for name in names.split():
        harm(data / name)
    with pytest.raises(InputError, match=f"not whole: .*{names[-14:]}"):
        Dataset(data)
