"""Finds the checkpoints in a folder whose wins on the real game were logged."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.smac.policy import Policy
from carl_sc2.simulator.battles.catalog import BATTLES

TESTS = 5
"""A real win rate is the mean of this many tests about the checkpoint, of 20 or 32 episodes each."""
GREEDY_LEARNERS = ("qmix", "vdn", "qtran_base", "qtran_alt")
"""Those of MARL-Algorithms whose agent is PyMARL's."""


class Checkpoint(NamedTuple):
    battle: str
    name: str
    path: Path
    real_wins: float
    """In percent."""


def find_checkpoints(folder: Path) -> list[Checkpoint]:
    return sorted([*_of_pymarl(folder), *_of_marl_algorithms(folder)])


def last_checkpoints(folder: Path) -> list[Path]:
    """Of each PyMARL run, logged or not."""
    runs = {path.parents[1] for path in folder.rglob("agent.th")}
    return sorted(max(run.glob("*/agent.th"), key=_step) for run in runs)


def _step(path: Path) -> int:
    return int(path.parent.name)


def _of_pymarl(folder: Path) -> Iterator[Checkpoint]:
    """`sacred/RUN/info.json` and `models/RUN/STEP/agent.th`. The untrained first checkpoint is left out."""
    for log_path in folder.rglob("sacred/*/info.json"):
        log, run = json.loads(log_path.read_text()), log_path.parent
        battle = json.loads((run / "config.json").read_text())["env_args"]["map_name"]
        if battle not in BATTLES:
            continue
        steps, wins = np.array(log["test_battle_won_mean_T"]), np.array(log["test_battle_won_mean"])
        for path in _saved_by(run, steps[0], battle):
            if _step(path) > steps[0]:
                real = 100 * wins[np.argsort(abs(steps - _step(path)))[:TESTS]].mean()
                yield Checkpoint(battle, f"{run.name} at {_step(path):>7}", path, real)


def _saved_by(run: Path, first_step: int, battle: str) -> list[Path]:
    """The run's output names them. Without it, a run is known by the step of its first test, when it also saves."""
    models, output = run.parents[1] / "models", run / "cout.txt"
    if output.exists():
        named = re.findall(r"Saving models to \S*models/(\S+)", output.read_text(errors="replace"))
        return [path for name in dict.fromkeys(named) if (path := models / name / "agent.th").exists()]
    firsts = [path for path in models.glob(f"*/{first_step}/agent.th") if Policy(path).fits(battle)]
    return list(firsts[0].parents[1].glob("*/agent.th")) if len(firsts) == 1 else []


def _of_marl_algorithms(folder: Path) -> Iterator[Checkpoint]:
    """`model/LEARNER/BATTLE/rnn_net_params.pkl`. Its run is one of those in `result`: their median stands for it."""
    for path in folder.rglob("model/*/*/rnn_net_params.pkl"):
        learner, battle = path.parts[-3:-1]
        runs = [np.load(each) for each in (path.parents[3] / "result" / learner / battle).glob("win_rates_*.npy")]
        if runs and learner in GREEDY_LEARNERS and battle in BATTLES:
            yield Checkpoint(battle, learner, path, 100 * float(np.median([run[-TESTS:].mean() for run in runs])))
