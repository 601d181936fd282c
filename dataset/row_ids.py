"""The rows that `carl evaluate` scores, and the id by which an export and a file of predictions name each."""

import re

import numpy as np
from numpy.typing import NDArray

from .examples import Task
from .game import ParsedGame, PlayerView
from .sample import start_rows, win_loops

ROW_ID = "row_id"
ROW_ID_FORM = re.compile(r"(?P<task>win|build)-(?P<game>[0-9a-f]+)(-\d+){2,3}")
"""The task comes first, so that no spreadsheet takes an id for a number, as it may take a game's."""


def scored_loops(view: PlayerView, task: Task) -> NDArray[np.int64]:
    return win_loops(view.record) if task == "win" else start_rows(view.record).loops


def row_ids(game: ParsedGame, view: PlayerView, task: Task) -> list[str]:
    """`win-GAME-PLAYER-LOOP`, or `build-GAME-PLAYER-LOOP-N`, where N counts the player's earlier starts."""
    start, loops = f"{task}-{game.id}-{view.player}", scored_loops(view, task).tolist()
    if task == "win":
        return [f"{start}-{loop}" for loop in loops]
    return [f"{start}-{loop}-{earlier}" for earlier, loop in enumerate(loops)]
