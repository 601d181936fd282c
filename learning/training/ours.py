"""Trains the networks that CARL ships."""

from collections.abc import Sequence
from functools import partial

from torch import Tensor

from ...dataset import columns as sets
from ...dataset.catalog import ACTIONS, RACES
from ...dataset.columns import Columns
from ...dataset.examples import Task
from ...dataset.game import Game
from ...gamedata.units import Race
from ..network import Compact, Shape
from ..weights import BOTH, WIN, build_name
from .knots import build_knots, win_knots
from .loop import Job, Regimen, log_loss
from .rows import build_columns, build_sequences, totals, win_sequences
from .run import Part, Run
from .teacher import Teacher, lesson_loss

WIN_SHAPE = partial(Shape, outputs=1, width=64, memory=32, blocks=1, dropout=0.1)
WIN_SLACK = 0.003
"""A few hundred results cannot tell smaller differences apart, and the last epochs are the steadiest."""
WIN_REGIMENS = {
    WIN: Regimen(epochs=10, lanes=64, steps=16, learning_rate=0.003, weight_decay=0.1, slack=WIN_SLACK),
    BOTH: Regimen(epochs=4, lanes=128, steps=8, learning_rate=0.003, weight_decay=0.1, slack=WIN_SLACK),
}
BUILD_SHAPE = partial(Shape, width=192, memory=64, blocks=2, dropout=0.15)
BUILD_REGIMEN = Regimen(epochs=12, lanes=128, steps=8, learning_rate=0.005, weight_decay=0.3)


def our_parts(tasks: Sequence[Task]) -> list[Part]:
    parts = {
        "win": [Part((WIN, BOTH), _train_win)],
        "build": [Part((build_name(race),), partial(_train_build, race)) for race in RACES],
    }
    return [part for task in tasks for part in parts[task]]


def _train_win(run: Run) -> None:
    training, validation = _with_validation(*run.games)
    teacher = Teacher(training)
    for name, columns in ((WIN, totals(sets.WIN)), (BOTH, totals(sets.WIN_IN_REPLAYS))):
        rows = win_sequences(training, columns, both=name == BOTH, teach=teacher.lesson)
        checks = win_sequences(validation, columns, both=name == BOTH)
        network = partial(_win_network, rows.features)
        run.train(Job(name, network, WIN_REGIMENS[name], rows, checks, lesson_loss), columns)


def _train_build(race: Race, run: Run) -> None:
    training, validation = _with_validation(*(_of_race(games, race) for games in run.games))
    columns = build_columns(race)
    rows, checks = (build_sequences(games, race, columns) for games in (training, validation))
    network = partial(_build_network, race, columns, rows.features)
    run.train(Job(build_name(race), network, BUILD_REGIMEN, rows, checks, log_loss), columns, ACTIONS[race])


def _win_network(rows: Tensor) -> Compact:
    return Compact.for_rows(WIN_SHAPE(rows.shape[1]), rows, win_knots(rows))


def _build_network(race: Race, columns: Columns, rows: Tensor) -> Compact:
    return Compact.for_rows(BUILD_SHAPE(len(columns), len(ACTIONS[race])), rows, build_knots(columns, rows))


def _of_race(games: list[Game], race: Race) -> list[Game]:
    return [game for game in games if any(view.record.race is race for view in game.views)]


def _with_validation(training: list[Game], validation: list[Game]) -> tuple[list[Game], list[Game]]:
    """A small dataset may have no game in its validation split. One of the training games then stands in."""
    return (training, validation) if validation else (training[:-1], training[-1:])
