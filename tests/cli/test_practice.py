import json
from dataclasses import replace

import numpy as np
import pytest

from carl_sc2 import Advisor
from carl_sc2.arena.practice import games
from carl_sc2.arena.practice.drawing import Learner, sides_of
from carl_sc2.arena.practice.preferring import improved
from carl_sc2.common.errors import InputError
from carl_sc2.dataset.game import ParsedGame, PlayerView
from carl_sc2.dataset.reader import Dataset
from carl_sc2.dataset.record import Kind
from carl_sc2.gamedata.units import Race
from carl_sc2.learning.enemy import ESTIMATED, OUTPUTS
from carl_sc2.learning.fights.examples import read_examples
from carl_sc2.learning.preferences import preferences_bytes
from carl_sc2.learning.training.hidden import hidden_targets
from carl_sc2.learning.weights import load_model
from tests.dataset.conftest import many_replays, small_dataset  # noqa: F401
from tests.dataset.test_features import record_of

HERE = ("--map", "CopperBasin", "--workers", 1)


def test_fights_are_staged_once_and_give_a_model_that_an_advisor_loads(tmp_path, run_carl):
    command, file = ("practice", "fights", "--out", tmp_path, *HERE), tmp_path / "fights.jsonl"
    assert run_carl(*command, "--fights", 2, "--json").json["staged_fights"] == 2
    first = file.read_bytes()
    file.write_bytes(first + b'{"version": 1, "se')
    assert "fight.pt" in run_carl(*command, "--fights", 3).out
    assert file.read_bytes().startswith(first) and [one.seed for one in read_examples(file)] == [0, 1, 2]
    assert Advisor.load(tmp_path).fights.about["staged_fights"] == 3
    (tmp_path / "fight.pt").write_bytes(b"mine")
    assert "exists" in run_carl(*command, "--fights", 3).error


def test_a_file_that_holds_no_fights_is_left_alone(tmp_path, run_carl):
    for contents in (b"my notes\n", b"my notes"):
        (tmp_path / "fights.jsonl").write_bytes(contents)
        assert "fights.jsonl" in run_carl("practice", "fights", "--out", tmp_path, "--fights", 1, *HERE).error
        assert (tmp_path / "fights.jsonl").read_bytes() == contents


def test_practice_games_teach_the_win_network_to_estimate_the_enemy(small_dataset, tmp_path, run_carl, monkeypatch):  # noqa: F811
    monkeypatch.setattr(games, "LONGEST_SECONDS", 75)
    played, out = tmp_path / "practice", tmp_path / "models"
    assert run_carl("practice", "games", "--out", played, "--games", 3, *HERE, "--json").json["games"] == 3
    assert run_carl("practice", "games", "--out", played, "--games", 5, *HERE, "--json").json["games"] == 5
    assert all(view.record.has_sight for game in Dataset(played).games() for view in game.views)
    assert Advisor.load(played).preferences == pytest.approx(Advisor.load().preferences)

    train = ("train", small_dataset, "--out", out, "--task", "win", "--epochs", 1, "--practice")
    assert "carl practice games" in run_carl(*train, small_dataset).error
    assert run_carl(*train, played).status == 0
    assert load_model("win", out).actions == OUTPUTS
    models = Advisor.load(out)._models
    assert models.enemy is models.win
    assert "win" in run_carl("evaluate", small_dataset, "--models", out, "--split", "all", "--json").json


def test_the_hidden_army_is_what_the_enemy_has_less_what_is_known():
    opponent = record_of(
        *[(100, Kind.APPEARED, "Roach")] * 5, (200, Kind.LOST, "Roach"), (2000, Kind.APPEARED, "Roach")
    )
    targets = hidden_targets(record_of(*[(300, Kind.SPOTTED, "Roach")] * 3), replace(opponent, race=Race.ZERG))
    places = [at for at, (_, thing) in enumerate(ESTIMATED[Race.ZERG]) if thing.name == "Roach"]
    assert targets["hidden"][[0, 1, 8, 12]][:, places].tolist() == [[5, 0, 1], [1, 0, 1], [1, 1, 1], [2, 0, 0]]


def test_a_unit_that_wins_games_is_preferred_and_one_that_does_nothing_is_not():
    def game(seed):
        merits = [side.shakes.get("Immortal", 0) if isinstance(side, Learner) else 0 for side in sides_of(seed)]
        views = [PlayerView(at + 1, merits[at] > merits[1 - at], record_of(loops=20_000)) for at in (0, 1)]
        return ParsedGame("0", f"{games.SOURCE}{seed}", "", 0, "sim", tuple(views))

    preferences = improved({"Stalker": 1.0}, map(game, range(2000)))
    assert preferences.pop("Immortal") > 1 and preferences.pop("Stalker") == pytest.approx(1, abs=0.4)
    assert np.abs(list(preferences.values())).max() < 0.4


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"version": 2}, "upgrade CARL"), ({"units": {"Marine": 1e9}}, "damaged"), ({"format": ""}, "damaged")],
)
def test_preferences_that_are_not_ours_are_refused(tmp_path, change, cause):
    (tmp_path / "preferences.json").write_text(json.dumps(json.loads(preferences_bytes({})) | change))
    with pytest.raises(InputError, match=cause):
        Advisor.load(tmp_path)
