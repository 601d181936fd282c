import copy
import functools
import itertools
import pickle
import threading

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from carl_sc2 import Scenario, Spawn
from carl_sc2.arena.engines.choice import choose_engine
from carl_sc2.arena.scenarios.files import shipped_scenarios
from carl_sc2.arena.transfer.batch import Batch, play_batch
from carl_sc2.arena.transfer.curve import CurveProgress
from carl_sc2.arena.transfer.experiment import TARGET, Experiment, map_pairs
from carl_sc2.arena.transfer.learners import read_learners
from carl_sc2.common.errors import InputError
from carl_sc2.envs import TacticsEnv

ATTACK, EXPLORE, RETREAT, CONQUER = range(4)
SKIRMISH = Scenario(ours={"Marine": 5}, theirs={"Zergling": (4, 8)}, seconds=10)
RECORDER = """\
import random

class Recorder:
    def __init__(self, n_features, n_actions, seed):
        self.steps = []

    def act(self, observation):
        return random.randrange(4)

    def learn(self, *step):
        self.steps.append(step)
"""


def episode(env, actions, **how):
    """Its rewards, and its last info."""
    env.reset(**how)
    rewards = []
    for action in itertools.cycle(actions):
        observation, reward, terminated, truncated, info = env.step(action)
        assert observation in env.observation_space and not truncated
        rewards.append(reward)
        if terminated:
            return rewards, info


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("scenario", ["territory", "marines-vs-zerglings"])
def test_it_passes_gymnasiums_checks_with_no_thread(scenario):
    before = threading.active_count()
    env = gymnasium.make("carl_sc2.envs.tactics:CarlTactics-v0", scenario=scenario)
    check_env(env.unwrapped)
    assert threading.active_count() <= before


@pytest.mark.parametrize(("options", "trials"), [({"level": 3}, 2), ({"scenario": SKIRMISH}, 22)])
def test_the_same_actions_give_the_trials_of_carl_transfer(tmp_path, options, trials):
    (tmp_path / "recorder.py").write_text(RECORDER)
    (learner,) = read_learners([f"{tmp_path / 'recorder.py'}:Recorder"]).values()
    env = TacticsEnv(**options)
    maps = [choose_engine("sim", env.map_name, 0)]
    experiment = Experiment(map_pairs(maps, maps, env.scenario), learner, trials, runs=2, seed=7)
    curve, progress = experiment.curves(experiment.pairs[0])[TARGET][1], CurveProgress()
    while len(progress.trials) < trials:
        progress = play_batch(Batch(curve, progress))

    (seen, _), scores = env.reset(seed=7, options={"run": 2}), []
    for observation, action, *outcome in pickle.loads(progress.learner_state).steps:
        assert np.array_equal(seen, observation)
        seen, reward, terminated, _, info = env.step(action)
        np.testing.assert_equal([reward, seen, terminated], outcome)
        if terminated:
            scores.append(info["score"])
            seen, _ = env.reset()
    assert scores == [trial.performance for trial in progress.trials]


def test_a_seed_repeats_its_episodes_even_after_one_that_was_left_and_a_copy_plays_on_alike():
    env, actions = TacticsEnv(), [EXPLORE, ATTACK, CONQUER]
    first = episode(env, actions, seed=1)
    assert episode(env, actions, seed=2) != first
    env.reset()
    env.step(EXPLORE)
    twin, pickled = copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    assert episode(env, actions) == episode(twin, actions) == episode(pickled, actions)
    assert episode(env, actions, seed=1) == first


def test_vector_forms_give_what_single_environments_do():
    make = functools.partial(TacticsEnv, SKIRMISH)
    plays = []
    for envs in (
        gymnasium.vector.SyncVectorEnv([make] * 2),
        gymnasium.vector.AsyncVectorEnv([make] * 2, context="spawn"),
    ):
        envs.reset(seed=3)
        plays.append([envs.step(np.array([RETREAT, ATTACK]))[:3] for _ in range(8)])
        envs.close()
    np.testing.assert_equal(*plays)
    rewards, _ = episode(make(), [ATTACK], seed=4)
    assert [reward[1] for _, reward, _ in plays[0]][: len(rewards)] == rewards


@pytest.mark.parametrize("name", shipped_scenarios())
def test_every_shipped_scenario_can_be_played_with_every_tactic(name, caplog):
    _, info = episode(TacticsEnv(name), [CONQUER, EXPLORE, ATTACK, RETREAT], seed=0)
    assert info["seconds"] > 2 and not caplog.records


def test_whole_figures_are_floats_too_so_that_a_vector_form_rounds_none_down():
    _, info = episode(TacticsEnv(Scenario(ours={"Stalker": 6}, theirs={"Zergling": 1})), [ATTACK], seed=0)
    assert info["killed"] == info["troops"] == 1 and set(map(type, info.values())) == {float}


def test_runs_count_from_one():
    with pytest.raises(InputError, match="no run 0"):
        TacticsEnv(SKIRMISH).reset(seed=0, options={"run": 0})


def test_another_scenario_ends_by_its_own_rule_and_rewards_by_its_own_score():
    errand = Scenario(ours={"Stalker": 2}, reach=0.7, seconds=30, score={"won": 5, "time": -1})
    rewards, arrived = episode(TacticsEnv(errand), [CONQUER], seed=0)
    _, stayed = episode(TacticsEnv(errand), [RETREAT], seed=0)
    assert arrived["score"] > 4 and sum(rewards) == pytest.approx(arrived["score"], abs=0.05)
    assert stayed["score"] == -1


def test_a_trial_with_every_troop_in_a_garrison_is_one_step():
    posts = {"ours": [0.3], "free": [], "theirs": [0.7]}
    guards = {"ours": [Spawn("Stalker", 2, at="our territories")], "theirs": [Spawn("Roach", at="their territories")]}
    rewards, info = episode(TacticsEnv(Scenario(**guards, territories=posts, opponent="hold", seconds=5)), [0], seed=0)
    assert len(rewards) == 1 and info["own_territories"] == 0.5


def test_features_can_be_chosen():
    whole, part = TacticsEnv(SKIRMISH), TacticsEnv(SKIRMISH, features=np.array(["time", "Enemy distance"]))
    named = dict(zip(whole.feature_names, whole.reset(seed=0)[0], strict=True))
    assert list(part.reset(seed=0)[0]) == [named["time"], named["enemy_distance"]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scenario": "teritory"}, "territory"),
        ({"level": 5}, "3 or 4"),
        ({"scenario": SKIRMISH, "level": 3}, "leave it out"),
        ({"map": "Nowhere"}, "Nowhere"),
        ({"features": ["helth"]}, "health"),
        ({"scenario": Scenario(ours={"SCV": 3})}, "no army"),
    ],
)
def test_a_task_that_cannot_be_made_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        TacticsEnv(**options)


def test_a_step_needs_an_episode_and_an_action():
    env = TacticsEnv(SKIRMISH)
    episode(env, [np.array(ATTACK)], seed=0)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(ATTACK)
    env.reset()
    with pytest.raises(ValueError, match="from 0 to 3"):
        env.step(4)
