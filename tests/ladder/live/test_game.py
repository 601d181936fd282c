"""CARL's own zips, played from their `run.py`."""

import asyncio
import io
import json
import runpy
from dataclasses import replace
from types import SimpleNamespace

import pytest
from sc2.data import Difficulty, Race

from carl_sc2.arena.external.ladder_bots import unpack
from carl_sc2.arena.players import Carl, Computer, ExternalBot
from carl_sc2.bot.carl_bot import CarlBot
from carl_sc2.ladder import controller
from carl_sc2.ladder.build import build
from carl_sc2.ladder.diagnosis import carl_report, diagnose
from carl_sc2.ladder.live import game
from carl_sc2.ladder.live.manifest import REPORT_PREFIX
from carl_sc2.ladder.proxy import OPPONENT_ID
from carl_sc2.ladder.rules import Fault, GameRecord, LadderBot, MatchRules
from carl_sc2.layers.parts import Parts
from carl_sc2.layers.stack import task
from carl_sc2.learning.cases.contents import Case, Contents, Library, add_contents, read_contents
from carl_sc2.learning.cases.task import Task
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP

CARELESS_BOT = """
from carl_sc2.bot.carl_bot import CarlBot

class Careless(CarlBot):
    def __init__(self):
        super().__init__()
        self.fatal_step = 3

    async def on_step(self, iteration):
        await super().on_step(iteration)
        1 / (self.fatal_step - iteration)
"""


def test_one_command_builds_a_zip_that_starts_plays_and_learns(run_carl, ladder_python, tmp_path):
    (bot := tmp_path / "careless.py").write_text(CARELESS_BOT)
    mine = Library("sc2", Task("mine", "TvZ", ("a",), ("b",)), 1, 1, (Case((0.5,), (1.0,), "sc2", "map"),))
    add_contents([Contents((mine,), ())], cases := tmp_path / "mine.db")
    options = ("--bot", f"{bot}:Careless", "--cases", cases, "--time-limit", 10, "--python", ladder_python, "--json")
    result = run_carl("ladder", "build", "--race", "terran", "--out", tmp_path / "bot.zip", *options).json
    first, second = result["games"]
    assert [warning["rule"] for warning in result["warnings"] if warning["rule"] != "speed"] == ["errors"]
    assert [(each["result"], each["exit_status"]) for each in (first, second)] == [("tie", 0), ("victory", 0)]
    assert first["tags"] == [result["version"], first["carl"]["opening"]]
    assert (first["carl"]["errors"], first["carl"]["cases_before"], second["carl"]["games_before"]) == (1, 1, 1)
    assert first["carl"]["model_queries"] > 0 and (tmp_path / "bot.zip").stat().st_size == result["bytes"]


def test_two_zips_play_and_each_learns_from_a_game_in_which_one_was_killed(ladder_python, tmp_path):
    ladder_bots = [LadderBot(tmp_path / race.name, python=ladder_python) for race in (Race.Zerg, Race.Protoss)]
    for ladder_bot in ladder_bots:
        unpack(io.BytesIO(build(Carl(Race[ladder_bot.folder.name])).archive), ladder_bot.folder)

    def kill(record, bot):
        if record.game_loops > 50:
            bot.kill()

    killed, winner = controller.play(*ladder_bots, MatchRules(DEFAULT_MAP, 1000), kill)
    assert (killed.fault, winner.result, winner.race) == (Fault.CRASH, "victory", "protoss")
    again = controller.play(*ladder_bots, MatchRules(DEFAULT_MAP, 50))
    assert [(each.result, carl_report(each)["games_before"]) for each in again] == [("tie", 1), ("tie", 1)]
    for ladder_bot, results in zip(ladder_bots, ([None, None], ["victory", None]), strict=True):
        (saved,) = (ladder_bot.folder / "data").iterdir()
        games = [(each.engine, each.map, each.opponent, each.result) for each in read_contents(saved).games]
        assert games == [("sim", DEFAULT_MAP, OPPONENT_ID, result) for result in results]


def test_a_socket_that_drops_in_the_step_past_the_ladders_limit_counts_as_a_tie():
    results = []
    for loop in (80_636, 80_640):
        bot = CarlBot()
        bot.state, bot.client = SimpleNamespace(game_loop=loop), SimpleNamespace(game_step=4)
        bot.finish = lambda result: results.append(result and result.name)
        game.finish(bot, {})
    assert results == [None, "Tie"]


def test_a_bot_that_does_not_start_carl_is_told_so():
    bot = CarlBot()
    with pytest.raises(RuntimeError, match="on_start"):
        asyncio.run(bot.on_step(0))
    report = {"opening": bot.report.opening, "models": True, "saved": True, "errors": 0}
    record = GameRecord(exit_status=0, log=[REPORT_PREFIX + json.dumps(report)])
    (finding,) = diagnose(record, MatchRules(DEFAULT_MAP, 1))
    assert finding.fatal and "super().on_start()" in finding.remedy


def test_a_tag_holds_only_what_the_site_keeps():
    assert game.tag("Two Barracks v1.2 " + "x" * 40) == "Tag:two barracks v1_2 " + "x" * 14


def test_a_packed_bot_goes_on_in_its_own_library_and_not_in_a_namesakes(ladder_python, tmp_path):
    libraries = []
    for trials, owner in ((7, "alice"), (9, "bob")):
        (tmp_path / owner).mkdir()
        (file := tmp_path / owner / "careless.py").write_text(CARELESS_BOT)
        own = replace(task(Parts(), "TvT"), bot=runpy.run_path(str(file))["Careless"].class_library_name())
        libraries += [Library("sim", replace(own, matchup=f"Tv{race}"), trials, 1, ()) for race in "TPZR"]
    add_contents([Contents(tuple(libraries), ())], cases := tmp_path / "cases.db")
    ladder_bot = LadderBot(tmp_path / "unpacked", python=ladder_python)
    unpack(io.BytesIO(build(ExternalBot(Race.Terran, file, "Careless"), cases=cases).archive), ladder_bot.folder)
    controller.play(ladder_bot, Computer(Race.Zerg, Difficulty.Easy), MatchRules(DEFAULT_MAP, 50))
    saved = read_contents(ladder_bot.folder / "data" / "cases.db")
    assert saved.libraries == tuple(libraries[4:]) and [each.bot for each in saved.games] == [own.bot]
