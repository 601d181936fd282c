import csv
import json
import sys

import pytest

from carl_sc2.arena.series import running as series
from carl_sc2.learning.cases.store import CaseStore
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP, LADDER_STYLE

BOTS = ("compare", "--bot", "carl", "--bot", "carl-no-models")
SHORT = ("--map", DEFAULT_MAP, "--time-limit", 2, "--workers", 1, "--json")


@pytest.fixture
def played(monkeypatch):
    """The matches that are asked for. In place of playing them, CARL wins and any other bot loses."""
    matches = []

    def play_one(match):
        matches.append(match)
        result = "victory" if match.bot.name == "CARL" else "defeat"
        return series._unplayed(match) | {"result": result, "engine": "sim", "errors": 0, "opponent_crashed": False}

    monkeypatch.setattr(series, "_play_one", play_one)
    return matches


def test_both_bots_get_the_same_games_and_it_stops_after_a_whole_round(run_carl, played):
    maps = [word for name in sorted(LADDER_STYLE)[:3] for word in ("--map", name)]
    options = ("--race", "zerg", "--race", "terran", "--opponent", "zerg", "--opponent", "protoss", *maps)
    summary = run_carl(*BOTS, *options, "--workers", 1, "--json").json
    assert [summary[key] for key in ("verdict", "difference", "games")] == ["a_better", 1, 24]
    games = [(match.bot.race, match.opponent, match.engine_choice.map_name, match.seed) for match in played]
    assert games[::2] == games[1::2] and len({game[:3] for game in games}) == 12
    assert [match.bot.name for match in played] == ["CARL", "carl-no-models"] * 12


def test_a_resumed_comparison_plays_no_game_twice_and_gives_the_answer_of_one_run(run_carl, played, tmp_path):
    whole = run_carl(*BOTS, *SHORT).json
    played.clear()
    assert run_carl(*BOTS, *SHORT, "--out", tmp_path, "--games", 3).json["verdict"] == "undecided"
    for _ in range(2):
        assert run_carl(*BOTS, *SHORT, "--out", tmp_path).json == whole
    assert len(played) == whole["games"] and json.loads((tmp_path / "summary.json").read_bytes()) == whole


def test_a_bot_against_itself_keeps_both_of_its_games(run_carl, monkeypatch, played, tmp_path):
    results, play_one = iter(["victory", "defeat"]), series._play_one
    monkeypatch.setattr(series, "_play_one", lambda match: play_one(match) | {"result": next(results)})
    for _ in range(2):
        same = ("compare", "--bot", "carl", "--bot", "carl", "--games", 1, "--out", tmp_path)
        assert run_carl(*same, *SHORT).json["difference"] == 1


def test_the_answer_is_in_plain_words_and_ctrl_c_gives_the_answer_so_far(run_carl, played, monkeypatch):
    assert run_carl(*BOTS, *SHORT[:-1]).out.startswith("A is better than B.\nA: CARL: win rate 100%")
    play_one = series._play_one

    def interrupted(match):
        if match.seed == 3:
            raise KeyboardInterrupt
        return play_one(match)

    monkeypatch.setattr(series, "_play_one", interrupted)
    ran = run_carl(*BOTS, *SHORT)
    assert (ran.status, json.loads(ran.out)["pairs"]) == (130, 3)


@pytest.mark.parametrize(("result", "advice"), [("tie", "Raise --time-limit"), ("victory", "a stronger opponent")])
def test_it_says_what_to_change_when_the_win_rate_cannot_differ(run_carl, played, monkeypatch, result, advice):
    assert advice not in run_carl(*BOTS, *SHORT[:-1], "--games", 2).out
    play_one = series._play_one
    monkeypatch.setattr(
        series, "_play_one", lambda match: play_one(match) | {"result": result, "game_loops": len(played)}
    )
    answer = run_carl(*BOTS, *SHORT[:-1], "--games", 2).out
    assert answer.startswith("Undecided") and advice in answer and "more --games" not in answer


def test_a_bot_is_named_by_its_python_only_if_it_plays_in_two(run_carl, played, tmp_path):
    (file := tmp_path / "bots.py").touch()
    one, python = ("--bot", f"{file}:One:zerg"), ("--python", sys.executable)
    summary = run_carl("compare", *one, *one, *python, "--opponent", f"{file}:Other:zerg", "--games", 1, *SHORT).json
    assert summary["a"]["bot"] == "One"
    summary = run_carl("compare", *one, *one, *python, "--opponent", f"{file}:One:zerg", "--games", 1, *SHORT).json
    assert summary["a"]["bot"] == f"One in {sys.executable}"


def test_identical_bots_play_identical_games_from_cases_that_neither_changes(run_carl, tmp_path):
    CaseStore(cases := tmp_path / "cases.db")
    before = cases.read_bytes()
    same = ("compare", "--bot", "carl", "--bot", "carl", "--games", 2, "--cases", cases, "--out", tmp_path / "out")
    summary = run_carl(*same, *SHORT).json
    assert [summary[key] for key in ("verdict", "difference", "p_value", "games")] == ["identical", 0, 1, 4]
    assert cases.read_bytes() == before
    with (tmp_path / "out/games.csv").open(encoding="utf-8-sig") as file:
        assert [row["side"] + row["seed"] for row in csv.DictReader(file)] == ["a0", "b0", "a1", "b1"]


def test_wins_against_a_crashing_opponent_give_no_answer(run_carl, tmp_path):
    bot = tmp_path / "raises.py"
    bot.write_text("from sc2.bot_ai import BotAI\nclass Raises(BotAI):\n    async def on_step(self, i): 1 / 0\n")
    ran = run_carl(*BOTS, "--opponent", f"{bot}:Raises:zerg", "--games", 1, *SHORT)
    assert (ran.status, json.loads(ran.out)["left_out"]) == (1, {"opponent_crashed": 1})
    assert "Pairs left out, since the opponent crashed: 1" in ran.err


def test_a_bot_that_cannot_start_is_bad_input(run_carl, tmp_path):
    (tmp_path / "bad.zip").write_text("text")
    assert "bad.zip" in run_carl("compare", "--bot", "carl", "--bot", f"{tmp_path}/bad.zip:zerg", *SHORT).error


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--bot", "carl"), "two bots"),
        (("--measure", "fun"), "unknown measure"),
        (("--measure", "score"), "--scenario"),
        (("--margin", 5), "0.05"),
        (("--margin", "nan"), "--margin"),
        (("--duration", 60), "--positions"),
        (("--cases", "nowhere.db"), "no case file"),
        (("--games", 60_000), "lower --games"),
        (("--opponent", "human"), "carl play"),
    ],
)
def test_bad_input_is_one_line(run_carl, options, cause):
    assert cause in run_carl(*BOTS, *SHORT, *options).error


def test_a_scenario_is_compared_on_its_score(run_carl, tmp_path):
    out = ("--games", 2, "--workers", 1, "--out", tmp_path, "--json")
    summary = run_carl(*BOTS, "--scenario", "marines-vs-zerglings", *out).json
    with (tmp_path / "games.csv").open(encoding="utf-8-sig") as file:
        scores = [float(row["score"]) for row in csv.DictReader(file)]
    assert (summary["measure"], summary["pairs"]) == ("score", 2) and any(scores)
    assert (summary["a"]["mean"], summary["b"]["mean"]) == (sum(scores[::2]) / 2, sum(scores[1::2]) / 2)
