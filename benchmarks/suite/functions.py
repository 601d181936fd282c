"""A row for each function that the docs show, timed in this process, where what it imports is already loaded."""

import itertools
from collections.abc import Callable
from functools import partial

import numpy as np
import sc2reader

from benchmarks.operations.bots import parts_with
from benchmarks.suite.inputs import TASK, Inputs
from benchmarks.suite.timing import ROOT, Job
from carl_sc2 import OPERATIONS, Agent, Scenario, ScenarioGame, Side, Spawn, ThreatGrid, safe_path
from carl_sc2.dataset.columns import WIN
from carl_sc2.dataset.examples import paper_examples
from carl_sc2.dataset.features import features
from carl_sc2.dataset.parse import read_replay
from carl_sc2.dataset.reader import Dataset
from carl_sc2.dataset.recording import Recording
from carl_sc2.dataset.sample import win_loops
from carl_sc2.gamedata.patch_files import find_patch
from carl_sc2.gamedata.units import UNITS, Race
from carl_sc2.layers.strategic.openings import read_opening
from carl_sc2.learning.advice import Advisor
from carl_sc2.learning.cases.learner import CaseLearner
from carl_sc2.learning.cases.library import CaseLibrary
from carl_sc2.learning.cases.store import CaseStore
from carl_sc2.simulator.engine import debug
from carl_sc2.simulator.engine.game import Game
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP
from carl_sc2.simulator.maps.catalog import find_map

STEPS_BETWEEN_QUERIES = 6
TRIAL_DECISIONS = 50


def parse(inputs: Inputs) -> Job:
    peer = partial(sc2reader.load_replay, str(inputs.replay), load_level=3, engine=None)
    return Job(_replay(inputs), _warmed(partial(read_replay, inputs.replay)), Job("sc2reader", _warmed(peer)))


def feature_rows(inputs: Inputs) -> Job:
    record = read_replay(inputs.replay)[1][0]
    return Job(_replay(inputs), partial(features, record, win_loops(record), WIN))


def read_dataset(inputs: Inputs, reader: Callable[[Dataset], object]) -> Job:
    return Job(f"a dataset of {inputs.replay_count} replays", partial(reader, Dataset(inputs.dataset)))


def read_recording(inputs: Inputs) -> tuple[Recording, list]:
    with inputs.recording.open("rb") as file:
        recording = Recording(file)
        return recording, [frame.observation for frame in recording.frames()]


def advise(inputs: Inputs) -> Job:
    (recording, observations), advisor = read_recording(inputs), Advisor.load()

    def run() -> None:
        advisor.start(recording.game_info)
        for step, observation in enumerate(observations):
            advisor.observe(observation)
            if step % STEPS_BETWEEN_QUERIES == 0:
                _ = advisor.win_probability, advisor.next_builds()

    return Job(f"{len(observations):,} steps, asked at every sixth", run)


def decide(inputs: Inputs) -> Job:
    states, utilities = np.split(inputs.cases, [len(TASK.features)], axis=1)
    learner, queries = CaseLearner(CaseLibrary(TASK, states, utilities)), states[:TRIAL_DECISIONS] + 0.01

    def run() -> None:
        for state in queries:
            learner.decide(state, reward=1.0)
        learner.finish(0.0)

    return Job(f"{TRIAL_DECISIONS} decisions, {inputs.case_count:,} cases", run)


def load_cases(inputs: Inputs) -> Job:
    path = inputs.case_file
    return Job(f"{inputs.case_count:,} cases", lambda: CaseStore(path, engine="sim").library(TASK))


def load_patch(inputs: Inputs) -> Job:
    """Under a new name each time, since a patch is made once in a process."""
    text, file, names = (
        (ROOT / "examples" / "made_up_patch.toml").read_text(),
        inputs.new("patch.toml"),
        itertools.count(),
    )

    def run() -> None:
        file.write_text(text.replace('"made-up"', f'"made-up-{next(names)}"'))
        find_patch(file)

    return Job("", run)


def load_map(inputs: Inputs) -> Job:
    if inputs.large:
        return Job("a real map", partial(find_map, str(inputs.capture)))
    names = (f"Generated{seed}" for seed in itertools.count(90210))
    return Job("a new generated map", lambda: find_map(next(names)))


def step(inputs: Inputs) -> Job:
    game, added = Game(find_map(DEFAULT_MAP), [Race.TERRAN, Race.TERRAN], seed=1), inputs.pick(0, 180)
    for number, player in game.players.items():
        debug.create_unit(game, UNITS["Marine"].id, number, player.start, added)
    return Job(f"100 loops, {12 + added} units a side", partial(game.step, 100))


def staged(inputs: Inputs, run: Callable[[Agent], object]) -> Job:
    """Of a bot with every operation, which sees an enemy army."""
    count = inputs.pick(8, 80)
    ours, theirs = Side([Spawn("Marine", count), Spawn("Medivac", 2)]), Side([Spawn("Hydralisk", count)])
    scenario = Scenario(ours=ours, theirs=theirs, map=DEFAULT_MAP, distance=60, fog=False, opponent="hold")
    game = ScenarioGame(scenario, agent := Agent(parts_with(*OPERATIONS)))
    agent.operations.choose = None
    game.step()
    return Job(f"{count} units a side", _warmed(partial(run, agent)))


def _path_home(agent: Agent) -> object:
    return safe_path(agent.view, agent.view.memory.enemy_start.pos, agent.view.terrain.home.pos)


def _replay(inputs: Inputs) -> str:
    return f"a replay of {inputs.replay.stat().st_size // 1000} KB"


def _warmed(run: Callable[[], object]) -> Callable[[], object]:
    run()
    return run


ROWS: dict[str, Callable[[Inputs], Job]] = {
    "read_replay": parse,
    "features": feature_rows,
    "Dataset.games": lambda i: read_dataset(i, lambda dataset: list(dataset.games())),
    "paper_examples": lambda i: read_dataset(i, lambda dataset: sum(1 for _ in paper_examples(dataset, "build"))),
    "Recording.frames": lambda i: Job(f"{len(read_recording(i)[1]):,} steps", partial(read_recording, i)),
    "Advisor.load": lambda _: Job("", Advisor.load),
    "Advisor.observe": advise,
    "CaseLearner.decide": decide,
    "CaseStore.library": load_cases,
    "read_opening": lambda _: Job("", partial(read_opening, ROOT / "examples" / "two_barracks.toml")),
    "find_patch": load_patch,
    "find_map": load_map,
    "Game.step": step,
    "ThreatGrid": lambda i: staged(i, lambda agent: ThreatGrid(agent.view.terrain, agent.view.enemies)),
    "safe_path": lambda i: staged(i, _path_home),
    "Operations.offers": lambda i: staged(i, lambda agent: agent.operations.offers()),
}
ONE_SIZE = {"Advisor.load", "find_patch", "read_opening"}
