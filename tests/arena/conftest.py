import textwrap

import pytest

GUESTS = """
import os
import time

from sc2.bot_ai import BotAI


class Idle(BotAI):
    async def on_step(self, iteration):
        pass

    async def on_end(self, result):
        print("ended", self.race.name, result.name)


class Raises(BotAI):
    async def on_step(self, iteration):
        return 1 / (5 - iteration)


class Dies(BotAI):
    async def on_step(self, iteration):
        os._exit(9)


class Hangs(BotAI):
    async def on_step(self, iteration):
        time.sleep(600)


class Resigns(BotAI):
    async def on_step(self, iteration):
        await self.client.leave()
"""


@pytest.fixture
def write(tmp_path):
    def write_file(name, text=""):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text))
        return path

    return write_file


@pytest.fixture
def guests(write):
    """A file of small python-sc2 bots."""
    return write("guests.py", GUESTS)
