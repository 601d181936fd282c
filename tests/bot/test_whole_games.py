"""The bot in the simulator, through python-sc2, as a user runs it."""

import asyncio
import statistics

import pytest
from sc2.bot_ai import BotAI
from sc2.data import Race, Result
from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId
from sc2.main import play_from_websocket
from sc2.player import Bot
from sc2.portconfig import Portconfig
from sc2.position import Point2

from carl_sc2.bot.carl_bot import CarlBot
from carl_sc2.layers.shipped import starting_library
from carl_sc2.learning.advice import Advisor
from carl_sc2.learning.cases.contents import read_contents
from carl_sc2.learning.cases.store import CaseStore
from carl_sc2.simulator.api.local import LocalConnection
from carl_sc2.simulator.api.server import Server
from carl_sc2.simulator.api.setup import typed_game
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP, LADDER_STYLE


class Brisk(CarlBot):
    """Steps 8 loops at a time, to halve the cost of a test."""

    async def on_start(self):
        self.client.game_step = 8
        await super().on_start()


@pytest.fixture(scope="module")
def server():
    return Server()


def play(server, race, bot, opponent, seconds, game_map=DEFAULT_MAP):
    """The opponent is a race for the easy computer, or a Terran bot."""
    is_computer = isinstance(opponent, str)
    server.create(typed_game(game_map, opponent if is_computer else "bot", "easy", seed=1))
    players = [Bot(race, bot)] if is_computer else [Bot(race, bot), Bot(Race.Terran, opponent)]
    ports = None if is_computer else Portconfig()

    async def both():
        games = [play_from_websocket(LocalConnection(server), one, False, ports, None, seconds) for one in players]
        return await asyncio.gather(*games)

    result = asyncio.run(both())[0]
    assert bot.report.errors == 0
    return result


@pytest.mark.parametrize("race", [Race.Terran, Race.Protoss, Race.Zerg])
def test_each_race_beats_the_easy_computer_with_its_models_and_keeps_cases(server, race, tmp_path):
    bot = Brisk(CaseStore(tmp_path / "cases.db", engine="sim"), Advisor.load())
    assert play(server, race, bot, "zerg", 1500) == Result.Victory
    report = bot.report
    assert report.model_queries >= len(report.win_probability) > 30 and report.win_probability[-1][1] > 0.9
    assert report.tactics.keys() >= {"Attack", "Explore", "Retreat"}
    # A few come by chance. One command that can never work is refused about every ten seconds.
    assert report.refusals.total() < 30
    kept = read_contents(tmp_path / "cases.db")
    library, shipped = kept.libraries[0], starting_library(kept.libraries[0].task)
    assert library.decisions - shipped.decisions == report.tactics.total()
    starts = filter(None, (starting_library(each.task) for each in kept.libraries))
    assert kept.case_count - sum(len(start.cases) for start in starts) == bot.cases.learned
    assert sum(ours != theirs for ours, theirs in zip(library.cases, shipped.cases, strict=False)) > 10
    assert [game.result for game in kept.games] == ["victory"]


def test_random_plays_the_race_that_it_is_given(server):
    bot = Brisk()
    play(server, Race.Random, bot, "random", 100)
    assert bot.report.opening.startswith(bot.townhalls.first.race.name.lower())
    assert bot.supply_workers >= 16


class WorkerRush(BotAI):
    async def on_step(self, iteration):
        for worker in self.workers.idle if iteration else self.workers:
            worker.attack(self.enemy_start_locations[0])


@pytest.mark.parametrize("race", [Race.Terran, Race.Protoss, Race.Zerg])
def test_a_worker_rush_is_held(server, race):
    left = []
    for game_map in list(LADDER_STYLE)[:5]:
        bot, rush = Brisk(), WorkerRush()
        play(server, race, bot, rush, 90, game_map)
        left.append(bot.supply_workers - len(rush.workers))
    assert statistics.median(left) >= 4


class Hider(BotAI):
    """Flies its command centre to a corner."""

    async def on_step(self, iteration):
        self.client.game_step = 64
        if iteration == 0:
            self.townhalls.first(AbilityId.LIFT)
        for flying in self.structures(UnitTypeId.COMMANDCENTERFLYING).idle:
            area = self.game_info.playable_area
            corners = [Point2((x, y)) for x in (area.x + 1, area.right - 1) for y in (area.y + 1, area.top - 1)]
            flying.move(self.start_location.closest(corners))


def test_a_structure_that_has_flown_to_a_corner_is_found_and_destroyed(server):
    assert play(server, Race.Terran, Brisk(), Hider(), 1000) == Result.Victory
