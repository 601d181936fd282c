import base64
import json
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from carl_sc2.arena.engines.choice import choose_engine
from carl_sc2.arena.scenarios.scenario import Scenario
from carl_sc2.arena.transfer.batch import Batch, play_batch
from carl_sc2.arena.transfer.curve import Curve, CurveProgress, TransferTask
from carl_sc2.arena.transfer.experiment import Experiment, map_pairs
from carl_sc2.arena.transfer.journal import CurveJournal, file_name
from carl_sc2.arena.transfer.learner_driver import LearnerDriver
from carl_sc2.arena.transfer.learners import read_learners
from carl_sc2.arena.transfer.running import Runner
from carl_sc2.common.errors import InputError
from examples.linear_q import LinearQ

SKIRMISH = Scenario(ours={"Marine": 4}, theirs={"Zergling": 4}, seconds=5)
PLAIN = """\
class Q:
    def __init__(self, n_features, n_actions, seed):
        self.n_features = n_features

    def act(self, observation):
        return 0

    def learn(self, observation, action, reward, next_observation, done):
        pass
"""
COUNTING = """\
import random
from collections import defaultdict

ENDS = []

class Q:
    def __init__(self, n_features, n_actions, seed):
        self.table, self.transfers = defaultdict(lambda: 0.0), []

    def act(self, observation):
        return random.randrange(4)

    def learn(self, observation, action, reward, next_observation, done):
        self.table[action] += reward
        ENDS.extend([True] * done)

    def on_transfer(self):
        self.transfers.append(len(ENDS))

    def seen(self):
        return len(ENDS), self.transfers, dict(self.table)
"""


@pytest.fixture
def load(tmp_path):
    def loaded(text, file="mine.py", name="Q"):
        (path := tmp_path / file).parent.mkdir(exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        (learner,) = read_learners([f"{path}:{name}"]).values()
        return learner

    return loaded


def one_trial(learner):
    task = TransferTask(choose_engine("sim", SKIRMISH.map_name, 0), SKIRMISH)
    return play_batch(Batch(Curve(task, learner, 1, 0, 0), CurveProgress()))


def skirmishes(learner, trials):
    maps = [choose_engine("sim", SKIRMISH.map_name, 0)]
    return Experiment(map_pairs(maps, maps, SKIRMISH), learner, trials, runs=1)


def run(experiment, out=None, workers=1):
    runner = Runner(experiment.all_curves(), CurveJournal(out) if out else None)
    runner.run(workers)
    return runner


def outcome(runner):
    return [(each.trials, pickle.loads(each.learner_state).seen()) for each in runner.progress.values()]


def test_a_learner_lasts_through_games_workers_a_resumption_and_a_transfer(load, tmp_path):
    experiment = skirmishes(load(COUNTING), trials=22)
    whole = run(experiment, workers=2)
    source, alone, transfer = (seen for _, seen in outcome(whole))
    assert [seen[:2] for seen in (source, alone, transfer)] == [(22, []), (22, []), (44, [22])]

    first, journal = experiment.all_curves()[0], CurveJournal(tmp_path / "out")
    journal.write(first, play_batch(Batch(first, CurveProgress())))
    resumed = run(experiment, tmp_path / "out")
    assert (resumed.trials_played, outcome(resumed)) == (66 - 20, outcome(whole))


class MakesAFile:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("change", ["state", "home"])
def test_a_stored_learner_from_someone_else_is_never_opened(load, tmp_path, monkeypatch, change):
    experiment, out, marker = skirmishes(load(COUNTING), trials=1), tmp_path / "out", tmp_path / "marker"
    source, _, transfer = experiment.all_curves()
    journal, played = CurveJournal(out), one_trial(experiment.learner)
    for curve in experiment.all_curves():
        journal.write(curve, played)
    harmful = pickle.dumps(MakesAFile(marker))
    if change == "home":
        with monkeypatch.context() as patch:
            patch.setenv("CARL_HOME", str(tmp_path / "theirs"))
            journal.write(source, replace(played, learner_state=harmful))
    else:
        stored = json.loads((out / file_name(source)).read_text())
        stored["curve"]["learner"]["state"] = base64.b64encode(harmful).decode()
        (out / file_name(source)).write_text(json.dumps(stored))
    assert Runner(experiment.all_curves(), journal).trials_left == 0
    (out / file_name(transfer)).unlink()
    assert run(experiment, out).trials_played == 2
    assert not marker.exists()


def test_a_change_in_its_file_or_in_a_module_beside_it_makes_other_curves(load, tmp_path):
    def key(text, settings, folder="a"):
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / "q_settings.py").write_text(settings)
        return skirmishes(load(text, f"{folder}/mine.py"), 1).all_curves()[0].key

    text = f"import q_settings\n{PLAIN}"
    first = key(text, "RATE = 1")
    assert key(text.replace("\n", "\r\n"), "RATE = 1", "moved") == first
    assert len({first, key(text, "RATE = 2"), key(text.replace("return 0", "return 1"), "RATE = 1")}) == 3


def test_two_learners_keep_their_own_modules_of_one_name(load, tmp_path):
    learners = []
    for number in (1, 2):
        (tmp_path / f"v{number}").mkdir()
        (tmp_path / f"v{number}/policy.py").write_text(f"def choose():\n    return {number}\n")
        learners.append(
            load("import policy\n" + PLAIN.replace("return 0", "return policy.choose()"), f"v{number}/q.py")
        )
    assert [list(one_trial(each).trials[0].tactics) for each in learners] == [["Explore"], ["Retreat"]]


def test_a_torch_network_and_its_optimiser_learn_on_after_being_carried(load):
    learner = load("""\
from __future__ import annotations
from dataclasses import dataclass
import torch

@dataclass
class Settings:
    rate: float = 0.1

class Q(torch.nn.Module):
    features = ["Time", "health"]

    def __init__(self, n_features, n_actions, seed):
        super().__init__()
        self.net = torch.nn.Linear(n_features, n_actions)
        self.optimiser = torch.optim.SGD(self.parameters(), Settings().rate)

    def act(self, observation):
        return self.net(torch.from_numpy(observation)).argmax()

    def learn(self, observation, action, reward, next_observation, done):
        self.optimiser.zero_grad()
        (self.net(torch.from_numpy(observation))[action] - reward).square().backward()
        self.optimiser.step()
""")
    assert learner.features == ("time", "health")
    state, seen = None, np.ones(2, np.float32)
    for _ in range(5):
        driver = LearnerDriver(learner, state, 0, is_transfer=False)
        driver.learn(seen, "Conquer", 3.0, seen, done=True)
        state = driver.state()
    assert driver.act(seen) == "Conquer"
    net = pickle.loads(state).net
    assert (net.weight[3].sum() + net.bias[3]).item() == pytest.approx(3, abs=0.1)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("class Q:", "class Q", r"importing mine.py failed \(SyntaxError: .*line 1"),
        ("class Q:", "import numpyy\nclass Q:", r"mine.py, line 1 \(ModuleNotFoundError"),
        ("class Q:", "raise SystemExit(3)\nclass Q:", r"line 1 \(SystemExit"),
        ("class Q:", "class Mine:", r"has no class Q; give .*mine.py:Mine$"),
        ("def learn", "def update", r"no method `learn`; add `def learn\(self, observation, action, "),
        ("def __init__", "def start", r"no method `__init__`"),
        (", seed)", ")", r"write `def __init__\(self, n_features, n_actions, seed\)`"),
        ("class Q:", "class Q:\n    features = ['helth']", r"`features` of .*unknown feature 'helth'.*health"),
        ("= n_features", "= 1 / 0", r"making .*:Q failed at mine.py, line 3 \(ZeroDivisionError"),
        ("= n_features", "= (n for n in ())", r"cannot be carried .*generator"),
        ("return 0", "return observation[99]", r"`act` of .* line 6 \(IndexError"),
        ("return 0", "return -1", r"-1 is not an action; give an integer from 0 to 3"),
        ("return 0", "return observation", r"array.* is not an action"),
        ("return 0", "pass", r"None is not an action"),
        ("        pass", "        raise ValueError('two\\nlines')", r"`learn` of .* line 9 \(ValueError: two lines\)"),
    ],
)
def test_a_mistake_is_named_in_one_line(load, old, new, message):
    with pytest.raises(InputError, match=message) as refusal:
        one_trial(load(PLAIN.replace(old, new)))
    assert "\n" not in str(refusal.value)


def test_a_file_as_notepad_saves_it_and_under_any_name_loads(load):
    assert one_trial(load(PLAIN.replace("\n", "\r\n").encode("utf-8-sig"), "my q (2).py")).trials[0].tactics["Attack"]


def test_the_example_learns_which_tactic_pays_in_which_state():
    learner, chance = LinearQ(2, 4, seed=0), np.random.default_rng(0)
    for state in chance.random((300, 2)):
        action = learner.act(state)
        learner.learn(state, action, {1: state[0], 2: 1 - state[0]}.get(action, 0), state, True)
    for state, best in (([0.9, 0.5], 1), ([0.1, 0.5], 2)):
        assert np.mean([learner.act(np.array(state)) == best for _ in range(100)]) > 0.9


def test_the_example_gives_up_a_small_reward_for_a_later_large_one():
    learner, start, later = LinearQ(1, 2, seed=0), np.zeros(1), np.ones(1)
    for _ in range(100):
        learner.learn(start, 0, 0.5, start, True)
        learner.learn(start, 1, 0, later, False)
        learner.learn(later, 0, 1, later, True)
    assert learner.inputs(start[None])[0] @ learner.weights == pytest.approx([0.5, 0.9], abs=0.05)


def test_the_learner_in_the_manual_fills_its_table(load):
    page = (Path(__file__).parents[3] / "docs/guides/transfer.md").read_text(encoding="utf-8")
    table = pickle.loads(one_trial(load(page.split("```python\n")[1].split("```")[0])).learner_state).table
    assert {len(state) for state in table} == {3} and np.any(list(table.values()))
