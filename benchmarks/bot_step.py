"""The bot's step beside python-sc2's own handling of the same step, in CPU time, over a game that reaches 200 supply.

python -m benchmarks.bot_step [RACE]
"""

import asyncio
import sys
import time
from collections.abc import Callable

import numpy as np
from loguru import logger
from sc2.data import Race
from sc2.main import play_from_websocket
from sc2.player import Bot

from carl_sc2.bot.carl_bot import CarlBot
from carl_sc2.learning.advice import Advisor
from carl_sc2.simulator.api.local import LocalConnection
from carl_sc2.simulator.api.server import Server
from carl_sc2.simulator.api.setup import typed_game
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP


class Connection(LocalConnection):
    """Keeps count of the simulator's time, which belongs to neither."""

    seconds = 0.0

    async def receive_bytes(self) -> bytes:
        began = time.process_time()
        answer = await super().receive_bytes()
        self.seconds += time.process_time() - began
        return answer


class Timed(CarlBot):
    def __init__(self, clock: Callable[[], float]) -> None:
        super().__init__(advisor=Advisor.load())
        self.clock = clock
        self.marks: list[float] = []
        self.most_supply = 0.0

    async def on_step(self, iteration: int) -> None:
        self.marks.append(self.clock())
        await super().on_step(iteration)
        self.marks.append(self.clock())
        self.most_supply = max(self.most_supply, self.supply_used)


def main(race: str = "terran") -> None:
    logger.remove()
    server = Server()
    server.create(typed_game(DEFAULT_MAP, "zerg", "veryhard", seed=1))
    connection = Connection(server)
    bot = Timed(lambda: time.process_time() - connection.seconds)
    asyncio.run(play_from_websocket(connection, Bot(Race[race.title()], bot), False, None))  # type: ignore[arg-type]
    spans = 1000 * np.diff(bot.marks)
    own, parsing = spans[0::2], spans[1::2].mean()
    print(f"{len(own)} steps, up to {bot.most_supply:.0f} supply; python-sc2 {parsing:.2f} ms a step")
    for name, figure in (("mean", own.mean()), ("99th percentile", np.percentile(own, 99))):
        print(f"bot, {name}: {figure:.2f} ms, {figure / parsing:.2f} times python-sc2's mean")


if __name__ == "__main__":
    main(*sys.argv[1:])
