"""Staged fights in the simulator.

python -m benchmarks.fights control [SEED]     CARL's unit control beside an attack-move and the computer's
python -m benchmarks.fights estimate [SEED]    how often the fight estimate names the winner
"""

import math
import random
import sys

import numpy as np
from s2clientprotocol import raw_pb2

from carl_sc2.arena.fights.armies import MIXES, Army, buy, random_mix, with_detector
from carl_sc2.arena.fights.sides import AttackMove, Carl, Computer
from carl_sc2.arena.fights.stage import Fight, Setting, Stage
from carl_sc2.layers.fight import odds
from carl_sc2.layers.kinds import KINDS
from carl_sc2.layers.unit import Unit, value

MAPS = ("BasaltSteps", "EchoMesa")
"""Neither was used for tuning."""

ESTIMATED_FIGHTS = 150
DRAW = 0.1
"""A fight with a smaller result has no winner."""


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


def estimate(dice: random.Random) -> None:
    """Random armies of about equal value, both under CARL's control."""
    results, guesses = [], []
    for _ in range(ESTIMATED_FIGHTS):
        budget = 600 * 10 ** dice.random()
        ours, theirs = buy(random_mix(dice), budget), buy(random_mix(dice), budget * math.exp(dice.gauss(0, 0.25)))
        fight = Fight(ours, theirs, Setting.MEETING, dice.choice(MAPS), dice.randrange(1000))
        if abs(result := Stage(fight, Carl, Carl).play()) > DRAW:
            us, them = _units(with_detector(ours, theirs)), _units(with_detector(theirs, ours))
            results.append(result)
            guesses.append((odds(us, them), value(us) / value(us + them)))
    for name, shares in zip(("the estimate", "the armies' values"), np.transpose(guesses), strict=True):
        right = ((shares > 0.5) == (np.array(results) > 0)).sum()
        print(f"{name}: {right} of {len(results)} winners, correlation {np.corrcoef(shares, results)[0, 1]:.2f}")


def _units(army: Army) -> list[Unit]:
    return [Unit(raw_pb2.Unit(), KINDS[name], 0) for name, count in army.items() for _ in range(count)]


def main(what: str = "control", seed: str = "1000") -> None:
    {"control": control, "estimate": estimate}[what](random.Random(int(seed)))


if __name__ == "__main__":
    main(*sys.argv[1:])
