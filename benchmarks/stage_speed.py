"""CPU seconds of one `stage`: the first in a process, and the median of ten more.

python -m benchmarks.stage_speed
"""

import statistics
import time
from typing import Any

from sc2.bot_ai import BotAI

from carl_sc2 import CarlBot
from carl_sc2.arena.match.logs import quiet_python_sc2
from carl_sc2.testing import stage

SEEDS = range(10)


class AttackMove(BotAI):
    async def on_step(self, iteration: int) -> None:
        for unit in self.units.idle:
            unit.attack(self.enemy_start_locations[0])


def seconds(bot: type, scenario: str, **options: Any) -> float:
    began = time.process_time()
    stage(bot, scenario, **options)
    return time.process_time() - began


def main() -> None:
    quiet_python_sc2()
    print(f"The first, which loads the simulator: {seconds(AttackMove, 'marines-vs-zerglings'):.2f}")
    for scenario, map_name in (("marines-vs-zerglings", "flat"), ("hold-the-ramp", "AmberRidge")):
        for bot in (AttackMove, CarlBot):
            taken = [seconds(bot, scenario, map=map_name, seed=seed) for seed in SEEDS]
            print(f"{scenario}, {bot.__name__}: {statistics.median(taken):.2f}, at most {max(taken):.2f}")


if __name__ == "__main__":
    main()
