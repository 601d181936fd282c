"""`carl evaluate --predictions`, on the rows of `carl dataset export`."""

import csv
import gzip
import runpy
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest
import torch

from carl_sc2.common.errors import InputError
from carl_sc2.common.outputs import PNG_START
from carl_sc2.dataset.catalog import ACTIONS
from carl_sc2.dataset.export import ExportedRows, export
from carl_sc2.dataset.reader import Dataset
from carl_sc2.gamedata.units import Race
from carl_sc2.learning.evaluation.comparison import ModelComparison
from carl_sc2.learning.evaluation.predictions import read_predictions
from carl_sc2.learning.evaluation.rows import TARGETS, ModelTarget, ScoredRows
from carl_sc2.learning.inference import Predictor
from carl_sc2.learning.weights import SHIPPED, load_model

HEADER = "row_id,win_probability"


@pytest.fixture(autouse=True)
def quick_and_local(tmp_path, monkeypatch):
    monkeypatch.setattr("carl_sc2.learning.evaluation.measures.DRAWS", 50)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def exported(small_dataset, tmp_path_factory):
    """The test split's rows of each task."""
    folder = tmp_path_factory.mktemp("exported")
    for task in ("win", "build"):
        export(Dataset(small_dataset), folder / task, ExportedRows(task), "test")
    return {task: pq.read_table(folder / task) for task in ("win", "build")}


@pytest.fixture(scope="module")
def rows(small_dataset):
    games = list(Dataset(small_dataset).games("test"))
    return {target: ScoredRows.of(games, target) for target in TARGETS}


@pytest.fixture
def read(small_dataset, rows):
    def read_file(contents, name="mine.csv"):
        Path(name).write_bytes(contents if isinstance(contents, bytes) else "\n".join(contents).encode())
        return read_predictions(Path(name), rows, Dataset(small_dataset), "test")

    return read_file


@pytest.fixture
def evaluate(small_dataset, run_carl):
    return lambda *options: run_carl("evaluate", small_dataset, *options)


def write_wins(name, table, chances):
    pq.write_table(pa.table({"row_id": table["row_id"], "win_probability": chances}), name)


def without_differences(scores):
    return {
        key: without_differences(value) if isinstance(value, dict) else value
        for key, value in scores.items()
        if key != "differences"
    }


@pytest.mark.parametrize("key", ["win", "win_both", "build"])
def test_the_shipped_networks_own_predictions_get_exactly_their_own_figures(evaluate, key):
    own = evaluate("--save-predictions", "saved", "--json").json[key]
    table = pq.read_table(saved := Path("saved", f"{key}.parquet"))
    pyarrow.csv.write_csv(table.take(np.random.default_rng(0).permutation(table.num_rows)), "shuffled.csv")
    files = evaluate("--predictions", saved, "--predictions", "shuffled.csv", "--json").json["predictions"]
    assert list(files["shuffled.csv"][key]["differences"]) == ["shipped", str(saved)]
    for scores in files.values():
        assert without_differences(scores) == {key: without_differences(own)}
        for difference in scores[key]["differences"].values():
            assert {difference[name] for name in own["intervals"]} == {0}


@pytest.mark.parametrize(("task", "network"), [("win", "win"), ("build", "build-zerg")])
def test_a_shipped_network_run_on_the_export_answers_as_it_does_in_evaluate(exported, evaluate, task, network):
    evaluate("--save-predictions", "saved")
    saved, table, model = pq.read_table(f"saved/{task}.parquet"), exported[task], load_model(network)
    assert sorted(saved["row_id"].to_pylist()) == sorted(table["row_id"].to_pylist())
    last = table.slice(table.num_rows - 1).to_pylist()[0]
    table = table.filter((table["game"].to_numpy() == last["game"]) & (table["player"].to_numpy() == last["player"]))
    logits = torch.from_numpy(Predictor(model).run(np.column_stack([table[name] for name in model.columns.names])))
    saved = saved.take(pa.compute.index_in(table["row_id"], saved["row_id"]))
    given = np.column_stack([saved[name] for name in (["win_probability"] if task == "win" else model.actions)])
    assert np.allclose(given, logits[:, :1].sigmoid() if task == "win" else logits.softmax(1), atol=0.01)


def test_win_predictions_are_scored_against_the_exported_results_and_paired(exported, evaluate):
    won = exported["win"]["won"].to_numpy()
    write_wins("good.parquet", exported["win"], np.where(won, 0.9, 0.1))
    write_wins("shipped", exported["win"], np.where(won, 0, 0.5))
    options = ("--predictions", "good.parquet", "--predictions", "shipped")
    scores = evaluate(*options, "--json").json
    good, bad = (scores["predictions"][name]["win"] for name in ("good.parquet", "./shipped"))
    assert (good["accuracy"], good["log_loss"], good["ece"]) == pytest.approx((1, -np.log(0.9), 0.1))
    assert good["rows"] == scores["win"]["rows"] == len(won)
    lead = good["differences"]["shipped"]
    low, high = lead["intervals"]["log_loss"]
    assert low < lead["log_loss"] == pytest.approx(good["log_loss"] - scores["win"]["log_loss"])
    assert lead["log_loss"] < high < 0
    assert (bad["accuracy"], bad["clipped_rows"], good["clipped_rows"]) == (0.25, won.sum(), 0)
    assert bad["log_loss"] == pytest.approx(-np.log([1e-15, 0.5]).mean())
    assert "minus good.parquet: accuracy -75.0%" in evaluate(*options).out


def test_build_predictions_may_leave_out_actions_and_pay_for_another_races(exported, evaluate):
    actions = exported["build"]["action"].to_numpy()
    columns = {name: np.where(actions == name, 0.3, np.nan) for name in set(actions)}
    pq.write_table(pa.table({**columns, "Carrier": [0.705] * len(actions), "row_id": exported["build"]["row_id"]}), "b")
    build = evaluate("--predictions", "b", "--json").json["predictions"]["b"]["build"]
    assert set(build["races"]) == {"terran", "protoss", "zerg"}
    for scores in (build, *build["races"].values()):
        assert (scores["top1"], scores["top3"], scores["log_loss"]) == pytest.approx((0, 1, -np.log(0.3 / 1.005)))


def test_a_folder_is_paired_with_the_shipped_networks_on_the_races_that_it_has(evaluate):
    Path("mine").mkdir()
    shutil.copy(SHIPPED / "build-zerg.pt", "mine")
    evaluate("--save-predictions", "saved")
    scores = evaluate("--models", "mine", "--predictions", "saved/build.parquet", "--out", "plots", "--json").json
    assert "win" not in scores and scores["build"]["differences"]["shipped"]["log_loss"] == 0
    (file,) = scores["predictions"].values()
    assert file["build"]["rows"] == scores["shipped"]["build"]["rows"] > scores["build"]["rows"]
    assert list(file["build"]["differences"]) == ["shipped"]
    assert list(file["build"]["races"]["zerg"]["differences"]) == ["shipped", "models"]
    assert "models (Zerg only)" in Path("plots/by_minute.csv").read_text(encoding="utf-8")


def test_the_plots_show_each_model_by_minute_and_by_its_chances(exported, evaluate):
    won, minutes = exported["win"]["won"].to_numpy(), exported["win"]["game_loop"].to_numpy() // 1344
    write_wins(name := "_a$^$.parquet", exported["win"], np.where(minutes < 3, 0.5, np.where(won, 0.75, 0.25)))
    assert evaluate("--predictions", name, "--out", "plots").status == 0

    def curve(file, score, *columns):
        points = list(csv.DictReader(Path("plots", f"{file}.csv").read_text(encoding="utf-8-sig").splitlines()))
        assert {point["target"] for point in points if point["model"] == "shipped"} == {"win", "win_both", "build"}
        assert Path("plots", f"{file}.png").read_bytes().startswith(PNG_START)
        own = [point for point in points if (point["model"], point["score"]) == (name, score)]
        return [tuple(float(point[column]) for column in columns) for point in own]

    assert curve("calibration", "won", "predicted", "mean") == [(0.25, 0), (0.5, 0.5), (0.75, 1)]
    expected = [(minute, 0.5 if minute < 3 else 1, count) for minute, count in enumerate(np.bincount(minutes))]
    assert curve("by_minute", "accuracy", "minute", "mean", "rows") == expected
    Path("plots/calibration.csv").write_text("mine")
    assert "calibration.csv exists" in evaluate("--out", "plots").error


def test_a_game_with_one_player_has_no_rows_for_a_model_of_both(small_dataset, monkeypatch):
    dataset = Dataset(small_dataset)
    first, *others = dataset.games("test")
    monkeypatch.setattr(dataset, "games", lambda split: [replace(first, views=first.views[:1]), *others])
    comparison = ModelComparison(dataset, "test", None, [], torch.device("cpu"))
    for target, answers in comparison.answers["shipped"].items():
        assert [name.split("-")[1] for name in comparison.rows[target].ids] == answers.games.tolist()
    assert first.id not in comparison.answers["shipped"][ModelTarget("win_both")].games


@pytest.mark.parametrize(
    ("header", "row", "ending"),
    [
        (",row_id,win_probability", "{n},{id},{p}", "\n"),
        ('"","row_id","win_probability"', '"{n}","{id}",{p}', "\r\n"),
        ('"";"row_id";"win_probability"', '"{n}";"{id}";{comma}', "\r\n"),
        ('"row_id" "win_probability"', '"{n}" "{id}" {p}', "\n"),
        ("\ufeffWin Probability\tRow ID\tnote", "{p:.2%}\t{id}\té", "\r"),
        ("sep=;\nMy model, by row id\n\nrow_id;win_probability", "{id};{p:E}\n;", "\n"),
        ("row_id, win_probability", " {id} , {p} ,", "\n\n"),
    ],
    ids=["pandas", "write.csv", "write.csv2", "write.table", "spreadsheet", "title", "padded"],
)
def test_a_csv_file_reads_alike_however_it_was_saved(rows, read, header, row, ending):
    ids = rows[ModelTarget("win")].ids
    chances = [n % 101 / 100 for n in range(len(ids))]
    lines = [row.format(n=n, id=ids[n], p=p, comma=str(p).replace(".", ",")) for n, p in enumerate(chances)]
    contents = ending.join([header, *reversed(lines)]).encode()
    assert read(contents)[ModelTarget("win")] == pytest.approx(chances)
    assert read(gzip.compress(contents), "mine.csv.gz")[ModelTarget("win")] == pytest.approx(chances)


@pytest.mark.parametrize(
    ("first_row", "message"),
    [
        ("", "lacks 1 row (ID) of the"),
        ("ID,0.5\nID,0.5", "repeats 1 row (ID)"),
        ("ID,NA", "no win_probability in 1 row (ID)"),
        ("ID,63", "1 row (ID = 63.0) whose win_probability is not from 0 to 1"),
        ("ID,-inf", "(ID = -inf)"),
        ("ID,tensor(0.5)", "win_probability of ID is 'tensor(0.5)'"),
        ("ID,0,5", "Expected 2 columns, got 3: ID,0,5"),
        ("ID,0.5\n,0.5\n7,0.5", "2 rows ((empty), 7) with no valid row_id"),
        ("ID1,0.5", "(ID1) that"),
        ("win-0123abc-1-160,0.5", "(win-0123abc-1-160) of games that are not in"),
    ],
)
def test_a_wrong_row_is_named(rows, read, first_row, message):
    first, *others = rows[ModelTarget("win")].ids
    with pytest.raises(InputError) as refusal:
        read([HEADER, first_row.replace("ID", first), *(f"{name},0.5" for name in others)])
    assert message.replace("ID", first) in str(refusal.value)


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"", "is empty"),
        (HEADER.encode("utf-16"), "save it as CSV UTF-8"),
        (b"PAR1 cut off", "cannot read mine.csv"),
        ([HEADER, "", ""], "no rows"),
        (["game,win_probability", "a,1"], "no column row_id"),
        (["row_id,p", "a,1"], r"no predictions among its other columns \(p\)"),
        ([f"{HEADER},win_probability", "a,1,1"], "win_probability twice"),
        ([f"{HEADER},Marine", "a,1,1"], "a file for each task"),
        ([HEADER, "build-0a-1-5-0,1"], "export with --task win"),
    ],
)
def test_a_file_that_holds_no_predictions_is_refused_with_the_cause(read, contents, message):
    with pytest.raises(InputError, match=message):
        read(contents)


def test_build_probabilities_must_add_up_to_one(rows, read):
    ids = [name for race in ACTIONS for name in rows[ModelTarget("build", race)].ids]
    assert (
        read(["row_id,scv,Probe", *(f"{name},0.5,0.5" for name in ids)])[ModelTarget("build", Race.ZERG)].shape[1] == 69
    )
    with pytest.raises(InputError, match=rf"\({ids[0]} = 0.5, .* more\).*add up to 1.*not actions: Prob$"):
        read(["row_id,SCV,Prob", *(f"{name},0.5,0.5" for name in ids)])


def test_a_file_of_another_split_is_refused_before_anything_is_written(exported, evaluate):
    write_wins("test.parquet", exported["win"], np.full(exported["win"].num_rows, 0.5))
    options = ("--predictions", "test.parquet", "--out", "plots", "--save-predictions", "plots")
    assert "outside the train split" in evaluate(*options, "--split", "train").error
    assert "or give --split test" in evaluate(*options, "--split", "all").error
    assert "gone.csv does not exist" in evaluate(*options, "--predictions", "gone.csv").error
    assert not Path("plots").exists()


def test_the_example_exports_fits_and_scores_a_model_that_beats_a_coin(small_dataset, tmp_path, capfd):
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "own_model.py"))["main"](small_dataset, tmp_path)
    own = capfd.readouterr().out.partition("logistic.csv")[2]
    assert float(own.partition("log loss")[2].split()[0]) < 0.6
    assert "minus shipped" in own and (tmp_path / "plots" / "calibration.png").exists()
