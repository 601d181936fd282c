"""Staged fights in the simulator.

python -m benchmarks.fights control [SEED]     CARL's unit control beside an attack-move and the computer's
python -m benchmarks.fights estimate [SEED]    how often the fight model and the hand-coded estimate name the winner
python -m benchmarks.fights real DATASET       the same for the fights of real games, in the test split
"""

import math
import random
import sys
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.fights.estimates import report
from carl_sc2.arena.fights.armies import MIXES, buy
from carl_sc2.arena.fights.drawing import play_drawn
from carl_sc2.arena.fights.sides import AttackMove, Carl, Computer
from carl_sc2.arena.fights.stage import Fight, Setting, Stage
from carl_sc2.common.executor import open_pool
from carl_sc2.dataset.reader import Dataset
from carl_sc2.learning.fights.mining import fights_in

MAPS = ("BasaltSteps", "EchoMesa")
"""Neither was used for tuning."""

ESTIMATED_FIGHTS = 600


def control(dice: random.Random) -> None:
    """Each mix in each setting, against a mix drawn by lot that the computer controls."""
    sides = AttackMove, Computer, Carl
    print(f"{'setting':10}", *(f"{side.__name__:>14}" for side in sides))
    everything = []
    for setting in Setting:
        results = []
        for ours, theirs in zip(MIXES, dice.sample(list(MIXES), len(MIXES)), strict=True):
            budget = dice.uniform(2500, 5000)
            armies = buy(MIXES[ours], budget / (2 if setting == Setting.RETREAT else 1)), buy(MIXES[theirs], budget)
            fight = Fight(*armies, setting, dice.choice(MAPS), dice.randrange(1000))
            results.append([Stage(fight, side, Computer).play() for side in sides])
        _print_means(setting, results)
        everything += results
    _print_means("all", everything)


def _print_means(label: str, results: list[list[float]]) -> None:
    means, errors = np.mean(results, axis=0), np.std(results, axis=0, ddof=1) / math.sqrt(len(results))
    cells = (f"{mean:+7.2f} ± {error:.2f}" for mean, error in zip(means, errors, strict=True))
    print(f"{label:10}", *cells, flush=True)


def estimate(seed: int) -> None:
    """Fights that are drawn as those of training are, on other maps."""
    with open_pool() as pool:
        fights = pool.map(partial(play_drawn, maps=MAPS), range(1000 * seed, 1000 * seed + ESTIMATED_FIGHTS))
        report(list(filter(None, fights)))


def main(what: str = "control", given: str = "1000") -> None:
    if what == "real":
        report([fight for game in Dataset(Path(given)).games("test") for fight in fights_in(game)])
    else:
        {"control": lambda seed: control(random.Random(seed)), "estimate": estimate}[what](int(given))


if __name__ == "__main__":
    main(*sys.argv[1:])
