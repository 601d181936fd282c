import asyncio

import aiohttp
import pytest
from s2clientprotocol import sc2api_pb2 as api
from sc2.bot_ai import BotAI
from sc2.data import Race, Result
from sc2.main import play_from_websocket
from sc2.player import Bot
from sc2.portconfig import Portconfig

from carl_sc2.common.errors import InputError
from carl_sc2.simulator.api.local import LocalConnection
from carl_sc2.simulator.api.server import Server
from carl_sc2.simulator.api.setup import typed_game
from carl_sc2.simulator.api.websocket import listening
from tests.simulator.api.client import MAP, PARTICIPANT, creation, joining, send


class WorkerRush(BotAI):
    async def on_step(self, iteration):
        self.client.game_step = 64
        for worker in self.workers.idle if iteration else self.workers:
            worker.attack(self.enemy_start_locations[0])


class Runaway(BotAI):
    """Leaves its base to its fate."""

    async def on_start(self):
        self.client.game_step = 48
        await self.client.debug_kill_unit(self.units)
        await self.client.debug_set_unit_value(self.townhalls, 2, 600)

    async def on_step(self, iteration):
        pass


def duel(first, second, ports=None):
    return asyncio.gather(
        play_from_websocket(first, Bot(Race.Protoss, WorkerRush()), False, ports, game_time_limit=300),
        play_from_websocket(second, Bot(Race.Terran, Runaway()), False, ports, game_time_limit=300),
    )


def test_python_sc2_bots_play_a_whole_game_in_process(runner):
    async def play():
        first = LocalConnection()
        await send(first, create_game=creation(other=PARTICIPANT))
        return await duel(first, LocalConnection(first.server))

    assert runner.run(play()) == [Result.Victory, Result.Defeat]


def test_two_servers_find_each_other_by_the_ports_of_the_join(runner):
    async def play():
        async with listening(Server()) as host, listening(Server()) as joiner:
            await send(LocalConnection(host.server), create_game=creation(other=PARTICIPANT))
            return await duel(host.url, joiner.url, Portconfig())

    assert runner.run(play()) == [Result.Victory, Result.Defeat]


def test_the_host_is_player_1_even_if_the_other_joins_first(runner):
    async def play():
        async with listening(Server()) as host, listening(Server()) as joiner:
            first, second = LocalConnection(host.server), LocalConnection(joiner.server)
            await send(first, create_game=creation(other=PARTICIPANT))
            join = joining()
            join.server_ports.game_port = host.port
            early = asyncio.create_task(send(second, join_game=join))
            while not host.server.match.clients:
                await asyncio.sleep(0.01)
            joined = [await send(first, join_game=joining()), await early]
            await second.close()
            return [response.join_game.player_id for response in joined]

    assert runner.run(play()) == [1, 2]


def test_ladder_bots_join_an_open_game_again_and_again(runner):
    server = Server()
    server.open_game = typed_game(MAP, "Zerg", "very easy", seed=1)

    async def play():
        async with listening(server) as listener:
            bots = [WorkerRush(), WorkerRush()]
            for bot in bots:
                await play_from_websocket(listener.url, Bot(Race.Terran, bot), False, Portconfig(), game_time_limit=9)
            return bots

    assert [(bot.enemy_race, bot.state.game_loop) for bot in runner.run(play())] == [(Race.Zerg, 192)] * 2


def test_text_that_is_no_request_gets_an_error_and_a_web_page_is_kept_out(runner):
    async def talk():
        async with listening(Server()) as listener, aiohttp.ClientSession() as http:
            assert listener.url.startswith("ws://127.0.0.1:")
            with pytest.raises(aiohttp.WSServerHandshakeError):
                await http.ws_connect(listener.url, origin="https://example.com")
            async with http.ws_connect(listener.url) as socket:
                await socket.send_str("ping")
                assert api.Response.FromString(await socket.receive_bytes()).error
                assert (await send(socket, ping={})).ping.base_build

    runner.run(talk())


def test_a_port_in_use_is_named(runner):
    async def listen_twice():
        async with listening(Server()) as first:
            with pytest.raises(InputError, match=str(first.port)):
                async with listening(Server(), port=first.port):
                    pass

    runner.run(listen_twice())
