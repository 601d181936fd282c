import json
import sys

from carl_sc2.learning.cases.store import CaseStore
from tests.mock_game import mock_game, needs_scripts


def test_a_new_machine_is_ready_is_told_what_is_absent_and_is_left_as_it_was(run_carl, carl_home):
    report = run_carl("doctor", "--json").json
    states = [report[name]["state"] for name in ("game", "maps", "models", "library")]
    assert report["ok"] and states == ["absent", "ok", "ok", "absent"]
    assert "SC2PATH" in report["game"]["remedy"] and "win" in report["models"]["names"]
    assert not carl_home.exists()


@needs_scripts
def test_it_finds_the_game_its_maps_and_the_library(run_carl, carl_home, tmp_path, monkeypatch):
    monkeypatch.setenv("SC2PATH", str(mock_game(tmp_path, build=94137)))
    CaseStore(carl_home / "cases.db").note_game("TvZ", "expand", "victory")
    out = run_carl("doctor").out
    assert (
        f"ok      StarCraft II build 94137 in {tmp_path}, with 1 ladder maps\n" in out and "cases: 0, games: 1" in out
    )


def test_a_case_file_with_a_bad_value_is_broken_and_is_left_as_it_is(run_carl, carl_home):
    CaseStore(path := carl_home / "cases.db").note_game("TvZ", "expand", "victory")
    path.write_bytes(damaged := path.read_bytes().replace(b"expand", b"ex\xffand"))
    report = json.loads(run_carl("doctor", "--json").out)["library"]
    assert report["state"] == "broken" and "1 game" in report["found"] and path.read_bytes() == damaged


def test_each_broken_thing_has_its_remedy_and_hides_no_other(run_carl, carl_home, tmp_path, monkeypatch):
    monkeypatch.setenv("SC2PATH", str(tmp_path / "nowhere"))
    monkeypatch.setitem(sys.modules, "torch", None)
    (carl_home / "maps").mkdir(parents=True)
    for name in ("cases.db", "maps/Torn.carlmap"):
        (carl_home / name).write_bytes(b"torn" * 100)
    ran = run_carl("doctor", "--json")
    report = json.loads(ran.out)
    assert (ran.status, report["ok"], report["extras"]["state"]) == (1, False, "ok")
    causes = {"python": "torch", "game": "nowhere", "maps": "Torn", "library": "damaged"}
    for name, cause in causes.items():
        assert report[name]["state"] == "broken" and cause in report[name]["found"] and report[name]["remedy"]
    assert (carl_home / "cases.db").read_bytes() == b"torn" * 100
