"""Sequences under the paper's protocol, whichever route made the dataset, and for MSC's published files too."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..gamedata.units import Race
from . import layers, msc
from .catalog import ACTIONS
from .columns import PAPER_BUILD, PAPER_WIN, Columns
from .features import features
from .game import ParsedGame, PlayerView
from .planes import planes
from .reader import Dataset
from .sample import paper_loops, paper_rows
from .terrain import read_terrain

Task = Literal["win", "build"]
Planes = Callable[[slice], NDArray[np.float32]]


@dataclass(frozen=True)
class Example:
    """One player's rows in one game. Width and actions are the same for all with one race and one enemy race."""

    game: str
    race: Race
    enemy_race: Race
    won: bool
    features: NDArray[np.float32]
    labels: NDArray[np.int64] | None
    """For the build task: a number below `actions` for each row, where 0 is "do nothing"."""
    actions: int
    planes: Planes | None
    """Draws the 13x64x64 tensor for a slice of the rows. MSC's imported files have none."""


def paper_examples(
    dataset: Dataset, task: Task, split: str | None = None, matchup: str | None = None
) -> Iterator[Example]:
    if dataset.is_imported:
        for table in dataset.tables(split, matchup):
            for side in msc.from_table(table):
                labels = side.labels if task == "build" else None
                actions = msc.ACTIONS[side.race]
                yield Example(side.game, side.race, side.enemy_race, side.won, side.features, labels, actions, None)
        return
    terrain = cache(partial(read_terrain, dataset.folder))
    for game in dataset.games(split, matchup):
        for view in game.views:
            yield _example(game, view, task, terrain(game.map_name))


@cache
def paper_columns(task: Task, race: Race, enemy_race: Race) -> Columns:
    return (PAPER_WIN if task == "win" else PAPER_BUILD).of_matchup(race, enemy_race)


def task_rows(game: ParsedGame, view: PlayerView, task: Task) -> tuple[NDArray[np.int64], NDArray[np.int64] | None]:
    """The loops of the paper's rows, and their labels. The win task has none, and keeps the rows at the end."""
    if task == "win":
        return paper_loops(view.record, game.opponent(view)), None
    rows = paper_rows(view.record, game.opponent(view))
    return rows.loops, rows.labels


def _example(game: ParsedGame, view: PlayerView, task: Task, terrain: NDArray[np.float32] | None) -> Example:
    record = view.record
    loops, labels = task_rows(game, view, task)
    vectors = features(record, loops, paper_columns(task, record.race, record.enemy_race))
    actions = len(ACTIONS[record.race])
    draw = partial(_draw, view, loops, terrain)
    return Example(game.id, record.race, record.enemy_race, view.won, vectors, labels, actions, draw)


def _draw(
    view: PlayerView, loops: NDArray[np.int64], terrain: NDArray[np.float32] | None, rows: slice
) -> NDArray[np.float32]:
    if view.frames:
        return layers.unpack_frames([view.frames[loop] for loop in loops[rows].tolist()])
    return planes(view.record, loops[rows], terrain)
