"""Game minutes a CPU second of `carl arena`, beside those of release 0.1.0 (commit 49847a7) in the same series.

python -m benchmarks.arena_speed MAPS RELEASE [--games 6]

Each side is one process, and they take turns game by game, so that a busy machine slows both alike.
Start-up counts. Compiling the kernels, which happens once on a machine, does not.
"""

import argparse
import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from carl_sc2.common.startup import child_environment
from carl_sc2.gamedata.clock import LOOPS_PER_SECOND

RACES = ("terran", "protoss", "zerg")
WORKER = """
import contextlib, importlib, io, json, sys, time

main = importlib.import_module(sys.argv[1]).main
with contextlib.redirect_stdout(io.StringIO()), contextlib.suppress(SystemExit):
    main(["arena", "--engine", "sim", "--games", "1", "--time-limit", "0.1", "--json"])
Simulation = importlib.import_module(sys.argv[2]).Simulation
counts, step = {"steps": 0, "loops": 0}, Simulation.step

def counted_step(simulation, loops):
    before = simulation.loop
    step(simulation, loops)
    counts["steps"] += 1
    counts["loops"] += simulation.loop - before

Simulation.step = counted_step
for line in sys.stdin:
    with contextlib.redirect_stdout(io.StringIO()) as printed, contextlib.suppress(SystemExit):
        main(json.loads(line))
    print(json.dumps(json.loads(printed.getvalue()) | counts | {"cpu_seconds": time.process_time()}), flush=True)
"""
"""Runs each command that it is sent. Neither side reports its steps, so they are counted at the simulator."""


@dataclass
class Side:
    name: str
    modules: tuple[str, str]
    """Where its `main` and its `Simulation` are."""
    environment: dict[str, str]
    games: list[dict] = field(default_factory=list)

    def start(self) -> None:
        """A first process, which is not timed, fills the cache of compiled kernels."""
        command = [sys.executable, "-P", "-c", WORKER, *self.modules]
        if (first := subprocess.run(command, env=self.environment, input=b"", capture_output=True)).returncode:
            sys.exit(f"{self.name} does not play:\n{first.stderr.decode(errors='replace')}")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self._process = subprocess.Popen(command, env=self.environment, text=True, **pipes)

    def play(self, arguments: list[str]) -> None:
        print(json.dumps(arguments), file=self._process.stdin, flush=True)
        if not (answer := self._process.stdout.readline()):
            sys.exit(f"{self.name} failed at: carl {' '.join(arguments)}")
        self.games.append(json.loads(answer))

    def stop(self) -> None:
        self._process.communicate()

    @property
    def minutes(self) -> float:
        return self.games[-1]["loops"] / LOOPS_PER_SECOND / 60

    @property
    def speed(self) -> float:
        return self.minutes / self.games[-1]["cpu_seconds"]

    def summary(self) -> str:
        totals = self.games[-1]
        wins, failures = (sum(game[key] for game in self.games) for key in ("wins", "failures"))
        return (
            f"{self.name}: {self.speed:.2f} game minutes a CPU second ({self.minutes:.1f} in "
            f"{totals['cpu_seconds']:.1f}), mean step {totals['loops'] / totals['steps']:.2f} loops, "
            f"won {wins} of {len(self.games)}, failures {failures}"
        )


def series(maps: list[Path], games: int, seed: int, seconds: int) -> list[list[str]]:
    """The arguments for each game. Three rounds hold every matchup."""
    commands, draw = [], random.Random(seed)
    for number, (round_, index) in enumerate(itertools.product(range(games), range(len(RACES)))):
        sides = ["--race", RACES[index], "--opponent", RACES[(index + round_) % len(RACES)], "--difficulty", "veryhard"]
        game = ["--map", str(draw.choice(maps)), "--seed", str(seed + number), "--time-limit", str(seconds)]
        commands.append(["arena", "--engine", "sim", *sides, *game, "--games", "1", "--workers", "1", "--json"])
    return commands


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("maps", type=Path, help="a folder of captured maps")
    parser.add_argument("release", type=Path, help="a checkout of the release")
    parser.add_argument("--release-cache", type=Path, help="NUMBA_CACHE_DIR for the release")
    parser.add_argument("--games", type=int, default=6, help="for each race")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--time-limit", type=int, default=1800, help="game seconds")
    given = parser.parse_args()
    if not (maps := sorted(given.maps.resolve().glob("*.xz"))):
        parser.error(f"{given.maps} has no captured maps")
    if not (given.release / "carl" / "main.py").is_file():
        parser.error(f"{given.release} is no checkout of the release, which has carl/main.py")
    if given.games < 1:
        parser.error("--games must be 1 or more")

    with tempfile.TemporaryDirectory() as home:
        theirs = dict(os.environ, CARL_HOME=home, PYTHONPATH=str(given.release.resolve()))
        theirs |= {"NUMBA_CACHE_DIR": str(given.release_cache.resolve())} if given.release_cache else {}
        ours = child_environment() | {"CARL_HOME": home}
        release = Side("release", ("carl.main", "simulator.api.simulation"), theirs)
        current = Side("this code", ("carl_sc2.cli.main", "carl_sc2.simulator.api.simulation"), ours)
        for side in (release, current):
            side.start()
        commands = series(maps, given.games, given.seed, given.time_limit)
        for number, arguments in enumerate(commands, 1):
            for side in (release, current) if number % 2 else (current, release):
                side.play(arguments)
            print(f"Game {number} of {len(commands)}: {current.speed / release.speed:.2f} so far", file=sys.stderr)
        for side in (release, current):
            side.stop()
            print(side.summary())
    print(f"ratio: {current.speed / release.speed:.2f}")


if __name__ == "__main__":
    main()
