"""Our networks' rows, through the one feature function. Training, evaluation and analysis all take them from here."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from ...dataset.catalog import RACES
from ...dataset.columns import ANY, BLOCKS, BUILD, SUPERSEDED, Columns
from ...dataset.features import Figures, features
from ...dataset.game import ParsedGame, PlayerView
from ...dataset.record import PlayerRecord
from ...dataset.sample import start_rows, win_loops
from ...gamedata.units import Race
from .sequences import Episode, Sequences

Teach = Callable[[ParsedGame, PlayerView], Figures]
"""A chance of winning to aim at, for each of a view's rows."""


def totals(columns: Columns) -> Columns:
    """Without the counts by type of unit, by which a win network learns its few thousand games by heart.

    Without the clock too: what has been mined tells the time, at whatever pace the players or the patch go.
    """
    general = {column.name for (_, race), block in BLOCKS.items() if race is ANY for column in block}
    return Columns(name for name in columns.names if name in general and name != "loop")


def build_columns(race: Race) -> Columns:
    """Those that a player of this race can fill, against any enemy."""
    possible = {name for enemy in RACES for name in BUILD.of_matchup(race, enemy).names}
    return Columns(name for name in BUILD.names if name in possible and name not in SUPERSEDED)


def build_episode(game: str, record: PlayerRecord, columns: Columns) -> Episode:
    rows = start_rows(record)
    return Episode(game, features(record, rows.loops, columns, rows.starts), {"label": rows.labels})


def build_sequences(games: Iterable[ParsedGame], race: Race, columns: Columns) -> Sequences:
    views = ((game, view) for game in games for view in game.views if view.record.race is race)
    return Sequences.of(build_episode(game.id, view.record, columns) for game, view in views)


def win_rows(record: PlayerRecord, columns: Columns, opponent: PlayerRecord | None = None) -> Figures:
    """With the opponent's record, each row goes on with the player's lead in each column."""
    loops = win_loops(record)
    own = features(record, loops, columns)
    return own if opponent is None else np.hstack([own, own - features(opponent, loops, columns)])


def win_sequences(
    games: Iterable[ParsedGame], columns: Columns, *, both: bool = False, teach: Teach | None = None
) -> Sequences:
    """With `both`, games that have one player's view are left out, and the two views of the others are neighbours."""

    def episodes() -> Iterator[Episode]:
        for game in games:
            for view in game.views if len(game.views) == 2 or not both else ():
                rows = win_rows(view.record, columns, game.opponent(view) if both else None)
                targets = {"won": np.full(len(rows), view.won, np.float32)}
                yield Episode(game.id, rows, {**targets, "soft_target": teach(game, view)} if teach else targets)

    return Sequences.of(episodes())
