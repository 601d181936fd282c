"""Plays each level of the computer against the one two below it, and times its thinking.

    python -m benchmarks.computer_levels

The games go through the nine pairs of races and the built-in maps, with random builds.
"""

import argparse
import itertools
import time
from collections import Counter

from carl_sc2.gamedata.clock import LOOPS_PER_SECOND, clock
from carl_sc2.gamedata.units import Race
from carl_sc2.simulator.computer import ComputerPlayer, run_until
from carl_sc2.simulator.computer.levels import LEVELS
from carl_sc2.simulator.engine.game import Game
from carl_sc2.simulator.engine.player import Outcome
from carl_sc2.simulator.maps.builtin import BUILT_IN, LADDER_STYLE

MATCHUPS = list(itertools.product((Race.TERRAN, Race.PROTOSS, Race.ZERG), repeat=2))
LAST_LOOP = round(40 * 60 * LOOPS_PER_SECOND)


class TimedComputer(ComputerPlayer):
    seconds = 0.0

    def act(self) -> None:
        start = time.process_time()
        super().act()
        self.seconds += time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=18, help="for each pair of levels")
    parser.add_argument("--seed", type=int, default=1000, help="of the first game; tuning used seeds under 1000")
    options = parser.parse_args()
    maps = [BUILT_IN[name]() for name in LADDER_STYLE]
    print("| Level | Against | Won | Lost | Undecided | Mean length | Its CPU, ms a game minute |")
    print("|---|---|---|---|---|---|---|")
    for level in list(LEVELS.values())[2:]:
        outcomes: Counter[Outcome] = Counter()
        loops, seconds = 0, 0.0
        for seed in range(options.seed, options.seed + options.games):
            game = Game(maps[seed % len(maps)], MATCHUPS[seed % len(MATCHUPS)], seed)
            stronger = TimedComputer(game, 1, level.id, seed=seed)
            run_until(game, [stronger, ComputerPlayer(game, 2, level.id - 2, seed=seed)], LAST_LOOP)
            outcomes[game.results.get(1, Outcome.TIE)] += 1
            loops, seconds = loops + game.loop, seconds + stronger.seconds
        counts = " | ".join(str(outcomes[outcome]) for outcome in Outcome)
        cost = 1000 * seconds / (loops / LOOPS_PER_SECOND / 60)
        length = clock(loops / options.games)
        print(f"| {level.name} | {LEVELS[level.id - 2].name} | {counts} | {length} | {cost:.0f} |", flush=True)


if __name__ == "__main__":
    main()
