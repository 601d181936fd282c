"""What each operation gains: the bot with it against the bot without it, from the same moments of simulator games.

python -m benchmarks.operations pairs.jsonl --games 60 [--operation "medivac drop"] [--map MAP]

It adds to the file, and reports on all that the file holds. The interval is that of `carl compare`. A pair leaves out
the price of units that an operation asks for, since both sides have them. bots.py, beside this, is for whole games.
"""

import argparse
import json
from pathlib import Path
from statistics import fmean

from benchmarks.operations.branches import Row, Sampling, new_game, pairs
from carl_sc2 import OPERATIONS
from carl_sc2.arena.compare.sequential import SequentialTest
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP

OPPONENTS = ("carl", "veryhard", "carl", "cheatinsane")


def report(rows: list[Row]) -> None:
    print(
        "| Operation | Pairs | Value (95% interval) | Against the computer | Against itself | Mining | Workers killed |"
    )
    print("|---" * 7 + "|")
    for name in OPERATIONS:
        if own := [row for row in rows if row["name"] == name]:
            low, high = SequentialTest([row["value"] for row in own]).interval()
            halves = ([row["value"] for row in own if (row["opponent"] == "carl") == it] for it in (False, True))
            by_opponent = " | ".join(f"{fmean(half):+.0f} ({len(half)})" if half else "" for half in halves)
            value, mining = (fmean(row[key] for row in own) for key in ("value", "mining"))
            workers = fmean(sum(told["killed_workers"] for told in row["told"]) for row in own)
            gain = f"{value:+.0f} ({low:+.0f} to {high:+.0f})"
            print(f"| {name} | {len(own)} | {gain} | {by_opponent} | {mining:+.0f} | {workers:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.operations", description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--games", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--operation", action="append", choices=list(OPERATIONS))
    parser.add_argument("--map", action="append")
    parser.add_argument("--opponent", action="append", choices=sorted(set(OPPONENTS)))
    parser.add_argument("--duration", type=float, default=100, help="game seconds of a pair")
    parser.add_argument("--until", type=float, default=600, help="game seconds of the last pair's start")
    parser.add_argument("--most", type=int, default=3, help="pairs of one operation for a player in a game")
    parser.add_argument("--any-offer", action="store_true", help="draw among all offers, whatever their prior")
    options = parser.parse_args()
    names, maps, opponents = (
        options.operation or list(OPERATIONS),
        options.map or [DEFAULT_MAP],
        options.opponent or OPPONENTS,
    )
    sampling = Sampling(names, options.duration, options.until, options.most, options.any_offer)
    options.file.touch()
    for seed in range(options.seed, options.seed + options.games):
        opponent = opponents[seed % len(opponents)]
        game = new_game(maps[seed % len(maps)], opponent, names, seed)
        rows = [row | {"opponent": opponent, "seed": seed} for row in pairs(game, sampling, seed)]
        with options.file.open("a", encoding="utf-8") as file:
            file.writelines(json.dumps(row) + "\n" for row in rows)
    report([json.loads(line) for line in options.file.read_text(encoding="utf-8").splitlines()])


if __name__ == "__main__":
    main()
