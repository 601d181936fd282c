"""SMAX's side of benchmarks/simulator_battles.py. It runs under the Python that has jaxmarl.

Reads a battle and some batch sizes from each line of input, and prints its game loops a CPU second at the best of those
sizes. Every unit takes a random action, and episodes reset themselves, as in SMAX's own training code.
"""

import functools
import json
import sys
import time
from collections.abc import Callable
from typing import Any

import jax
from jaxmarl import make
from jaxmarl.environments.smax.smax_env import MAP_NAME_TO_SCENARIO, Scenario

LOOPS_A_STEP = 11.2
SECONDS = 0.3
TYPES = ("Marine", "Marauder", "Stalker", "Zealot", "Zergling", "Hydralisk")
STAND_INS = {"Medivac": "Marine", "Colossus": "Stalker", "SpineCrawler": "Stalker", "Baneling": "Zergling"}
"""For the types that SMAX lacks. Its arrays have fixed shapes, so its time depends on the numbers of units."""


def scenario(name: str, agents: tuple[str, ...], enemies: tuple[str, ...]) -> Scenario:
    """SMAX's own, if it has that battle."""
    types = jax.numpy.array([TYPES.index(STAND_INS.get(kind, kind)) for kind in agents + enemies], "uint8")
    return MAP_NAME_TO_SCENARIO.get(name, Scenario(types, len(agents), len(enemies), False, False))


@functools.cache
def runner(
    name: str, agents: tuple[str, ...], enemies: tuple[str, ...], batch: int
) -> tuple[Callable[[Any], Any], Any]:
    """A compiled step, and a first state. A batch of 1 is no batch."""
    env = make("HeuristicEnemySMAX", scenario=scenario(name, agents, enemies))
    choices = env.action_spaces[env.agents[0]].n

    def step(carry: Any) -> Any:
        key, action_key, step_key = jax.random.split(carry[0], 3)
        actions = jax.random.randint(action_key, (env.num_agents,), 0, choices)
        observations, state, *_ = env.step(step_key, carry[1], dict(zip(env.agents, actions, strict=True)))
        return key, state, observations

    def start(key: Any) -> Any:
        observations, state = env.reset(key)
        return key, state, observations

    if batch == 1:
        return jax.jit(step), jax.jit(start)(jax.random.PRNGKey(0))
    return jax.jit(jax.vmap(step)), jax.jit(jax.vmap(start))(jax.random.split(jax.random.PRNGKey(0), batch))


def rate(step: Callable[[Any], Any], carry: Any, batch: int) -> float:
    for _ in range(2):
        carry = jax.block_until_ready(step(carry))
    steps, began = 0, time.process_time()
    while time.process_time() - began < SECONDS:
        carry = jax.block_until_ready(step(carry))
        steps += 1
    return steps * batch * LOOPS_A_STEP / (time.process_time() - began)


if __name__ == "__main__":
    for line in sys.stdin:
        asked = json.loads(line)
        rates = [rate(*runner(asked["name"], *map(tuple, asked["armies"]), batch), batch) for batch in asked["batches"]]
        print(json.dumps({"best": max(rates)}), flush=True)
