"""What is predicted, and for which rows. They come in the order in which our networks answer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...dataset.catalog import RACES
from ...dataset.examples import Task
from ...dataset.game import ParsedGame
from ...dataset.row_ids import row_ids, scored_loops
from ...gamedata.units import Race


@dataclass(frozen=True)
class ModelTarget:
    """What one of our networks predicts."""

    key: str
    """`win`, `win_both` or `build`, as in the JSON."""
    race: Race | None = None

    @property
    def task(self) -> Task:
        return "build" if self.race else "win"

    @property
    def needs_both(self) -> bool:
        return self.key == "win_both"


TARGETS = (ModelTarget("win"), ModelTarget("win_both"), *(ModelTarget("build", race) for race in RACES))
TITLES = {"win": "Win, one player's view", "win_both": "Win, both players' state", "build": "Next thing started"}


@dataclass(frozen=True)
class ScoredRows:
    ids: list[str]
    loops: NDArray[np.int64]

    @classmethod
    def of(cls, games: Sequence[ParsedGame], target: ModelTarget) -> "ScoredRows":
        views = [
            (game, view)
            for game in games
            for view in game.views
            if target.race in (None, view.record.race) and (len(game.views) == 2 or not target.needs_both)
        ]
        return cls(
            [name for game, view in views for name in row_ids(game, view, target.task)],
            np.concatenate([np.empty(0, np.int64), *(scored_loops(view, target.task) for _, view in views)]),
        )
