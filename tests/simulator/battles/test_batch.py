import copy

import numpy as np
import pytest

from carl_sc2.gamedata.abilities import ABILITIES
from carl_sc2.simulator.battles import records
from carl_sc2.simulator.battles.batch import BattleBatch
from carl_sc2.simulator.battles.catalog import BATTLES
from carl_sc2.simulator.engine.commands import Command
from carl_sc2.simulator.spells.protoss import Charge

COMPASS = {2: (0, 2), 3: (0, -2), 4: (2, 0), 5: (-2, 0)}


def available_actions(batch, chance, zeal):
    masks = batch.action_masks[0]
    return ((1 + chance.random(masks.shape) + zeal * (np.arange(masks.shape[1]) >= 6)) * masks).argmax(1)


def command_for(units, agents, agent, action):
    unit, name, target = units[agent], "STOP", None
    if action in COMPASS:
        name, target = "MOVE", tuple((np.float32(unit.position) + np.float32(COMPASS[action])).tolist())
    elif action >= 6 and unit.type.name == "Medivac":
        name, target = "MEDIVACHEAL_HEAL", units[action - 6].tag
    elif action >= 6:
        name, target = "ATTACK", units[agents + action - 6].tag
    return Command(ABILITIES[name].id, (unit.tag,), target)


def figures(game):
    return [(unit.alive, unit.position, unit.health, unit.shields, unit.energy, unit.cooldown) for unit in game.slots]


def play_beside_an_ordinary_game(batch, seed):
    batch.reset(0, seed)
    game, chance, episode = copy.deepcopy(batch.games[0]), np.random.default_rng(seed), batch.episodes[0]
    while not (episode.terminated or episode.truncated):
        batch.actions[0] = actions = available_actions(batch, chance, zeal=seed / 4)
        units = batch.units(0)
        for agent in np.flatnonzero(actions):
            game.command(1, command_for(units, len(actions), agent, actions[agent]))
        game.step(8)
        batch.step([0])
        assert figures(batch.games[0]) == figures(game)
    return figures(game)


@pytest.mark.parametrize("name", BATTLES)
def test_an_episode_is_the_game_that_its_commands_give(name):
    """If a change to the engine's commands or deaths fails this, battles/kernels.py needs the same change."""
    batch = BattleBatch(name, 1)
    for seed in (0, 1, 4):
        assert not all(alive for alive, *_ in play_beside_an_ordinary_game(batch, seed))


def test_a_rule_that_is_written_in_python_and_runs_on_a_timer_shows_in_every_episode(monkeypatch):
    plain = play_beside_an_ordinary_game(BattleBatch("2s3z", 1), 4)
    monkeypatch.setattr(Charge, "has_upgrade", lambda self, unit, upgrade: True)
    batch = BattleBatch("2s3z", 1)
    charging = play_beside_an_ordinary_game(batch, 4)
    assert charging != plain and play_beside_an_ordinary_game(batch, 4) == charging


@pytest.mark.parametrize("name", ["MMM2", "2s_vs_1sc", "bane_vs_bane", "2c_vs_64zg", "corridor"])
@pytest.mark.parametrize("respawn", [False, True])
def test_an_episode_leaves_nothing_to_the_next(name, respawn):
    batch = BattleBatch(name, 1)
    first = play_beside_an_ordinary_game(batch, 2)
    assert play_beside_an_ordinary_game(batch, 3) != first
    batch.games[0].needs_respawn |= respawn
    assert play_beside_an_ordinary_game(batch, 2) == first


@pytest.mark.parametrize("name", BATTLES)
def test_a_battle_fits_the_records_and_its_units_start_apart_on_walkable_ground(name):
    batch = BattleBatch(name, 1)
    setup, (game,) = batch.setup, batch.games
    assert setup.observation_size <= records.MAX_OBSERVATION and setup.state_size <= records.MAX_STATE
    assert setup.action_count <= records.MAX_ACTIONS
    assert max(setup.agent_traits, setup.enemy_traits) <= records.MAX_TRAITS
    walkers = [unit for unit in game.slots if not unit.stats.flying]
    assert all(game.map.walkable[int(unit.y), int(unit.x)] for unit in walkers)
    places, radii = np.array([(complex(*unit.position), unit.stats.radius) for unit in walkers]).T
    gaps = abs(places[:, None] - places) - (radii[:, None] + radii).real
    assert gaps[np.triu_indices(len(walkers), 1)].min() > -0.15  # The enemy has taken a step.
