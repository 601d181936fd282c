import json
import sys
from dataclasses import replace

import pytest
from sc2.data import Race

from benchmarks.branch_cases import gains
from carl_sc2.arena.branches import branching
from carl_sc2.arena.branches.moments import BranchedGame, Moment, read_games
from carl_sc2.arena.branches.retaining import EVIDENCE, retain, summary
from carl_sc2.arena.branches.training import Training
from carl_sc2.arena.built_in import make_agent
from carl_sc2.arena.local_game import AgentPlayer, LocalGame
from carl_sc2.arena.players import Carl
from carl_sc2.layers.options import ACTIONS
from carl_sc2.learning.cases.contents import read_contents
from carl_sc2.learning.cases.owners import bot_name
from carl_sc2.learning.cases.store import CaseStore
from carl_sc2.learning.cases.task import Task

HERE = ("--map", "CopperBasin", "--workers", 1)
BOT = """
from carl_sc2 import TACTICS, CarlBot, Mission, Mode, Parts

def charge(squad):
    return [Mission(squad.tags, Mode.FLEE, squad.view.memory.enemy_start.pos)]

class Charger(CarlBot):
    parts = Parts(tactics={"Retreat": TACTICS["Retreat"], "Charge": charge}, score=lambda view: -view.memory.lost_value)

class Commanded(CarlBot):
    parts = Parts(commander=object())
"""


@pytest.fixture
def short_games(monkeypatch):
    monkeypatch.setattr(branching, "LAST_SECONDS", 175)
    monkeypatch.setattr(branching, "APART_SECONDS", (0, 200))


@pytest.fixture
def bot_file(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (file := tmp_path / "charging_bot.py").write_text(BOT)
    yield file
    sys.modules.pop(file.stem, None)


def test_a_users_tactic_is_trained_once_into_the_libraries_that_its_games_open(
    tmp_path, run_carl, bot_file, short_games
):
    out, cases = tmp_path / "out", tmp_path / "cases.db"
    command = "practice", "cases", "--out", out, "--cases", cases, "--bot", f"{bot_file}:Charger:zerg", *HERE
    first = run_carl(*command, "--games", 1, "--json").json
    (row,) = first["decisions"]
    assert (row["decision"], row["action"], row["against"]) == ("tactics", "Charge", "Retreat") and row["gain"] < -20
    assert first["cases"] == 4 * row["moments"] > 0

    kept = (out / "branches.jsonl").read_bytes()
    (out / "branches.jsonl").write_bytes(kept + b'{"version": 1, "se')
    assert "has gained 0 cases" in run_carl(*command, "--games", 1).out
    assert (out / "branches.jsonl").read_bytes() == kept
    libraries = read_contents(cases).libraries
    assert [library.task.matchup for library in libraries] == ["ZvT", "ZvP", "ZvZ", "ZvR"]
    assert {case.evidence for library in libraries for case in library.cases} == {(EVIDENCE, EVIDENCE)}

    played = "play", "--bot", f"{bot_file}:Charger:zerg", "--cases", cases, "--map", "CopperBasin", "--time-limit", 5
    assert run_carl(*played, "--opponent", "terran").status == 0
    assert len(read_contents(cases).libraries) == 4
    assert "Charger" in run_carl("practice", "cases", "--out", out, "--cases", cases, *HERE).error
    assert "other code" in run_carl(*command, "--decision", "tactics").error
    bot_file.write_text(BOT.replace("FLEE", "FIGHT"))
    assert "other code" in run_carl(*command).error


def test_a_branch_plays_as_the_game_does_but_for_its_choice_and_leaves_the_game_alone(short_games, monkeypatch):
    def new_game():
        return LocalGame("CopperBasin", *(AgentPlayer(Race.Zerg, make_agent(Carl(Race.Zerg), n)) for n in (0, 1)))

    monkeypatch.setattr(branching, "_others", lambda point: ["Retreat"])
    monkeypatch.setattr(branching, "_Forced", lambda point, action: None)
    monkeypatch.setattr(
        branching, "_reward", lambda game, player, point: hash(game.sides[2].observation.SerializeToString())
    )
    monkeypatch.setattr(branching._Open, "closed", lambda self, game: (self.outcomes, branching._reward(game, 1, None)))
    ((branch, trunk),) = branching.branched(game := new_game(), [1], ["tactics"], 0)
    plain = new_game()
    plain.play(until=lambda plain: plain.loop >= game.loop)
    assert branch == {"Retreat": trunk} and plain.sides[2].observation == game.sides[2].observation


def games_where_size_pays(count):
    task = Task("mine: raid", "PvZ", ("size",), ACTIONS)
    for seed in range(count):
        size, luck = seed / count, seed * 7 % 5
        outcomes = {"Pass": luck, "Take": luck + 4 * (size - 0.5)}
        yield BranchedGame(seed, "", "", "Map", (Moment("raid", 300, task, (size,), {"Take": -0.1}, "Pass", outcomes),))


def test_cases_from_branches_find_where_a_choice_pays_in_games_that_they_have_not_seen():
    games = list(games_where_size_pays(200))
    assert summary(games)[0]["gain"] == pytest.approx(0, abs=0.02)
    assert sum(gains(games)["raid"]) / 200 == pytest.approx(0.5, abs=0.05)


def test_an_action_that_was_not_played_has_no_evidence(tmp_path):
    (game,) = games_where_size_pays(1)
    moment = replace(game.moments[0], task=Task("mine", "PvZ", ("size",), ("Pass", "Take", "Other")))
    assert retain([replace(game, moments=(moment,))], tmp_path / "cases.db") == 4
    (case,) = read_contents(tmp_path / "cases.db").libraries[0].cases
    assert (case.utilities, case.evidence) == ((0, -2, -1), (EVIDENCE, EVIDENCE, 0))


def test_more_games_add_their_cases_once_also_with_equal_states_and_keep_what_play_has_taught(tmp_path):
    (game,), path = games_where_size_pays(1), tmp_path / "cases.db"
    games, task = [replace(game, seed=seed) for seed in range(5)], game.moments[0].task
    assert retain(games[:2], path) == 2 * 4
    real = CaseStore(path)
    real.library(task).utilities[0] = 7, 7
    real.save()
    assert (retain(games, path), retain(games, path)) == (3 * 5, 0)
    assert CaseStore(path).library(task).utilities.tolist() == [[7, 7]] + [[0, -2]] * 4
    assert CaseStore(path, engine="sim").library(task).evidence.tolist() == [[EVIDENCE] * 2] * 5


def test_a_bot_that_was_moved_keeps_its_cases_when_it_is_trained(tmp_path):
    (game,), path = games_where_size_pays(1), tmp_path / "cases.db"
    old, new = (tmp_path / folder / "bot.py" for folder in ("old", "new"))
    store = CaseStore(path, engine="sim")
    store.belong_to(bot_name(old, "Mine"), old)
    store.library(game.moments[0].task).add([0.9], [1, 1])
    store.save()
    retain([replace(game, bot=bot_name(new, "Mine"))], path, new)
    assert [len(library.cases) for library in read_contents(path).libraries] == [2, 1, 1, 1]


def test_carls_own_tactics_are_trained_only_if_they_are_named():
    assert "tactics" not in Training.typed(None, (), (), (), None).decisions
    named = Training.typed(None, ["Zerg"], ["Tactics", "early-attack"], (), None)
    assert (named.races, named.decisions) == ([Race.Zerg], ("tactics", "early attack"))


def test_bad_input_is_refused_before_a_game_and_loses_nothing(tmp_path, run_carl, bot_file):
    def error(*more):
        return run_carl("practice", "cases", "--out", tmp_path, "--cases", tmp_path / "c.db", *HERE, *more).error

    assert "early attack" in error("--decision", "erly attack")
    assert "commander" in error("--bot", f"{bot_file}:Commanded")
    assert "no python-sc2 bot named Other" in error("--bot", f"{bot_file}:Other")
    assert "missing.py" in error("--bot", f"{tmp_path}/missing.py:Bot")
    (game,) = games_where_size_pays(1)
    later = json.dumps(json.loads(game.line()) | {"version": 2}).encode() + b"\n"
    for contents, cause in (b"my notes", "another program"), (b'{"version": 1}\n', "cannot resume"), (later, "later"):
        (tmp_path / "branches.jsonl").write_bytes(contents)
        assert cause in error() and (tmp_path / "branches.jsonl").read_bytes() == contents
    (tmp_path / "branches.jsonl").write_bytes(game.line())
    assert read_games(tmp_path / "branches.jsonl") == [game]
