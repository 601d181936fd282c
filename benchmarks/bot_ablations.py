"""CARL with random tactics, to be played against the whole one. `carl-no-models` and `carl-no-cases` are built in.

carl arena --race terran --opponent benchmarks/bot_ablations.py:RandomTactics:terran --games 20
"""

import math
from dataclasses import replace

from carl_sc2.bot.carl_bot import CarlBot
from carl_sc2.layers.parts import Parts
from carl_sc2.layers.tactical.learner import FULL_GAME


class RandomTactics(CarlBot):
    parts = Parts(
        parameters=replace(FULL_GAME, epsilon=1, trials_to_halve_epsilon=math.inf, decisions_to_halve_epsilon=math.inf)
    )
