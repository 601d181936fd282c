"""The win network's other task: to count what the enemy has and the player has not seen."""

from collections.abc import Mapping
from functools import cache

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ...dataset.catalog import NUMBER, RACES, THINGS
from ...dataset.columns import Columns
from ...dataset.features import figures
from ...dataset.record import STAT_LOOPS, Kind, PlayerRecord
from ...dataset.sample import win_loops
from ...gamedata.units import Race
from ..enemy import ESTIMATED, HORIZONS, LOG_OFFSET, MOST_LOG, OUTPUTS

WIDTH = max(map(len, ESTIMATED.values()))
UNKNOWN = len(RACES)
"""In place of the enemy's race, for a row that has no truth."""
COUNT_WEIGHTS = {"hidden": 1 / 1000, "soon": 1 / 3000, "later": 1 / 5000}
"""For each mineral or vespene of a thing's price."""
ARMY_UNIT, WORKER_UNIT = 1000, 10
"""The sums that the bot acts on count too, in these units."""
_CHANGES = {Kind.APPEARED: 1, Kind.PLACED: 1, Kind.GONE: -1, Kind.LOST: -1, Kind.UNPLACED: -1}


def hidden_targets(record: PlayerRecord, opponent: PlayerRecord | None) -> dict[str, NDArray[np.uint8]]:
    """For each of the record's rows, the counts of `ESTIMATED`."""
    loops = win_loops(record)
    counts, races = np.zeros((len(loops), WIDTH), np.uint8), np.full(len(loops), UNKNOWN, np.uint8)
    if opponent is not None:
        alive, made = (_totals(opponent, changes) for changes in (_CHANGES, {Kind.APPEARED: 1}))
        rows, last = np.minimum(loops // STAT_LOOPS, len(alive) - 1), len(alive) - 1
        truth = {
            when: made[np.minimum(rows + ahead // STAT_LOOPS, last)] - made[rows] for when, ahead in HORIZONS.items()
        }
        known, things = _known_columns(opponent.race)
        truth["hidden"] = alive[rows]
        truth["hidden"][:, things] -= figures(record, loops, known).astype(np.int32)
        for at, (when, thing) in enumerate(ESTIMATED[opponent.race]):
            counts[:, at] = truth[when][:, NUMBER[thing.name]].clip(0, 255)
        races[loops >= record.enemy_race_loop] = RACES.index(opponent.race)
    return {"hidden": counts, "enemy_race": races}


def hidden_loss(logits: Tensor, targets: Mapping[str, Tensor]) -> Tensor:
    """The Poisson deviance of each count, and of their sums."""
    places, weights, sums = (table[targets["enemy_race"].long()] for table in _tables(logits.device))
    expected = (logits.gather(1, places) + LOG_OFFSET).clamp(max=MOST_LOG).exp()
    counts = targets["hidden"].float()
    totals = [(each[:, None] * sums).sum(-1) for each in (expected, counts)]
    return ((weights * _deviance(expected, counts)).sum(1) + _deviance(*totals).sum(1)).mean()


def _deviance(expected: Tensor, counts: Tensor) -> Tensor:
    return expected - counts + counts * ((counts + 1e-6) / (expected + 1e-6)).log()


def _totals(record: PlayerRecord, changes: Mapping[Kind, int]) -> NDArray[np.int32]:
    """By report of the economy and by thing."""
    totals = np.zeros((record.loops // STAT_LOOPS + 2, len(THINGS)), np.int32)
    for kind, change in changes.items():
        events = record.of_kind(kind)
        np.add.at(totals, (np.minimum(-(-events["loop"] // STAT_LOOPS), len(totals) - 1), events["thing"]), change)
    return totals.cumsum(axis=0, dtype=np.int32)


@cache
def _known_columns(race: Race) -> tuple[Columns, list[int]]:
    names = [thing.name for when, thing in ESTIMATED[race] if when == "hidden" and not thing.is_research]
    return Columns(f"known_{name}" for name in names), [NUMBER[name] for name in names]


@cache
def _tables(device: torch.device) -> tuple[Tensor, Tensor, Tensor]:
    """By the enemy's race and by count: its output, its weight, and its part in each sum."""
    places, weights = torch.zeros(UNKNOWN + 1, WIDTH, dtype=torch.int64), torch.zeros(UNKNOWN + 1, WIDTH)
    sums = torch.zeros(UNKNOWN + 1, 3, WIDTH)
    for row, race in enumerate(RACES):
        for at, (when, thing) in enumerate(ESTIMATED[race]):
            places[row, at] = OUTPUTS.index(f"{when}_{thing.name}")
            weights[row, at] = COUNT_WEIGHTS[when] * (thing.value or thing.minerals + thing.vespene)
            army = thing.is_army * thing.value / ARMY_UNIT
            parts = army * (when == "hidden"), army * (when != "later"), thing.is_worker / WORKER_UNIT
            sums[row, :, at] = torch.tensor(parts)
    return places.to(device), weights.to(device), sums.to(device)
