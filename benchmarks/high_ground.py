"""Ten stalkers attack 22 marines that hold a ramp and fire from where they cannot be targeted.

python -m benchmarks.high_ground [SEED]
"""

import statistics
import sys

from benchmarks.fights.__main__ import MAPS
from carl_sc2.arena.fights.sides import AttackMove, Carl, Computer
from carl_sc2.arena.fights.stage import Fight, Setting, Stage

FIGHTS = 32


def main(first_seed: str = "1000") -> None:
    seeds = range(int(first_seed), int(first_seed) + FIGHTS)
    for patch in ("5.0.14", "5.0.16"):
        for defender in (AttackMove, Computer):
            fights = (Fight({"Stalker": 10}, {"Marine": 22}, Setting.RAMP, MAPS[n % 2], n, patch) for n in seeds)
            results = [Stage(fight, Carl, defender).play() for fight in fights]
            mean, error = statistics.mean(results), statistics.stdev(results) / FIGHTS**0.5
            won = sum(result > 0 for result in results)
            print(f"{patch} {defender.__name__:10} won {won} of {FIGHTS}, result {mean:+.2f} ± {error:.2f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
