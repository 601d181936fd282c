"""What whole games cost the simulator and its computer player, beside what python-sc2 spends parsing them.

CARL plays each race against the computer. Its own time is not counted, but it runs between the requests and so evicts
the simulator from the processor's caches, as any bot does. Run: python -m benchmarks.simulator_games [MAP [LEVEL]]
"""

import asyncio
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from loguru import logger
from s2clientprotocol import sc2api_pb2 as api
from sc2.bot_ai import BotAI
from sc2.client import Client
from sc2.game_state import GameState

from benchmarks.simulator_api import GAME_INFO, OBSERVE, ask, exchange
from carl_sc2 import Agent
from carl_sc2.arena.match.interface import AGENT_DATA, AGENT_INTERFACE
from carl_sc2.simulator.api.identity import BASE_BUILD
from carl_sc2.simulator.api.local import LocalConnection
from carl_sc2.simulator.api.warmup import warm_up
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP

RACES = ("Terran", "Protoss", "Zerg")
LAST_LOOP = 26_880
SIMULATOR_PARTS = ("start", "commands", "step", "answers")


@contextmanager
def timed(seconds: dict[str, float], part: str) -> Iterator[None]:
    began = time.thread_time()
    yield
    seconds[part] += time.thread_time() - began


async def play(game_map: str, level: str, seed: int) -> tuple[int, Counter[str]]:
    """The number of steps, and the CPU seconds of each part."""
    socket, agent, parser = LocalConnection(), Agent(seed=seed), BotAI()
    seconds: Counter = Counter()
    players = [{"type": "Participant"}, {"type": "Computer", "race": RACES[seed - 1], "difficulty": level}]
    game = {"local_map": {"map_path": game_map}, "player_setup": players, "random_seed": seed}
    with timed(seconds, "start"):
        created = await ask(socket, create_game=game)
        await ask(socket, join_game={"race": RACES[seed], "options": AGENT_INTERFACE})
    if created.create_game.HasField("error"):
        sys.exit(created.create_game.error_details)
    client = Client(socket)
    parser._initialize_variables()
    parser._prepare_start(client, 1, await client.get_game_info(), await client.get_game_data(), base_build=BASE_BUILD)
    info, data = (await ask(socket, game_info={})).game_info, (await ask(socket, data=AGENT_DATA)).data
    agent.start(info, data, (await ask(socket, observation={})).observation)
    steps = 0
    while True:
        with timed(seconds, "answers"):
            answers = await exchange(socket, OBSERVE), await exchange(socket, GAME_INFO)
        with timed(seconds, "parsing"):
            observation = api.Response.FromString(answers[0]).observation
            parser._prepare_step(GameState(observation), api.Response.FromString(answers[1]))
        if observation.player_result or observation.observation.game_loop >= LAST_LOOP:
            await socket.close()
            return steps, seconds
        if actions := agent.step(observation):
            request = api.Request(action={"actions": actions}).SerializeToString()
            with timed(seconds, "commands"):
                results = await exchange(socket, request)
            agent.note_results(api.Response.FromString(results).action.result)
        request = api.Request(step={"count": agent.step_loops}).SerializeToString()
        with timed(seconds, "step"):
            await exchange(socket, request)
        steps += 1


def main(game_map: str = DEFAULT_MAP, level: str = "VeryHard") -> None:
    logger.remove()
    warm_up()
    games = {race: asyncio.run(play(game_map, level, seed)) for seed, race in enumerate(RACES)}
    games["all"] = sum(steps for steps, _ in games.values()), sum((times for _, times in games.values()), Counter())
    print("ms a step     steps     start  commands      step   answers  python-sc2     ratio")
    for name, (steps, seconds) in games.items():
        parts = "".join(f"{1000 * seconds[part] / steps:>10.3f}" for part in SIMULATOR_PARTS)
        ratio = sum(seconds[part] for part in SIMULATOR_PARTS) / seconds["parsing"]
        print(f"{name:<9}{steps:>10}{parts}{1000 * seconds['parsing'] / steps:>12.3f}{ratio:>10.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
