"""CARL without one of its learned parts, to be played against the whole one.

carl arena --race terran --opponent benchmarks/bot_ablations.py:ModelsOff:terran --games 20
"""

import math
from dataclasses import replace

from bot.carl_bot import CarlBot
from layers.parts import Parts
from layers.tactical.learner import FULL_GAME


class ModelsOff(CarlBot):
    async def on_start(self) -> None:
        self.advisor = None
        await super().on_start()


class RandomTactics(CarlBot):
    parts = Parts(
        parameters=replace(FULL_GAME, epsilon=1, trials_to_halve_epsilon=math.inf, decisions_to_halve_epsilon=math.inf)
    )
