"""A trained SMAC policy, and the episodes that it plays on the simulator."""

import functools
from pathlib import Path

import numpy as np
import torch

from benchmarks.smac.episodes import Death, Episode
from carl_sc2.simulator.battles.batch import BattleBatch
from carl_sc2.simulator.battles.kernels import STEP_LOOPS


@functools.cache
def batch_of(battle: str, count: int) -> BattleBatch:
    """What `battle_env` plays one of."""
    return BattleBatch(battle, count)


class Policy:
    """PyMARL's greedy GRU agent, which is given its observation, its last action and its number."""

    def __init__(self, path: Path) -> None:
        self.weights = torch.load(path, map_location="cpu", weights_only=True)

    def fits(self, battle: str) -> bool:
        if "rnn.weight_ih" not in self.weights:
            return False
        setup = batch_of(battle, 1).setup
        sizes = self.weights["fc1.weight"].shape[1], len(self.weights["fc2.bias"])
        return sizes == (setup.observation_size + setup.action_count + setup.agent_count, setup.action_count)

    def play(self, battle: str, count: int, seed: int) -> list[Episode]:
        batch, weights = batch_of(battle, count), self.weights
        agents, choices = batch.setup.agent_count, batch.setup.action_count
        for index in range(count):
            batch.reset(index, seed + index)
        starts = [game.loop for game in batch.games]
        cell = [weights[f"rnn.{name}"] for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")]
        hidden = torch.zeros(count * agents, len(weights["fc1.bias"]))
        last, live = np.zeros((count, agents, choices), np.float32), np.arange(count)
        numbers = np.broadcast_to(np.eye(agents, dtype=np.float32), (count, agents, agents))
        history = []
        while len(live):
            inputs = np.concatenate([batch.observations[live], last[live], numbers[live]], 2)
            features = torch.from_numpy(inputs).flatten(0, 1) @ weights["fc1.weight"].T + weights["fc1.bias"]
            hidden = torch.gru_cell(features.relu(), hidden, *cell)
            values = (hidden @ weights["fc2.weight"].T + weights["fc2.bias"]).numpy().reshape(-1, agents, choices)
            batch.actions[live] = actions = np.where(batch.action_masks[live], values, -np.inf).argmax(2)
            last[live] = np.eye(choices)[actions]
            history.append(batch.actions.copy())
            batch.step(live.tolist())
            going = ~(batch.table["terminated"] | batch.table["truncated"])[live]
            live, hidden = live[going], hidden[np.repeat(going, agents)]
        taken = np.array(history)
        return [_episode(batch, index, starts[index], taken[:, index]) for index in range(count)]


def _episode(batch: BattleBatch, index: int, start: int, actions: np.ndarray) -> Episode:
    units, episode = batch.units(index), batch.episodes[index]
    numbers = {unit.slot: number for number, unit in enumerate(units)}
    deaths = {
        number: Death(min(unit.hurt_loop + 1 - start, episode.steps * STEP_LOOPS), numbers.get(unit.attacker))
        for number, unit in enumerate(units)
        if not unit.alive
    }
    return Episode([unit.type.name for unit in units], batch.setup.agent_count, deaths, actions[: episode.steps])
