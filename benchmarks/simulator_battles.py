"""Game loops a CPU second on three SMAC battles, beside SMAX, and how cost grows with the number of units.

Each step is 11.2 loops on average, as SMAX's is. The first army is given a new command for every unit at every step,
the second attack-moves, the first player's raw observation is encoded, and a finished battle is set up again.
Run: python -m benchmarks.simulator_battles [PYTHON_WITH_JAXMARL]
"""

import itertools
import json
import os
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from s2clientprotocol import common_pb2 as common
from s2clientprotocol import sc2api_pb2 as api

from carl_sc2.gamedata.abilities import ABILITIES
from carl_sc2.gamedata.units import UNITS
from carl_sc2.simulator.api.setup import Setup
from carl_sc2.simulator.api.simulation import Simulation
from carl_sc2.simulator.api.view import ApiView
from carl_sc2.simulator.engine import debug
from carl_sc2.simulator.engine.commands import Command
from carl_sc2.simulator.maps.gamemap import GameMap

Army = dict[str, int]

BATTLES: dict[str, tuple[Army, Army]] = {
    "2s3z": ({"Stalker": 2, "Zealot": 3}, {"Stalker": 2, "Zealot": 3}),
    "10m_vs_11m": ({"Marine": 10}, {"Marine": 11}),
    "27m_vs_30m": ({"Marine": 27}, {"Marine": 30}),
}
SIDE = 32
STEP_LOOPS = 11, 11, 11, 11, 12
EPISODE_STEPS = 100
ROUNDS = 3
SECONDS = 0.5
SIZES = 100, 250, 500, 1000
ATTACK = ABILITIES["ATTACK"].id


class Arena:
    def __init__(self, side: int) -> None:
        free = np.ones((side, side), np.bool_)
        flat = GameMap("Flat", np.full((side, side), 191, np.uint8), free, free, (0, 0, side, side), (), ())
        players = (
            api.PlayerInfo(player_id=number, type=api.Participant, race_requested=common.Terran) for number in (1, 2)
        )
        self.simulation = Simulation(Setup(flat, "Flat", tuple(players), seed=0))
        self.game = self.simulation.game
        self.view = ApiView(self.simulation, 1, api.InterfaceOptions(raw=True))

    def deploy(self, owner: int, army: Army, place: tuple[float, float], goal: tuple[float, float]) -> None:
        units = (debug.create_unit(self.game, UNITS[name].id, owner, place, count) for name, count in army.items())
        self.game.command(owner, Command(ATTACK, tuple(unit.tag for unit in itertools.chain(*units)), goal))

    def step(self, loops: int) -> bytes:
        self.simulation.step(loops)
        return b"".join(self.view.observe())


def battle_rate(armies: tuple[Army, Army]) -> float:
    arena, chance = Arena(SIDE), random.Random(0)
    game, sides = arena.game, [player.units for player in arena.game.players.values()]
    left, right = (SIDE / 4, SIDE / 2), (SIDE * 3 / 4, SIDE / 2)
    began = time.process_time()
    while time.process_time() - began < SECONDS:
        for unit in list(game.roster.by_tag.values()):
            game.roster.remove(unit)
        arena.deploy(1, armies[0], left, right)
        arena.deploy(2, armies[1], right, left)
        for loops in itertools.islice(itertools.cycle(STEP_LOOPS), EPISODE_STEPS):
            for tag in sides[0]:
                game.command(1, Command(ATTACK, (tag,), (SIDE * chance.random(), SIDE * chance.random())))
            arena.step(loops)
            if not all(sides):
                break
    return game.loop / (time.process_time() - began)


def loop_microseconds(units: int) -> float:
    """Two lines of marines, as long as it takes, walk into each other and fight."""
    arena = Arena(256)
    for squad in range(units // 50):
        y = 8 + 12 * squad
        arena.deploy(1, {"Marine": 25}, (116, y), (140, y))
        arena.deploy(2, {"Marine": 25}, (140, y), (116, y))
    arena.step(1)
    began = time.process_time()
    for _ in range(15):
        arena.step(8)
    return (time.process_time() - began) / 120 * 1e6


def start_smax(python: str) -> subprocess.Popen[str]:
    one_thread = "--xla_cpu_multi_thread_eigen=false intra_op_parallelism_threads=1"
    command = [python, str(Path(__file__).with_name("smax_rates.py"))]
    environment = {**os.environ, "XLA_FLAGS": one_thread, "JAX_PLATFORMS": "cpu"}
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment)


def ask_smax(smax: subprocess.Popen[str], name: str) -> dict[str, float]:
    assert smax.stdin and smax.stdout
    print(name, file=smax.stdin, flush=True)
    return json.loads(next(line for line in smax.stdout if line.startswith("{")))


def main() -> None:
    if sys.platform == "linux":
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    smax = start_smax(sys.argv[1]) if len(sys.argv) > 1 else None
    print("battle          ours   SMAX stepped   ratio   SMAX batched   ratio")
    for name, armies in BATTLES.items():
        rounds = [{"ours": battle_rate(armies), **(ask_smax(smax, name) if smax else {})} for _ in range(ROUNDS)]
        rates = {key: statistics.median(rates[key] for rates in rounds) for key in rounds[0]}
        ours = rates.pop("ours")
        print(
            f"{name:<11} {ours:>8,.0f}", *(f"{rate:>14,.0f} {ours / rate:>7.2f}" for rate in rates.values()), flush=True
        )
    if smax:
        smax.communicate()
    print("\nunits   us a loop   us a loop and unit")
    for units in SIZES:
        cost = statistics.median(loop_microseconds(units) for _ in range(ROUNDS))
        print(f"{units:>5} {cost:>11.1f} {cost / units:>20.3f}")


if __name__ == "__main__":
    main()
