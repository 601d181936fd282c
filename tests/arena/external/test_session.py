import shutil
import site

import psutil
import pytest
from sc2.data import Difficulty, Race

from carl_sc2.arena.engines.choice import choose_engine
from carl_sc2.arena.external import session
from carl_sc2.arena.match.play import Match, Spectator, play
from carl_sc2.arena.players import Carl, Computer, ExternalBot
from carl_sc2.common.errors import InputError
from carl_sc2.common.startup import FRAMEWORK
from carl_sc2.learning.cases.contents import read_contents
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP

LADDER_RUN = """
import argparse
import asyncio
from pathlib import Path

from sc2.data import Race
from sc2.main import play_from_websocket
from sc2.player import Bot
from sc2.portconfig import Portconfig

import ladder
from bot.main import Idle

parser = argparse.ArgumentParser()
for name in ("GamePort", "LadderServer", "StartPort", "OpponentId"):
    parser.add_argument(f"--{name}", required=True)
given = parser.parse_args()
print(ladder.MINE, given.OpponentId, Path("run.py").is_file())
start = int(given.StartPort)
ports = Portconfig(1, [start + 2, start + 3], [[start + 4, start + 5]])
url = f"ws://{given.LadderServer}:{given.GamePort}/sc2api"
asyncio.run(play_from_websocket(url, Bot(Race.Terran, Idle()), False, ports))
"""


class Listener(Spectator):
    def __init__(self):
        self.lines, self.decisions = [], []

    def printed(self, line):
        self.lines.append(line)

    def decided(self, decision):
        self.decisions.append(decision)


def game(bot, opponent=None, seconds=3, **settings):
    opponent = opponent or Computer(Race.Zerg, Difficulty.Easy)
    listener = Listener()
    match = Match(choose_engine("sim", DEFAULT_MAP, 0), bot, opponent, 1, time_limit_seconds=seconds, **settings)
    return play(match, listener), listener


def test_two_external_bots_play_to_a_tie_that_both_are_told_of(bots_file):
    outcome, listener = game(ExternalBot(Race.Protoss, bots_file, "Idle"), ExternalBot(Race.Zerg, bots_file, "Idle"))
    assert (outcome.result, outcome.game_loops) == ("tie", 68)
    assert outcome.bot.crash is outcome.opponent.crash is None
    assert "ended Protoss Tie" in listener.lines and not any("Random" in line for line in listener.lines)
    assert set(outcome.bot.step_ms) == {"bot", "python_sc2", "engine"}


@pytest.mark.parametrize(
    ("name", "crash"),
    [
        ("Raises", "ZeroDivisionError"),
        ("Dies", "my last words"),
        ("Hangs", "sent nothing for 3 seconds"),
        ("Asks", "did not step the game for 3 seconds"),
        ("Resigns", None),
    ],
)
def test_an_opponent_that_stops_loses(bots_file, name, crash):
    patience = 3 if name in ("Hangs", "Asks") else 60
    outcome, _ = game(Carl(Race.Terran), ExternalBot(Race.Zerg, bots_file, name), silence_seconds=patience)
    assert (outcome.result, outcome.bot.crash) == ("victory", None)
    assert outcome.as_json()["opponent_crashed"] == (crash is not None)
    assert crash is None or crash in outcome.opponent.crash


def test_an_opponents_debug_commands_do_nothing(bots_file):
    outcome, _ = game(ExternalBot(Race.Terran, bots_file, "Idle"), ExternalBot(Race.Zerg, bots_file, "Declares"))
    assert (outcome.result, outcome.opponent.ignored_debug_commands, outcome.opponent.crash) == ("tie", 1, None)


@pytest.mark.parametrize(("in_series", "made"), [(False, 30), (True, 0)])
def test_the_first_player_may_debug_in_a_single_game_and_not_in_a_series(bots_file, in_series, made):
    _, listener = game(ExternalBot(Race.Terran, bots_file, "Spawns"), in_series=in_series)
    assert f"battlecruisers {made}" in listener.lines
    _, listener = game(ExternalBot(Race.Terran, bots_file, "Peeks"), in_series=in_series)
    assert ("enemies 0" in listener.lines) == in_series
    assert any("may not send quick_save" in line for line in listener.lines) == in_series


def test_a_bots_children_end_with_its_game(bots_file, monkeypatch):
    monkeypatch.setattr(session, "EXIT_SECONDS", 3600)  # They hold its output open, which must not be waited for.
    outcome, listener = game(ExternalBot(Race.Terran, bots_file, "LeavesChildren"))
    pids = [int(line.split()[1]) for line in listener.lines if line.startswith("child ")]
    assert (outcome.result, len(pids)) == ("tie", 3)
    _, left = psutil.wait_procs([each for each in psutil.process_iter() if each.pid in pids], timeout=2)
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in left)


def test_two_bots_of_one_name_have_a_history_each_that_does_not_tell_where_they_lie(bots_file, write, tmp_path):
    for author in ("alice", "bob", "alice"):
        file = write(f"{author}/bot.py", bots_file.read_text())
        game(Carl(Race.Terran), ExternalBot(Race.Zerg, file, "Resigns"), cases=tmp_path / "cases.db")
    first, second, third = (played.opponent for played in read_contents(tmp_path / "cases.db").games)
    assert first == third != second and "alice" not in first


def test_an_installed_carl_keeps_its_folder_from_going_before_the_standard_library(write, monkeypatch):
    monkeypatch.setattr(site, "getsitepackages", lambda: [str(FRAMEWORK.parent)])
    monkeypatch.delenv("PYTHONPATH", raising=False)
    file = write("mine.py", "import os\nraise ValueError(os.environ.get('PYTHONPATH', 'it is not set'))")
    with pytest.raises(InputError, match="it is not set"):
        game(ExternalBot(Race.Zerg, file, "Mine"))


@pytest.mark.parametrize(("zipped", "traced"), [(False, True), (True, False)])
def test_a_ladder_bot_gets_its_own_modules_and_the_ladders_arguments(bots_file, write, tmp_path, zipped, traced):
    write("entry/bot/main.py", bots_file.read_text())
    write("entry/ladder.py", "from carl_sc2 import MINE")
    own_carl = write("entry/carl_sc2/__init__.py", "MINE = 'its own'")
    path = write("entry/run.py", LADDER_RUN).parent
    if zipped:
        path = tmp_path / shutil.make_archive(tmp_path / "entry", "zip", path)
    outcome, listener = game(ExternalBot(Race.Zerg, path), traces_files=traced)
    assert (str(own_carl) in outcome.bot.files.read) == traced
    assert (outcome.result, outcome.bot.crash) == ("tie", None)
    assert {"its own Computer (easy) True", "ended Zerg Tie"} <= set(listener.lines)


def test_a_class_in_a_package_named_bot_finds_its_own_modules(bots_file, write):
    write("project/bot/idle.py", bots_file.read_text())
    outcome, _ = game(ExternalBot(Race.Zerg, write("project/bot/main.py", "from bot.idle import Idle"), "Idle"))
    assert (outcome.result, outcome.bot.crash) == ("tie", None)


def test_a_bot_built_on_carl_learns_and_reports_from_its_own_process(write, tmp_path):
    file = write("mine.py", "from carl_sc2.bot.carl_bot import CarlBot\nclass Mine(CarlBot): pass")
    outcome, listener = game(ExternalBot(Race.Terran, file, "Mine"), seconds=200, cases=tmp_path / "cases.db")
    assert (outcome.bot.errors, outcome.bot.crash) == (0, None)
    assert outcome.bot.model_queries > 0 and outcome.bot.cases_learned > 0
    assert sum(outcome.bot.tactics.values()) == len(listener.decisions) > 0


ASKS_THE_NETWORKS = """
import sys
from carl_sc2.bot.carl_bot import CarlBot
class Mine(CarlBot):
    async def on_end(self, result):
        print("has torch", "torch" in sys.modules)
"""


def test_a_bot_built_on_carl_gets_the_shipped_networks_without_loading_torch(write):
    outcome, listener = game(ExternalBot(Race.Terran, write("mine.py", ASKS_THE_NETWORKS), "Mine"), seconds=30)
    built_in, _ = game(Carl(Race.Terran), seconds=30)
    assert "has torch False" in listener.lines
    assert outcome.bot.win_probability == built_in.bot.win_probability
    assert len({chance for _, chance in outcome.bot.win_probability}) > 1


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import no_such_library", "No module named 'no_such_library'"),
        ("from sc2.bot_ai import BotAI\nclass Rush(BotAI): pass", "no python-sc2 bot named Rash; it has: Rush"),
    ],
)
def test_a_bot_that_cannot_start_is_bad_input(write, source, cause):
    with pytest.raises(InputError, match=cause):
        game(Carl(Race.Terran), ExternalBot(Race.Zerg, write("rush.py", source), "Rash"))


def test_a_damaged_or_nested_zip_is_named_as_such(write, tmp_path):
    with pytest.raises(InputError, match="cannot unpack"):
        game(ExternalBot(Race.Zerg, write("bot.zip", "text")))
    write("outer/inner/run.py")
    with pytest.raises(InputError, match="it is inside inner/"):
        game(ExternalBot(Race.Zerg, tmp_path / shutil.make_archive(tmp_path / "nested", "zip", tmp_path / "outer")))
