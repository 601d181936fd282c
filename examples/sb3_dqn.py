"""Sets Stable-Baselines3's DQN against the paper's case learner, on the same transfer task and the same seeds.

pip install stable-baselines3
python examples/sb3_dqn.py --level 3 --trials 100 --runs 5
"""

import argparse
import json
import subprocess
import sys

import numpy as np
import torch
from stable_baselines3 import DQN

from carl_sc2.arena.transfer.gains import gains
from carl_sc2.envs import TacticsEnv


def train(env: TacticsEnv, trials: int, run: int, source: DQN | None = None) -> tuple[DQN, list[float]]:
    """One curve: the model, and the score of each trial. With a source, it starts from that one's networks."""
    model = DQN(
        "MlpPolicy",
        env,
        learning_rate=1e-3,
        buffer_size=20_000,
        learning_starts=32,
        gamma=0.9,
        train_freq=1,
        target_update_interval=100,
        exploration_initial_eps=0.7,
        exploration_final_eps=0.1,
        exploration_fraction=0.01,
        seed=run,
        device="cpu",
    )
    if source:
        model.policy.load_state_dict(source.policy.state_dict())
    model.env.seed(0)  # The next reset starts the trials that `carl transfer --seed 0` has in this run.
    model.env.set_options({"run": run})
    scores = []

    def goes_on(local_names: dict, global_names: dict) -> bool:
        scores.extend(info["score"] for info in local_names["infos"] if "score" in info)
        return len(scores) < trials

    # The callback ends it long before. Exploration falls over a hundredth of this, as a trial has some ten steps.
    return model.learn(1000 * trials, callback=goes_on), scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--level", type=int, choices=(3, 4), default=3)
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--runs", type=int, default=5)
    given = parser.parse_args()
    torch.set_num_threads(1)

    alone, after_source = [], []
    for run in range(1, given.runs + 1):
        print(f"Run {run} of {given.runs}", file=sys.stderr)
        source, _ = train(TacticsEnv("territory"), given.trials, run)
        alone.append(train(TacticsEnv("territory", level=given.level), given.trials, run)[1])
        after_source.append(train(TacticsEnv("territory", level=given.level), given.trials, run, source)[1])
    dqn = gains(np.subtract(after_source, alone))
    dqn["final_scores"] = {"T": np.mean(np.array(alone)[:, -10:]), "T/S": np.mean(np.array(after_source)[:, -10:])}

    command = [sys.executable, "-m", "carl_sc2", "transfer", "--engine=sim", "--learner=paper", "--json"]
    command += [f"--{name}={value}" for name, value in vars(given).items()]
    (cases,) = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["pairs"]

    keys = ("jump_start", "asymptotic_gain", "overall_gain", "p_value")
    print("learner", *(f"{name:>16}" for name in (*keys, "final_T", "final_T/S")))
    for name, results in (("DQN", dqn), ("paper", cases)):
        numbers = [results[key] for key in keys] + [results["final_scores"][curve] for curve in ("T", "T/S")]
        print(f"{name:7}", *(f"{number:16.2f}" for number in numbers))


if __name__ == "__main__":
    main()
