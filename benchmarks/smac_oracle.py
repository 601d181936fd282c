"""Compares `battle_env` with SMAC's own `StarCraft2Env`, number by number, along whole episodes of every battle.

SMAC's code drives a copy of the episode's game in place of StarCraft II, through `Game.command` and `Game.step`. So
this checks the commands as well as the observations, masks, state, rewards, ends and order of agents.
Needs oxwhirl/smac and pysc2 on the path. Run: python -m benchmarks.smac_oracle [EPISODES]
"""

import copy
import sys
from typing import Any

import numpy as np
from s2clientprotocol import sc2api_pb2 as api
from smac.env import StarCraft2Env

from carl_sc2.envs import BATTLE_NAMES, BattleEnv, battle_env
from carl_sc2.simulator.battles.grounds import BORDER, SIDE
from carl_sc2.simulator.engine.commands import Command
from carl_sc2.simulator.state.codes import Cell, Mobility

FIRST_CUSTOM_TYPE = 1970
"""The maps define the agents' types, which the game numbers in the order of their names."""
TOLERANCE = 1e-5


class SimulatorController:
    """The part of pysc2's controller that SMAC uses."""

    def __init__(self, env: BattleEnv) -> None:
        self.game = copy.deepcopy(env._batch.games[0])
        units = [self.game.slots[unit.slot] for unit in env.units]
        agents, enemies = units[: len(env.agents)], units[len(env.agents) :]
        self.listed = [*agents[::-1], *enemies]  # SMAC has to sort the agents itself.
        self.agent_types = sorted({unit.type.name for unit in agents})

    def actions(self, request: Any) -> None:
        for action in request.actions:
            command = action.action_raw.unit_command
            point = command.target_world_space_pos
            target = (point.x, point.y) if command.HasField("target_world_space_pos") else command.target_unit_tag
            self.game.command(1, Command(command.ability_id, tuple(command.unit_tags), target or None))

    def step(self, loops: int) -> None:
        self.game.step(loops)

    def observe(self) -> Any:
        response = api.ResponseObservation()
        for unit in (unit for unit in self.listed if unit.alive):
            custom = unit.owner == 1
            shown = response.observation.raw_data.units.add(
                tag=unit.tag,
                owner=unit.owner,
                unit_type=FIRST_CUSTOM_TYPE + self.agent_types.index(unit.type.name) if custom else unit.type_id,
                health=unit.health,
                health_max=unit.stats.health,
                shield=unit.shields,
                shield_max=unit.stats.shields,
                energy=unit.energy,
                weapon_cooldown=unit.cooldown,
            )
            shown.pos.x, shown.pos.y = unit.position
        return response


class SmacOnSimulator(StarCraft2Env):
    def __init__(self, name: str, env: BattleEnv) -> None:
        super().__init__(map_name=name)
        self._ours = env

    def _launch(self) -> None:
        self._controller = SimulatorController(self._ours)
        self.map_x = self.map_y = SIDE
        self.max_distance_x = self.max_distance_y = SIDE - 2 * BORDER
        self.pathing_grid = self._controller.game.ground.walking[Mobility.NARROW].T == Cell.FREE

    _restart = _launch


def compare_episode(ours: BattleEnv, smac: StarCraft2Env, seed: int) -> tuple[int, bool, float]:
    """The steps, whether it was won, and the largest difference.

    In odd episodes the agents attack whenever they can. In two of every four they cannot be hurt: one ends in a win,
    and the other, in which they hold back, at the limit.
    """
    chance, (observations, _) = np.random.default_rng(seed), ours.reset(seed)
    ours._batch.games[0].players[1].account.god = seed % 4 >= 2
    smac.reset()
    tags = [unit.tag for unit in (*smac.agents.values(), *smac.enemies.values())]
    assert tags == [unit.tag for unit in ours.units] and ours.episode_limit == smac.episode_limit
    steps, worst, won = 0, 0.0, False
    while True:
        masks = np.array([observation["action_mask"] for observation in observations.values()])
        seen = np.array([observation["observation"] for observation in observations.values()])
        assert np.array_equal(masks, smac.get_avail_actions())
        worst = max(worst, np.abs(seen - smac.get_obs()).max(), np.abs(ours.state() - smac.get_state()).max())
        if not ours.agents:
            return steps, won, worst
        focus = (np.arange(masks.shape[1]) >= 6) * np.arange(masks.shape[1]) * (0, 1, -1, 1)[seed % 4]
        actions = np.where(masks, chance.random(masks.shape) + focus, -np.inf).argmax(1)
        observations, *results = ours.step(dict(zip(ours.agents, actions, strict=True)))
        reward, terminated, truncated, info = (result[ours.possible_agents[0]] for result in results)
        their_reward, their_end, their_info = smac.step(actions)
        assert (terminated or truncated) == their_end and info == their_info
        steps, worst, won = steps + 1, max(worst, abs(reward - their_reward)), info["battle_won"]


def main() -> None:
    episodes = int(sys.argv[1]) if len(sys.argv) > 1 else 4
    print("battle         steps   won   timed out   largest difference")
    for name in BATTLE_NAMES:
        ours = battle_env(name)
        smac = SmacOnSimulator(name, ours)
        steps, wins, differences = zip(*(compare_episode(ours, smac, seed) for seed in range(episodes)), strict=True)
        print(f"{name:<13} {sum(steps):>6} {sum(wins):>5} {smac.timeouts:>11} {max(differences):>20.1e}", flush=True)
        assert max(differences) < TOLERANCE


if __name__ == "__main__":
    main()
