"""Game loops a CPU second on SMAC's battles, beside SMAX, and how cost grows with the number of units.

On both sides every agent takes a random action, observations and the global state are built, and an episode that has
ended is reset. Our step is 8 loops and SMAX's 11.2, so counting steps would raise each ratio by 40%.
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
from collections.abc import Callable
from pathlib import Path

import numpy as np
from s2clientprotocol import common_pb2 as common
from s2clientprotocol import sc2api_pb2 as api

from carl_sc2.envs import BattleVectorEnv, battle_env
from carl_sc2.gamedata.abilities import ABILITIES
from carl_sc2.gamedata.units import UNITS
from carl_sc2.simulator.api.setup import Setup
from carl_sc2.simulator.api.simulation import Simulation
from carl_sc2.simulator.api.view import ApiView
from carl_sc2.simulator.battles.catalog import BATTLES
from carl_sc2.simulator.battles.kernels import STEP_LOOPS
from carl_sc2.simulator.engine import debug
from carl_sc2.simulator.engine.commands import Command
from carl_sc2.simulator.maps.gamemap import GameMap

Army = dict[str, int]

BATCHED = "2s3z", "10m_vs_11m", "27m_vs_30m"
OUR_BATCHES = 16, 128
SMAX_BATCHES = 16, 128, 1024
ROUNDS = 3
SECONDS = 0.3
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


def stepped(name: str) -> Callable[[], int]:
    """A function that plays one step of the PettingZoo environment, and returns the steps played."""
    env, chance = battle_env(name), random.Random(0)
    observations, _ = env.reset(seed=0)

    def step() -> int:
        nonlocal observations
        actions = {agent: chance.choice(seen["action_mask"].nonzero()[0]) for agent, seen in observations.items()}
        observations, *_ = env.step(actions)
        env.state()
        if not env.agents:
            observations, _ = env.reset()
        return 1

    return step


def batched(name: str, size: int) -> Callable[[], int]:
    env, chance = BattleVectorEnv(name, size), np.random.default_rng(0)
    masks = env.reset(seed=0)[0]["action_mask"]

    def step() -> int:
        nonlocal masks
        observations, *_, infos = env.step(((1 + chance.random(masks.shape, np.float32)) * masks).argmax(-1))
        masks = observations["action_mask"]
        env.state()
        return np.count_nonzero(infos["_battle_won"])  # The others were reset, and played no loop.

    return step


def loop_rate(step: Callable[[], int]) -> float:
    """Over at least two episodes, so that a large batch is not timed on their quiet beginning alone."""
    step()
    steps, calls, began = 0, 0, time.process_time()
    while calls < 100 or time.process_time() - began < SECONDS:
        steps += sum(step() for _ in range(20))
        calls += 20
    return steps * STEP_LOOPS / (time.process_time() - began)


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


def ask_smax(smax: subprocess.Popen[str], name: str, batches: tuple[int, ...]) -> float:
    assert smax.stdin and smax.stdout
    armies = [
        [kind for cluster in side for kind, count in cluster.counts.items() for _ in range(count)]
        for side in (BATTLES[name].agents, BATTLES[name].enemies)
    ]
    print(json.dumps({"name": name, "armies": armies, "batches": batches}), file=smax.stdin, flush=True)
    return json.loads(next(line for line in smax.stdout if line.startswith("{")))["best"]


def print_rates(
    name: str, steps: list[Callable[[], int]], smax: subprocess.Popen[str] | None, batches: tuple[int, ...]
) -> None:
    """Each side at its best batch size, as the median of rounds that alternate."""
    rounds = [(max(map(loop_rate, steps)), ask_smax(smax, name, batches) if smax else 0) for _ in range(ROUNDS)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    print(f"{name:<13} {ours:>10,.0f}", f"{theirs:>10,.0f} {ours / theirs:>7.2f}" if smax else "", flush=True)


def main() -> None:
    if sys.platform == "linux":
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    smax = start_smax(sys.argv[1]) if len(sys.argv) > 1 else None
    print("stepped             ours       SMAX   ratio")
    for name in BATTLES:
        print_rates(name, [stepped(name)], smax, (1,))
    print("\nbatched             ours       SMAX   ratio")
    for name in BATCHED:
        print_rates(name, [batched(name, size) for size in OUR_BATCHES], smax, SMAX_BATCHES)
    if smax:
        smax.communicate()
    print("\nunits   us a loop   us a loop and unit")
    for units in SIZES:
        cost = statistics.median(loop_microseconds(units) for _ in range(ROUNDS))
        print(f"{units:>5} {cost:>11.1f} {cost / units:>20.3f}")


if __name__ == "__main__":
    main()
