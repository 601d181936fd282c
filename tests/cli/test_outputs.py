"""A command replaces only what that command wrote, and refuses anything else before it starts work."""

import shutil
from pathlib import Path

import pytest

from carl_sc2.arena.match import play as match
from carl_sc2.arena.series import running as series
from carl_sc2.arena.transfer.running import Runner
from carl_sc2.common.outputs import RECEIPTS
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP
from tests.dataset.made_up import made_up_replay

RELEASED = Path(__file__).parents[1] / "released"
SHORT = ("--map", DEFAULT_MAP, "--time-limit", 1)
ARENA = ("arena", *SHORT, "--games", 1, "--out", ".")
TRANSFER = ("transfer", "--level", 3, "--trials", 1, "--runs", 1, "--out", ".")
WRITTEN = {
    ("play", *SHORT, "--record", "game.carlrec"): ["game.carlrec"],
    ("play", *SHORT, "--save-replay", "game.SC2Replay"): ["game.SC2Replay"],
    ("maps", "show", DEFAULT_MAP, "--out", "map.png"): ["map.png"],
    ARENA: ["games.csv", "summary.json"],
    TRANSFER: ["trials.csv", "summary.json", "curves.png", "curves.pdf", "curves.svg"],
}
USERS_OWN = {".SC2Replay": b"MPQ\x1b a ladder game", ".png": b"\x89PNG\r\n\x1a\n a photo", ".json": b'{"engine": 1}'}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


def forbid_games(monkeypatch):
    for owner, name in ((match, "_MatchRunner"), (series, "play"), (Runner, "run")):
        monkeypatch.setattr(owner, name, lambda *_: pytest.fail("it began to play"))


@pytest.mark.parametrize(("command", "name"), [(command, name) for command in WRITTEN for name in WRITTEN[command]])
def test_a_users_file_is_refused_before_any_work(run_carl, monkeypatch, command, name):
    forbid_games(monkeypatch)
    (file := Path(name)).write_bytes(mine := USERS_OWN.get(file.suffix, b"mine"))
    assert f"{name} exists" in run_carl(*command).error
    assert file.read_bytes() == mine and list(Path().iterdir()) == [file]


@pytest.mark.parametrize("command", WRITTEN, ids=lambda command: WRITTEN[command][0])
def test_a_command_runs_again_over_its_own_files_until_one_is_edited(run_carl, command):
    assert [run_carl(*command).status for _ in range(2)] == [0, 0]
    file = Path(WRITTEN[command][0])
    file.write_bytes(edited := b"," + file.read_bytes() if file.suffix == ".carlrec" else file.read_bytes() + b",")
    assert f"{file} exists" in run_carl(*command).error
    assert file.read_bytes() == edited


def test_one_command_does_not_replace_anothers_files(run_carl):
    assert run_carl(*ARENA, "--record", ".", "--save-replay", ".").status == 0
    assert "summary.json exists" in run_carl(*TRANSFER).error
    assert "exists" in run_carl("play", *SHORT, "--record", "game-1.carlrec").error
    assert "exists" in run_carl("play", *SHORT, "--save-replay", "game-1.SC2Replay").error


def test_a_human_replay_is_replaced_neither_by_a_game_nor_its_page_by_a_recordings(run_carl):
    Path("game.SC2Replay").write_bytes(human := made_up_replay("PvT"))
    assert "exists" in run_carl("play", *SHORT, "--save-replay", "game.SC2Replay").error
    assert Path("game.SC2Replay").read_bytes() == human
    assert run_carl("play", *SHORT, "--record", "game.carlrec").status == 0
    for first, second in (("watch game.carlrec", "analyze game.SC2Replay")[::way] for way in (1, -1)):
        assert [run_carl(*first.split()).status for _ in range(2)] == [0, 0]
        assert "game.html exists" in run_carl(*second.split()).error
        Path("game.html").unlink()


def test_a_transfer_folder_of_the_release_is_used_again_and_its_curve_opens(run_carl):
    shutil.copytree(RELEASED / "transfer", ".", dirs_exist_ok=True)
    (curve,) = Path("curves").iterdir()
    assert run_carl("cases", "import", curve, "--json").json["added"] == 16
    assert run_carl(*TRANSFER, "--seed", 1).status == 0
    assert curve.read_bytes() == (RELEASED / "transfer" / curve).read_bytes()


@pytest.mark.parametrize(
    ("command", "file", "edit"),
    [
        (ARENA, "series/games.csv", lambda data: data + b"my note\r\n"),
        (ARENA, "series/summary.json", lambda data: data.replace(b"{", b'{"note": 1,', 1)),
        (TRANSFER, "transfer/trials.csv", lambda data: data + b"my note\r\n"),
        (TRANSFER, "transfer/curves.png", lambda data: USERS_OWN[".png"]),
    ],
)
def test_a_file_of_the_release_that_was_added_to_is_the_users(run_carl, command, file, edit):
    shutil.copytree((RELEASED / file).parent, ".", dirs_exist_ok=True)
    (mine := Path(Path(file).name)).write_bytes(edit(mine.read_bytes()))
    assert f"{mine} exists" in run_carl(*command).error


@pytest.mark.parametrize("command", [ARENA, TRANSFER], ids=["arena", "transfer"])
def test_a_folder_that_was_copied_without_its_hidden_files_is_used_again(run_carl, command):
    assert run_carl(*command).status == 0
    Path(RECEIPTS).unlink()
    assert run_carl(*command).status == 0


def test_a_table_that_was_copied_away_is_the_users(run_carl):
    shutil.copy(RELEASED / "series/games.csv", ".")
    assert "games.csv exists" in run_carl(*ARENA).error


def test_a_replay_of_the_release_is_replaced_by_the_next(run_carl):
    shutil.copy(RELEASED / "replay/game.SC2Replay", ".")
    assert run_carl("play", *SHORT, "--save-replay", "game.SC2Replay").status == 0


def test_the_journal_is_no_case_file(run_carl):
    assert "two purposes" in run_carl(*ARENA, "--cases", "games.jsonl").error


def test_a_map_that_the_release_imported_opens_whole(run_carl):
    imported = run_carl("maps", "show", RELEASED / "map/Kept.carlmap", "--json").json
    figures = {"playable": [136, 128], "starts": [[26.5, 26.5], [125.5, 117.5]], "bases": 14, "rush_distance": 169}
    assert imported.items() >= figures.items()
