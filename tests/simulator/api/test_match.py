import asyncio
import time

from s2clientprotocol import sc2api_pb2 as api

from carl_sc2.gamedata.clock import LOOPS_PER_SECOND
from tests.simulator.api.client import MAP, PARTICIPANT, Client, command, creation, joining, of_type, send


def test_two_clients_get_a_player_each_and_a_third_is_refused(runner, pair):
    assert [response.join_game.player_id for response in pair.start()] == [1, 2]
    third = Client(runner, pair.first.socket.server)
    assert third.send(join_game=joining()).join_game.error == api.ResponseJoinGame.GameFull


def test_a_step_waits_for_the_other_client_whatever_its_size(pair):
    pair.start()

    async def play():
        long = asyncio.create_task(send(pair.first.socket, step={"count": 8}))
        assert (await send(pair.second.socket, step={"count": 5})).step.simulation_loop == 5
        assert not long.done()
        short = asyncio.create_task(send(pair.second.socket, step={"count": 5}))
        assert (await long).step.simulation_loop == 8
        await send(pair.first.socket, step={"count": 2})
        assert (await short).step.simulation_loop == 10

    pair.first.run(play())


def test_closing_the_connection_concedes_the_game(pair):
    pair.start(MAP)

    async def play():
        waiting = asyncio.create_task(send(pair.first.socket, step={}))
        await asyncio.sleep(0)
        await pair.second.socket.close()
        return await waiting

    assert pair.first.run(play()).status == api.ended
    results = pair.first.observe().player_result
    assert {each.player_id: each.result for each in results} == {1: api.Victory, 2: api.Defeat}


def test_the_game_does_not_depend_on_whose_request_came_first(pair):
    def play(order):
        pair.start()
        for client in order:
            client.spawn("Marine", (60, 60), pair.index(client) + 1, count=8)
        pair.step()
        for client in order:
            client.act(command("ATTACK", of_type(client.observe(), "Marine"), (62, 62)))
        return [each.observation for each in pair.step(60)]

    in_order = play(pair)
    for client in pair:
        client.ask(leave_game={})
    assert play(pair[::-1]) == in_order


def test_a_client_that_leaves_while_it_waits_frees_its_player(runner, pair):
    pair.first.ask(create_game=creation("Empty128", PARTICIPANT))
    impatient = Client(runner, pair.first.socket.server)

    async def give_up():
        waiting = asyncio.create_task(send(impatient.socket, join_game=joining()))
        await asyncio.sleep(0)
        waiting.cancel()
        await impatient.socket.close()

    runner.run(give_up())
    joined = pair.together({"join_game": joining()}, {"join_game": joining()})
    assert [response.join_game.player_id for response in joined] == [1, 2]


def test_in_real_time_the_game_follows_the_clock(client):
    client.ask(create_game=creation(realtime=True))
    client.ask(join_game=joining())
    assert client.send(step={}).error
    began, first = time.monotonic(), client.observe().observation.game_loop
    reached = client.ask(observation={"game_loop": first + 6}).observation.game_loop
    assert reached >= first + 6
    assert time.monotonic() - began >= 5 / LOOPS_PER_SECOND
    time.sleep(3 / LOOPS_PER_SECOND)
    assert client.observe().observation.game_loop >= reached + 2
