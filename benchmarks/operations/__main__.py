"""What each operation gains: the bot with it against the bot without it, from the same moments of simulator games.

python -m benchmarks.operations pairs.jsonl [--operation "medivac drop"] [--map MAP] [--positions DIR]

It adds to the file, and reports on all that the file holds. A pair leaves out the price of units that an operation asks
for, since both sides have them. bots.py, beside this, is for `carl compare`, on whole games or the saved positions.
"""

import argparse
import json
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import hypot
from pathlib import Path
from statistics import fmean

from scipy import stats

from benchmarks.operations.branches import Row, Sampling, new_game, pairs
from carl_sc2 import OPERATIONS
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP

OPPONENTS = ("carl", "veryhard", "carl", "cheatinsane")


def mean_of(rows: Sequence[Row], *keys: str) -> str:
    """With half of its 95% interval. The pairs of one game are not independent, so the error is taken over games."""
    gains = [sum(row[key] for key in keys) for row in rows]
    mean, by_game = fmean(gains), defaultdict(float)
    for row, gain in zip(rows, gains, strict=True):
        by_game[row["seed"]] += gain - mean
    if (games := len(by_game)) < 2:
        return f"{mean:+.0f}"
    error = hypot(*by_game.values()) / len(rows) * (games / (games - 1)) ** 0.5
    return f"{mean:+.0f} ± {stats.t.ppf(0.975, games - 1) * error:.0f}"


def report(rows: list[Row]) -> None:
    print("| Operation | Pairs | Value | With mining | The same against the computer | Workers killed | Reward |")
    print("|---" * 7 + "|")
    for name in OPERATIONS:
        if own := [row for row in rows if row["name"] == name]:
            computer = [row for row in own if row["opponent"] != "carl"]
            workers, reward = (
                fmean(sum(told[key] for told in row["told"]) for row in own) for key in ("killed_workers", "reward")
            )
            gains = mean_of(own, "value"), mean_of(own, "value", "mining")
            against = f"{mean_of(computer, 'value', 'mining')} ({len(computer)})" if computer else ""
            print(f"| {name} | {len(own)} | {' | '.join(gains)} | {against} | {workers:.1f} | {reward:+.2f} |")


def read(file: Path) -> list[Row]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.operations", description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--pairs", type=int, default=30, help="with so many, an operation is left out of later games")
    parser.add_argument("--seed", type=int, default=2000)
    parser.add_argument("--operation", action="append", choices=list(OPERATIONS))
    parser.add_argument("--map", action="append")
    parser.add_argument("--opponent", action="append", choices=sorted(set(OPPONENTS)))
    parser.add_argument("--duration", type=float, default=90, help="game seconds of a pair")
    parser.add_argument("--until", type=float, default=660, help="game seconds of the last pair's start")
    parser.add_argument("--most", type=int, default=2, help="pairs of one operation for a player in a game")
    parser.add_argument("--any-offer", action="store_true", help="draw among all offers, whatever their prior")
    parser.add_argument("--positions", type=Path, help="a folder in which to save the moments")
    options = parser.parse_args()
    maps, opponents = options.map or [DEFAULT_MAP], options.opponent or OPPONENTS
    options.file.touch()
    for seed in range(options.seed, options.seed + options.games):
        earlier = read(options.file)
        counts = Counter(row["name"] for row in earlier)
        names = [name for name in options.operation or OPERATIONS if counts[name] < options.pairs]
        if not names or any(row["seed"] == seed for row in earlier):
            continue
        sampling = Sampling(names, options.duration, options.until, options.most, options.any_offer, options.positions)
        opponent = opponents[seed % len(opponents)]
        game = new_game(random.Random(f"map {seed}").choice(maps), opponent, names, seed)
        rows = [row | {"opponent": opponent, "seed": seed} for row in pairs(game, sampling, seed)]
        with options.file.open("a", encoding="utf-8") as file:
            file.writelines(json.dumps(row) + "\n" for row in rows)
    report(read(options.file))


if __name__ == "__main__":
    main()
