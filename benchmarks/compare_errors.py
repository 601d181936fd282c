"""How often the test of `carl compare` errs, and how many games it needs, on simulated pairs. It plays no game.

python -m benchmarks.compare_errors [RUNS]
"""

import sys
from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy import stats

from carl_sc2.arena.compare.measures import WINS
from carl_sc2.arena.compare.sequential import ALPHA, REFUTED, Floats, SequentialTest

Draw = Callable[[Generator, int], Floats]

LONG_PAIRS = 1000
DEFAULT_PAIRS = 200
T_CRITICAL = stats.t.ppf(1 - ALPHA / 2, np.maximum(np.arange(LONG_PAIRS), 1))


def wins(rate_a: ArrayLike, rate_b: ArrayLike, alike: float = 0.0) -> Draw:
    """A share `alike` of the pairs are the same game. A rate may be a list, for opponents that are taken in turn."""

    def draw(random: Generator, pairs: int) -> Floats:
        a, b = (random.random(pairs) < np.resize(rate, pairs) for rate in (rate_a, rate_b))
        return (a * 1.0 - b) * (random.random(pairs) >= alike)

    return draw


def values(outcome: Draw, shift: float = 0.0, scale: float = 1.0) -> Draw:
    return lambda random, pairs: scale * outcome(random, pairs) + shift - outcome(random, pairs)


def normal(random: Generator, pairs: int) -> Floats:
    return random.normal(size=pairs)


def skewed(random: Generator, pairs: int) -> Floats:
    return random.lognormal(size=pairs)


def mostly_zero(random: Generator, pairs: int) -> Floats:
    return skewed(random, pairs) * (random.random(pairs) < 0.1)


EQUAL = {
    "wins, both 50%": (wins(0.5, 0.5), 1),
    "wins, both 95%": (wins(0.95, 0.95), 1),
    "wins, 90% of pairs alike": (wins(0.5, 0.5, alike=0.9), 1),
    "wins, A better on one map and B on the other": (wins([0.8, 0.3], [0.3, 0.8]), 1),
    "value, normal": (values(normal), 0),
    "value, lognormal": (values(skewed), 0),
    "value, 0 in 90% of games": (values(mostly_zero), 0),
    "value, Cauchy": (values(lambda random, pairs: random.standard_cauchy(pairs)), 0),
}
UNEQUAL = {
    "wins, 55% and 50%": (wins(0.55, 0.5), 1, 0.05),
    "wins, 60% and 50%": (wins(0.6, 0.5), 1, 0.1),
    "wins, 70% and 50%": (wins(0.7, 0.5), 1, 0.2),
    "wins, 80% and 50%": (wins(0.8, 0.5), 1, 0.3),
    "wins, 90% and 40%": (wins(0.9, 0.4), 1, 0.5),
    "value, normal, 0.5 sd apart": (values(normal, shift=0.5), 0, 0.5),
    "value, normal, 1 sd apart": (values(normal, shift=1), 0, 1),
    "value, lognormal, A's twice B's": (values(skewed, scale=2), 0, np.exp(0.5)),
    "value, 0 in 90% of games, A's twice B's": (values(mostly_zero, scale=2), 0, 0.1 * np.exp(0.5)),
}


def t_test_rejects(differences: Floats) -> np.ndarray:
    """After each pair, whether the usual paired test finds a difference."""
    count = np.arange(1, len(differences) + 1)
    mean = differences.cumsum() / count
    variance = np.maximum((differences**2).cumsum() - count * mean**2, 0) / np.maximum(count - 1, 1)
    return (count >= 10) & (np.abs(mean) > T_CRITICAL[: len(count)] * np.sqrt(variance / count))


def print_equal(random: Generator, runs: int) -> None:
    print(f"Equal bots, looked at after each of {LONG_PAIRS} pairs: ever called different by compare, by a t-test")
    for name, (draw, bound) in EQUAL.items():
        samples = (draw(random, LONG_PAIRS) for _ in range(runs))
        wrong = [
            (SequentialTest(each, bound).p_values().min() <= ALPHA, t_test_rejects(each).any()) for each in samples
        ]
        print("  {:46}{:6.1%}{:7.1%}".format(name, *np.mean(wrong, axis=0)))


def print_unequal(random: Generator, runs: int, pairs: int) -> None:
    print(f"Up to {pairs} pairs: power, mean games, interval misses at the stop;")
    print(f"  a t-test's power at {2 * pairs} games, and the games at which it has compare's power (at most 99%)")
    for name, (draw, bound, truth) in UNEQUAL.items():
        outcomes, fixed = [], np.zeros(pairs)
        for _ in range(runs):
            test = SequentialTest(draw(random, pairs), bound)
            found = test.p_values() <= ALPHA
            stops = found | test.is_within(WINS.margin) if bound else found
            last = stops.argmax() if stops.any() else pairs - 1
            misses = max(test.log_wealth(truth, side)[last] for side in (1, -1)) >= REFUTED
            outcomes.append((found[last] and test.differences[: last + 1].sum() > 0, 2 * (last + 1), misses))
            fixed += t_test_rejects(test.differences) / runs
        power, games, misses = np.mean(outcomes, axis=0)
        same_power = 2 * ((fixed >= min(power, 0.99)).argmax() + 1)
        print(f"  {name:46}{power:6.0%}{games:6.0f}{misses:7.1%}{fixed[-1]:8.0%}{same_power:6}")


def main(runs: str = "2000") -> None:
    random = np.random.default_rng(0)
    print_equal(random, int(runs))
    for pairs in (DEFAULT_PAIRS, LONG_PAIRS):
        print_unequal(random, int(runs) // (1 if pairs == DEFAULT_PAIRS else 4), pairs)


if __name__ == "__main__":
    main(*sys.argv[1:])
