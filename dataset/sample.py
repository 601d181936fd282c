"""Which moments of a game become rows, and their labels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .catalog import LABEL, LONGEST_BUILD_LOOPS
from .record import STAT_LOOPS, Kind, PlayerRecord

STEP_LOOPS = 8
"""The paper's resolution."""
GRID_LOOPS = 96
"""The paper keeps a row this often even when nobody acts."""

_LABEL = np.array(LABEL)


@dataclass(frozen=True)
class Rows:
    """Arguments for `features`, and what each row should predict: a place in `catalog.ACTIONS[race]`."""

    loops: NDArray[np.int64]
    labels: NDArray[np.int64]
    starts: NDArray[np.int64] | None = None


def win_loops(record: PlayerRecord) -> NDArray[np.int64]:
    """A row at each report of the economy, to the end of the game. Both players of a game have the same rows."""
    return np.arange(STAT_LOOPS, record.loops, STAT_LOOPS)


def starts_complete_until(record: PlayerRecord) -> int:
    """The last loop whose starts are all known. A replay never shows what was unfinished when the game ended."""
    return record.loops - (0 if record.observed else LONGEST_BUILD_LOOPS)


def start_rows(record: PlayerRecord) -> Rows:
    """A row for each thing started, at the loop before. It knows the earlier starts, those of its own loop too."""
    starts = record.of_kind(Kind.STARTED)
    starts = starts[starts["loop"] <= starts_complete_until(record)]
    return Rows(starts["loop"].astype(np.int64) - 1, _LABEL[starts["thing"]], np.arange(len(starts)))


def paper_loops(record: PlayerRecord, opponent: PlayerRecord | None) -> NDArray[np.int64]:
    """The paper's rows: a steady grid, and each 8-loop frame in which either player gives a macro command."""
    acting = [_frames(_commands(each)) for each in (record, opponent) if each is not None]
    loops = np.unique(np.concatenate([np.arange(0, record.loops, GRID_LOOPS), *acting]))
    return loops[(loops >= 0) & (loops < record.loops)]


def paper_rows(record: PlayerRecord, opponent: PlayerRecord | None) -> Rows:
    """Algorithm 1: each row's label is the player's first macro command in the next 8 loops, or "do nothing"."""
    loops = paper_loops(record, opponent)
    loops = loops[loops + STEP_LOOPS <= starts_complete_until(record)]
    commands = _commands(record)
    frames, first = np.unique(_frames(commands), return_index=True)
    labels = np.zeros(len(loops), np.int64)
    labels[np.isin(loops, frames)] = _LABEL[commands["thing"][first[np.isin(frames, loops)]]]
    return Rows(loops, labels)


def _commands(record: PlayerRecord) -> NDArray[np.void]:
    """A replay's commands are numbered anew in each build, so on the tracker route the starts stand for them."""
    return record.of_kind(Kind.ORDERED if record.observed else Kind.STARTED)


def _frames(commands: NDArray[np.void]) -> NDArray[np.int64]:
    """The last observation before each command."""
    return (commands["loop"].astype(np.int64) - 1) // STEP_LOOPS * STEP_LOOPS
