"""What the networks make of one replay."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from ...dataset.catalog import LABEL, THINGS
from ...dataset.columns import Columns
from ...dataset.features import features, figures
from ...dataset.record import Kind, PlayerRecord
from ...dataset.replay.summary import ReplayPlayer, Summary
from ...dataset.sample import win_loops
from ..inference import Predictor
from ..training.rows import win_rows
from ..weights import BOTH, WIN, Model, build_name, load_models

Chances = NDArray[np.float32]

SWING_ROWS = 8
"""A turning point takes at most this many rows, which is about a minute."""
LEAST_SWING = 0.1
MOST_TURNING_POINTS = 5
SUGGESTIONS = 3
GROWTH = {"workers": "workers", "own_bases": "bases", "upgrades": "upgrades", "own_army_value": "army value"}
_GROWTH = Columns(GROWTH)
_SUPPLY = Columns(["supply_used"])


@dataclass(frozen=True)
class BuildOrderLine:
    """One line of a build order."""

    loop: int
    supply: int
    name: str
    is_worker: bool
    chance: float
    """What the network gave to the thing that was started."""
    suggestions: list[tuple[str, float]]


@dataclass(frozen=True)
class PlayerReview:
    player: ReplayPlayer
    race: str
    own_view: Chances
    """The chance of winning, from what this player knew."""
    steps: list[BuildOrderLine]


@dataclass(frozen=True)
class TurningPoint:
    start_loop: int
    end_loop: int
    before: float
    """The first player's chance of winning."""
    after: float
    losses: list[dict[str, int]]
    """What each player lost meanwhile, the costliest first."""
    growth: list[dict[str, int]]
    """By how much each player's workers, bases, upgrades and army value changed meanwhile."""


@dataclass(frozen=True)
class Review:
    summary: Summary
    loops: NDArray[np.int64]
    chances: Chances
    """The first player's chance of winning, from the state of both."""
    sides: list[PlayerReview]
    turning_points: list[TurningPoint]
    unknown: list[str]
    """Units and research that CARL has no name for, and that all of the above therefore lacks."""


def review(summary: Summary, records: list[PlayerRecord], folder: Path | None = None) -> Review:
    win, both, *builds = load_models([WIN, BOTH, *(build_name(record.race) for record in records)], folder)
    first, second = (_logits(both, own, other) for own, other in (records, records[::-1]))
    loops, chances = win_loops(records[0]), expit((first - second) / 2)
    sides = [
        PlayerReview(player, record.race.name.title(), expit(_logits(win, record)), _steps(build, record))
        for player, record, build in zip(summary.players, records, builds, strict=True)
    ]
    points = []
    for start, end in swings(chances):
        losses = [_losses(record, loops[start], loops[end]) for record in records]
        growth = [_growth(record, loops[start], loops[end]) for record in records]
        before, after = chances[[start, end]].tolist()
        points.append(TurningPoint(int(loops[start]), int(loops[end]), before, after, losses, growth))
    return Review(summary, loops, chances, sides, points, sorted({name for each in records for name in each.unknown}))


def swings(chances: Chances) -> list[tuple[int, int]]:
    """The first and last rows of the largest quick changes that do not overlap, in order of time."""
    spans = [(start, end) for end in range(len(chances)) for start in range(max(end - SWING_ROWS, 0), end)]
    sizes = {(start, end): abs(chances[end] - chances[start]) for start, end in spans}
    chosen: list[tuple[int, int]] = []
    for start, end in sorted(spans, key=lambda span: (-sizes[span], span[1] - span[0])):
        if sizes[start, end] < LEAST_SWING or len(chosen) == MOST_TURNING_POINTS:
            break
        if all(end <= other_start or start >= other_end for other_start, other_end in chosen):
            chosen.append((start, end))
    return sorted(chosen)


def _logits(model: Model, record: PlayerRecord, opponent: PlayerRecord | None = None) -> Chances:
    if not len(win_loops(record)):
        return np.empty(0, np.float32)
    return Predictor(model).run(win_rows(record, model.columns, opponent))[:, 0]


def _steps(model: Model, record: PlayerRecord) -> list[BuildOrderLine]:
    starts = record.of_kind(Kind.STARTED)
    if not len(starts):
        return []
    loops = starts["loop"].astype(np.int64)
    predictor = Predictor(model)
    rows = features(record, loops - 1, predictor.mask.columns, np.arange(len(starts)))
    logits, allowed = predictor.run(rows), predictor.mask.allowed(rows)
    supplies = figures(record, loops - 1, _SUPPLY)[:, 0]
    steps = []
    for at, number in enumerate(starts["thing"].tolist()):
        thing = THINGS[number]
        allowed[at, LABEL[number]] = True  # A start that is dated back may fall just before what it needed.
        advice = predictor.ranked(logits[at], allowed[at])
        chance = dict(advice)[thing.name]
        loop = max(int(loops[at]), 0)
        steps.append(BuildOrderLine(loop, int(supplies[at]), thing.name, thing.is_worker, chance, advice[:SUGGESTIONS]))
    return steps


def _growth(record: PlayerRecord, after: int, until: int) -> dict[str, int]:
    before, later = figures(record, [after, until], _GROWTH)
    return dict(zip(GROWTH.values(), (later - before).astype(int).tolist(), strict=True))


def _losses(record: PlayerRecord, after: int, until: int) -> dict[str, int]:
    lost = record.of_kind(Kind.LOST)
    counts = Counter(THINGS[number] for number in lost["thing"][(lost["loop"] > after) & (lost["loop"] <= until)])
    costliest = sorted(counts, key=lambda thing: -thing.value * counts[thing])
    return {thing.name: counts[thing] for thing in costliest if thing.value and not thing.is_brood}
