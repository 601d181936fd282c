"""What `train`, `evaluate` and `analyze` may write over, and the folders that release 49847a7 wrote."""

import gzip
import shutil
import sys
from pathlib import Path

import pytest
import torch

from carl_sc2.learning.network import Compact, Shape
from carl_sc2.learning.paper.networks import Sizes, Spatial
from carl_sc2.learning.training import devices
from carl_sc2.learning.weights import SHIPPED, load_model
from tests.dataset.replays import everything_in, released

CELL = "compact-win-TvP"
CELLS = ("--model", "compact", "--task", "win", "--matchup", "TvP", "--matchup", "ZvT")


@pytest.fixture
def data(tmp_path):
    return released("dataset", tmp_path)


@pytest.fixture
def run(tmp_path):
    return released("train", tmp_path)


def test_a_released_run_resumes_on_its_migrated_dataset_and_its_report_follows(data, run, tmp_path, run_carl):
    (tmp_path / "empty.SC2Replay").touch()
    assert run_carl("dataset", "build", tmp_path / "empty.SC2Replay", "--out", data).status == 0
    resumed = run_carl("train", data, "--out", run, *CELLS[:-2], "--resume", "--epochs", 2, "--json")
    assert "epoch 2" in resumed.err and "epoch 1" not in resumed.err
    assert resumed.json["earlier_networks"] == ["compact-win-ZvT"]
    assert len(load_model(CELL, run).about["curve"]) == 2
    assert (run / "report/.carl-outputs.jsonl").exists()
    assert tmp_path.name not in everything_in(run)


@pytest.mark.parametrize(
    "name", [f"{CELL}.pt", f"checkpoints/{CELL}.pt", f"curves/{CELL}.csv", f"curves/{CELL}.png", "curves"]
)
def test_train_refuses_a_file_of_the_users_before_it_trains(data, tmp_path, run_carl, name):
    (mine := tmp_path / "out" / name).parent.mkdir(parents=True)
    mine.write_text("mine")
    assert mine.name in run_carl("train", data, "--out", tmp_path / "out", *CELLS, "--resume").error
    assert [path.read_text() for path in (tmp_path / "out").rglob("*") if path.is_file()] == ["mine"]


@pytest.mark.parametrize(("command", "name"), [("train", f"curves/{CELL}.png"), ("evaluate", "report/figure3.png")])
def test_a_lone_plot_of_the_same_size_is_the_users(data, run, tmp_path, run_carl, command, name):
    (mine := tmp_path / "out" / name).parent.mkdir(parents=True)
    shutil.copy(run / name, mine)
    options = ("--out", tmp_path / "out", *CELLS) if command == "train" else ("--out", mine.parent, "--models", run)
    assert f"{mine.name} exists" in run_carl(command, data, *options).error


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege")
@pytest.mark.parametrize("name", ["win.pt", "compact-win-PvZ.pt"])
def test_evaluate_does_not_pass_over_a_link_that_leads_nowhere(data, run, run_carl, name):
    (run / name).symlink_to("gone.pt")
    assert f"{name} is missing" in run_carl("evaluate", data, "--models", run).error


def test_resuming_keeps_weights_that_another_run_trained(data, run, tmp_path, run_carl):
    assert run_carl("train", data, "--out", tmp_path / "other", *CELLS, "--epochs", 1).status == 0
    shutil.copy(tmp_path / "other" / f"{CELL}.pt", run)
    before = everything_in(run)
    assert f"{CELL}.pt exists" in run_carl("train", data, "--out", run, *CELLS, "--resume").error
    assert everything_in(run) == before


def test_resuming_on_other_games_adds_no_network_beside_the_stale_ones(run, small_dataset, run_carl):
    before = everything_in(run)
    command = ("train", small_dataset, "--out", run, *CELLS[:4], "--matchup", "PvZ", *CELLS[4:], "--resume")
    assert "another set of games" in run_carl(*command).error
    assert everything_in(run) == before


@pytest.mark.parametrize("name", [f"{CELL}.pt", f"checkpoints/{CELL}.pt"])
def test_a_run_with_zeroed_bytes_does_not_resume(data, run, run_carl, name):
    contents = (run / name).read_bytes()
    (run / name).write_bytes(contents[:9000] + bytes(200) + contents[9200:])
    assert "is damaged" in run_carl("train", data, "--out", run, *CELLS, "--resume").error


@pytest.mark.parametrize("name", ["compact-win-ZvT", "compact-win-PvT", "compact-build-TvP", "global-win-TvP", "win"])
def test_a_released_network_under_anothers_name_is_not_scored(data, run, run_carl, name):
    """TvP and ZvT have one width."""
    assert list(run_carl("evaluate", data, "--models", run, "--json").json["paper"]) == [CELL, "compact-win-ZvT"]
    (run / f"{CELL}.pt").replace(run / f"{name}.pt")
    assert f"{name}.pt holds the network compact-win-" in run_carl("evaluate", data, "--models", run).error


def test_a_new_network_or_checkpoint_states_its_name(data, tmp_path, run_carl):
    train = ("train", data, "--out", out := tmp_path / "out", *CELLS, "--epochs", 1)
    assert run_carl(*train).status == 0
    shutil.rmtree(out / "curves")
    for folder in (out, out / "checkpoints"):
        shutil.copy(folder / f"{CELL}.pt", folder / "compact-win-ZvT.pt")
    for command in (("evaluate", data, "--models", out), (*train, "--resume")):
        assert f"holds the network {CELL}" in run_carl(*command).error


def test_evaluate_replaces_its_own_report_and_the_releases_but_not_one_that_was_edited(data, run, run_carl):
    evaluate = ("evaluate", data, "--models", run, "--out", run / "report")
    assert run_carl(*evaluate).status == run_carl(*evaluate, "--split", "all").status == 0
    tables = run / "report/tables.md"
    assert "| Games | 6 | 6 |" in tables.read_text()
    tables.write_text(edited := tables.read_text() + "| My note |\n")
    assert "tables.md exists" in run_carl(*evaluate).error
    assert tables.read_text() == edited


def test_analyze_replaces_only_its_own_page(folder, tmp_path, run_carl, monkeypatch):
    monkeypatch.chdir(tmp_path)
    analyze, page = ("analyze", folder / "PvT.SC2Replay"), tmp_path / "PvT.html"
    assert run_carl(*analyze).status == run_carl(*analyze).status == 0
    page.write_bytes(edited := page.read_bytes().replace(b"<h1>", b"<h1>My notes on "))
    assert f"{page.name} exists" in run_carl(*analyze).error
    assert page.read_bytes() == edited


def test_analyze_replaces_an_unsealed_page_only_if_it_is_unedited(folder, tmp_path, run_carl):
    analyze = ("analyze", folder / "PvT.SC2Replay", "--out", page := tmp_path / "page.html")
    unsealed = gzip.decompress((Path(__file__).parents[1] / "released/page/analyze.html.gz").read_bytes())
    page.write_bytes(unsealed)
    assert run_carl(*analyze).status == 0
    for place in (b"<h1>", b"<td>Lost ", b"%</td></tr>"):
        page.write_bytes(unsealed.replace(place, b"my notes" + place, 1))
        assert "page.html exists" in run_carl(*analyze).error


def test_analyze_refuses_a_build_network_named_win(folder, tmp_path, run_carl):
    shutil.copy(SHIPPED / "build-zerg.pt", tmp_path / "win.pt")
    command = ("analyze", folder / "PvT.SC2Replay", "--models", tmp_path, "--out", tmp_path / "page.html")
    assert "holds the network build-zerg" in run_carl(*command).error


def test_only_the_papers_large_networks_get_more_than_one_thread(monkeypatch):
    monkeypatch.setattr(devices, "_ALL_THREADS", 3)
    with devices.threads_for(Spatial(Sizes(4, 1))):
        with devices.threads_for(Compact(Shape(2, 1, 4, 4, 1, ramps=2))):
            assert torch.get_num_threads() == 1
        assert torch.get_num_threads() == 3


def test_networks_that_train_side_by_side_get_the_same_weights(data, tmp_path, run_carl):
    for workers in (1, 2):
        trained = run_carl("train", data, "--out", tmp_path / str(workers), *CELLS, "--workers", workers, "--json")
        assert list(trained.json["networks"]) == [CELL, "compact-win-ZvT"]
    assert torch.equal(*(load_model(CELL, tmp_path / name).network.encode.weight for name in "12"))
