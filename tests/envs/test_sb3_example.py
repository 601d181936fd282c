import sys

import numpy as np
import pytest
import torch
from stable_baselines3.common.env_checker import check_env

from carl_sc2.envs import TacticsEnv
from examples import sb3_dqn


@pytest.mark.filterwarnings("error::UserWarning")
def test_the_environment_passes_stable_baselines_checks():
    check_env(TacticsEnv("marines-vs-zerglings"))


def test_a_model_meets_the_runs_opponents_and_starts_from_its_source():
    source, scores = sb3_dqn.train(TacticsEnv(), trials=1, run=2)
    env = TacticsEnv()
    first, _ = env.reset(seed=0, options={"run": 2})
    played = source.replay_buffer.pos
    seen = [first] + [env.step(action)[0] for action in source.replay_buffer.actions[: played - 1].ravel()]
    assert len(scores) == 1 and np.array_equal(seen, source.replay_buffer.observations[:played, 0])
    torch.nn.init.constant_(source.q_net.q_net[0].bias, 7)
    after, _ = sb3_dqn.train(TacticsEnv(level=3), trials=1, run=2, source=source)
    assert after.q_net.q_net[0].bias.min() > 6


def test_the_example_prints_both_learners_gains(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["sb3_dqn.py", "--trials", "1", "--runs", "1"])
    monkeypatch.setattr(torch, "set_num_threads", lambda count: None)
    sb3_dqn.main()
    _, *rows = (line.split() for line in capsys.readouterr().out.splitlines())
    assert [row[0] for row in rows] == ["DQN", "paper"]
    for _, _, _, gain, _, alone, after_source in rows:
        assert float(gain) == pytest.approx(float(after_source) - float(alone), abs=0.02)
