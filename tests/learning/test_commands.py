import shutil
from dataclasses import replace

import numpy as np
import pytest

from carl_sc2.dataset.build import Settings, build
from carl_sc2.dataset.reader import Dataset
from carl_sc2.learning.advice import Advisor
from carl_sc2.learning.inference import Predictor
from carl_sc2.learning.paper import protocol
from carl_sc2.learning.weights import load_model
from tests.dataset.test_msc import published  # noqa: F401


def test_the_shipped_networks_carry_over_to_games_of_bots(shared, tmp_path, run_carl):
    build(sorted((shared / "replays" / "bots").glob("*.SC2Replay"))[::5], tmp_path / "bots", Settings(), workers=1)
    scores = run_carl("evaluate", tmp_path / "bots", "--split", "all", "--json").json
    assert scores["win_both"]["log_loss"] < scores["win"]["log_loss"] < 0.65
    assert scores["win"]["quarters"][3] > 0.8 and 0 < scores["win"]["ece"] < 0.2
    assert 0.4 < scores["build"]["top1"] < scores["build"]["top3"]


def test_networks_are_trained_scored_loaded_and_never_written_over(small_dataset, tmp_path, run_carl):
    out, train = tmp_path / "out", ("train", small_dataset, "--out", tmp_path / "out")
    trained = run_carl(*train, "--epochs", 1, "--json").json
    assert set(trained["networks"]) == {"win", "win-both", "build-terran", "build-protoss", "build-zerg"}
    assert load_model("win", out).about["games"] == len(list(Dataset(small_dataset).games("train")))
    assert "top-3" in run_carl("evaluate", small_dataset, "--models", out, "--split", "all").out
    own, shipped = (Advisor.load(models)._models.win for models in (out, None))
    row = np.full((1, len(own.columns)), 0.5, np.float32)
    assert own.run(row) == Predictor(load_model("win", out)).run(row)
    assert Advisor.load(out)._models.enemy is shipped is not own  # It was trained on no scouting.

    before = (out / "win.pt").read_bytes()
    assert "--resume" in run_carl(*train).error
    assert (out / "win.pt").read_bytes() == before
    resumed = run_carl(*train, "--task", "win", "--resume", "--epochs", 2)
    assert "win, epoch 2" in resumed.err and "epoch 1" not in resumed.err
    assert len((out / "curves" / "win.csv").read_text().splitlines()) == 3
    shutil.rmtree(out / "checkpoints")
    assert "no checkpoint" in run_carl(*train, "--resume").error


@pytest.fixture
def short_games(small_dataset, monkeypatch):
    """One game of PvZ in each split, cut to 30 rows, since the paper's networks are slow."""
    game = next(Dataset(small_dataset).games(matchup="PvZ"))

    def examples(dataset, task, split, matchup):
        for example in whole(dataset, task, None, matchup):
            if example.game == game.id:
                labels = None if example.labels is None else example.labels[:30]
                yield replace(example, features=example.features[:30], labels=labels)

    whole = protocol.paper_examples
    monkeypatch.setattr(protocol, "paper_examples", examples)
    return small_dataset


def test_one_command_makes_the_papers_tables_and_figures(short_games, tmp_path, run_carl):
    options = ("--model", "paper", "--task", "win", "--matchup", "pvz", "--epochs", 1, "--json")
    trained = run_carl("train", short_games, "--out", tmp_path / "out", *options).json
    assert list(trained["networks"]) == ["global-win-PvZ", "spatial-win-PvZ", "compact-win-PvZ"]
    report = tmp_path / "out" / "report"
    assert {path.name for path in report.glob("[!.]*")} == {"tables.md", "figure3.png", "figure5.png"}
    tables = (report / "tables.md").read_text()
    assert all(text in tables for text in ("Table 2", "Table 4", "| 59.7% |", "| Its epochs | 1 |", "Our lead"))
    shutil.rmtree(tmp_path / "out")  # The global network's checkpoint is 500 MB.


def test_build_orders_under_the_papers_protocol_are_shown_beside_doing_nothing(short_games, tmp_path, run_carl):
    options = ("--model", "spatial", "--task", "build", "--matchup", "ZvP", "--matchup", "TvT", "--epochs", 2)
    assert "Too few games for: spatial-build-TvT" in run_carl("train", short_games, "--out", tmp_path, *options).out
    scores = run_carl("evaluate", short_games, "--models", tmp_path, "--out", tmp_path / "report", "--json").json
    labels = next(protocol.TableCell("spatial", "build", "ZvP").examples(Dataset(short_games), "test")).labels
    assert scores["paper"]["spatial-build-ZvP"]["do_nothing"] == np.mean(labels == 0)
    assert scores["build"]["rows"] == 30
    assert f'Always "do nothing" | {np.mean(labels == 0):.1%}' in (tmp_path / "report" / "tables.md").read_text()


def test_mscs_own_files_train_under_the_papers_protocol_only(published, tmp_path, run_carl):  # noqa: F811
    run_carl("dataset", "import-msc", published[0], "--out", tmp_path / "msc")
    train = ("train", tmp_path / "msc", "--out", tmp_path / "out", "--task", "build")
    assert "only the paper's" in run_carl(*train).error
    assert "no planes" in run_carl(*train, "--model", "spatial").error
    assert run_carl(*train, "--model", "compact", "--matchup", "TvZ").status == 0
    assert run_carl("evaluate", tmp_path / "msc", "--models", tmp_path / "out", "--json").json["build"]["top1"] > 0.9


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("train DATA --out OUT --model gru", "choose from: ours"),
        ("train DATA --out OUT --task both", "choose from: all"),
        ("train DATA --out OUT --device tpu", "choose from: auto"),
        ("train DATA --out OUT --matchup PvZ", "shared across matchups"),
        ("train DATA --out OUT --model global --matchup PvX", "choose from: TvT"),
        ("train OUT --out OUT", "not a dataset"),
        ("evaluate DATA --models OUT", "holds no networks"),
        ("evaluate DATA --split dev", "choose from: train"),
        ("evaluate DATA --out OUT --predictions DATA", "one CSV or Parquet file"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(small_dataset, tmp_path, run_carl, arguments, cause):
    places = {"DATA": small_dataset, "OUT": tmp_path / "out"}
    assert cause in run_carl(*(places.get(word, word) for word in arguments.split())).error
    assert not (tmp_path / "out").exists()


def test_one_game_is_too_few_to_train_on(folder, tmp_path, run_carl):
    build([folder / "PvT.SC2Replay"], tmp_path / "one", Settings(), workers=1)
    assert "too few games" in run_carl("train", tmp_path / "one", "--out", tmp_path / "out").error
