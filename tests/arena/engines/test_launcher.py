import asyncio
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from sc2 import paths

from carl_sc2.arena.engines import launcher
from carl_sc2.arena.engines.connection import exchange
from carl_sc2.arena.errors import EngineError
from carl_sc2.common.installation import find_installation

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in for the game is a script")

GAME = """
import os, signal, sys
from aiohttp import web

async def serve(request):
    socket = web.WebSocketResponse()
    await socket.prepare(request)
    answers = {b"pid": b"%d" % os.getpid(), b"replay": bytes(5 << 20), b"folder": given["-dataDir"].encode()}
    async for message in socket:
        if message.data in answers:
            await socket.send_bytes(answers[message.data])
    return socket

given = dict(zip(sys.argv[1::2], sys.argv[2::2]))
signal.signal(signal.SIGTERM, signal.SIG_IGN)
application = web.Application()
application.router.add_get("/sc2api", serve)
web.run_app(application, host=given["-listen"], port=int(given["-port"]), handle_signals=False, print=None)
"""

PLAYER = """
import asyncio
from carl_sc2.arena.engines.connection import exchange, running_engine
from carl_sc2.common.installation import find_installation

async def play():
    async with running_engine(find_installation(), 1) as (socket,):
        print(int(await exchange(socket, b"pid")), flush=True)
        await asyncio.sleep(60)

asyncio.run(play())
"""


@pytest.fixture(autouse=True)
def game(write, tmp_path, monkeypatch):
    """A stand-in that does not stop when it is asked to."""
    write(f"game/Versions/Base75689/{paths.BINPATH[paths.PF]}", f"#!{sys.executable}\n{GAME}").chmod(0o755)
    monkeypatch.setenv("SC2PATH", os.path.relpath(tmp_path / "game"))


def is_gone(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return True
    return False


def test_a_game_is_launched_from_a_clusters_thread_sends_a_long_replay_and_is_stopped_when_it_hangs(monkeypatch):
    monkeypatch.setattr(launcher, "SILENCE_SECONDS", 3)

    async def play():
        async with launcher.launched(find_installation()) as socket:
            answers = [await exchange(socket, request) for request in (b"pid", b"replay", b"folder")]
            with pytest.raises(EngineError, match="stopped answering"):
                await exchange(socket, b"hang")
        return answers

    with ThreadPoolExecutor(1) as thread:
        pid, replay, folder = thread.submit(asyncio.run, play()).result()
    assert len(replay) == 5 << 20 and folder.startswith(b"/") and is_gone(int(pid))


def test_a_player_that_is_terminated_leaves_no_game_behind():
    with subprocess.Popen([sys.executable, "-c", PLAYER], stdout=subprocess.PIPE) as player:
        pid = int(player.stdout.readline())
        player.terminate()
    assert player.returncode == -signal.SIGTERM and is_gone(pid)
