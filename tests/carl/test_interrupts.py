import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from dataset.processes import kill_family

ROOT = Path(__file__).parents[2]
STUBBORN = """
import pathlib, signal, subprocess, sys, time
from sc2.bot_ai import BotAI

class Stubborn(BotAI):
    async def on_step(self, iteration):
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        pathlib.Path(__file__).with_name("playing").touch()
        time.sleep(600)
"""
LOST = """
import signal, time
from carl.interrupts import repeat_lost_interrupts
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
    ("command", "send"), [("play", "killpg"), ("arena --workers 2", "killpg"), ("arena --workers 2", "kill")]
)
def test_ctrl_c_ends_a_hung_game_in_silence_and_leaves_nothing_behind(tmp_path, command, send):
    (bot := tmp_path / "stubborn.py").write_text(STUBBORN)
    (scratch := tmp_path / "scratch").mkdir()
    carl = subprocess.Popen(
        [sys.executable, "-m", "carl", *command.split(), "--bot", f"{bot}:Stubborn:zerg", "--json"],
        cwd=ROOT,
        env={**os.environ, "TMPDIR": str(scratch)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A shell's background job ignores it.
    )
    try:
        while not (tmp_path / "playing").exists():
            assert carl.poll() is None
            time.sleep(0.05)
        family = psutil.Process(carl.pid).children(recursive=True)
        getattr(os, send)(carl.pid, signal.SIGINT)
        out, err = carl.communicate(timeout=30)
    finally:
        if carl.poll() is None:
            kill_family(carl.pid)
    assert (carl.returncode, out) == (130, b"") and b"Traceback" not in err and b"Warning" not in err
    deadline = time.monotonic() + 10
    while any(map(is_alive, family)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert len(family) >= 2 and not any(map(is_alive, family))
    assert not list(scratch.iterdir())


def test_a_ctrl_c_that_arrives_in_a_finaliser_is_not_lost():
    ran = subprocess.run([sys.executable, "-c", LOST], cwd=ROOT, capture_output=True)
    assert (ran.stdout.strip(), ran.stderr) == (b"stopped", b"")
