import pytest
from s2clientprotocol import sc2api_pb2 as api
from sc2.data import Difficulty, Race

from carl_sc2.arena.built_in import make_agent
from carl_sc2.arena.engines.choice import choose_engine
from carl_sc2.arena.local_game import AgentPlayer, LocalGame
from carl_sc2.arena.match.play import Match
from carl_sc2.arena.players import NO_CASES, Carl, Computer
from carl_sc2.cli.play_display import ProgressDisplay
from carl_sc2.common.errors import InputError
from carl_sc2.learning.cases.contents import read_contents
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP


def test_with_no_cases_every_tactic_is_the_one_that_the_prior_ranks_first():
    agent, decisions = make_agent(Carl(Race.Zerg, NO_CASES)), []
    agent.on_decision = decisions.append
    LocalGame(DEFAULT_MAP, AgentPlayer(Race.Zerg, agent), Computer(Race.Terran, Difficulty.VeryHard), 0, 300).play()
    assert len(decisions) > 10 and agent.report.model_queries > 0 and not agent.report.errors
    for made in decisions:
        head_starts = {tactic: made["prior"].get(tactic, 0) for tactic in made["utilities"]}
        assert head_starts[made["tactic"]] == max(head_starts.values())
        assert not (made["cases"] or made["explored"] or any(made["utilities"].values()))
    assert agent.cases.learned == agent.cases.count() == 0


def test_python_takes_the_names_that_the_command_line_does_and_no_other():
    agent = make_agent(Carl(Race.Zerg, "carl"))
    LocalGame(DEFAULT_MAP, AgentPlayer(Race.Zerg, agent), Computer(Race.Terran, Difficulty.Easy))
    assert agent.cases.bot == ""  # CARL's own library.
    assert make_agent(Carl(Race.Zerg, "carl_no_models")).advisor is None
    with pytest.raises(InputError, match="the nearest are: carl-no-models"):
        make_agent(Carl(Race.Zerg, "carl-no-model"))


@pytest.mark.parametrize(("bot", "shows_chance"), [("carl", True), ("carl-no-models", False)])
def test_progress_shows_a_win_probability_only_if_a_model_gave_it(capsys, bot, shows_chance):
    match = Match(choose_engine("sim", DEFAULT_MAP, 0), Carl(Race.Zerg, bot), Carl(Race.Zerg), seed=0)
    display = ProgressDisplay(match)
    display.decided({"tactic": "Attack", "win_probability": 0.5})
    display.stepped(api.Observation(player_common={"food_used": 12}))
    shown = capsys.readouterr().err
    assert "Attack" in shown and ("win 50%" in shown) == shows_chance


def test_no_ablation_and_no_opponent_changes_what_carl_has_learned(run_carl, tmp_path):
    file = tmp_path / "cases.db"

    def play(bot, opponent):
        sides = ("--bot", f"{bot}:zerg", "--opponent", f"{opponent}:zerg")
        return run_carl("play", *sides, "--map", DEFAULT_MAP, "--time-limit", 10, "--cases", file, "--json").json

    assert play("carl-no-cases", "carl")["cases_after"] == 0 and not file.exists()
    assert play("carl", "carl-no-models")["model_queries"] > 0
    before = read_contents(file)
    assert play("carl-no-models", "carl")["model_queries"] == 0
    after = read_contents(file)
    assert tuple(library for library in after.libraries if not library.task.bot) == before.libraries
    assert [(game.bot, game.opponent) for game in after.games] == [("", "carl-no-models"), ("carl-no-models", "CARL")]


def test_a_series_tells_the_built_in_bots_apart(run_carl):
    sides = ("--bot", "carl", "--bot", "carl-no-cases", "--opponent", "carl-no-models:protoss")
    summary = run_carl("arena", *sides, "--games", 1, "--time-limit", 2, "--workers", 1, "--json").json
    assert [(each["bot"], each["opponent"], each["ties"]) for each in summary["pairings"]] == [
        ("CARL", "carl-no-models", 1),
        ("carl-no-cases", "carl-no-models", 1),
    ]


def test_the_ladder_commands_refuse_what_they_cannot_pack_or_play(run_carl, tmp_path):
    assert "pack carl" in run_carl("ladder", "build", "--bot", "carl-no-cases", "--out", tmp_path / "bot.zip").error
    assert "name a race" in run_carl("ladder", "check", tmp_path / "bot.zip", "--opponent", "carl:zerg").error
