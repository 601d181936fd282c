import copy
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.test import parallel_api_test, parallel_seed_test
from pettingzoo.utils import parallel_to_aec

from carl_sc2.common.errors import InputError
from carl_sc2.envs import BATTLE_NAMES, battle_env

NO_OP, STOP, NORTH, SOUTH, EAST, WEST, FIRST_TARGET = range(7)
SMAC_SIZES = {  # Agents, actions, observation, state and episode limit, as SMAC's get_env_info() gives them.
    "3m": (3, 9, 30, 48, 60),
    "8m": (8, 14, 80, 168, 120),
    "5m_vs_6m": (5, 12, 55, 98, 70),
    "10m_vs_11m": (10, 17, 105, 243, 150),
    "27m_vs_30m": (27, 36, 285, 1170, 180),
    "2s3z": (5, 11, 80, 120, 120),
    "3s5z": (8, 14, 128, 216, 150),
    "3s5z_vs_3s6z": (8, 15, 136, 230, 170),
    "1c3s5z": (9, 15, 162, 270, 180),
    "MMM2": (10, 18, 176, 322, 180),
    "3s_vs_5z": (3, 11, 48, 68, 250),
    "2s_vs_1sc": (2, 7, 17, 27, 300),
    "6h_vs_8z": (6, 14, 78, 140, 150),
    "bane_vs_bane": (24, 30, 336, 984, 200),
    "2c_vs_64zg": (2, 70, 332, 342, 400),
    "corridor": (6, 30, 156, 282, 400),
}


def attack(observations):
    """The last target in range, or else east."""
    masks = {agent: seen["action_mask"] for agent, seen in observations.items()}
    return {agent: mask.nonzero()[0][-1] if mask[FIRST_TARGET:].any() else EAST for agent, mask in masks.items()}


def play(env, policy=attack, observations=None):
    observations, steps = observations or env.reset()[0], []
    while env.agents:
        steps.append(env.step(policy(observations)))
        observations = steps[-1][0]
    return steps


def everyone(env, action):
    return dict.fromkeys(env.possible_agents, action)


@pytest.mark.parametrize("name", SMAC_SIZES)
@pytest.mark.filterwarnings("error")
def test_it_passes_pettingzoos_own_tests(name):
    parallel_api_test(battle_env(name), num_cycles=500)
    parallel_seed_test(lambda: battle_env(name))


@pytest.mark.parametrize("name", BATTLE_NAMES)
def test_the_spaces_have_smacs_sizes_and_hold_every_observation_and_state(name):
    env = battle_env(name, seed=0)
    agent = env.possible_agents[0]
    sizes = env.action_space(agent).n, *env.observation_space(agent)["observation"].shape, *env.state_space.shape
    assert (len(env.possible_agents), *sizes, env.episode_limit) == SMAC_SIZES[name]
    observations, _ = env.reset()
    while env.agents:
        assert env.agents == env.possible_agents
        observations, *_ = env.step(attack(observations))
        assert observations[agent] in env.observation_space(agent) and env.state() in env.state_space


def test_agents_are_sorted_by_type_then_x_then_y_and_enemies_are_shuffled():
    env, orders = battle_env("MMM2", seed=0), set()
    assert env.possible_agents == ["marauder_0", "marauder_1", *(f"marine_{n}" for n in range(7)), "medivac_0"]
    for _ in range(5):
        env.reset()
        agents = [(unit.type.name, unit.position) for unit in env.units[:10]]
        assert agents == sorted(agents)
        orders.add(tuple(unit.slot for unit in env.units[10:]))
    assert len(orders) == 5


def test_an_observation_and_the_state_say_what_smac_says_of_each_unit():
    env = battle_env("2s3z", seed=0)
    observations, _ = env.reset()
    for _ in range(9):
        actions = attack(observations)
        observations, *_ = env.step(actions)
    me, rows, state = env.units[0], [], []
    for index, unit in enumerate(env.units):
        offset = complex(*unit.position) - complex(*me.position)
        bits = [unit.type.name == kind for kind in ("Stalker", "Zealot")[:: 1 if index < 5 else -1]]
        traits = [unit.health / unit.stats.health, unit.shields / unit.stats.shields, *bits]
        row = [index < 5 or abs(offset) <= 6, abs(offset) / 9, offset.real / 9, offset.imag / 9, *traits]
        rows.append(np.multiply(row, abs(offset) < 9 and unit.alive))
        cooldown = [unit.cooldown / {"Stalker": 35, "Zealot": 22}[unit.type.name]] * (index < 5)
        state.append(
            np.multiply([traits[0], *cooldown, (unit.x - 16) / 28, (unit.y - 16) / 28, *traits[1:]], unit.alive)
        )
    assert np.any(rows[5:]) and any(unit.shields < unit.stats.shields for unit in env.units)
    expected = np.concatenate([[1, 1, 1, 1], *rows[5:], *rows[1:5], rows[0][4:]])
    assert observations["stalker_0"]["observation"] == pytest.approx(expected, abs=1e-6)
    assert env.state() == pytest.approx(np.concatenate([*state, *np.eye(11)[list(actions.values())]]), abs=1e-6)


def test_a_dead_agent_stays_with_only_the_no_op_and_a_defeat_is_told_to_all():
    env = battle_env("3m", seed=0)
    observations, rewards, terminated, truncated, infos = play(env, lambda _: everyone(env, STOP))[-1]
    for agent in env.possible_agents:
        assert (
            not observations[agent]["observation"].any() and list(observations[agent]["action_mask"]) == [1] + [0] * 8
        )
        assert (rewards[agent], terminated[agent], truncated[agent]) == (0, True, False)
        assert infos[agent] == {"battle_won": False, "dead_allies": 3, "dead_enemies": 0}


def test_a_win_with_no_regeneration_returns_20():
    env = battle_env("8m", seed=0)
    observations, _ = env.reset()
    for unit in env.units[:8]:
        unit.stats.armor = 5
    steps = play(env, observations=observations)
    assert sum(rewards["marine_0"] for _, rewards, *_ in steps) == pytest.approx(20)
    assert [infos["marine_7"]["battle_won"] for *_, infos in steps] == [False] * (len(steps) - 1) + [True]


def test_what_the_enemy_regains_is_rewarded_too_and_the_limit_truncates():
    env = battle_env("2s_vs_1sc", seed=0)
    observations, _ = env.reset()
    spine = env.units[2]
    spine.health = 100
    _, *later = steps = play(env, lambda _: everyone(env, STOP), observations)
    assert later[0][1]["stalker_0"] == pytest.approx(8 * spine.stats.health_regen * 20 / (300 + 10 + 200))
    _, _, terminated, truncated, infos = steps[-1]
    assert len(steps) == 300 and all(truncated.values()) and not any(terminated.values())
    assert not infos["stalker_1"]["battle_won"]


@pytest.mark.parametrize(("owner", "won"), [(1, False), (2, True)])
def test_a_side_with_only_its_medivac_has_lost(owner, won):
    env = battle_env("MMM2", seed=0)
    env.reset()
    for unit in env.units:
        unit.alive = unit.owner != owner or unit.type.name == "Medivac"
    *_, terminated, _, infos = env.step(everyone(env, STOP))
    assert terminated["medivac_0"] and infos["medivac_0"]["battle_won"] is won


def test_a_medivacs_targets_are_its_allies():
    env = battle_env("MMM2", seed=0)
    observations, _ = env.reset()
    assert list(observations["medivac_0"]["action_mask"][FIRST_TARGET:]) == [1] * 9 + [0] * 3
    env.units[2].health = env.units[3].health = 10
    env.step(everyone(env, STOP) | {"medivac_0": FIRST_TARGET + 3})
    assert env.units[2].health == 10 < env.units[3].health


def test_a_move_into_a_wall_is_masked_and_a_masked_action_counts_as_stop():
    env = battle_env("3m", seed=0)
    env.reset()
    for _ in range(7):
        observations, *_ = env.step(everyone(env, WEST))
    assert env.units[0].x < 3 and list(observations["marine_0"]["action_mask"]) == [0, 1, 1, 1, 1, 0, 0, 0, 0]
    twin = copy.deepcopy(env)
    assert data_equivalence(env.step(everyone(env, FIRST_TARGET)), twin.step(everyone(env, STOP)), exact=True)
    assert np.array_equal(env.state(), twin.state())


def test_the_zerglings_come_up_the_ramps_to_colossi_that_stand_still():
    env = battle_env("2c_vs_64zg", seed=0)
    steps = play(env, lambda _: everyone(env, STOP))
    assert steps[-1][-1]["colossus_0"]["dead_allies"] == 2 and len(steps) > 12


def test_a_seed_fixes_all_later_episodes_and_no_seed_gives_new_ones():
    seeded, reseeded = battle_env("8m", seed=np.int64(5)), battle_env("8m")
    first, second = play(seeded), play(seeded)
    assert data_equivalence(play(reseeded, observations=reseeded.reset(seed=5)[0]), first)
    assert data_equivalence(play(reseeded), second) and not data_equivalence(first, second)
    assert not data_equivalence(play(battle_env("8m")), play(battle_env("8m")))


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_plays_on_alike(clone):
    env = battle_env("bane_vs_bane", seed=0)
    observations, _ = env.reset()
    for _ in range(5):
        observations, *_ = env.step(attack(observations))
    twin = clone(env)
    assert data_equivalence(play(env, observations=observations), play(twin, observations=observations))
    assert data_equivalence(play(env), play(twin))


def test_a_step_leaves_earlier_observations_as_they_were():
    env = battle_env("3m", seed=0)
    held = env.reset()[0], env.state()
    kept = copy.deepcopy(held)
    play(env)
    assert data_equivalence(held, kept)


def test_it_converts_to_pettingzoos_turn_based_form():
    env, turns = parallel_to_aec(battle_env("3m")), 0
    env.reset(seed=0)
    for _ in env.agent_iter():
        _, _, terminated, truncated, info = env.last()
        env.step(None if terminated or truncated else STOP)
        turns += 1
    assert turns > 30 and info["dead_allies"] == 3


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ({"marine_0": 1, "marine_1": 1}, "marine_2 is alive"),
        ({"marine_0": 1, "marine_1": 1, "marine_3": 1}, "unknown agent 'marine_3'"),
        ({"marine_0": 1, "marine_1": 1, "marine_2": 9}, "no action 9"),
        ({"marine_0": 1, "marine_1": 1, "marine_2": -1}, "no action -1"),
        ({"marine_0": 1, "marine_1": 1, "marine_2": 1.5}, "one integer"),
        ([1, 1, 1], "a dict of actions"),
    ],
)
def test_bad_actions_are_named_and_play_nothing(actions, cause):
    env = battle_env("3m")
    env.reset()
    before = env.state()
    with pytest.raises(InputError, match=cause):
        env.step(actions)
    assert np.array_equal(env.state(), before)


def test_a_wrong_name_seed_or_moment_is_refused():
    with pytest.raises(InputError, match="nearest are: 2s3z"):
        battle_env("2s3")
    env = battle_env("mmm2")
    with pytest.raises(InputError, match="seed"):
        env.reset(seed=-1)
    with pytest.raises(ResetNeeded):
        env.step(everyone(env, STOP))


def test_the_examples_in_the_manual_run(capsys):
    page = (Path(__file__).parents[2] / "docs/environments.md").read_text(encoding="utf-8")
    examples = [code for code in re.findall(r"(?s)```python\n(.*?)```", page) if "attle" in code]
    for code in examples:
        exec(code, {})
    assert len(capsys.readouterr().out.splitlines()) == len(examples) > 0
