"""The files are made here in the published layout: MSC's own are a download of several gigabytes."""

import json

import numpy as np
import pytest
from scipy import sparse

from carl_sc2.common.errors import InputError
from carl_sc2.dataset.examples import paper_examples
from carl_sc2.dataset.reader import Dataset
from carl_sc2.gamedata.units import Race
from tests.dataset.replays import everything_in

WIDTHS = {"Terran": 1131, "Zerg": 1121}


@pytest.fixture
def published(tmp_path):
    root, dice, matrices = tmp_path / "MSC", np.random.default_rng(0), {}
    (lists := root / "train_val_test" / "Terran_vs_Zerg").mkdir(parents=True)
    for split, names in {"train": "abc", "val": "d", "test": "e"}.items():
        games = []
        for name in names:
            games.append({})
            for player, (race, width) in enumerate(WIDTHS.items(), 1):
                matrix = dice.random((30, width)) * (dice.random((30, width)) < 0.05)
                matrix[:, 0], matrix[:, 1] = race == "Zerg", {"Terran": 74, "Zerg": 73}[race]
                matrix[3, 1] = 0
                path = f"parsed_replays/GlobalFeatureVector/Terran_vs_Zerg/{race}/{player}@{name}.SC2Replay.npz"
                (root / path).parent.mkdir(parents=True, exist_ok=True)
                sparse.save_npz(root / path, sparse.csc_matrix(matrix))
                games[-1][race], matrices[name, race] = [{"global_path": path}], matrix
        (lists / f"{split}.json").write_text(json.dumps(games))
    return root, matrices


def test_imported_rows_keep_their_split_inputs_and_labels(published, tmp_path, run_carl):
    root, matrices = published
    assert run_carl("dataset", "import-msc", root, "--out", tmp_path / "out", "--json").json["kept"] == 5
    terran, zerg = paper_examples(Dataset(tmp_path / "out"), "build", "validation", "TvZ")
    assert (terran.race, terran.won, terran.actions, zerg.won, zerg.actions) == (Race.TERRAN, False, 75, True, 74)
    assert np.allclose(zerg.features, matrices["d", "Zerg"][:, 15:])
    assert terran.labels[:5].tolist() == zerg.labels[:5].tolist() == [0, 0, 0, 1, 0]
    assert run_carl("dataset", "import-msc", root, "--out", tmp_path / "out", "--json").json["new_files"] == 0
    assert run_carl("dataset", "info", tmp_path / "out", "--json").json["splits"]["train"]["TvZ"] == 3
    with pytest.raises(InputError, match="only the paper's networks"):
        next(Dataset(tmp_path / "out").games())


def test_missing_damaged_and_misshapen_files_are_skipped(published, tmp_path, run_carl):
    root, _ = published
    missing, damaged, narrow, *_ = sorted(root.rglob("2@*.npz"))
    missing.unlink()
    damaged.write_bytes(damaged.read_bytes()[:300])
    sparse.save_npz(narrow, sparse.csc_matrix(np.ones((4, 20))))
    report = run_carl("dataset", "import-msc", root, "--out", tmp_path / "out", "--json").json
    assert (report["kept"], report["skipped"]) == (2, {"unreadable": 1, "damaged": 1, "not a replay": 1})
    assert "1@a.SC2Replay.npz" in everything_in(tmp_path / "out")
    assert not any(name in everything_in(tmp_path / "out") for name in (tmp_path.name, "parsed_replays"))


def test_an_import_that_lost_its_shard_is_refused_until_it_is_imported_again(published, tmp_path, run_carl):
    command, info = (
        ("dataset", "import-msc", published[0], "--out", tmp_path / "out"),
        ("dataset", "info", tmp_path / "out"),
    )
    run_carl(*command)
    (tmp_path / "out/games/000001.parquet").unlink()
    assert "carl dataset import-msc" in run_carl(*info).error
    assert run_carl(*command, "--json").json["games"] == run_carl(*info, "--json").json["games"] == 5


def test_a_folder_without_split_files_is_bad_input(tmp_path, run_carl):
    assert "no MSC split files" in run_carl("dataset", "import-msc", tmp_path, "--out", tmp_path / "out").error
    (tmp_path / "train.json").write_text("[1]")
    assert "not one of MSC's" in run_carl("dataset", "import-msc", tmp_path, "--out", tmp_path / "out").error
