"""What the networks make of one replay."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from ...dataset.catalog import LABEL, THINGS, Thing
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
    is_structure: bool = False
    fate: str = ""
    """What became of a structure that was never finished."""

    @property
    def differs(self) -> bool:
        """Whether the network's first choice was another."""
        return self.name != self.suggestions[0][0]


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
    upgrades: list[list[str]]
    """Those that each player finished meanwhile."""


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
        upgrades = [_upgrades(record, loops[start], loops[end]) for record in records]
        before, after = chances[[start, end]].tolist()
        points.append(TurningPoint(int(loops[start]), int(loops[end]), before, after, losses, growth, upgrades))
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
    steps, fates = [], _fates(record)
    for at, number in enumerate(starts["thing"].tolist()):
        thing = THINGS[number]
        allowed[at, LABEL[number]] = True  # A start that is dated back may fall just before what it needed.
        advice = predictor.ranked(logits[at], allowed[at])
        chance = dict(advice)[thing.name]
        loop = max(int(loops[at]), 0)
        fate = ends.pop() if (ends := fates.get((loop, number))) else ""
        line = (loop, int(supplies[at]), thing.name, thing.is_worker, chance, advice[:SUGGESTIONS])
        steps.append(BuildOrderLine(*line, thing.is_structure, fate))
    return steps


def _fates(record: PlayerRecord) -> dict[tuple[int, int], list[str]]:
    """By the loop of its start and its thing, what became of each structure that was never finished.

    The record tells a cancelled one from a destroyed one only by the drone that comes back.
    """
    appeared = {(loop, thing, x, y) for loop, _, thing, x, y in record.of_kind(Kind.APPEARED).tolist()}
    drones = {(loop, x, y) for loop, thing, x, y in appeared if THINGS[thing].is_worker}
    begun, fates = {}, defaultdict(list)
    for loop, kind, thing, x, y in record.events[np.isin(record.events["kind"], (Kind.PLACED, Kind.UNPLACED))].tolist():
        if kind == Kind.PLACED:
            begun[thing, x, y] = loop
        elif (thing, x, y) in begun and THINGS[thing].is_structure and (loop, thing, x, y) not in appeared:
            fate = "cancelled" if (loop, x, y) in drones else "destroyed"
            fates[begun[thing, x, y], thing].append(fate if THINGS[thing].uses_drone else "cancelled or destroyed")
    return fates


def _growth(record: PlayerRecord, after: int, until: int) -> dict[str, int]:
    before, later = figures(record, [after, until], _GROWTH)
    return dict(zip(GROWTH.values(), (later - before).astype(int).tolist(), strict=True))


def _things(record: PlayerRecord, kind: Kind, after: int, until: int) -> list[Thing]:
    events = record.of_kind(kind)
    return [THINGS[number] for number in events["thing"][(events["loop"] > after) & (events["loop"] <= until)]]


def _upgrades(record: PlayerRecord, after: int, until: int) -> list[str]:
    return [thing.name for thing in _things(record, Kind.APPEARED, after, until) if thing.is_research]


def _losses(record: PlayerRecord, after: int, until: int) -> dict[str, int]:
    counts = Counter(_things(record, Kind.LOST, after, until))
    costliest = sorted(counts, key=lambda thing: -thing.value * counts[thing])
    return {thing.name: counts[thing] for thing in costliest if thing.value and not thing.is_brood}
