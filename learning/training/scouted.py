"""Rows for a win network that sees the enemy: replays under masks, and games with true sight."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from ...dataset.columns import SCOUTING, WIN, Columns
from ...dataset.game import ParsedGame, PlayerView
from ...dataset.masks import ScoutingMask, with_scouting
from ...dataset.record import PlayerRecord
from .hidden import hidden_loss, hidden_targets
from .rows import Teach, totals, win_rows
from .sequences import Episode
from .teacher import distillation_loss

COLUMNS = Columns(["loop", *totals(WIN).names, *SCOUTING.names])


@dataclass(frozen=True)
class Blend:
    masked_share: float = 0.6
    """Of the replays. The rest stay as they are, since `analyze` and `evaluate` give the network no more."""
    practice_repeats: int = 3
    """How often a game with true sight comes in an epoch."""
    hidden_weight: float = 0.1
    """Of the loss on the enemy's state, beside that on the result."""

    def loss(self, logits: Tensor, targets: Mapping[str, Tensor]) -> Tensor:
        return distillation_loss(logits, targets) + self.hidden_weight * hidden_loss(logits, targets)


def masks_of(games: Sequence[ParsedGame]) -> list[ScoutingMask]:
    pairs = ((view.record, game.opponent(view)) for game in games for view in game.views if view.record.has_sight)
    return [ScoutingMask.of(record, opponent) for record, opponent in pairs if opponent]


def scouted_episodes(
    games: Sequence[ParsedGame], masks: Sequence[ScoutingMask], masked_share: float, teach: Teach | None = None
) -> Iterator[Episode]:
    """A game gets the same mask in every run."""
    for game in games:
        random = np.random.default_rng(int(game.id, 16))
        for view in game.views:
            record, opponent = view.record, game.opponent(view)
            if opponent and not record.has_sight and random.random() < masked_share:
                record = with_scouting(record, opponent, masks[int(random.integers(len(masks)))], random)
            yield _episode(game, view, record, teach)


def _episode(game: ParsedGame, view: PlayerView, record: PlayerRecord, teach: Teach | None) -> Episode:
    rows = win_rows(record, COLUMNS)
    targets: dict[str, NDArray[Any]] = {"won": np.full(len(rows), view.won, np.float32)}
    targets |= hidden_targets(record, game.opponent(view))
    return Episode(game.id, rows, targets | {"soft_target": teach(game, view)} if teach else targets)
