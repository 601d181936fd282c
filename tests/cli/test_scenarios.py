import pytest

from carl_sc2 import read_scenario
from carl_sc2.arena.built_in import make_agent
from carl_sc2.arena.players import Carl
from carl_sc2.testing import stage

RUSH = "marines-vs-zerglings"
BOT = """
from sc2.bot_ai import BotAI

class Mine(BotAI):
    async def on_step(self, iteration):
        for unit in self.units.idle:
            unit.attack(self.enemy_start_locations[0])
"""


def test_play_gives_the_staged_game_with_its_score_and_keeps_no_cases(run_carl, carl_home, tmp_path):
    record, replay = tmp_path / "game.carlrec", tmp_path / "game.SC2Replay"
    game = run_carl("play", "--scenario", RUSH, "--seed", 4, "--record", record, "--save-replay", replay, "--json").json
    staged = stage(make_agent(Carl(read_scenario(RUSH).ours.race), 4), RUSH, seed=4)
    assert [game[key] for key in ("scenario", "result", "score")] == [RUSH, staged.result, staged.score]
    assert game["value_lost"] == 50 * staged.losses["Marine"]
    assert not list(carl_home.rglob("*.db"))
    for file in (record, replay):
        assert run_carl("watch", file, "--out", file.with_name(f"{file.name}.html")).status == 0


def test_someones_bot_plays_either_side_without_naming_a_race(run_carl, tmp_path):
    (file := tmp_path / "mine.py").write_text(BOT)
    game = run_carl("play", "--scenario", RUSH, "--bot", f"{file}:Mine", "--opponent", f"{file}:Mine", "--json").json
    assert game["value_killed"] and game["value_lost"] and not (game["crashed"] or game["opponent_crashed"])


def test_carl_plays_territories_with_the_papers_tactics_and_keeps_cases_if_asked(run_carl, tmp_path):
    game = run_carl("play", "--scenario", "territory", "--time-limit", 60, "--cases", tmp_path / "c.db", "--json").json
    assert game["tactics"] and game["cases_after"] and 2 < game["score"] <= 11


def test_a_scripted_opponent_that_only_mines_has_not_frozen(run_carl, tmp_path):
    (file := tmp_path / "quiet.toml").write_text("seconds = 150\nours = { Overlord = 1 }\ntheirs = { workers = true }")
    game = run_carl("play", "--scenario", file, "--bot", "carl-no-models", "--json").json
    assert (game["result"], game["opponent_frozen"]) == ("tie", False)


def test_a_series_has_a_mean_score_and_is_played_again_when_the_file_changes(run_carl, tmp_path):
    file = tmp_path / "mine.toml"

    def series(zerglings):
        file.write_text(f"ours = {{ Marine = 4 }}\ntheirs = {{ Zergling = {zerglings} }}")
        return run_carl("arena", "--scenario", file, "--games", 2, "--workers", 1, "--out", tmp_path / "out", "--json")

    easy, again, hard = series(1), series(1), series(30)
    assert "kept" in again.err and "kept" not in hard.err
    assert (easy.json["wins"], easy.json["score"], hard.json["wins"]) == (2, 1, 0) and hard.json["score"] < 0


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--scenario", "nothing"], "there is no scenario"),
        (["--scenario", RUSH, "--race", "zerg"], "make it terran"),
        (["--scenario", RUSH, "--opponent", "protoss"], "make it zerg"),
        (["--scenario", RUSH, "--difficulty", "hard"], "scripted opponent"),
        (["--scenario", "territory", "--map", "Flat128"], "choose a larger map"),
    ],
)
def test_what_cannot_be_played_is_refused(run_carl, options, said):
    assert said in run_carl("play", *options).error
