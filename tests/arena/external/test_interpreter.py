"""Someone's bot in a Python of its own."""

import sysconfig
import venv
from pathlib import Path

import pytest
from sc2.data import Race

from carl_sc2.arena.external import interpreter
from carl_sc2.cli.series_options import read_bots

PLAYS = """
import asyncio, sys
import only_here
from sc2.bot_ai import BotAI


class Mine(BotAI):
    async def on_step(self, iteration):
        if not iteration:
            print("prefix", sys.prefix)


if __name__ == "__main__":
    from sc2.data import Race
    from sc2.main import play_from_websocket
    from sc2.player import Bot

    port = sys.argv[sys.argv.index("--GamePort") + 1]
    asyncio.run(play_from_websocket(f"ws://127.0.0.1:{port}/sc2api", Bot(Race.Zerg, Mine()), False, None))
"""


def packages_of(folder):
    return Path(sysconfig.get_path("purelib", "venv", {"base": folder}))


@pytest.fixture
def own_venv(tmp_path, monkeypatch):
    """It has python-sc2 and a module of its own. An editable CARL is not found through it."""
    monkeypatch.delenv("PYTHONPATH", raising=False)
    venv.create(folder := tmp_path / "own venv")
    (packages_of(folder) / "ours.pth").write_text(sysconfig.get_path("purelib"))
    (packages_of(folder) / "only_here.py").touch()
    return folder


def test_a_class_and_a_ladder_bot_each_play_in_the_python_that_is_named(run_carl, write, own_venv):
    file = write("mine/run.py", PLAYS)
    sides = ("--bot", f"{file}:Mine:terran", "--opponent", f"{file.parent}:zerg")
    program = interpreter.find_python(str(own_venv), "")
    told = run_carl(
        "play", *sides, "--python", own_venv, "--opponent-python", program, "--time-limit", 1, "--json"
    ).json
    assert (told["result"], told["crash"], told["opponent_crash"]) == ("tie", None, None)
    for log in (told["log"], told["opponent_log"]):
        assert f"prefix {own_venv}" in Path(log).read_text(encoding="utf-8")


def test_a_kept_game_stands_only_while_that_pythons_packages_do(run_carl, write, own_venv, tmp_path):
    options = ("--opponent", f"{write('mine/run.py', PLAYS).parent}:zerg", "--opponent-python", own_venv)

    def is_kept():
        interpreter._probe.cache_clear()
        ran = run_carl("arena", *options, "--games", 1, "--time-limit", 1, "--out", tmp_path / "out")
        assert ran.status == 0 and f"output is in {tmp_path / 'out' / 'logs'}" in ran.err
        return "kept" in ran.err.replace(str(tmp_path), "")

    assert (is_kept(), is_kept()) == (False, True)
    write(packages_of(own_venv) / "new-1.dist-info" / "METADATA", "Name: new\nVersion: 1")
    assert not is_kept()


def test_several_pythons_go_to_the_external_bots_in_their_order(bots_file, own_venv):
    named = [f"{bots_file}:Idle", "carl", f"{bots_file}:Dies"]
    bots = read_bots(named, ["zerg", "terran"], [str(own_venv), interpreter.OWN_PYTHON.path])
    in_venv = [(bot.name, bot.race) for bot in bots if "own venv" in str(getattr(bot, "python", ""))]
    assert len(bots) == 6 and in_venv == [("Idle", Race.Zerg), ("Idle", Race.Terran)]


def test_what_is_no_python_or_has_no_bot_is_refused(run_carl, bots_file, write, tmp_path):
    def refusal(*pythons):
        options = [word for python in pythons for word in ("--opponent-python", python)]
        return run_carl("play", "--opponent", f"{bots_file}:Idle:zerg", *options).error

    assert "holds no Python" in refusal(tmp_path)
    assert "is no program" in refusal(tmp_path / "absent")
    write("python.exe", "text").chmod(0o755)
    assert "does not run as a Python" in refusal(tmp_path / "python.exe")
    assert "once for each" in refusal("a", "b")
    assert "name one with --bot" in run_carl("play", "--python", interpreter.OWN_PYTHON.path).error
