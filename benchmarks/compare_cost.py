"""What a verdict of `carl compare` costs from saved positions, and from whole games.

python -m benchmarks.compare_cost DIR [MOST_GAMES]

B is CARL with random tactics. Give a new folder, since games that it holds are not played again.
"""

import json
import sys
from pathlib import Path

from benchmarks.suite.timing import carl, cpu_seconds

GAME = ("--race", "terran", "--opponent", "zerg", "--difficulty", "cheatinsane", "--time-limit", 1200)
BOTS = ("--bot", "carl", "--bot", f"{Path(__file__).with_name('bot_ablations.py')}:RandomTactics")
SOURCE_GAMES = 4
SOURCE_SEED = 1000


def timed(name: str, *arguments: object) -> None:
    began = cpu_seconds()
    carl(*arguments, "--workers", 1)
    print(f"{name}: {cpu_seconds() - began:.0f} CPU s", flush=True)


def main(folder: str, most_games: str = "100") -> None:
    positions = Path(folder, "positions").absolute()
    timed("Saving positions", "positions", positions, *GAME, "--games", SOURCE_GAMES, "--seed", SOURCE_SEED)
    for name, options in (("from-positions", ("--positions", positions)), ("whole-games", GAME)):
        out = positions.with_name(name)
        timed(name, "compare", *BOTS, *options, "--games", most_games, "--out", out)
        summary = json.loads((out / "summary.json").read_bytes())
        print({key: summary[key] for key in ("verdict", "difference", "interval", "p_value", "games")}, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
