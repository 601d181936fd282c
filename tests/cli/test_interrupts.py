import os
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import psutil
import pytest

from carl_sc2.common.processes import kill_family

ROOT = Path(__file__).parents[2]
STUBBORN = """
import asyncio, os, pathlib, signal, subprocess, sys, time
from sc2.bot_ai import BotAI
from sc2.data import Race
from sc2.main import play_from_websocket
from sc2.player import Bot

class Stubborn(BotAI):
    async def on_step(self, iteration):
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        orphan = subprocess.check_output("sleep 600 >/dev/null 2>&1 & echo $!", shell=True, start_new_session=True)
        pathlib.Path(os.environ["PLAYING"], orphan.decode().strip()).touch()
        time.sleep(600)

url = f"ws://127.0.0.1:{sys.argv[sys.argv.index('--GamePort') + 1]}/sc2api"
asyncio.run(play_from_websocket(url, Bot(Race.Zerg, Stubborn()), False, None))
"""
LOST = """
import signal, time
from carl_sc2.cli.interrupts import repeat_lost_interrupts
signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job ignores it.
repeat_lost_interrupts()
class Finalised:
    def __del__(self):
        raise KeyboardInterrupt
try:
    Finalised()
    for _ in range(1000):
        time.sleep(0.01)
except KeyboardInterrupt:
    print("stopped")
"""


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.skipif(os.name == "nt", reason="Windows gives Ctrl-C to the whole console, the tests included")
@pytest.mark.parametrize(
    ("command", "send", "name", "status"),
    [
        ("play", "killpg", "SIGINT", 130),
        ("arena --workers 2", "killpg", "SIGINT", 130),
        ("arena --workers 2", "kill", "SIGINT", 130),
        ("play", "kill", "SIGTERM", 143),
        ("arena --workers 2", "killpg", "SIGTERM", 143),
        ("play", "kill", "SIGHUP", 129),
        ("play", "killpg", "SIGKILL", -9),
        ("arena --workers 2", "kill", "SIGKILL", -9),
    ],
)
def test_a_signal_ends_a_hung_game_in_silence_and_leaves_nothing_behind(tmp_path, command, send, name, status):
    with zipfile.ZipFile(bot := tmp_path / "stubborn.zip", "w") as archive:
        archive.writestr("run.py", STUBBORN)
    (scratch := tmp_path / "scratch").mkdir()
    (playing := tmp_path / "playing").mkdir()
    carl = subprocess.Popen(
        [sys.executable, "-m", "carl_sc2", *command.split(), "--bot", f"{bot}:zerg", "--json"],
        cwd=ROOT,
        env={**os.environ, "TMPDIR": str(scratch), "PLAYING": str(playing)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: [signal.signal(each, signal.SIG_DFL) for each in (signal.SIGINT, signal.SIGHUP)],
    )
    try:
        while not (orphans := [psutil.Process(int(file.name)) for file in playing.iterdir()]):
            assert carl.poll() is None
            time.sleep(0.05)
        family = psutil.Process(carl.pid).children(recursive=True) + orphans
        getattr(os, send)(carl.pid, getattr(signal, name))
        out, err = carl.communicate(timeout=30)
    finally:
        if carl.poll() is None:
            kill_family(carl.pid)
    assert (carl.returncode, out) == (status, b"") and b"Traceback" not in err
    assert name == "SIGKILL" or b"Warning" not in err  # Python then says that it clears up the pool's locks.
    deadline = time.monotonic() + 10
    while any(map(is_alive, family)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert len(family) >= 2 and not any(map(is_alive, family))
    assert not list(scratch.iterdir())


def test_a_ctrl_c_that_arrives_in_a_finaliser_is_not_lost():
    ran = subprocess.run([sys.executable, "-c", LOST], cwd=ROOT, capture_output=True)
    assert (ran.stdout.strip(), ran.stderr) == (b"stopped", b"")
