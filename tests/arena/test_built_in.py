from sc2.data import Difficulty, Race

from carl_sc2.arena.built_in import make_agent
from carl_sc2.arena.local_game import AgentPlayer, LocalGame
from carl_sc2.arena.players import NO_CASES, Carl, Computer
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
