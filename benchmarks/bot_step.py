"""The whole of CARL's step through python-sc2, beside that of a bot that does nothing, on the same observations.

python -m benchmarks.bot_step [MAP]

Each race plays one game against the computer, and the game's answers are kept. Both bots are then given those answers
by python-sc2's own loop, so that their time holds all parsing and none of the engine's.
"""

import asyncio
import itertools
import sys
import time
from collections import defaultdict

import numpy as np
from loguru import logger
from s2clientprotocol import sc2api_pb2 as api
from sc2.bot_ai import BotAI
from sc2.data import Race
from sc2.main import play_from_websocket
from sc2.player import Bot

from carl_sc2 import Advisor, CarlBot
from carl_sc2.common.startup import spare_imports_from_collection
from carl_sc2.simulator.api.local import LocalConnection
from carl_sc2.simulator.api.server import Server
from carl_sc2.simulator.api.setup import typed_game
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP

TURN_STEPS = 100
"""The two bots take turns, so that a busy machine slows both alike."""

LIMIT_SECONDS = 1200
MATCHUPS = {Race.Terran: "zerg", Race.Protoss: "terran", Race.Zerg: "protoss"}

Answers = dict[str, list[bytes]]
"""By the kind of request, in order."""


class Idle(BotAI):
    async def on_step(self, iteration: int) -> None:
        pass


class Recording(LocalConnection):
    def __init__(self, server: Server) -> None:
        super().__init__(server)
        self.answers: Answers = defaultdict(list)

    async def send_bytes(self, data: bytes) -> None:
        self._kind = api.Request.FromString(data).WhichOneof("request")
        await super().send_bytes(data)

    async def receive_bytes(self) -> bytes:
        self.answers[self._kind].append(await super().receive_bytes())
        return self.answers[self._kind][-1]


class Playback:
    """Gives the kept answers again, and notes the CPU time from each observation to the next."""

    def __init__(self, answers: Answers) -> None:
        self._answers = {kind: iter(kept) for kind, kept in answers.items()}
        self._answers["game_info"] = itertools.cycle(answers["game_info"])  # The idle bot asks more often than CARL.
        self._began = 0.0
        self.seconds: list[float] = []

    async def send_bytes(self, data: bytes) -> None:
        self._kind = api.Request.FromString(data).WhichOneof("request")
        if self._kind == "observation":
            self.seconds.append(time.process_time() - self._began)
            if len(self.seconds) % TURN_STEPS == 0:
                await asyncio.sleep(0)
            self._began = time.process_time()

    async def receive_bytes(self) -> bytes:
        return next(self._answers[self._kind])

    async def close(self) -> None:
        pass


async def play(socket: Recording | Playback, race: Race, bot: BotAI) -> None:
    await play_from_websocket(socket, Bot(race, bot), False, None, None, LIMIT_SECONDS)  # type: ignore[arg-type]


async def step_ms(answers: Answers, race: Race) -> np.ndarray:
    """A row for the idle bot and one for CARL, without the first step, in which the map is studied."""
    bots = {Playback(answers): bot for bot in (Idle(), CarlBot(advisor=Advisor.load()))}
    await asyncio.gather(*(play(playback, race, bot) for playback, bot in bots.items()))
    return 1000 * np.array([playback.seconds[2:] for playback in bots])


def main(map_name: str = DEFAULT_MAP) -> None:
    logger.remove()
    spare_imports_from_collection()  # As `carl` does. A full collection would count against one bot or the other.
    print("| Race | Steps | Idle bot, ms | CARL, ms | Ratio | CARL's 99th percentile, ms |\n|---|---|---|---|---|---|")
    for race, opponent in MATCHUPS.items():
        server = Server()
        server.create(typed_game(map_name, opponent, "veryhard", seed=1))
        asyncio.run(play(recording := Recording(server), race, CarlBot(advisor=Advisor.load())))
        idle, carl = asyncio.run(step_ms(recording.answers, race))
        figures = idle.mean(), carl.mean(), carl.mean() / idle.mean(), np.percentile(carl, 99)
        print(f"| {race.name} | {len(carl)} |", " | ".join(f"{figure:.2f}" for figure in figures), "|")


if __name__ == "__main__":
    main(*sys.argv[1:])
