"""Trains the networks that CARL ships."""

from collections.abc import Sequence
from functools import partial

from torch import Tensor

from ...common.errors import InputError
from ...dataset import columns as sets
from ...dataset.catalog import ACTIONS, RACES
from ...dataset.columns import Columns
from ...dataset.examples import Task
from ...dataset.game import ParsedGame
from ...dataset.reader import Dataset
from ...gamedata.units import Race
from ..enemy import OUTPUTS
from ..network import Compact, Shape
from ..weights import BOTH, WIN, build_name
from . import scouted
from .bin_edges import build_bin_edges, win_bin_edges
from .loop import Hyperparameters, TrainingJob, log_loss
from .rows import build_columns, build_sequences, totals, win_sequences
from .run import JobGroup, Run
from .scouted import Blend, masks_of, scouted_episodes
from .sequences import Sequences
from .teacher import Teacher, distillation_loss

WIN_SHAPE = partial(Shape, outputs=1, width=64, memory=32, blocks=1, dropout=0.1)
WIN_SLACK = 0.003
"""A few hundred results cannot tell smaller differences apart, and the last epochs are the steadiest."""
WIN_SETTINGS = {
    WIN: Hyperparameters(epochs=10, batch_size=64, steps=16, learning_rate=0.003, weight_decay=0.1, slack=WIN_SLACK),
    BOTH: Hyperparameters(epochs=4, batch_size=128, steps=8, learning_rate=0.003, weight_decay=0.1, slack=WIN_SLACK),
}
SCOUTED_SHAPE = partial(Shape, width=128, memory=64, blocks=2, dropout=0.1)
SCOUTED_SETTINGS = Hyperparameters(
    epochs=8, batch_size=128, steps=16, learning_rate=0.003, weight_decay=0.1, slack=0.02
)
BLEND = Blend()
BUILD_SHAPE = partial(Shape, width=192, memory=64, blocks=2, dropout=0.15)
BUILD_SETTINGS = Hyperparameters(epochs=12, batch_size=128, steps=8, learning_rate=0.005, weight_decay=0.3)


def our_parts(tasks: Sequence[Task]) -> list[JobGroup]:
    parts = {
        "win": [JobGroup((WIN, BOTH), _train_win)],
        "build": [JobGroup((build_name(race),), partial(_train_build, race)) for race in RACES],
    }
    return [part for task in tasks for part in parts[task]]


def _train_win(run: Run) -> None:
    training, validation = _with_validation(*run.games)
    teacher = Teacher(training)
    if run.practice:
        run.train(scouted_job(training, validation, teacher, run.practice), scouted.COLUMNS, OUTPUTS)
    for name, columns in ((WIN, totals(sets.WIN)), (BOTH, totals(sets.WIN_IN_REPLAYS)))[bool(run.practice) :]:
        rows = win_sequences(training, columns, both=name == BOTH, teach=teacher.soft_targets)
        checks = win_sequences(validation, columns, both=name == BOTH)
        network = partial(_win_network, rows.features)
        run.train(TrainingJob(name, network, WIN_SETTINGS[name], rows, checks, distillation_loss), columns)


def scouted_job(
    training: list[ParsedGame], validation: list[ParsedGame], teacher: Teacher, practice: Dataset, blend: Blend = BLEND
) -> TrainingJob:
    """The win network that sees the enemy. Practice games have a teacher of their own, since bots win otherwise."""
    played = list(practice.games("train"))
    if not (masks := masks_of(played)):
        raise InputError(f"{practice.folder} has no game with both players' sight; add some with carl practice games")
    replays = scouted_episodes(training, masks, blend.masked_share, teacher.soft_targets)
    practised = list(scouted_episodes(played, masks, 0, Teacher(played).soft_targets))
    rows = Sequences.of([*replays, *practised * blend.practice_repeats])
    checks = Sequences.of(scouted_episodes([*validation, *practice.games("validation")], masks, blend.masked_share))
    shape = SCOUTED_SHAPE(len(scouted.COLUMNS), len(OUTPUTS))
    network = partial(Compact.for_rows, shape, rows.features, win_bin_edges(rows.features))
    return TrainingJob(WIN, network, SCOUTED_SETTINGS, rows, checks, blend.loss)


def _train_build(race: Race, run: Run) -> None:
    training, validation = _with_validation(*(_of_race(games, race) for games in run.games))
    columns = build_columns(race)
    rows, checks = (build_sequences(games, race, columns) for games in (training, validation))
    network = partial(_build_network, race, columns, rows.features)
    run.train(TrainingJob(build_name(race), network, BUILD_SETTINGS, rows, checks, log_loss), columns, ACTIONS[race])


def _win_network(rows: Tensor) -> Compact:
    return Compact.for_rows(WIN_SHAPE(rows.shape[1]), rows, win_bin_edges(rows))


def _build_network(race: Race, columns: Columns, rows: Tensor) -> Compact:
    return Compact.for_rows(BUILD_SHAPE(len(columns), len(ACTIONS[race])), rows, build_bin_edges(columns, rows))


def _of_race(games: list[ParsedGame], race: Race) -> list[ParsedGame]:
    return [game for game in games if any(view.record.race is race for view in game.views)]


def _with_validation(
    training: list[ParsedGame], validation: list[ParsedGame]
) -> tuple[list[ParsedGame], list[ParsedGame]]:
    """A small dataset may have no game in its validation split. One of the training games then stands in."""
    return (training, validation) if validation else (training[:-1], training[-1:])
