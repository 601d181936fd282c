"""Trains the networks that the bot asks."""

from collections.abc import Sequence
from functools import partial

from dataset.catalog import ACTIONS, RACES
from dataset.columns import WIN as WIN_COLUMNS
from dataset.examples import Task
from learning.network import Compact, Shape
from learning.training.loop import Job, Regimen, log_loss
from learning.training.rows import build_columns, build_sequences, win_sequences
from learning.training.run import Run
from learning.training.sequences import Sequences
from learning.weights import WIN, Model, build_name

SAMPLE_ROWS = 20_000
"""Enough to measure the centre and spread of the inputs."""


def train_ours(run: Run, tasks: Sequence[Task]) -> None:
    run.claim([name for task in tasks for name in ([WIN] if task == "win" else map(build_name, RACES))])
    splits = [list(run.dataset.games(split)) for split in ("train", "validation")]
    if "win" in tasks:
        training, validation = (win_sequences(games, WIN_COLUMNS) for games in splits)
        make = partial(compact, Shape(len(WIN_COLUMNS), 1, 32, 16, 1, 0.3), training)
        job = Job(WIN, make, Regimen(2, 128, 8, 0.001, 0.1), training, validation, log_loss)
        if network := run.fit(job):
            run.keep(job, Model(network, WIN_COLUMNS))
    for race in RACES if "build" in tasks else ():
        columns = build_columns(race)
        training, validation = (build_sequences(games, race, columns) for games in splits)
        make = partial(compact, Shape(len(columns), len(ACTIONS[race]), 80, 32, 1), training)
        job = Job(build_name(race), make, Regimen(2, 64, 8, 0.004, 0.1), training, validation, log_loss)
        if network := run.fit(job):
            run.keep(job, Model(network, columns, ACTIONS[race]))


def compact(shape: Shape, training: Sequences) -> Compact:
    network = Compact(shape)
    network.standardise(training.features[:: 1 + len(training.features) // SAMPLE_ROWS].float())
    return network
