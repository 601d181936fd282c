"""Our networks' rows, through the one feature function. Training, evaluation and analysis all take them from here."""

from collections.abc import Iterable, Iterator

import numpy as np

from dataset.catalog import RACES
from dataset.columns import BUILD, Columns
from dataset.features import features
from dataset.game import Game
from dataset.record import Record
from dataset.sample import start_rows, win_loops
from gamedata.units import Race
from learning.training.sequences import Sequences, Story


def build_columns(race: Race) -> Columns:
    """Those that a player of this race can fill, against any enemy."""
    possible = {name for enemy in RACES for name in BUILD.of_matchup(race, enemy).names}
    return Columns(name for name in BUILD.names if name in possible)


def build_story(game: str, record: Record, columns: Columns) -> Story:
    rows = start_rows(record)
    return Story(game, features(record, rows.loops, columns, rows.starts), {"label": rows.labels})


def build_sequences(games: Iterable[Game], race: Race, columns: Columns) -> Sequences:
    views = ((game, view) for game in games for view in game.views if view.record.race is race)
    return Sequences.of(build_story(game.id, view.record, columns) for game, view in views)


def win_sequences(games: Iterable[Game], columns: Columns) -> Sequences:
    def stories() -> Iterator[Story]:
        for game in games:
            for view in game.views:
                rows = features(view.record, win_loops(view.record), columns)
                yield Story(game.id, rows, {"won": np.full(len(rows), view.won, np.float32)})

    return Sequences.of(stories())
