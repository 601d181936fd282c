import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics

from carl_sc2.common.errors import InputError
from carl_sc2.envs import BattleVectorEnv, battle_env


def attack(observations):
    """The last action that is available."""
    masks = observations["action_mask"]
    return (masks * np.arange(masks.shape[-1])).argmax(-1)


@pytest.mark.parametrize("name", ["3m", "MMM2", "bane_vs_bane"])
def test_each_environment_plays_the_episodes_of_a_single_one_with_its_seed(name):
    envs, singles = BattleVectorEnv(name, 3), [battle_env(name, seed=7 + index) for index in range(3)]
    observations, _ = envs.reset(seed=7)
    for single in singles:
        single.reset()
    ends, agent = 0, envs.possible_agents[-1]
    while ends < 6:
        actions = attack(observations)
        observations, *results, infos = envs.step(actions)
        assert observations in envs.observation_space and envs.state() in envs.state_space
        for index, single in enumerate(singles):
            assert infos["_battle_won"][index] == bool(single.agents)
            if single.agents:
                seen, *expected, info = single.step(dict(zip(single.agents, actions[index], strict=True)))
                assert [result[index] for result in results] == [result[agent] for result in expected]
                assert {key: infos[key][index] for key in info[agent]} == info[agent]
                ends += not single.agents
            else:
                seen, _ = single.reset()
                assert not any(result[index] for result in results)
            assert all(np.array_equal(observations[key][index, -1], seen[agent][key]) for key in observations)
            assert np.array_equal(envs.state()[index], single.state())


def test_gymnasiums_vector_wrappers_work_on_it():
    envs, lengths = DictInfoToList(RecordEpisodeStatistics(BattleVectorEnv("3m", 4))), []
    envs.reset(seed=0)
    for _ in range(70):
        *_, infos = envs.step(envs.action_space.sample())
        lengths += [info["episode"]["l"] for info in infos if "episode" in info and "battle_won" in info]
    assert len(lengths) >= 4 and max(lengths) <= 60


def test_a_list_gives_each_its_seed_and_a_mask_resets_only_some():
    envs = BattleVectorEnv("8m", 3)
    envs.reset(seed=[4, 9, 4])
    first = envs.state()
    assert np.array_equal(first[0], first[2]) and not np.array_equal(first[0], first[1])
    envs.step(np.full((3, 8), 4))
    later = envs.state()
    envs.reset(seed=[0, 9, None], options={"reset_mask": np.array([False, True, False])})
    assert np.array_equal(envs.state(), [later[0], first[1], later[2]])


def test_bad_input_is_refused():
    for count in (0, 10**9, 2.0):
        with pytest.raises(InputError, match="num_envs"):
            BattleVectorEnv("3m", count)
    envs = BattleVectorEnv("3m", 2)
    with pytest.raises(ResetNeeded):
        envs.step(np.ones((2, 3), int))
    with pytest.raises(InputError, match="3 seeds for 2"):
        envs.reset(seed=[1, 2, 3])
    envs.reset()
    for actions, cause in (([1, 1, 1], "shape"), (np.ones((2, 3)), "float64"), (np.full((2, 3), 2**32), "no action")):
        with pytest.raises(InputError, match=cause):
            envs.step(actions)
