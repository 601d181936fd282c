"""Soft targets for the win networks, from a teacher that sees both players.

A result is one bit for a whole game, and a few thousand bits teach little. The teacher says at every row who is really
ahead. Its sight shapes only the targets: a network's inputs stay those that its player knew.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.signal import lfilter
from scipy.special import expit, logit
from torch import Tensor
from torch.nn import functional

from ...dataset.columns import WIN_IN_REPLAYS
from ...dataset.features import Figures, features
from ...dataset.game import ParsedGame, PlayerView
from ...dataset.sample import win_loops
from ...gamedata.units import Race
from ..network import LEAST_SPREAD
from .rows import totals

LAMBDA = 0.93
"""The λ of the λ-return: a soft target is the teacher's opinion over about the next 14 rows, or 100 seconds."""
TOTALS_PENALTY, TYPES_PENALTY = 0.002, 0.15
"""Ridge penalties. The counts by type are many, and each says little."""
ROW_STRIDE = 7
"""Neighbouring rows are nearly alike, so the teacher is fitted to one in this many."""
NEWTON_STEPS = 6
EVEN_GAMES = 10
"""Counted into each mean, since few games last long."""
MOST_EDGE = 0.25
"""In logits: 56% against 44%. More than that is down to who played, and not to the races."""


class Teacher:
    """Logistic regression on one player's lead over the other in each feature."""

    def __init__(self, games: Sequence[ParsedGame]) -> None:
        pairs = [game for game in games if len(game.views) == 2]
        self._weights = _fit(pairs) if pairs else np.zeros(len(WIN_IN_REPLAYS), np.float32)
        self._chances = {game.id: self._smoothed_chances(game) for game in pairs}
        sides = defaultdict(list)
        for game in pairs:
            sides[_races(game.views[0])].append(self._chances[game.id])
            sides[_races(game.views[1])].append(1 - self._chances[game.id])
        self._edges = {races: _edge(chances) for races, chances in sides.items()}

    def soft_targets(self, game: ParsedGame, view: PlayerView) -> Figures:
        """The chance of winning to aim at in each row of one of the teacher's games. A recording's is its result."""
        if len(game.views) == 1:
            return np.full(len(win_loops(view.record)), view.won, np.float32)
        chances = self._chances[game.id] if view is game.views[0] else 1 - self._chances[game.id]
        return expit(logit(chances) - self._edges[_races(view)][: len(chances)])

    def _smoothed_chances(self, game: ParsedGame) -> Figures:
        first, second = _both_rows(game, slice(None))
        return lambda_return(expit((first - second) @ self._weights), won=game.views[0].won).clip(0, 1)


def distillation_loss(logits: Tensor, targets: Mapping[str, Tensor]) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits[:, 0], targets["soft_target"])


def lambda_return(chances: Figures, *, won: bool) -> Figures:
    """Each chance, mixed with the later ones and at last with the result."""
    backwards, _ = lfilter([1 - LAMBDA], [1, -LAMBDA], chances[::-1], zi=[LAMBDA * won])
    return np.array(backwards[::-1], np.float32)


def _races(view: PlayerView) -> tuple[Race, Race]:
    return view.record.race, view.record.enemy_race


def _edge(games: Sequence[Figures]) -> Figures:
    """One race's mean lead over another at each row, in logits.

    It belongs to one patch and its players, so it is taken out of the soft targets.
    """
    rows = np.concatenate([np.arange(len(chances)) for chances in games])
    means = (np.bincount(rows, np.concatenate(games)) + EVEN_GAMES / 2) / (np.bincount(rows) + EVEN_GAMES)
    return np.asarray(logit(means).clip(-MOST_EDGE, MOST_EDGE), np.float32)


def _both_rows(game: ParsedGame, which: slice) -> list[Figures]:
    return [features(view.record, win_loops(view.record)[which], WIN_IN_REPLAYS) for view in game.views]


def _fit(games: Sequence[ParsedGame]) -> Figures:
    sampled = [_both_rows(game, slice(at % ROW_STRIDE, None, ROW_STRIDE)) for at, game in enumerate(games)]
    first, second = (np.vstack(side) for side in zip(*sampled, strict=True))
    won = np.repeat([game.views[0].won for game in games], [len(rows) for rows, _ in sampled])
    spread = np.maximum(first.std(axis=0), LEAST_SPREAD)
    leads = (first - second) / spread
    penalty = np.where(np.isin(WIN_IN_REPLAYS.names, totals(WIN_IN_REPLAYS).names), TOTALS_PENALTY, TYPES_PENALTY)
    weights = np.zeros(len(spread), np.float32)
    for _ in range(NEWTON_STEPS):
        chances = expit(leads @ weights)
        weighted = leads * np.sqrt(chances * (1 - chances))[:, None]
        curvature = weighted.T @ weighted / len(won) + np.diag(penalty)
        weights -= np.linalg.solve(curvature, leads.T @ (chances - won) / len(won) + penalty * weights)
    return np.asarray(weights / spread, np.float32)
