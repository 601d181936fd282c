import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from sc2 import paths

from carl_sc2.arena.engines import choice
from carl_sc2.arena.engines import connection as engines
from carl_sc2.arena.match import lobby
from carl_sc2.common.home import maps_folder
from carl_sc2.dataset.recording import Recording
from carl_sc2.layers.shipped import starting_library
from carl_sc2.learning.cases.contents import read_contents
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP
from carl_sc2.simulator.maps.catalog import find_map, save_map

RUN_BOT = Path(__file__).parents[2] / "run_bot.py"
SHORT = ("--map", DEFAULT_MAP, "--time-limit", 2)


def run_bot(*arguments, sc2path):
    command = [sys.executable, RUN_BOT, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env={**os.environ, "SC2PATH": str(sc2path)})


def test_terran_wins_a_whole_game_with_all_three_layers(run_carl):
    game = run_carl("play", "--race", "terran", "--map", DEFAULT_MAP, "--seed", 1, "--json").json
    assert [game[key] for key in ("result", "engine", "errors", "opponent_crashed")] == ["victory", "sim", 0, False]
    assert game["tactics"]["Attack"] > 0 and set(game["tactics"]) <= {"Attack", "Explore", "Retreat", "Conquer"}
    assert game["model_queries"] > 0 and game["cases_after"] >= game["cases_learned"] > game["cases_before"] == 0
    assert game["win_probability"][-1][1] > 0.5
    assert all(game["step_ms"][part] > 0 for part in ("bot", "python_sc2", "engine"))


def test_a_second_game_starts_from_the_first_ones_cases(run_carl, tmp_path):
    cases = tmp_path / "cases.db"
    play = ("play", "--map", DEFAULT_MAP, "--opponent", "zerg", "--seed", 2, "--time-limit", 240, "--cases", cases)
    first = run_carl(*play, "--json").json
    (learned,) = read_contents(cases).libraries
    summary = run_carl(*play).out
    (relearned,) = read_contents(cases).libraries
    shipped = starting_library(learned.task)
    assert len(learned.cases) == first["cases_after"] == len(shipped.cases) + first["cases_learned"]
    assert relearned.trials > learned.trials > shipped.trials
    assert [case.state for case in relearned.cases[: len(learned.cases)]] == [case.state for case in learned.cases]
    assert summary.startswith("Engine: sim (the simulator), because StarCraft II is not installed.")
    assert f"{len(relearned.cases) - len(learned.cases)} new, {len(relearned.cases)} in" in summary
    assert all(row in summary for row in ("tie at 4:00", "Tactics", "Win probability"))


def test_the_same_seed_gives_the_same_game_and_any_name_can_be_printed(tmp_path):
    files = [tmp_path / f"игра-{number}.carlrec" for number in (1, 2)]
    for number, file in enumerate(files):
        options = ["--seed", "5", "--time-limit", "60", "--record", file, "--cases", file.with_suffix(".db")]
        like_windows = {**os.environ, "PYTHONHASHSEED": str(number), "PYTHONIOENCODING": "cp1252"}
        subprocess.run([sys.executable, RUN_BOT, *options], capture_output=True, env=like_windows, check=True)
    assert files[0].read_bytes() == files[1].read_bytes()


def test_on_a_terminal_progress_is_one_line_and_the_engine_is_still_named_on_standard_output(run_carl, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    ran = run_carl("play", *SHORT)
    assert ran.out.startswith("Engine: sim")
    assert "Starting the engine" in ran.err and "0:01  supply" in ran.err and "Engine:" not in ran.err


def test_a_recording_holds_each_observation_and_the_result(run_carl, tmp_path):
    file = tmp_path / "new folder" / "game.carlrec"
    game = run_carl("play", *SHORT, "--record", file, "--json").json
    with file.open("rb") as stream:
        recording = Recording(stream)
        loops = [frame.observation.observation.game_loop for frame in recording.frames()]
    assert (loops[0], loops[-1]) == (0, game["game_loops"])
    assert (recording.about["engine"], recording.outcome["result"]) == ("sim", "tie")


def test_an_installed_simulator_is_launched_like_the_game_and_still_labelled_sim(run_carl, tmp_path):
    folder, replay = tmp_path / "StarCraft II", tmp_path / "game.SC2Replay"
    game_map = save_map(replace(find_map(DEFAULT_MAP), name="Pylon AIE"), "PylonAIE", tmp_path / "maps")
    assert run_carl("sim", "install", folder, "--map", game_map).status == 0
    options = ("--engine", "sc2", "--map", "Pylon AIE", "--time-limit", 2)
    ran = run_bot(*options, "--realtime", "--save-replay", replay, "--json", sc2path=folder)
    game = json.loads(ran.stdout)
    assert [game[key] for key in ("result", "engine", "map", "errors")] == ["tie", "sim", "PylonAIE", 0]
    assert f"the installation in {folder}" in ran.stderr
    assert replay.stat().st_size > 0 and not maps_folder().exists()


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for the game is a shell script")
def test_a_game_that_does_not_start_is_reported_at_once(tmp_path):
    executable = tmp_path / "Versions/Base75689" / paths.BINPATH[paths.PF]
    for file in (executable, tmp_path / "Maps/PylonAIE.SC2Map"):
        file.parent.mkdir(parents=True)
        file.write_text("#!/bin/sh\nexit 3\n")
    executable.chmod(0o755)
    ran = run_bot(sc2path=tmp_path)
    assert (ran.returncode, ran.stdout) == (2, "")
    assert "did not start (it exited with status 3)" in ran.stderr and ran.stderr.count("\n") == 1


@pytest.fixture
def unlabelled_engine(monkeypatch, tmp_path):
    """The simulator, taken for an installed StarCraft II."""
    file = save_map(find_map(DEFAULT_MAP), "Installed", tmp_path / "installed")
    chosen = choice.EngineChoice(object(), str(file), DEFAULT_MAP, "it is installed")
    monkeypatch.setattr(choice, "choose_engine", lambda *_: chosen)
    monkeypatch.setattr(lobby, "running_engine", lambda _, *rest: engines.running_engine(None, *rest))
    monkeypatch.setattr(lobby, "engine_of", lambda ping: "sc2")


def test_a_game_on_the_real_engine_saves_its_map(run_carl, unlabelled_engine):
    game = run_carl("play", "--time-limit", 1, "--json").json
    assert game["engine"] == "sc2"
    saved, played = find_map(game["saved_map"]), find_map(DEFAULT_MAP)
    assert (saved.height == played.height).all() and set(saved.starts) == set(played.starts)
    assert len(saved.neutrals) == len(played.neutrals)


def test_a_replay_is_replaced_only_where_play_saved_it(run_carl, tmp_path):
    play = ("play", "--time-limit", 1, "--save-replay")
    assert [run_carl(*play, tmp_path / "last.SC2Replay").status for _ in range(2)] == [0, 0]
    (tmp_path / "last.SC2Replay").rename(tmp_path / "best.SC2Replay")
    assert "exists" in run_carl(*play, tmp_path / "best.SC2Replay").error


def test_a_human_plays_a_real_time_game(run_carl, unlabelled_engine):
    game = run_carl("play", "--opponent", "human:zerg", "--time-limit", 1, "--json").json
    assert (game["result"], game["errors"], game["opponent_crashed"]) == ("tie", 0, False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--race", "teran"), "unknown race 'teran'; choose from: terran, protoss, zerg, random"),
        (("--opponent", "elves"), "unknown opponent 'elves'"),
        (("--difficulty", "elite"), "veryhard"),
        (("--map", DEFAULT_MAP[:-1]), DEFAULT_MAP),
        (("--map", RUN_BOT), "run_bot.py"),
        (("--engine", "real"), "choose from: auto, sc2, sim"),
        (("--opponent", "human"), "only play in StarCraft II"),
        (("--time-limit", "nan"), "--time-limit"),
        (("--seed", -1), "--seed"),
        (("--cases", RUN_BOT), "not a case file"),
        (("--record", RUN_BOT.parent), "cannot write"),
        (("--record", "~no-such-user/a", "--cases", "~no-such-user/a"), "two purposes"),
        (("--record", "same", "--cases", "same"), "two purposes"),
    ],
)
def test_bad_input_exits_2_with_the_cause(run_carl, arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert message in run_carl("play", *arguments).error
