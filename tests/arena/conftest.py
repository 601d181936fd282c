import textwrap

import pytest

BOTS = """
import os
import subprocess
import sys
import time

from sc2.bot_ai import BotAI
from sc2.ids.unit_typeid import UnitTypeId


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
        print("my last words")
        os._exit(9)


class Hangs(BotAI):
    async def on_step(self, iteration):
        time.sleep(600)


class Asks(BotAI):
    async def on_step(self, iteration):
        while not await self.can_place_single(UnitTypeId.HATCHERY, self.start_location):
            pass


class Spawns(BotAI):
    async def on_step(self, iteration):
        if iteration == 1:
            await self.client.debug_create_unit([[UnitTypeId.BATTLECRUISER, 30, self.start_location, self.player_id]])

    async def on_end(self, result):
        print("battlecruisers", self.units(UnitTypeId.BATTLECRUISER).amount)


class Declares(BotAI):
    async def on_step(self, iteration):
        if iteration == 1:
            await self.client._execute(debug={"debug": [{"end_game": {"end_result": "DeclareVictory"}}]})


class Peeks(BotAI):
    async def on_start(self):
        seen = (await self.client._execute(observation={"disable_fog": True})).observation.observation
        print("enemies", sum(unit.alliance == 4 for unit in seen.raw_data.units))
        await self.client.quick_save()


class LeavesChildren(BotAI):
    async def on_start(self):
        sleep = [sys.executable, "-c", "import time; time.sleep(600)"]
        for options in ({}, {"start_new_session": True}, {"env": {}}):
            print("child", subprocess.Popen(sleep, **options).pid)

    async def on_step(self, iteration):
        pass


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
def bots_file(write):
    """A file of small python-sc2 bots."""
    return write("small_bots.py", BOTS)
