"""SMAX's side of benchmarks/simulator_battles.py. It runs under the Python that has jaxmarl.

Reads a scenario's name from each line of input and prints its game loops a CPU second, stepped from Python and at its
best batch size. Every unit takes a random action, and episodes reset themselves, as in SMAX's own training code.
"""

import functools
import json
import sys
import time
from collections.abc import Callable
from typing import Any

import jax
from jaxmarl import make
from jaxmarl.environments.smax import map_name_to_scenario

LOOPS_A_STEP = 11.2
BATCHES = 16, 128
SECONDS = 0.5


@functools.cache
def runners(name: str) -> dict[int, tuple[Callable[[Any], Any], Any]]:
    """By batch size, 1 being no batch: a compiled step, and a first state."""
    env = make("HeuristicEnemySMAX", scenario=map_name_to_scenario(name))
    choices = env.action_spaces[env.agents[0]].n

    def step(carry: Any) -> Any:
        key, action_key, step_key = jax.random.split(carry[0], 3)
        actions = jax.random.randint(action_key, (env.num_agents,), 0, choices)
        observations, state, *_ = env.step(step_key, carry[1], dict(zip(env.agents, actions, strict=True)))
        return key, state, observations

    def start(key: Any) -> Any:
        observations, state = env.reset(key)
        return key, state, observations

    found = {1: (jax.jit(step), start(jax.random.PRNGKey(0)))}
    for batch in BATCHES:
        found[batch] = jax.jit(jax.vmap(step)), jax.vmap(start)(jax.random.split(jax.random.PRNGKey(0), batch))
    return found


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
        rates = {batch: rate(*runner, batch) for batch, runner in runners(line.strip()).items()}
        print(json.dumps({"stepped": rates.pop(1), "batched": max(rates.values())}), flush=True)
