import csv
import json
from pathlib import Path

import pytest

from carl_sc2.arena import journal
from carl_sc2.arena.series import running as series
from carl_sc2.arena.series.standings import STATISTICS, tally, write_results
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP

SHORT = ("--map", DEFAULT_MAP, "--time-limit", 2, "--json")


def row(result, **faults):
    sides = {"bot": "=cmd|x", "race": "Zerg", "opponent": "B", "opponent_race": "Zerg", "engine": "sim"}
    return {**sides, "result": result, "errors": 0, "crash": None, "opponent_crashed": False, **faults}


def test_the_tally_has_wilsons_interval_and_counts_a_survived_error_as_a_failure():
    counts = tally([row("victory")] * 7 + [row("victory", opponent_crashed=True), row("tie", errors=2), row("defeat")])
    assert [counts[key] for key in ("wins", "losses", "ties", "crashes", "failures")] == [8, 1, 1, 2, 1]
    assert counts["win_rate_interval"] == pytest.approx([0.4902, 0.9433], abs=1e-4)


def test_a_name_stays_text_in_a_spreadsheet(tmp_path):
    write_results([row("victory")], tmp_path)
    with (tmp_path / "games.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["bot"] == "'=cmd|x"


def test_a_series_in_parallel_outlives_a_crashing_opponent(run_carl, bots_file):
    opponents = ("--opponent", "zerg", "--opponent", f"{bots_file}:Raises:zerg")
    summary = run_carl(
        "arena", "--bot", f"{bots_file}:Idle:terran", *opponents, "--games", 1, "--workers", 2, *SHORT
    ).json
    assert [summary[key] for key in ("engine", "games", "wins", "ties", "crashes")] == ["sim", 2, 1, 1, 1]
    assert [pairing["opponent"] for pairing in summary["pairings"]] == ["Computer (easy)", "Raises"]


def test_a_series_resumes_with_the_games_that_it_lacks(run_carl, tmp_path, monkeypatch):
    seeds, play = [], series.play
    monkeypatch.setattr(series, "play", lambda match: seeds.append(match.seed) or play(match))
    arena = ("arena", "--workers", 1, "--out", tmp_path, *SHORT)
    assert run_carl(*arena, "--games", 2).json["ties"] == 2
    kept = tmp_path / "games.jsonl"
    kept.write_bytes(kept.read_bytes()[:-20])
    resumed = run_carl(*arena, "--games", 3)
    assert resumed.json["ties"] == 3
    assert "Game 1 of 3: tie (kept from an earlier run)\nGame 2 of 3: tie\n" in resumed.err
    assert seeds == [0, 1, 1, 2]


def test_a_kept_game_stands_neither_for_a_changed_bot_nor_for_one_that_is_to_be_recorded(
    run_carl, write, tmp_path, monkeypatch
):
    played = []
    monkeypatch.setattr(series, "_play_one", lambda match: played.append(match) or row("tie"))
    file = write("mine/main.py", "from plans import Mine")

    def is_played(*options):
        played.clear()
        out = ("--out", tmp_path / "mine/results")
        assert run_carl("arena", "--bot", f"{file}:Mine:zerg", "--games", 1, *out, *options, *SHORT).json["ties"] == 1
        return bool(played)

    assert is_played() and not is_played()
    for name in ("mine/data/learned.toml", "mine/game.log", "mine/photos/old/script.py"):
        write(name, "no part of the bot")
    assert not is_played()
    write("mine/plans/__init__.py", "class Mine: ...")
    assert is_played() and not is_played()
    monkeypatch.setattr(journal, "code_hash", lambda: "after an upgrade")
    assert is_played() and not is_played()
    assert is_played("--record", tmp_path / "games")


def test_two_versions_of_a_bot_are_not_added_up_as_one(run_carl, write, monkeypatch):
    monkeypatch.setattr(series, "_play_one", lambda match: row("victory" if "new" in match.bot.path.parts else "tie"))
    bots = [word for age in ("old", "new") for word in ("--bot", f"{write(f'{age}/mine.py')}:Mine:zerg")]
    pairings = run_carl("arena", *bots, "--games", 1, "--workers", 1, *SHORT).json["pairings"]
    assert {each["bot"]: each["wins"] for each in pairings} == {
        f"Mine ({Path('old/mine.py')})": 0,
        f"Mine ({Path('new/mine.py')})": 1,
    }


def test_a_second_series_keeps_the_first_ones_recordings(run_carl, tmp_path):
    for seed in (0, 7):
        ran = run_carl("arena", "--games", 1, "--seed", seed, "--record", tmp_path / "games", "--out", tmp_path, *SHORT)
    assert ran.err == "Game 1 of 1: tie\n"
    assert sorted(file.name for file in (tmp_path / "games").iterdir()) == ["game-1.carlrec", "game-2.carlrec"]
    assert "game-2.carlrec" in (tmp_path / "games.csv").read_text(encoding="utf-8")


def test_a_file_that_was_not_written_is_a_failure():
    assert tally([row("victory", unsaved=["game-1.SC2Replay: the disk is full"])])["failures"] == 1


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [("bad.py:Bad", "import no_such_library", "no_such_library"), ("bad.zip", "text", "cannot unpack")],
)
def test_a_bot_that_cannot_start_costs_only_its_own_games(run_carl, write, tmp_path, monkeypatch, name, text, cause):
    tried, play = [], series.play
    monkeypatch.setattr(series, "play", lambda match: tried.append(match.opponent.name) or play(match))
    write(name.partition(":")[0], text)
    arena = ("arena", "--opponent", f"{tmp_path / name}:zerg", "--workers", 1, "--out", tmp_path / "out", *SHORT)
    ran = run_carl(*arena, "--opponent", "zerg", "--games", 3)
    summary = json.loads(ran.out)
    assert (ran.status, summary["games"], summary["unplayed"], summary["wins"]) == (1, 6, 3, 0)
    assert [(each["ties"], each["win_rate"]) for each in summary["pairings"]] == [(0, None), (3, 0)]
    assert cause in ran.err and len(tried) == 3 + series.MOST_FAILED_STARTS
    assert len((tmp_path / "out/games.csv").read_text(encoding="utf-8").splitlines()) == 7
    alone = run_carl(*arena, "--games", 1)
    assert alone.status == 2 and cause in alone.err


def test_a_game_with_no_result_is_no_loss():
    counts = tally([row("victory"), row(None, crash="the engine stopped")])
    assert (counts["win_rate"], counts["unplayed"], counts["failures"]) == (1, 1, 1)


def test_bad_input_to_a_series_is_one_line(run_carl):
    assert "--workers is 0" in run_carl("arena", "--workers", 0, *SHORT).error


def test_a_games_statistics_are_in_the_table_and_do_not_depend_on_how_it_is_played(run_carl, write, tmp_path):
    rush = """
        from sc2.bot_ai import BotAI
        from sc2.ids.unit_typeid import UnitTypeId

        class Rush(BotAI):
            async def on_step(self, iteration):
                self.client.game_step = 32
                if self.can_afford(UnitTypeId.SCV):
                    self.train(UnitTypeId.SCV)
                for worker in self.workers.sorted(lambda unit: unit.tag)[:6] if iteration == 30 else ():
                    worker.attack(self.enemy_start_locations[0])
    """
    game = ("--map", DEFAULT_MAP, "--time-limit", 120, "--opponent", "terran", "--difficulty", "hard", "--json")
    summary = run_carl(
        "arena", "--bot", f"{write('rush.py', rush)}:Rush:terran", "--games", 1, "--out", tmp_path, *game
    ).json
    with (tmp_path / "games.csv").open(encoding="utf-8-sig") as file:
        (kept,) = csv.DictReader(file)
    assert [float(kept[name]) for name in STATISTICS] == [summary[name] for name in STATISTICS]
    assert summary["value_lost"] >= 50 and summary["supply_blocked_seconds"] > 30 and summary["income_per_minute"] > 300
    local, recorded = (
        run_carl("play", "--seed", 0, "--bot", "carl-no-cases", *game, *more).json
        for more in ((), ("--record", tmp_path / "game.carlrec"))
    )
    assert [local[name] for name in STATISTICS] == [recorded[name] for name in STATISTICS]
