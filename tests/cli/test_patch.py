import json

from carl_sc2.simulator.api.identity import PATCH_FILE

SHORT = ("--time-limit", "2", "--json")


def test_a_result_names_its_patch_with_and_without_sockets(run_carl, tmp_path):
    assert run_carl("play", "--engine", "sim", *SHORT).json["patch"] == "5.0.14"
    assert run_carl("play", "--patch", "5.0.16", "--record", tmp_path / "a.rec", *SHORT).json["patch"] == "5.0.16"


def test_a_series_keeps_only_the_games_of_the_same_patch(run_carl, tmp_path):
    def games_in_journal(*patch):
        options = ("--engine", "sim", "--games", "1", "--workers", "1", "--out", tmp_path / "out")
        name = run_carl("arena", *patch, *options, *SHORT).json["patch"]
        return name, len((tmp_path / "out" / "games.jsonl").read_text().splitlines())

    (file := tmp_path / "mine.toml").write_text("rules.starting_workers = 6")
    assert games_in_journal() == games_in_journal("--patch", "5.0.14") == ("5.0.14", 1)
    assert games_in_journal("--patch", file) == games_in_journal("--patch", file) == ("mine", 2)
    file.write_text("rules.starting_workers = 7")
    assert games_in_journal("--patch", file) == ("mine", 3)


def test_the_real_game_and_an_unknown_patch_are_refused(run_carl):
    assert "leave out --patch" in run_carl("play", "--engine", "sc2", "--patch", "5.0.16").error
    assert "5.0.14, 5.0.15, 5.0.16, 5.0.17" in run_carl("arena", "--patch", "4.10").error


def test_an_installed_simulator_takes_the_patch_of_its_latest_install(run_carl, tmp_path, monkeypatch):
    for patch in ("5.0.14", "5.0.16"):
        assert run_carl("sim", "install", tmp_path / "sc2", "--patch", patch, "--json").json["patch"] == patch
    assert json.loads((tmp_path / "sc2" / PATCH_FILE).read_text()) == {"patch": "5.0.16"}
    monkeypatch.setenv("SC2PATH", str(tmp_path / "sc2"))
    assert run_carl("play", "--engine", "sc2", "--map", "AmberRidge", *SHORT).json["patch"] == "5.0.16"
